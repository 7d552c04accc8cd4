//! A list that may grow larger than memory.

use bytemuck::Pod;
use headcount_store::{Chunk, Spool};

use super::block::{get, put};
use crate::Error;

/// Items that are added at the end, and read back in stretches.
#[derive(Clone, Default)]
pub(super) struct Pile<T> {
    spooled: Vec<Chunk>,
    pub newest: Vec<T>,
}

impl<T: Pod> Pile<T> {
    /// Moves the newest items to the spool, if they take at least this many bytes.
    #[inline]
    pub fn spool_past(&mut self, bytes: usize, spool: &Spool) -> Result<(), Error> {
        if size_of_val(&self.newest[..]) >= bytes {
            self.spooled.push(put(spool, &self.newest)?);
            self.newest.clear();
        }
        Ok(())
    }

    /// The bytes of all items.
    pub fn size(&self) -> usize {
        self.spooled.iter().map(Chunk::size).sum::<usize>() + size_of_val(&self.newest[..])
    }

    /// Visits the items, in the stretches in which they were spooled.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&[T])) -> Result<(), Error> {
        for chunk in &self.spooled {
            visit(&get(chunk)?);
        }
        visit(&self.newest);
        Ok(())
    }

    pub fn clear(&mut self) {
        self.spooled.clear();
        self.newest.clear();
    }
}
