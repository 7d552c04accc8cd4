//! The [`Sink`] that sends a reader's parts to the calling thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};

use headcount_store::Batch;

use super::shared::Shared;
use crate::buffer_pool::BufferPool;
use crate::error::Stop;
use crate::formats::Format;
use crate::formats::sink::{Captured, Job, Parsed, Sink};
use crate::{Input, Options, Secrets};

const BATCH_BYTES: usize = 1 << 20;
/// What the messages about a file count towards the read-ahead limit, apart from its records.
pub(super) const BYTES_PER_FILE: usize = 16 << 10;
const JOBS_PER_WORKER: usize = 3;

/// A reader sends `NoCapture`, or all from `Begin` to `End`, for each file of its input.
pub(super) enum Message {
    NoCapture(String),
    Begin(Input),
    Format(&'static Format),
    Captured(Captured),
    Part {
        /// What it counts towards the read-ahead limit.
        bytes: usize,
        parsed: Receiver<Parsed>,
    },
    End(Result<(), Stop>),
    /// The input has no more files.
    Done,
}

pub(super) struct ChannelSink {
    pub(super) shared: Arc<Shared>,
    input: usize,
    messages: Sender<Message>,
    /// The messages that wait to be sent with the next.
    unsent: Vec<Message>,
    /// The part that the reader fills on its own thread.
    own: Parsed,
    /// Whether to infer coverage from the records.
    observing: bool,
    keep_secrets: bool,
    path: String,
}

impl ChannelSink {
    pub(super) fn new(shared: Arc<Shared>, input: usize, messages: Sender<Message>) -> Self {
        let keep_secrets = shared.options.secrets == Secrets::Keep;
        Self {
            own: Parsed::new(keep_secrets),
            keep_secrets,
            shared,
            input,
            messages,
            unsent: Vec::new(),
            observing: false,
            path: String::new(),
        }
    }

    /// A file's first messages go with its first part, so that a small file does not wake the
    /// receiver for each. Stored metadata goes at once, since it may show that the file is a copy.
    pub(super) fn send(&mut self, message: Message) -> Result<(), Stop> {
        let can_wait = matches!(
            message,
            Message::Begin(_)
                | Message::Format(_)
                | Message::Captured(Captured::Known(_) | Captured::AtLeast(_))
        );
        self.unsent.push(message);
        if !can_wait {
            for message in self.unsent.drain(..) {
                self.messages.send(message).map_err(|_| Stop::Cancelled)?;
            }
        }
        Ok(())
    }

    pub(super) fn pass_over(&mut self, file: &Input) -> Result<(), Stop> {
        self.shared.read_ahead.add(self.input, BYTES_PER_FILE)?;
        self.send(Message::NoCapture(file.name()))
    }

    /// Sends all the messages of one file, whose records `read` gives.
    pub(super) fn send_file(
        &mut self,
        input: &Input,
        read: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.keep_secrets = self.shared.options.secrets == Secrets::Keep;
        (self.own, self.observing) = (self.new_part(), false);
        self.path = input.to_string();
        self.shared.read_ahead.add(self.input, BYTES_PER_FILE)?;
        self.send(Message::Begin(input.clone()))?;
        let outcome = read(self);
        self.flush()?;
        self.send(Message::End(outcome))
    }

    fn flush(&mut self) -> Result<(), Stop> {
        if self.own.is_empty() {
            return Ok(());
        }
        let empty = self.new_part();
        let mut parsed = std::mem::replace(&mut self.own, empty);
        complete(&mut parsed, self.observing);
        let (result, announcement) = self.next_part(parsed.batch.size())?;
        let _ = result.send(parsed);
        self.send(announcement)
    }

    fn new_part(&self) -> Parsed {
        Parsed::new(self.keep_secrets)
    }

    /// Waits for room for a part. Sending the result before the message wakes the receiver only once.
    fn next_part(&self, bytes: usize) -> Result<(mpsc::SyncSender<Parsed>, Message), Stop> {
        self.shared.read_ahead.add(self.input, bytes)?;
        let (result, parsed) = mpsc::sync_channel(1);
        Ok((result, Message::Part { bytes, parsed }))
    }
}

impl Sink for ChannelSink {
    fn options(&self) -> &Options {
        &self.shared.options
    }

    fn path(&self) -> &str {
        &self.path
    }

    fn workers(&self) -> usize {
        self.shared.workers()
    }

    fn captured(&mut self, captured: Captured) -> Result<(), Stop> {
        self.observing = matches!(captured, Captured::AtLeast(least) if !least.repeats);
        self.send(Message::Captured(captured))
    }

    fn keep_secrets(&mut self) {
        self.keep_secrets = true;
        self.own = self.new_part();
    }

    fn part(&mut self) -> Result<&mut Parsed, Stop> {
        if self.own.batch.size() >= BATCH_BYTES {
            self.flush()?;
            self.own.batch.reserve(BATCH_BYTES + BATCH_BYTES / 16);
        }
        Ok(&mut self.own)
    }

    fn spawn(&mut self, bytes: usize, parse: Job) -> Result<(), Stop> {
        self.flush()?;
        let (result, announcement) = self.next_part(bytes)?;
        let (mut parsed, observing, keep_secrets) =
            (self.new_part(), self.observing, self.keep_secrets);
        let shared = Arc::clone(&self.shared);
        let job = move || {
            parsed.batch = Batch::reusing(shared.batch_pool.take(), keep_secrets);
            parse(&mut parsed);
            parsed.batch.trim();
            complete(&mut parsed, observing);
            shared.jobs.fetch_sub(1, Ordering::Relaxed);
            let _ = result.send(parsed);
        };
        // With no core to spare, the part is best parsed here, where it is in the cache.
        let mapping = self.shared.mapping.load(Ordering::Relaxed);
        let spare_cores = self.workers().saturating_sub(1 + mapping);
        if self.shared.jobs.fetch_add(1, Ordering::Relaxed) < JOBS_PER_WORKER * spare_cores {
            self.shared.pool.spawn_fifo(job);
        } else {
            job();
        }
        self.send(announcement)
    }

    fn buffers(&self) -> Arc<BufferPool<Vec<u8>>> {
        Arc::clone(&self.shared.chunk_pool)
    }
}

/// Does the work on a part that is quickest while its records are in the cache.
fn complete(parsed: &mut Parsed, observing: bool) {
    parsed.batch.hash_exchanges();
    if observing {
        for record in parsed.batch.iter() {
            parsed.observed.observe(record);
        }
    }
}
