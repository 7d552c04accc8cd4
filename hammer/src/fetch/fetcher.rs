//! One URL's requests, made politely.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::Url;

use super::config::Config;
use super::entry::{Entry, recorded};
use super::page::Hop;
use super::per_key::PerKey;
use crate::control::Control;
use crate::engine::{ACCEPT_PAGE, AddressPolicy, Engine, RateLimiter, Route, interval};
use crate::error::Error;
use crate::failure::{Cause, Failure, RequestError};
use crate::task::acquire;

/// How many requests an address may get at once after a pause.
const ADDRESS_BURST: u32 = 10;

/// The right to have a request in flight. Nobody holds one while waiting for a host or an
/// address, so a slow one holds up no other.
pub(super) type Slot = OwnedSemaphorePermit;

pub(super) struct Fetcher {
    pub engine: Engine,
    slots: Arc<Semaphore>,
    hosts: PerKey<String, Semaphore>,
    per_host: usize,
    addresses: PerKey<IpAddr, RateLimiter>,
    address_interval: Duration,
}

/// The permits for one request, and the route that was found while holding them.
struct Permits {
    host: OwnedSemaphorePermit,
    slot: Slot,
    route: Result<Box<Route>, RequestError>,
    lookup_time: Duration,
}

impl Fetcher {
    pub fn new(config: &Config) -> Result<Self, Error> {
        if config.per_host == 0 {
            return Err(Error::Usage("--per-host must be above 0".into()));
        }
        let engine = Engine::new(config.http.clone(), ACCEPT_PAGE, config.concurrency)?;
        Ok(Self {
            slots: Arc::new(Semaphore::new(engine.concurrency)),
            hosts: PerKey::new(|_| true),
            per_host: config.per_host.min(engine.concurrency),
            addresses: PerKey::new(RateLimiter::is_idle),
            address_interval: interval(config.address_rate)?,
            engine,
        })
    }

    pub async fn slot(&self) -> Slot {
        acquire(self.slots.clone(), 1).await
    }

    /// The URL's hops, or none if the run was stopped before its last request. Such a URL is
    /// left for the run that resumes.
    pub async fn fetch(&self, entry: &Entry, slot: Slot, control: &Control) -> Option<Vec<Hop>> {
        let policy = AddressPolicy::of_listed(&entry.url);
        let first = async {
            let places = self.places_at(&entry.url);
            let (host, slot) = match places.clone().try_acquire_owned() {
                Ok(host) => (host, slot),
                Err(_) => {
                    drop(slot);
                    (acquire(places, 1).await, self.slot().await)
                }
            };
            self.permits(&entry.url, policy, host, slot).await
        };
        let first = control.unless_stopped(first).await;
        let first = first.filter(|_| !control.is_stopped())?;
        // Boxed, because most tasks only wait for their host, and should be small.
        Box::pin(self.follow(entry, policy, first, control)).await
    }

    async fn follow(
        &self,
        entry: &Entry,
        policy: AddressPolicy,
        mut permits: Permits,
        control: &Control,
    ) -> Option<Vec<Hop>> {
        let mut chain = self.engine.chain(entry.url.clone(), policy);
        let mut url = entry.text.clone();
        let (mut hops, mut failures) = (Vec::new(), 0);
        // Why HTTPS could not connect, while plain HTTP is tried in its place.
        let mut https_failure = None;
        loop {
            let time = SystemTime::now();
            let Permits {
                host,
                slot,
                route,
                lookup_time,
            } = permits;
            let outcome = async { self.engine.head(&chain, &*route?, lookup_time).await }.await;
            drop(slot);
            let head = outcome.as_ref().map(|(head, _)| head);
            if let Some(wait) = self.engine.retry_wait(failures, head) {
                // The host's place is kept over the wait, which slows its other URLs too.
                if !control.sleep(wait).await {
                    return None;
                }
                failures += 1;
            } else {
                let next = match &outcome {
                    Ok((head, scope)) => chain.follow(head, *scope),
                    Err(_) => Ok(false),
                };
                let outcome = outcome.map(|(head, _)| head);
                let hop = Hop { url, time, outcome };
                match (&hop.outcome, https_failure.take()) {
                    (Err(error), Some(https_failure)) if error.cause.failure != Failure::Local => {
                        return Some(vec![https_failure]);
                    }
                    (Err(error), None)
                        if hops.is_empty()
                            && shows_no_https(error.cause)
                            && let Some(plain) = entry.over_http() =>
                    {
                        chain.move_to(plain);
                        https_failure = Some(hop);
                    }
                    _ => hops.push(hop),
                }
                url = recorded(&chain.url);
                match next {
                    Ok(false) if https_failure.is_none() => return Some(hops),
                    Ok(_) => {}
                    Err(error) => {
                        let outcome = Err(error);
                        hops.push(Hop { url, time, outcome });
                        return Some(hops);
                    }
                }
            }
            let next = async {
                // A chain that stays on its host goes first, so that few chains are held half done.
                let places = self.places_at(&chain.url);
                let host = match Some(host).filter(|it| Arc::ptr_eq(it.semaphore(), &places)) {
                    Some(host) => host,
                    None => acquire(places, 1).await,
                };
                let slot = self.slot().await;
                self.permits(&chain.url, chain.policy, host, slot).await
            };
            permits = control.unless_stopped(next).await?;
        }
    }

    fn places_at(&self, url: &Url) -> Arc<Semaphore> {
        let name = url.host_str().unwrap_or_default().to_owned();
        self.hosts.get(name, || Semaphore::new(self.per_host))
    }

    async fn permits(
        &self,
        url: &Url,
        policy: AddressPolicy,
        host: OwnedSemaphorePermit,
        mut slot: Slot,
    ) -> Permits {
        let began = Instant::now();
        let route = Box::pin(self.engine.route(url, policy)).await.map(Box::new);
        let lookup_time = began.elapsed();
        if let Ok(route) = &route {
            drop(slot);
            slot = Box::pin(self.paced_slot(route.address())).await;
        }
        Permits {
            host,
            slot,
            route,
            lookup_time,
        }
    }

    /// A slot, at a time when both the address's rate and the overall rate allow a request.
    async fn paced_slot(&self, address: Option<IpAddr>) -> Slot {
        let ready = async {
            let slot = self.slot().await;
            self.engine.wait_for_rate().await;
            slot
        };
        let Some(address) = address else {
            return ready.await;
        };
        let limiter = self.addresses.get(address, || {
            RateLimiter::new(self.address_interval, ADDRESS_BURST)
        });
        limiter.acquire(ready).await
    }
}

/// Whether the host seems not to serve HTTPS at all. A bad certificate or an old cipher shows that
/// it does, so what it sends over plain HTTP is not what a browser would get.
fn shows_no_https(cause: Cause) -> bool {
    cause.failure == Failure::Connect
        || matches!(
            cause,
            Cause::CONNECT_TIMEOUT
                | Cause::HANDSHAKE_TIMEOUT
                | Cause::HANDSHAKE_CLOSED
                | Cause::NOT_TLS
                | Cause::PROXY_FORBIDS
        )
}
