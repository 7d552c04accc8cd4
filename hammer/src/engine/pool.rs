//! Idle connections, kept for the next request to the same origin.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use url::Url;

use super::address::Reach;
use super::connection::Connection;
use super::request::same_origin;
use crate::task::lock;

/// Middleboxes forget older connections without telling either end.
const IDLE_LIMIT: Duration = Duration::from_secs(15);

/// A connection, with the URL that it was opened for.
pub(super) struct Pooled {
    pub origin: Url,
    pub connection: Connection,
}

pub(super) struct Pool {
    /// Oldest first.
    idle: Mutex<VecDeque<(Instant, Box<Pooled>)>>,
    capacity: usize,
}

impl Pool {
    pub fn new(capacity: usize) -> Self {
        Self {
            idle: Mutex::default(),
            capacity,
        }
    }

    pub fn take(&self, url: &Url, reach: Reach) -> Option<Box<Pooled>> {
        loop {
            let mut idle = lock(&self.idle);
            let index = idle.iter().rposition(|(_, pooled)| {
                same_origin(&pooled.origin, url) && reach.allows(pooled.connection.scope)
            })?;
            let (since, mut pooled) = idle.remove(index)?;
            drop(idle);
            if since.elapsed() < IDLE_LIMIT && pooled.connection.wire.is_silent() {
                return Some(pooled);
            }
        }
    }

    pub fn put(&self, pooled: Box<Pooled>) {
        let mut idle = lock(&self.idle);
        idle.push_back((Instant::now(), pooled));
        if idle.len() > self.capacity {
            idle.pop_front();
        }
    }
}
