//! Cuts the records into groups, has each group mapped, and consumes the results in order.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use headcount_store::{Batch, MAX_BLOCK_RECORDS};
use rayon::Scope;

use super::feed::{Feed, Portion};
use super::read_ahead::ReadAhead;
use super::shared::Shared;
use crate::Error;

/// A block is cut at the first record that takes it to this size.
pub(super) const BLOCK_BYTES: usize = 32 << 20;
const STREAMED_BYTES: usize = 1 << 20;
/// A block's map gets its records in portions of this size, while they are still in the cache.
const PORTION_BYTES: usize = 2 << 20;
/// Encoding is under half of a conversion, so this many threads keep up with about eight cores.
/// More would take the peak past 400 MB.
const MAX_ENCODERS: usize = 4;
/// What may wait for each of them.
const BACKLOG_PER_ENCODER: usize = 6 << 20;

/// How many records are mapped at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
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

    /// A part of a header file is a whole block, so a conversion lets only one such part wait.
    pub(super) fn read_ahead(self, workers: usize) -> ReadAhead {
        match self {
            Self::Block => ReadAhead::new(self.mappers(workers), 1),
            Self::HalfBlock | Self::Streamed => ReadAhead::new(workers, workers),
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
    /// Sends portions to the open group's mapper. It is `None` before the first portion.
    open: Option<Sender<Portion>>,
    /// The size of that group so far.
    records: usize,
    bytes: usize,
    /// The bytes that are sent and not yet done with.
    backlog: usize,
    /// Mappers report here the bytes that they are done with.
    done: (Sender<usize>, Receiver<usize>),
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
            done: mpsc::channel(),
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
            batch.trim();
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
            let (shared, map, done) = (self.shared, self.map, self.done.0.clone());
            self.scope.spawn(move |_| {
                let mapped = map(&mut Feed::new(shared, portions, done));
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
        let is_between_blocks = self.group == Group::Block && self.open.is_none();
        self.consume_until(mappers - usize::from(is_between_blocks))?;
        self.backlog -= self.done.1.try_iter().sum::<usize>();
        while self.group == Group::Block && self.backlog > mappers * BACKLOG_PER_ENCODER {
            self.backlog -= self.done.1.recv().expect("a sender is kept");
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
