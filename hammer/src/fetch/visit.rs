//! One URL's requests, made politely.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::config::Config;
use super::entry::{Entry, recorded};
use super::keyed::Keyed;
use super::page::Hop;
use crate::control::Control;
use crate::engine::{Accept, Chain, Engine, Pace, Reach, Route, interval};
use crate::error::Error;
use crate::failure::RequestError;
use crate::task::acquire;

/// How many requests an address may get at once after a pause.
const ADDRESS_BURST: u32 = 10;

/// The right to have a request in flight. Nobody holds one while waiting for a host or an
/// address, so a slow one holds up no other.
pub(super) type Slot = OwnedSemaphorePermit;

pub(super) struct Visitor {
    pub engine: Engine,
    slots: Arc<Semaphore>,
    hosts: Keyed<String, Semaphore>,
    per_host: usize,
    addresses: Keyed<IpAddr, Pace>,
    address_interval: Duration,
}

/// Leave to make one request.
struct Turn {
    host: OwnedSemaphorePermit,
    slot: Slot,
    route: Result<Box<Route>, RequestError>,
    /// How long the route took to find.
    spent: Duration,
}

impl Visitor {
    pub fn new(config: &Config) -> Result<Self, Error> {
        if config.per_host == 0 {
            return Err(Error::Usage("--per-host must be above 0".into()));
        }
        let engine = Engine::new(config.http.clone(), Accept::PAGE, config.concurrency)?;
        Ok(Self {
            slots: Arc::new(Semaphore::new(engine.concurrency)),
            hosts: Keyed::new(|_| true),
            per_host: config.per_host.min(engine.concurrency),
            addresses: Keyed::new(Pace::is_rested),
            address_interval: interval(config.address_rate)?,
            engine,
        })
    }

    pub async fn slot(&self) -> Slot {
        acquire(self.slots.clone(), 1).await
    }

    /// The URL's hops, or none if the run was stopped before its first request.
    pub async fn visit(&self, entry: Entry, slot: Slot, control: &Control) -> Option<Vec<Hop>> {
        let mut chain = Chain::new(entry.url);
        chain.reach = Reach::of_listed(&chain.url);
        let first = control.unless_stopped(self.turn(&chain, Some(slot))).await;
        let first = first.filter(|_| !control.is_stopped())?;
        // Boxed, because most tasks only wait for their turn, and should be small.
        Some(Box::pin(self.follow(chain, entry.text, first, control)).await)
    }

    async fn follow(
        &self,
        mut chain: Chain,
        mut url: String,
        mut turn: Turn,
        control: &Control,
    ) -> Vec<Hop> {
        let mut hops = Vec::new();
        let mut failures = 0;
        loop {
            let time = SystemTime::now();
            let Turn {
                host,
                slot,
                route,
                spent,
            } = turn;
            let outcome = async { self.engine.head(&chain, *route?, spent).await }.await;
            drop(slot);
            // The host's place is kept over the wait, which slows its other URLs too.
            let wait = self
                .engine
                .retry_wait(failures, outcome.as_ref().map(|(head, _)| head));
            if let Some(wait) = wait
                && control.sleep(wait).await
            {
                failures += 1;
            } else {
                let next = outcome
                    .as_ref()
                    .map_or(Ok(false), |(head, scope)| chain.follow(head, *scope));
                hops.push(Hop {
                    url,
                    time,
                    outcome: outcome.map(|(head, _)| head),
                });
                url = recorded(&chain.url);
                match next {
                    Ok(true) => {}
                    Ok(false) => return hops,
                    Err(error) => {
                        hops.push(Hop {
                            url,
                            time,
                            outcome: Err(error),
                        });
                        return hops;
                    }
                }
            }
            drop(host);
            turn = self.turn(&chain, None).await;
        }
    }

    async fn turn(&self, chain: &Chain, slot: Option<Slot>) -> Turn {
        let name = chain.url.host_str().unwrap_or_default().to_owned();
        let places = self.hosts.get(name, || Semaphore::new(self.per_host));
        let at_once = slot.and_then(|slot| Some((places.clone().try_acquire_owned().ok()?, slot)));
        let (host, mut slot) = match at_once {
            Some(both) => both,
            None => (acquire(places, 1).await, self.slot().await),
        };
        let began = Instant::now();
        let route = Box::pin(self.engine.route(chain)).await.map(Box::new);
        let spent = began.elapsed();
        if let Ok(route) = &route {
            drop(slot);
            slot = Box::pin(self.paced_slot(route.address())).await;
        }
        Turn {
            host,
            slot,
            route,
            spent,
        }
    }

    /// A slot, at a time when both the address's rate and the overall rate allow a request.
    async fn paced_slot(&self, address: Option<IpAddr>) -> Slot {
        let ready = async {
            let slot = self.slot().await;
            self.engine.turn().await;
            slot
        };
        let Some(address) = address else {
            return ready.await;
        };
        let pace = self
            .addresses
            .get(address, || Pace::new(self.address_interval, ADDRESS_BURST));
        pace.turn(ready).await
    }
}
