//! Starts a task for each URL as room allows, and sends its records to the journal.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::entry::Entry;
use super::frame;
use super::list::Entries;
use super::page::Page;
use super::visit::{Slot, Visitor};
use crate::control::Control;
use crate::engine::shown;
use crate::error::Error;
use crate::failure::Failure;
use crate::input::feed;
use crate::outbox::Outbox;
use crate::task::{acquire, joined};

/// For each request that may be in flight, this many URLs may wait for their hosts. It is how far
/// the run can look past a slow host. A long URL counts once for each KiB.
const WAITING_PER_SLOT: usize = 256;

pub(super) struct Schedule {
    pub visitor: Visitor,
    pub outbox: Outbox<Vec<u8>>,
    pub keep_secrets: bool,
    pub control: Control,
    pub done: Arc<AtomicU64>,
}

impl Schedule {
    /// Fetches the entries, and gives the number that this machine has no route to.
    pub async fn run(self, entries: Entries) -> Result<u64, Error> {
        let window = Arc::new(Semaphore::new(
            WAITING_PER_SLOT * self.visitor.engine.concurrency,
        ));
        let mut entries = feed(entries, |entry| {
            entry.as_ref().map_or(0, |entry| entry.text.len())
        })?;
        let schedule = Arc::new(self);
        // Page keys of different runs must differ, since their files may be counted together.
        let run = fastrand::u64(..);
        let mut tasks = JoinSet::new();
        let mut unreachable = Ok(0);
        for number in 0_u64.. {
            let admit = async {
                let entry = entries.recv().await?;
                let size = entry.as_ref().map_or(0, |entry| entry.url.as_str().len());
                let place = acquire(window.clone(), 1 + (size >> 10) as u32).await;
                Some((entry, place, schedule.visitor.slot().await))
            };
            let Some((entry, place, slot)) = schedule.control.unless_stopped(admit).await.flatten()
            else {
                break;
            };
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    unreachable = add(unreachable, Err(error));
                    break;
                }
            };
            let schedule = schedule.clone();
            tasks.spawn(async move {
                let _place = place;
                schedule
                    .fetch(entry, slot, format!("{run:016x}-{number}"))
                    .await
            });
            while let Some(task) = tasks.try_join_next() {
                unreachable = add(unreachable, joined(task));
            }
        }
        while let Some(task) = tasks.join_next().await {
            unreachable = add(unreachable, joined(task));
        }
        unreachable
    }

    /// Gives 1 if this machine has no route to the URL.
    async fn fetch(&self, entry: Entry, slot: Slot, key: String) -> Result<u64, Error> {
        let page = Page {
            key,
            rank: entry.rank,
            keep_secrets: self.keep_secrets,
        };
        let place = shown(&entry.url);
        let Some(hops) = self.visitor.visit(entry, slot, &self.control).await else {
            return Ok(0);
        };
        self.control.advance();
        self.done.fetch_add(1, Relaxed);
        match page.records(hops).map(|records| frame::encode(&records)) {
            Ok(frame) => {
                let size = frame.len();
                self.outbox.send(frame, size).await;
                Ok(0)
            }
            Err(error) if error.failure == Failure::NoRoute => Ok(1),
            Err(source) => {
                self.control.stop();
                Err(Error::Request { place, source })
            }
        }
    }
}

fn add(sum: Result<u64, Error>, more: Result<u64, Error>) -> Result<u64, Error> {
    Ok(sum? + more?)
}
