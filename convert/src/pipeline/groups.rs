//! Cuts the records into groups, has each group mapped, and consumes the results in order.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use headcount_store::{Batch, MAX_BLOCK_RECORDS};
use rayon::Scope;

use super::feed::{Feed, Portion};
use super::shared::Shared;
use crate::Error;

/// A block is cut at the first record that takes it to this size.
pub(super) const BLOCK_BYTES: usize = 32 << 20;
const STREAMED_BYTES: usize = 1 << 20;
/// A block's map gets its records in portions of this size, while they are still in the cache.
const PORTION_BYTES: usize = 2 << 20;
/// This many threads encode blocks as fast as one input can be read. More would only take memory.
const MAX_ENCODERS: usize = 5;
/// What may wait for each of them.
const BACKLOG_PER_ENCODER: usize = 6 << 20;

/// How many records are mapped at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// As many as make a block of a header file.
    Block,
    /// About half as many, for a map that needs much memory of its own.
    HalfBlock,
    /// About as many as are parsed at a time, so that the first results come early.
    Streamed,
}

impl Group {
    /// How many such groups are mapped at once.
    pub(super) fn mappers(self, workers: usize) -> usize {
        match self {
            Self::Block => workers.min(MAX_ENCODERS),
            Self::HalfBlock | Self::Streamed => workers,
        }
    }

    fn portion_bytes(self) -> usize {
        match self {
            Self::Block => PORTION_BYTES,
            Self::HalfBlock => BLOCK_BYTES / 2,
            Self::Streamed => STREAMED_BYTES,
        }
    }
}

pub(super) struct Groups<'a, 'scope, T> {
    group: Group,
    shared: &'scope Shared,
    scope: &'a Scope<'scope>,
    map: &'scope (dyn Fn(&mut Feed<'_>) -> T + Sync),
    consume: &'a mut dyn FnMut(T) -> io::Result<()>,
    /// The records that are not yet sent.
    portion: Portion,
    /// The way to the map of the group that is being filled, once that has begun.
    open: Option<Sender<Portion>>,
    /// The size of that group so far.
    records: usize,
    bytes: usize,
    /// The bytes that are sent and not yet taken, and the way in which maps say what they take.
    backlog: usize,
    taken: (Sender<usize>, Receiver<usize>),
    results: VecDeque<Receiver<T>>,
}

impl<'a, 'scope, T: Send + 'scope> Groups<'a, 'scope, T> {
    /// `scope` has a thread for each of the group's [`mappers`](Group::mappers).
    pub fn new(
        group: Group,
        shared: &'scope Shared,
        scope: &'a Scope<'scope>,
        map: &'scope (dyn Fn(&mut Feed<'_>) -> T + Sync),
        consume: &'a mut dyn FnMut(T) -> io::Result<()>,
    ) -> Self {
        Self {
            group,
            shared,
            scope,
            map,
            consume,
            portion: Portion::default(),
            open: None,
            records: 0,
            bytes: 0,
            backlog: 0,
            taken: mpsc::channel(),
            results: VecDeque::new(),
        }
    }

    pub fn push(&mut self, mut batch: Batch) -> Result<(), Error> {
        while !batch.is_empty() {
            let before = self.bytes;
            let last = batch.iter().position(|record| {
                self.records += 1;
                self.bytes += record.size();
                self.records == MAX_BLOCK_RECORDS || self.bytes >= BLOCK_BYTES
            });
            // Only a block is cut inside a batch, since that takes a copy.
            let rest = last.map(|last| batch.split_off(last + 1));
            self.portion.batches.push(batch);
            self.portion.bytes += self.bytes - before;
            let is_due = self.portion.bytes >= self.group.portion_bytes();
            if rest.is_some() || is_due && self.group != Group::Block {
                self.close()?;
            } else if is_due {
                self.send();
                self.wait_for_room()?;
            }
            batch = rest.unwrap_or_default();
        }
        Ok(())
    }

    /// Ends the group that is being filled.
    pub fn close(&mut self) -> Result<(), Error> {
        if !self.portion.batches.is_empty() {
            self.send();
        }
        (self.open, self.records, self.bytes) = (None, 0, 0);
        self.wait_for_room()
    }

    /// Consumes the results of all groups, which are closed.
    pub fn finish(mut self) -> Result<(), Error> {
        self.consume_until(0)
    }

    /// Ends a run that has failed. The records so far are handed on only if they are streamed.
    pub fn abandon(mut self) -> Result<(), Error> {
        match self.group {
            Group::Streamed => self.close().and_then(|()| self.finish()),
            Group::Block | Group::HalfBlock => Ok(()),
        }
    }

    fn send(&mut self) {
        let open = self.open.get_or_insert_with(|| {
            let ((open, portions), (sender, result)) = (mpsc::channel(), mpsc::sync_channel(1));
            let (shared, map, taken) = (self.shared, self.map, self.taken.0.clone());
            self.scope.spawn(move |_| {
                let mapped = map(&mut Feed::new(shared, portions, taken));
                drop(sender.send(mapped));
            });
            self.results.push_back(result);
            open
        });
        self.backlog += self.portion.bytes;
        open.send(std::mem::take(&mut self.portion))
            .expect("a feed lasts until its group is closed");
    }

    /// While every mapper is busy or far behind, reading on would only take memory.
    fn wait_for_room(&mut self) -> Result<(), Error> {
        let mappers = self.group.mappers(self.shared.workers());
        self.consume_until(mappers)?;
        self.backlog -= self.taken.1.try_iter().sum::<usize>();
        while self.group == Group::Block && self.backlog > mappers * BACKLOG_PER_ENCODER {
            self.backlog -= self.taken.1.recv().expect("a sender is kept");
        }
        Ok(())
    }

    fn consume_until(&mut self, in_flight: usize) -> Result<(), Error> {
        while self.results.len() > in_flight {
            // A map that panicked sends nothing, and the scope then passes its panic on.
            if let Some(Ok(mapped)) = self.results.pop_front().map(|result| result.recv()) {
                (self.consume)(mapped).map_err(Error::Output)?;
            }
        }
        Ok(())
    }
}
