//! Starts a task for each URL as room allows, and sends its records to the journal.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::config::Config;
use super::entry::Entry;
use super::fetcher::{Fetcher, Slot};
use super::frame;
use super::intake::{CredentialGuard, Intake};
use super::page::Page;
use super::summary::Counters;
use crate::control::Control;
use crate::engine::shown;
use crate::error::Error;
use crate::failure::Failure;
use crate::task::{acquire, joined};
use crate::write_queue::WriteQueue;

/// For each request that may be in flight, this many URLs may wait for their hosts. It is how far
/// the run can look past a slow host. A long URL counts once for each KiB.
const WAITING_PER_SLOT: usize = 256;

pub(super) struct Schedule {
    pub fetcher: Fetcher,
    pub write_queue: WriteQueue<Vec<u8>>,
    pub config: Arc<Config>,
    pub control: Control,
    pub counters: Arc<Counters>,
}

impl Schedule {
    /// Fetches the entries. A pipe is drained if it is the `caller` who stops the run.
    pub async fn run(self, intake: Intake, caller: &Control) -> Result<(), Error> {
        let Intake {
            mut entries,
            backlog,
        } = intake;
        let window = WAITING_PER_SLOT * self.fetcher.engine.concurrency;
        let window = Arc::new(Semaphore::new(window));
        let mut guard = CredentialGuard::new(&self.config);
        let schedule = Arc::new(self);
        // Page keys of different runs must differ, since their files may be counted together.
        let run = fastrand::u64(..);
        let mut tasks = JoinSet::new();
        let mut outcome = Ok(());
        for number in 0_u64.. {
            let admit = async {
                let entry = guard.check(entries.recv().await?);
                let size = entry.as_ref().map_or(0, |entry| entry.url.as_str().len());
                let place = acquire(window.clone(), 1 + (size >> 10) as u32).await;
                Some((entry, place, schedule.fetcher.slot().await))
            };
            let (entry, place, slot) = match schedule.control.unless_stopped(admit).await.flatten()
            {
                Some((Ok(entry), place, slot)) => (entry, place, slot),
                Some((Err(error), ..)) => {
                    outcome = outcome.and(Err(error));
                    break;
                }
                None => break,
            };
            let (schedule, backlog) = (schedule.clone(), backlog.clone());
            tasks.spawn(async move {
                let fetched = schedule
                    .fetch(entry, slot, format!("{run:016x}-{number}"))
                    .await;
                drop(place);
                backlog.inspect(|backlog| backlog.finish_one());
                fetched
            });
            while let Some(task) = tasks.try_join_next() {
                outcome = outcome.and(joined(task));
            }
        }
        if let Some(backlog) = backlog {
            if caller.is_stopped() {
                outcome = outcome.and(backlog.drain(&mut entries).await);
            }
            backlog.close();
        }
        drop(entries);
        while let Some(task) = tasks.join_next().await {
            outcome = outcome.and(joined(task));
        }
        outcome
    }

    async fn fetch(&self, entry: Entry, slot: Slot, key: String) -> Result<(), Error> {
        let Some(hops) = self.fetcher.fetch(&entry, slot, &self.control).await else {
            return Ok(());
        };
        self.counters.count_done();
        let page = Page::new(key, &entry, &hops, &self.config);
        match page.records(hops).map(|records| frame::page(&records)) {
            Ok(frame) => {
                let size = frame.len();
                self.write_queue.send(frame, size).await;
            }
            Err(error) if error.cause.failure == Failure::NoRoute => {
                self.counters.unreachable.fetch_add(1, Relaxed);
            }
            Err(source) => {
                self.control.stop();
                let place = shown(&entry.url);
                return Err(Error::Request { place, source });
            }
        }
        Ok(())
    }
}
