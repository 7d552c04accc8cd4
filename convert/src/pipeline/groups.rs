//! Gathers batches into groups, maps them on the pool, and consumes the results in order.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver};

use headcount_store::{Batch, MAX_BLOCK_RECORDS};
use rayon::Scope;

use crate::Error;

/// A block is cut at the first record that takes it to this size.
pub(super) const BLOCK_BYTES: usize = 32 << 20;
const STREAMED_BYTES: usize = 1 << 20;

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

pub(super) struct Groups<'a, 'scope, T> {
    group: Group,
    workers: usize,
    scope: &'a Scope<'scope>,
    map: &'scope (dyn Fn(Vec<Batch>) -> T + Sync),
    consume: &'a mut dyn FnMut(T) -> io::Result<()>,
    batches: Vec<Batch>,
    records: usize,
    bytes: usize,
    mapping: VecDeque<Receiver<T>>,
}

impl<'a, 'scope, T: Send + 'scope> Groups<'a, 'scope, T> {
    pub fn new(
        group: Group,
        workers: usize,
        scope: &'a Scope<'scope>,
        map: &'scope (dyn Fn(Vec<Batch>) -> T + Sync),
        consume: &'a mut dyn FnMut(T) -> io::Result<()>,
    ) -> Self {
        Self {
            group,
            workers,
            scope,
            map,
            consume,
            batches: Vec::new(),
            records: 0,
            bytes: 0,
            mapping: VecDeque::new(),
        }
    }

    pub fn push(&mut self, mut batch: Batch) -> Result<(), Error> {
        // Only a block is cut inside a batch, since that takes a copy.
        let enough_bytes = match self.group {
            Group::Block => BLOCK_BYTES,
            Group::HalfBlock => BLOCK_BYTES / 2,
            Group::Streamed => STREAMED_BYTES,
        };
        while !batch.is_empty() {
            let last = batch.iter().position(|record| {
                self.records += 1;
                self.bytes += record.size();
                self.records == MAX_BLOCK_RECORDS || self.bytes >= BLOCK_BYTES
            });
            let rest = last.map(|last| batch.split_off(last + 1));
            self.batches.push(batch);
            if rest.is_some() || self.bytes >= enough_bytes {
                self.dispatch()?;
            }
            batch = rest.unwrap_or_default();
        }
        Ok(())
    }

    /// Starts to map the records that have not filled a group.
    pub fn dispatch_rest(&mut self) -> Result<(), Error> {
        match self.records {
            0 => Ok(()),
            _ => self.dispatch(),
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.dispatch_rest()?;
        self.consume_until(0)
    }

    /// Ends a run that has failed. The records so far are handed on only if they are streamed.
    pub fn abandon(self) -> Result<(), Error> {
        match self.group {
            Group::Streamed => self.finish(),
            Group::Block | Group::HalfBlock => Ok(()),
        }
    }

    fn dispatch(&mut self) -> Result<(), Error> {
        let (batches, map) = (std::mem::take(&mut self.batches), self.map);
        (self.records, self.bytes) = (0, 0);
        let (sender, receiver) = mpsc::sync_channel(1);
        self.scope.spawn(move |_| drop(sender.send(map(batches))));
        self.mapping.push_back(receiver);
        // While every worker is mapping, gathering another block would only take memory.
        self.consume_until(self.workers - usize::from(self.group == Group::Block))
    }

    fn consume_until(&mut self, in_flight: usize) -> Result<(), Error> {
        while self.mapping.len() > in_flight {
            // A map that panicked sends nothing, and the scope then passes its panic on.
            if let Some(Ok(mapped)) = self.mapping.pop_front().map(|result| result.recv()) {
                (self.consume)(mapped).map_err(Error::Output)?;
            }
        }
        Ok(())
    }
}
