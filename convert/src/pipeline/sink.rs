//! Where a format's reader puts its records.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};

use headcount_store::{Batch, Coverage};

use super::readers::Shared;
use crate::error::Stop;
use crate::formats::{Captured, Format};
use crate::{Options, Secrets};

const BATCH_BYTES: usize = 1 << 20;
const JOBS_PER_WORKER: usize = 3;

pub(super) enum Message {
    Format(&'static Format),
    Captured(Captured),
    Part {
        /// Its weight in the backlog.
        bytes: usize,
        parsed: Receiver<Parsed>,
    },
    End(Result<(), Stop>),
}

/// The records of one part of an input.
pub(crate) struct Parsed {
    pub batch: Batch,
    /// The rows passed so far, in the format's unit. Errors are numbered from it.
    pub rows: u64,
    /// Narrows what the input captured, if these rows have less than it announced.
    pub at_most: Coverage,
    /// Widens [`Captured::AtLeast`], by columns that these rows have even if they are empty.
    pub observed: Coverage,
    pub(super) damage: Option<Damage>,
}

/// The damaged rows of a part.
pub(super) struct Damage {
    /// The rows and the records before the first one.
    pub rows_before: u64,
    pub records_before: usize,
    pub cause: String,
    pub count: u64,
}

impl Parsed {
    pub fn new(keep_secrets: bool) -> Self {
        Self {
            batch: Batch::new(keep_secrets),
            rows: 0,
            at_most: Coverage::everything(),
            observed: Coverage::default(),
            damage: None,
        }
    }

    /// Reports the current row as damaged. That fails the run, unless it is salvaging.
    pub fn damaged(&mut self, cause: String) {
        let first = self.damage.get_or_insert(Damage {
            rows_before: self.rows,
            records_before: self.batch.len(),
            cause,
            count: 0,
        });
        first.count += 1;
    }

    fn observe(&mut self) {
        self.batch
            .iter()
            .for_each(|record| self.observed.observe(record));
    }
}

/// A reader either fills [`part`](Self::part) itself, or hands work to the pool with
/// [`spawn`](Self::spawn) or [`read_rows`](Self::read_rows). Order is kept either way.
pub(crate) struct Sink {
    pub(super) shared: Arc<Shared>,
    input: usize,
    messages: Sender<Message>,
    own: Parsed,
    observing: bool,
    keep_secrets: bool,
}

impl Sink {
    pub(super) fn new(shared: Arc<Shared>, input: usize, messages: Sender<Message>) -> Self {
        let keep_secrets = shared.options.secrets == Secrets::Keep;
        Self {
            own: Parsed::new(keep_secrets),
            keep_secrets,
            shared,
            input,
            messages,
            observing: false,
        }
    }

    pub fn options(&self) -> &Options {
        &self.shared.options
    }

    /// Announces what the input captured.
    pub fn captured(&mut self, captured: Captured) -> Result<(), Stop> {
        self.observing = matches!(captured, Captured::AtLeast(least) if !least.repeats);
        self.send(Message::Captured(captured))
    }

    /// Keeps cookie values as the input has them. It is called before the first record.
    pub fn keep_secrets(&mut self) {
        self.keep_secrets = true;
        self.own = self.new_part();
    }

    /// The part for the next record. It may wait until earlier ones are consumed.
    pub fn part(&mut self) -> Result<&mut Parsed, Stop> {
        if self.own.batch.size() >= BATCH_BYTES {
            self.flush()?;
            self.own.batch.reserve(BATCH_BYTES + BATCH_BYTES / 16);
        }
        Ok(&mut self.own)
    }

    /// Reports the current row as damaged, and stops the reader unless it is salvaging.
    pub fn damaged(&mut self, cause: String) -> Result<(), Stop> {
        if !self.options().salvage {
            return Err(Stop::DamagedRow(cause));
        }
        self.own.damaged(cause);
        Ok(())
    }

    /// Has a worker parse the next part, which holds about `bytes` of memory until it is consumed.
    pub fn spawn(
        &mut self,
        bytes: usize,
        parse: impl FnOnce(&mut Parsed) + Send + 'static,
    ) -> Result<(), Stop> {
        self.flush()?;
        let (result, announcement) = self.next_part(bytes)?;
        let (mut parsed, observing) = (self.new_part(), self.observing);
        parsed.batch = Batch::reusing(self.shared.spare_batches.take(), self.keep_secrets);
        let shared = Arc::clone(&self.shared);
        let job = move || {
            parse(&mut parsed);
            if observing {
                parsed.observe();
            }
            shared.jobs.fetch_sub(1, Ordering::Relaxed);
            let _ = result.send(parsed);
        };
        // With no core to spare, the part is best parsed here, where it is in the cache.
        let pool = &self.shared.pool;
        let mapping = self.shared.mapping.load(Ordering::Relaxed);
        let spare_cores = pool.current_num_threads().saturating_sub(1 + mapping);
        if self.shared.jobs.fetch_add(1, Ordering::Relaxed) < JOBS_PER_WORKER * spare_cores {
            pool.spawn_fifo(job);
        } else {
            job();
        }
        self.send(announcement)
    }

    pub(super) fn send(&self, message: Message) -> Result<(), Stop> {
        self.messages.send(message).map_err(|_| Stop::Cancelled)
    }

    pub(super) fn end(mut self, outcome: Result<(), Stop>) {
        let _ = self.flush().and_then(|()| self.send(Message::End(outcome)));
    }

    fn flush(&mut self) -> Result<(), Stop> {
        if self.own.batch.size() == 0 && self.own.rows == 0 && self.own.damage.is_none() {
            return Ok(());
        }
        let empty = self.new_part();
        let mut parsed = std::mem::replace(&mut self.own, empty);
        if self.observing {
            parsed.observe();
        }
        let (result, announcement) = self.next_part(parsed.batch.size())?;
        let _ = result.send(parsed);
        self.send(announcement)
    }

    fn new_part(&self) -> Parsed {
        Parsed::new(self.keep_secrets)
    }

    /// Waits for room. The message is best sent last, so that its reader is woken only once.
    fn next_part(&self, bytes: usize) -> Result<(mpsc::SyncSender<Parsed>, Message), Stop> {
        self.shared.backlog.add(self.input, bytes)?;
        let (result, parsed) = mpsc::sync_channel(1);
        Ok((result, Message::Part { bytes, parsed }))
    }
}
