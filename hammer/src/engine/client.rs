//! Makes requests: picks a connection, keeps cookies, follows redirects and tries again.

use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use url::Url;

use super::address::{AddressPolicy, Scope, is_loopback};
use super::body::{Response, decompress};
use super::config::HttpConfig;
use super::connect::{Connector, Route};
use super::connection::Connection;
use super::cookies::CookieJar;
use super::deadline::Deadline;
use super::head::Head;
use super::pool::Pool;
use super::rate_limit::{RateLimiter, backoff, interval, retry_after};
use super::redirect::{MOST_REDIRECTS, RedirectChain, location};
use super::request::Request;
use crate::control::Control;
use crate::error::Error;
use crate::failure::{Cause, Failure, RequestError};
use crate::os::descriptor_limit;

/// A server that asks for a longer wait than this gets no further try.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
/// Descriptors left for files, the runtime and the resolver.
const RESERVED_DESCRIPTORS: u64 = 20;
/// A higher limit on descriptors, or none, is taken to be this.
const MOST_DESCRIPTORS: u64 = 1 << 20;
/// How often a request is sent again after an HTTP/2 server has refused to begin on it.
const REFUSALS_LIMIT: u32 = 3;

pub(crate) struct Engine {
    /// How many requests may be in flight: as asked, or as the descriptor limit allows.
    pub concurrency: usize,
    config: HttpConfig,
    accept: &'static str,
    connector: Connector,
    pool: Pool,
    limiter: Option<RateLimiter>,
    /// The jar of the whole run. Without it, each chain of redirects has its own.
    cookies: Option<CookieJar>,
}

impl Engine {
    pub fn new(
        config: HttpConfig,
        accept: &'static str,
        concurrency: usize,
    ) -> Result<Self, Error> {
        if concurrency == 0 || config.timeout.is_zero() {
            return Err(Error::Usage(
                "the concurrency and the timeout must be above 0".into(),
            ));
        }
        if config.max_redirects > MOST_REDIRECTS {
            let problem = format!("--max-redirects is at most {MOST_REDIRECTS}");
            return Err(Error::Usage(problem));
        }
        // A third each for requests in flight, for idle connections and for racing addresses.
        let descriptors = descriptor_limit().unwrap_or(u64::MAX).min(MOST_DESCRIPTORS);
        let third = (descriptors.saturating_sub(RESERVED_DESCRIPTORS) / 3).max(1) as usize;
        let interval = config.rate.map(interval).transpose()?;
        Ok(Self {
            concurrency: concurrency.min(third),
            accept,
            connector: Connector::new(&config, third)?,
            pool: Pool::new(concurrency.max(64).min(third)),
            limiter: interval.map(|interval| RateLimiter::new(interval, 1)),
            cookies: None,
            config,
        })
    }

    /// Keeps cookies from one call of [`get`](Self::get) to the next.
    pub fn keep_cookies(&mut self) {
        self.cookies = Some(CookieJar::default());
    }

    pub fn chain(&self, url: Url, policy: AddressPolicy) -> RedirectChain {
        RedirectChain::new(url, policy, self.config.max_redirects)
    }

    /// Waits until the rate allows another request.
    pub async fn wait_for_rate(&self) {
        if let Some(limiter) = &self.limiter {
            limiter.acquire(async {}).await;
        }
    }

    /// Whether requests for `url` leave this machine's loopback interface.
    pub fn leaves_machine(&self, url: &Url) -> bool {
        let proxy = self.connector.proxies.find(url).ok().flatten();
        !is_loopback(url) || proxy.is_some_and(|proxy| !is_loopback(&proxy.url))
    }

    /// Gets a whole response, following redirects. The caller waits for the rate first.
    pub async fn get(&self, url: &Url, control: &Control) -> Result<Response, RequestError> {
        let mut chain = self.chain(url.clone(), AddressPolicy::Anywhere);
        let mut failures = 0;
        loop {
            let outcome = self.exchange(&chain).await;
            let head = outcome.as_ref().map(|(response, _)| &response.head);
            if let Some(wait) = self.retry_wait(failures, head)
                && control.sleep(wait).await
            {
                failures += 1;
            } else {
                let (response, scope) = outcome?;
                if !chain.follow(&response.head, scope)? {
                    return Ok(response);
                }
            }
            self.wait_for_rate().await;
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
            Err(error) if error.cause.failure.is_transient() => Duration::ZERO,
            _ => return None,
        };
        (asked <= LONGEST_RETRY_AFTER).then(|| asked + backoff(failures))
    }

    /// Finds the addresses that a request for `url` may go to.
    pub async fn route(&self, url: &Url, policy: AddressPolicy) -> Result<Route, RequestError> {
        let deadline = Deadline::after(self.config.timeout);
        self.connector
            .route(url, self.policy(policy), deadline)
            .await
    }

    /// Gets the final head of one response, and hangs up. `spent` is the time that the route took.
    pub async fn head(
        &self,
        chain: &RedirectChain,
        route: &Route,
        spent: Duration,
    ) -> Result<(Head, Scope), RequestError> {
        let deadline = Deadline::after(self.config.timeout.saturating_sub(spent));
        let (head, connection) = self.send(chain, None, Some(route), deadline).await?;
        Ok((head, connection.scope))
    }

    /// Gets one response. A redirect's body is left empty.
    async fn exchange(&self, chain: &RedirectChain) -> Result<(Response, Scope), RequestError> {
        let (deadline, limit) = (Deadline::after(self.config.timeout), self.config.max_body);
        let idle = self.pool.take(&chain.url, self.policy(chain.policy));
        let (head, mut connection) = self.send(chain, idle, None, deadline).await?;
        let (body, reusable) = {
            let reading = pin!(connection.body(&head, limit));
            if location(&head).is_some() {
                // The connection is kept only if the body has come with the head.
                let read = reading.poll(&mut Context::from_waker(Waker::noop()));
                (Vec::new(), matches!(read, Poll::Ready(Ok((_, true)))))
            } else {
                deadline.limit(Cause::RESPONSE_TIMEOUT, reading).await?
            }
        };
        let scope = connection.scope;
        if reusable {
            self.pool.put(connection);
        }
        let body = decompress(&head, body, limit)?;
        Ok((Response { head, body }, scope))
    }

    /// Sends the chain's next request on the `idle` connection or a new one, and reads the head.
    async fn send(
        &self,
        chain: &RedirectChain,
        mut idle: Option<Box<Connection>>,
        route: Option<&Route>,
        deadline: Deadline,
    ) -> Result<(Head, Box<Connection>), RequestError> {
        let jar = self.cookies.as_ref().unwrap_or(&chain.cookies);
        let request = self.request(chain, jar);
        let (mut http2, mut refusals) = (self.config.http2, 0);
        loop {
            let is_reused = idle.is_some();
            let mut connection = match idle.take() {
                Some(connection) => connection,
                None => Box::pin(self.open(chain, route, http2, deadline)).await?,
            };
            let asked = deadline
                .limit(Cause::RESPONSE_TIMEOUT, pin!(connection.request(&request)))
                .await;
            let error = match asked {
                Ok(head) => {
                    if let (401, Some(proxy)) = (head.status, &connection.forwarder) {
                        Box::pin(self.connector.check_login(proxy, &chain.url, deadline)).await?;
                    }
                    jar.store(&chain.url, &head);
                    return Ok((head, connection));
                }
                Err(error) => error,
            };
            match error.cause {
                Cause::HTTP1_REQUIRED if http2 => http2 = false,
                // The server has not acted on the request (RFC 9113, section 8.7).
                Cause::STREAM_REFUSED if refusals < REFUSALS_LIMIT => {
                    refusals += 1;
                    idle = connection.takes_another_stream().then_some(connection);
                }
                cause if cause.failure == Failure::Timeout => return Err(error),
                // The server closed an idle connection just as we used it (RFC 9112, section 9.3.1).
                _ if is_reused && !connection.transport.answered => {}
                _ => return Err(error),
            }
        }
    }

    async fn open(
        &self,
        chain: &RedirectChain,
        route: Option<&Route>,
        http2: bool,
        mut deadline: Deadline,
    ) -> Result<Box<Connection>, RequestError> {
        if let Some(time) = self.config.connect_timeout {
            deadline = Deadline::after(time.min(deadline.remaining()));
        }
        let (connector, url) = (&self.connector, &chain.url);
        let route = match route {
            Some(route) => route,
            None => {
                &connector
                    .route(url, self.policy(chain.policy), deadline)
                    .await?
            }
        };
        Ok(Box::new(
            connector.connect(url, route, http2, deadline).await?,
        ))
    }

    fn policy(&self, by_default: AddressPolicy) -> AddressPolicy {
        if self.config.allow_private {
            AddressPolicy::Anywhere
        } else {
            by_default
        }
    }

    fn request<'a>(&'a self, chain: &'a RedirectChain, jar: &CookieJar) -> Request<'a> {
        let (headers, login) = match chain.on_first_origin {
            true => (&self.config.headers[..], chain.login.as_deref()),
            false => (&[][..], None),
        };
        let given = headers
            .iter()
            .filter(|header| header.name == http::header::COOKIE);
        Request {
            url: &chain.url,
            accept: self.accept,
            headers,
            login,
            cookie: jar.header(&chain.url, given.map(|header| header.value.as_bytes())),
        }
    }
}
