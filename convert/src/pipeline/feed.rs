//! The records of one group, as they reach the thread that maps it.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};

use headcount_store::Batch;

use super::shared::Shared;

/// Records that are sent together, which wakes their thread only once.
#[derive(Default)]
pub(super) struct Portion {
    pub batches: Vec<Batch>,
    pub bytes: usize,
}

/// While it lives and is not waiting, its thread counts as busy.
pub(crate) struct Feed<'a> {
    shared: &'a Shared,
    portions: Receiver<Portion>,
    /// Is told how many bytes of records are done with.
    done: Sender<usize>,
    lent: Portion,
}

impl<'a> Feed<'a> {
    pub(super) fn new(
        shared: &'a Shared,
        portions: Receiver<Portion>,
        done: Sender<usize>,
    ) -> Self {
        shared.mapping.fetch_add(1, Ordering::Relaxed);
        Self {
            shared,
            portions,
            done,
            lent: Portion::default(),
        }
    }

    /// The next records, if there are more. Those before go back to be filled again.
    pub fn next(&mut self) -> Option<&[Batch]> {
        for batch in self.lent.batches.drain(..) {
            let bytes = batch.capacity();
            self.shared.batch_pool.give(batch, bytes);
        }
        // A run that has failed no longer listens.
        let _ = self.done.send(std::mem::take(&mut self.lent.bytes));
        self.receive().then_some(&self.lent.batches)
    }

    /// All the group's records at once.
    pub fn all(&mut self) -> &[Batch] {
        while self.receive() {}
        &self.lent.batches
    }

    fn receive(&mut self) -> bool {
        self.shared.mapping.fetch_sub(1, Ordering::Relaxed);
        let portion = self.portions.recv();
        self.shared.mapping.fetch_add(1, Ordering::Relaxed);
        let Ok(Portion { batches, bytes }) = portion else {
            return false;
        };
        self.lent.batches.extend(batches);
        self.lent.bytes += bytes;
        true
    }
}

impl Drop for Feed<'_> {
    /// A map that ends early must not leave the sender waiting for it.
    fn drop(&mut self) {
        while self.next().is_some() {}
        self.shared.mapping.fetch_sub(1, Ordering::Relaxed);
    }
}
