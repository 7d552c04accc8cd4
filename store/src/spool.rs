//! Intermediate results, which stay in memory up to a budget and then go to a temporary file.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::{Bytes, BytesMut};
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

/// Memory is taken in arenas, which grow from the smallest size to the largest.
const ARENA_BYTES: Range<usize> = 128 << 10..64 << 20;

/// Chunks in memory begin at multiples of this, so that numbers can be read where they lie.
const ALIGNMENT: usize = 16;

/// Keeps bytes for later. Any number of threads can add to it at once.
#[derive(Debug)]
pub struct Spool(Mutex<State>);

#[derive(Debug)]
struct State {
    /// How much more memory may be taken.
    budget: usize,
    /// The unused end of the last arena.
    arena: BytesMut,
    next_arena: usize,
    /// The temporary file, once there is one, and its length.
    file: Option<(Arc<RandomAccessFile>, u64)>,
}

/// Bytes that can be read again, from memory or from a file.
#[derive(Clone, Debug)]
pub struct Chunk(Place);

#[derive(Clone, Debug)]
enum Place {
    Memory(Bytes),
    File(Arc<RandomAccessFile>, Range<u64>),
}

impl Spool {
    /// A spool that takes at most `budget` bytes of memory.
    pub fn new(budget: usize) -> Self {
        Self(Mutex::new(State {
            budget,
            arena: BytesMut::new(),
            next_arena: ARENA_BYTES.start,
            file: None,
        }))
    }

    /// Keeps a copy of `bytes`.
    pub fn put(&self, bytes: &[u8]) -> io::Result<Chunk> {
        // The lock only covers finding a place, so that threads copy at the same time.
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(mut memory) = state.memory(bytes.len().next_multiple_of(ALIGNMENT)) {
            drop(state);
            memory.extend_from_slice(bytes);
            return Ok(Chunk(Place::Memory(memory.freeze())));
        }
        let (file, length) = match &mut state.file {
            Some(open) => open,
            none => none.insert((shared(tempfile::tempfile()?)?, 0)),
        };
        let (file, range) = (Arc::clone(file), *length..*length + bytes.len() as u64);
        *length = range.end;
        drop(state);
        (&*file).write_all_at(range.start, bytes)?;
        Ok(Chunk(Place::File(file, range)))
    }
}

impl State {
    fn memory(&mut self, length: usize) -> Option<BytesMut> {
        if self.arena.capacity() < length {
            let size = self.next_arena.min(self.budget).max(length);
            self.budget = self.budget.checked_sub(size)?;
            self.next_arena = ARENA_BYTES.end.min(8 * self.next_arena);
            self.arena = BytesMut::with_capacity(size);
            // Faulting in small pages takes up to a tenth of a short scan.
            crate::prefer_huge_pages(self.arena.spare_capacity_mut());
        }
        let rest = self.arena.split_off(length);
        Some(std::mem::replace(&mut self.arena, rest))
    }
}

/// A file that threads can read and write at any offsets at once.
fn shared(file: File) -> io::Result<Arc<RandomAccessFile>> {
    RandomAccessFile::try_new(file).map(Arc::new)
}

impl From<Vec<u8>> for Chunk {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Place::Memory(bytes.into()))
    }
}

impl Chunk {
    pub(crate) fn of_file(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self(Place::File(shared(file)?, 0..length)))
    }

    pub(crate) fn slice(&self, Range { start, end }: Range<u64>) -> Self {
        Self(match &self.0 {
            Place::Memory(bytes) => Place::Memory(bytes.slice(start as usize..end as usize)),
            Place::File(file, own) => {
                Place::File(Arc::clone(file), own.start + start..own.start + end)
            }
        })
    }

    /// Where the bytes begin in their file, for an error message.
    pub(crate) fn offset(&self) -> u64 {
        match &self.0 {
            Place::Memory(_) => 0,
            Place::File(_, range) => range.start,
        }
    }

    /// The number of bytes.
    pub fn size(&self) -> usize {
        match &self.0 {
            Place::Memory(bytes) => bytes.len(),
            Place::File(_, range) => (range.end - range.start) as usize,
        }
    }

    /// All the bytes.
    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        self.read_range(0..self.size())
    }

    /// Some of the bytes.
    pub fn read_range(&self, range: Range<usize>) -> io::Result<Cow<'_, [u8]>> {
        match &self.0 {
            Place::Memory(bytes) => Ok(bytes[range].into()),
            Place::File(file, whole) => {
                let mut bytes = vec![0; range.len()];
                file.read_exact_at(whole.start + range.start as u64, &mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_read_the_same_within_the_budget_and_past_it() {
        let spool = Spool::new(1000);
        let contents = Vec::from_iter((0..100_u8).map(|byte| vec![byte; byte.into()]));
        let chunks = Vec::from_iter(contents.iter().map(|bytes| spool.put(bytes).unwrap()));
        for (chunk, bytes) in chunks.iter().zip(&contents) {
            assert_eq!(chunk.read().unwrap(), &bytes[..]);
        }
        let in_memory = chunks.iter().filter(|c| matches!(c.0, Place::Memory(_)));
        assert!((500..=1000).contains(&in_memory.map(Chunk::size).sum::<usize>()));
    }
}
