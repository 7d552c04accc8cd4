//! The HTTP client under `hammer`, `fetch` and `poll`: connections, limits, redirects and retries.

mod address;
mod body;
mod chain;
mod config;
mod connect;
mod connection;
mod head;
mod http1;
mod http2;
mod pace;
mod pool;
mod proxy;
mod request;
mod tls;
mod wire;

use std::pin::{Pin, pin};
use std::time::Duration;

use tokio::time::timeout;
use url::Url;

pub(crate) use address::{Reach, Scope, is_loopback};
pub(crate) use body::Response;
pub(crate) use chain::Chain;
pub use config::{Header, HttpConfig, Resolve, Resolving};
pub(crate) use connect::Route;
pub(crate) use head::{Head, Version};
pub(crate) use pace::{Pace, backoff, interval, retry_after};
pub(crate) use request::{Accept, parse_url, same_origin, shown};

use self::connect::Connector;
use self::pool::{Pool, Pooled};
use self::request::Request;
use crate::control::Control;
use crate::error::Error;
use crate::failure::{Failure, RequestError};

/// A server that asks for a longer wait than this gets no further try.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
/// Descriptors left for files, the runtime and the resolver.
const RESERVED_DESCRIPTORS: u64 = 20;

pub(crate) struct Engine {
    /// How many requests may be in flight: as asked, or as the descriptor limit allows.
    pub concurrency: usize,
    config: HttpConfig,
    accept: Accept,
    connector: Connector,
    pool: Pool,
    pace: Option<Pace>,
}

impl Engine {
    pub fn new(config: HttpConfig, accept: Accept, concurrency: usize) -> Result<Self, Error> {
        if concurrency == 0 || config.timeout.is_zero() {
            return Err(Error::Usage(
                "the concurrency and the timeout must be above 0".into(),
            ));
        }
        // Each request holds one descriptor, and may leave another idle.
        let descriptors = rlimit::Resource::NOFILE
            .get_soft()
            .unwrap_or(u64::MAX)
            .min(1 << 20);
        let most = (descriptors.saturating_sub(RESERVED_DESCRIPTORS) / 2).max(1) as usize;
        Ok(Self {
            concurrency: concurrency.min(most),
            accept,
            connector: Connector::new(&config)?,
            pool: Pool::new(concurrency.max(64).min(most)),
            pace: config
                .rate
                .map(interval)
                .transpose()?
                .map(|interval| Pace::new(interval, 1)),
            config,
        })
    }

    /// Waits until the rate allows another request.
    pub async fn turn(&self) {
        if let Some(pace) = &self.pace {
            pace.turn(async {}).await;
        }
    }

    /// Whether requests for `url` leave this machine's loopback interface.
    pub fn leaves_machine(&self, url: &Url) -> bool {
        let proxy = self.connector.proxies.find(url).ok().flatten();
        !is_loopback(url) || proxy.is_some_and(|proxy| !is_loopback(&proxy.url))
    }

    /// Gets a whole response, following redirects. The caller has waited for the first turn.
    pub async fn get(&self, url: &Url, control: &Control) -> Result<Response, RequestError> {
        let mut chain = Chain::new(url.clone());
        let mut failures = 0;
        loop {
            let outcome = within(self.config.timeout, pin!(self.exchange(&chain))).await;
            let wait = self.retry_wait(
                failures,
                outcome.as_ref().map(|(response, _)| &response.head),
            );
            if let Some(wait) = wait
                && control.sleep(wait).await
            {
                failures += 1;
            } else {
                let (response, scope) = outcome?;
                if !chain.follow(&response.head, scope)? {
                    return Ok(response);
                }
            }
            self.turn().await;
        }
    }

    /// How long to wait before another try, if `outcome` calls for one and any is left.
    pub fn retry_wait(
        &self,
        failures: u32,
        outcome: Result<&Head, &RequestError>,
    ) -> Option<Duration> {
        let asked = match outcome {
            _ if failures >= self.config.retries => return None,
            Ok(head) if matches!(head.status, 408 | 429 | 500 | 502..=504) => retry_after(head),
            Err(error) if error.failure.is_transient() => Duration::ZERO,
            _ => return None,
        };
        (asked <= LONGEST_RETRY_AFTER).then(|| asked + backoff(failures))
    }

    /// Finds the addresses that the chain's next request may go to.
    pub async fn route(&self, chain: &Chain) -> Result<Route, RequestError> {
        let lookup = timeout(
            self.config.timeout,
            self.connector.route(&chain.url, self.reach(chain)),
        );
        lookup
            .await
            .unwrap_or_else(|_| Err(Failure::Dns.because("the resolver did not answer in time")))
    }

    /// Gets the final head of one response, and hangs up. `spent` is the time that the route took.
    pub async fn head(
        &self,
        chain: &Chain,
        route: Route,
        spent: Duration,
    ) -> Result<(Head, Scope), RequestError> {
        let exchange = async {
            let mut connection = self.connector.connect(&chain.url, route).await?;
            Ok((
                connection.ask(&self.request(chain)).await?,
                connection.scope,
            ))
        };
        within(self.config.timeout.saturating_sub(spent), pin!(exchange)).await
    }

    async fn exchange(&self, chain: &Chain) -> Result<(Response, Scope), RequestError> {
        let request = self.request(chain);
        let mut idle = self.pool.take(&chain.url, self.reach(chain));
        let (head, mut pooled) = loop {
            let reused = idle.is_some();
            let mut pooled = match idle.take() {
                Some(pooled) => pooled,
                None => Box::pin(self.open(chain)).await?,
            };
            match pooled.connection.ask(&request).await {
                Ok(head) => break (head, pooled),
                // The server closed an idle connection just as we used it (RFC 9112, section 9.3.1).
                Err(_) if reused && !pooled.connection.wire.answered => {}
                Err(error) => return Err(error),
            }
        };
        let scope = pooled.connection.scope;
        let (mut body, reusable) = pooled.connection.body(&head, self.config.max_body).await?;
        if reusable {
            self.pool.put(pooled);
        }
        if chain::location(&head).is_none() {
            body = body::decompress(&head, body, self.config.max_body)?;
        }
        Ok((Response { head, body }, scope))
    }

    async fn open(&self, chain: &Chain) -> Result<Box<Pooled>, RequestError> {
        let route = self.connector.route(&chain.url, self.reach(chain)).await?;
        let connection = self.connector.connect(&chain.url, route).await?;
        Ok(Box::new(Pooled {
            origin: chain.url.clone(),
            connection,
        }))
    }

    fn reach(&self, chain: &Chain) -> Reach {
        if self.config.allow_private {
            Reach::Anywhere
        } else {
            chain.reach
        }
    }

    fn request<'a>(&'a self, chain: &'a Chain) -> Request<'a> {
        Request {
            url: &chain.url,
            accept: self.accept,
            headers: if chain.at_home {
                &self.config.headers
            } else {
                &[]
            },
            login: chain.login.as_deref().filter(|_| chain.at_home),
        }
    }
}

/// The work is pinned by the caller, since moving it here would copy it on every request.
async fn within<T>(
    limit: Duration,
    work: Pin<&mut impl Future<Output = Result<T, RequestError>>>,
) -> Result<T, RequestError> {
    let late = |_| Err(Failure::Timeout.because("timed out; --timeout allows more time"));
    timeout(limit, work).await.unwrap_or_else(late)
}
