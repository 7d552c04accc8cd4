//! Idle connections, kept for the next request to the same origin.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use url::Url;

use super::address::AddressPolicy;
use super::connection::Connection;
use super::request::same_origin;
use crate::task::lock;

/// Middleboxes forget older connections without telling either end.
const IDLE_LIMIT: Duration = Duration::from_secs(15);

pub(super) struct Pool {
    /// Oldest first.
    idle: Mutex<VecDeque<(Instant, Box<Connection>)>>,
    capacity: usize,
}

impl Pool {
    pub fn new(capacity: usize) -> Self {
        Self {
            idle: Mutex::default(),
            capacity,
        }
    }

    pub fn take(&self, url: &Url, policy: AddressPolicy) -> Option<Box<Connection>> {
        loop {
            let mut idle = lock(&self.idle);
            let index = idle.iter().rposition(|(_, connection)| {
                same_origin(&connection.origin, url) && policy.allows(connection.scope)
            })?;
            let (since, mut connection) = idle.remove(index)?;
            drop(idle);
            if since.elapsed() < IDLE_LIMIT && connection.transport.is_silent() {
                return Some(connection);
            }
        }
    }

    pub fn put(&self, connection: Box<Connection>) {
        let mut idle = lock(&self.idle);
        idle.push_back((Instant::now(), connection));
        if idle.len() > self.capacity {
            idle.pop_front();
        }
    }
}
