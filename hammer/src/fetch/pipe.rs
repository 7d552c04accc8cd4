//! Reads a list from a pipe, whose URLs may exist nowhere else.
//!
//! Each URL is journalled as soon as it is read. The pipe is read only while few URLs are
//! unfinished, so the writer is held back to the pace of the requests. All waiting happens just
//! before a read from the pipe, when every whole line of the read before is in the journal.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tokio::sync::mpsc;

use super::entry::Entry;
use super::frame;
use super::journal::Appender;
use super::parser::{IsReady, Parser};
use super::resume::Resumed;
use super::summary::Counters;
use crate::error::Error;
use crate::input::Lines;
use crate::stdio::save_unhandled;
use crate::task::lock;
use crate::write_queue::Sink;

/// The pipe is read while fewer URLs than this are unfinished, for each request allowed in flight.
const BACKLOG_PER_REQUEST: usize = 2;
/// More entries than one read of 64 KiB gives, unless it is compressed.
const CHANNEL_CAPACITY: usize = 1 << 15;
/// How long the writer has, after a stop, to hand over what it holds and close the pipe.
const GRACE: Duration = Duration::from_secs(4);
/// Reads during that time are ever further apart, so that a writer which was not stopped cannot
/// empty its queue into the journal.
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// The URLs that were read and are not yet finished.
pub(super) struct Backlog {
    state: Mutex<State>,
    changed: Condvar,
    limit: usize,
    has_writer: bool,
}

struct State {
    unfinished: usize,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    Draining,
    Closed,
}

impl Backlog {
    pub fn new(concurrency: usize, has_writer: bool) -> Self {
        Self {
            state: Mutex::new(State {
                unfinished: 0,
                phase: Phase::Running,
            }),
            changed: Condvar::new(),
            limit: concurrency.saturating_mul(BACKLOG_PER_REQUEST),
            has_writer,
        }
    }

    pub fn finish_one(&self) {
        self.change(|state| state.unfinished -= 1);
    }

    /// After a stop, lets the reader journal what the pipe's writer still holds. It fails if a line
    /// of that is refused.
    pub async fn drain(&self, entries: &mut Receiver) -> Result<(), Error> {
        if !self.has_writer {
            return Ok(());
        }
        self.change(|state| {
            if state.phase == Phase::Running {
                state.phase = Phase::Draining;
            }
        });
        let to_the_end = async {
            while entries.recv().await.transpose()?.is_some() {}
            Ok(())
        };
        let drained = tokio::time::timeout(GRACE, to_the_end).await;
        drained.unwrap_or(Ok(()))
    }

    /// Nothing more is read, though a read that is under way is still journalled.
    pub fn close(&self) {
        self.change(|state| state.phase = Phase::Closed);
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_one();
    }

    fn wait_for_room(&self) -> Phase {
        let is_full =
            |state: &mut State| state.phase == Phase::Running && state.unfinished >= self.limit;
        let state = self.changed.wait_while(lock(&self.state), is_full);
        state.unwrap_or_else(PoisonError::into_inner).phase
    }
}

struct Paced {
    pipe: Box<dyn Read + Send>,
    backlog: Arc<Backlog>,
    pause: Duration,
}

impl Read for Paced {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.backlog.wait_for_room() == Phase::Draining {
            thread::sleep(self.pause);
            self.pause = LONGEST_PAUSE.min(2 * self.pause);
        }
        match self.backlog.wait_for_room() {
            // This is an error, since at an end of the input half a line would pass for a whole one.
            Phase::Closed => Err(io::Error::other("the run has ended")),
            _ => self.pipe.read(buffer),
        }
    }
}

pub(super) struct PipeReader {
    pub name: String,
    pub resumed: Resumed,
    pub journal: Appender,
    /// Where refused lines are saved.
    pub folder: PathBuf,
    pub keep_secrets: bool,
    pub backlog: Arc<Backlog>,
    pub counters: Arc<Counters>,
}

type Receiver = mpsc::Receiver<Result<Entry, Error>>;
type Sender = mpsc::Sender<Result<Entry, Error>>;

impl PipeReader {
    /// Reads on a thread that nobody waits for, since it may be blocked on the pipe.
    pub fn start(
        mut self,
        pipe: Box<dyn Read + Send>,
        is_ready: IsReady,
    ) -> Result<Receiver, Error> {
        let (sender, receiver) = mpsc::channel(CHANNEL_CAPACITY);
        let read = move || {
            if let Err(error) = self.read(pipe, is_ready, &sender) {
                sender.blocking_send(Err(error)).ok();
            }
        };
        let spawned = thread::Builder::new().spawn(read);
        spawned.map_err(Error::io("start a thread", "the input"))?;
        Ok(receiver)
    }

    fn read(
        &mut self,
        pipe: Box<dyn Read + Send>,
        is_ready: IsReady,
        sender: &Sender,
    ) -> Result<(), Error> {
        for entry in std::mem::take(&mut self.resumed.pending) {
            self.send(entry, sender);
        }
        let paced = Box::new(Paced {
            pipe,
            backlog: self.backlog.clone(),
            pause: FIRST_PAUSE,
        });
        let lines = Lines::new(&self.name, paced)?;
        let mut parser = Parser::new(lines, self.counters.skipped.clone()).of_stream(is_ready);
        let (mut first_error, mut refused, mut last_refused) = (None, Vec::new(), 0);
        while let Some(entry) = parser.next() {
            match entry {
                Ok(entry) if self.resumed.take(&entry) => {}
                Ok(entry) => {
                    self.journal.put(frame::queued(&entry, self.keep_secrets))?;
                    self.journal.flush()?;
                    self.send(entry, sender);
                }
                // The pipe is read no further, but the lines that have come from it are all kept.
                Err(error @ Error::Input { .. }) => {
                    self.backlog.close();
                    first_error.get_or_insert(error);
                    let (line, number) = parser.line();
                    // The items of a JSON array share one line.
                    if std::mem::replace(&mut last_refused, number) != number {
                        refused.extend([line, b"\n"].concat());
                    }
                }
                Err(_) if first_error.is_some() => break,
                Err(error) => return Err(error),
            }
        }
        if let Some(Error::Input { problem, .. }) = &mut first_error {
            *problem += &match save_unhandled(&self.folder, &refused) {
                Ok(path) => format!("; the refused lines are in {}", path.display()),
                Err(error) => format!("; the refused lines cannot be saved: {error}"),
            };
        }
        first_error.map_or(Ok(()), Err)
    }

    fn send(&self, entry: Entry, sender: &Sender) {
        self.counters.listed.fetch_add(1, Relaxed);
        lock(&self.backlog.state).unfinished += 1;
        // If the run has ended, the entry waits in the journal.
        sender.blocking_send(Ok(entry)).ok();
    }
}
