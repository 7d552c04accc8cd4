//! Cuts a stream into chunks of whole rows, for the workers to parse.

use std::io::{self, Read};
use std::sync::Arc;

use super::sink::{Parsed, Sink};
use crate::buffer_pool::BufferPool;
use crate::error::Stop;

/// Small enough to stay in a core's cache between unzipping and parsing.
const CHUNK_BYTES: usize = 512 << 10;

/// A format whose rows can be found without parsing them.
pub(crate) trait RowFormat: Clone + Send + 'static {
    /// A longer row is refused.
    const MAX_ROW: usize;

    /// The length of the whole rows in `bytes`, which begin at the start of one.
    fn whole_rows(bytes: &[u8]) -> Option<usize>;

    /// Parses whole rows. The last row of the input may lack its terminator.
    fn parse(&self, chunk: &[u8], parsed: &mut Parsed);
}

impl dyn Sink + '_ {
    /// Reads a stream of rows to its end.
    pub fn read_rows<F: RowFormat>(
        &mut self,
        mut stream: impl Read,
        format: F,
    ) -> Result<(), Stop> {
        let mut chunk = Chunk::new(self.buffers());
        loop {
            let filled = chunk.fill(&mut stream, F::MAX_ROW);
            let end = match filled {
                Ok(Filled::ToTheEnd) => chunk.length,
                _ => F::whole_rows(chunk.bytes()).unwrap_or(0),
            };
            if end > 0 {
                let (rest, format) = (chunk.split_off(end), format.clone());
                let rows = std::mem::replace(&mut chunk, rest);
                self.spawn(
                    end,
                    Box::new(move |parsed| format.parse(rows.bytes(), parsed)),
                )?;
            }
            match filled.map_err(|error| Stop::from(error).at_next_row())? {
                Filled::ToTheEnd => return Ok(()),
                Filled::Partly if chunk.length <= F::MAX_ROW => {}
                Filled::Partly => {
                    let cause = format!("longer than the limit of {} MiB", F::MAX_ROW >> 20);
                    return Err(Stop::DamagedRow(cause));
                }
            }
        }
    }
}

enum Filled {
    Partly,
    ToTheEnd,
}

struct Chunk {
    buffer: Vec<u8>,
    length: usize,
    pool: Arc<BufferPool<Vec<u8>>>,
}

impl Chunk {
    fn new(pool: Arc<BufferPool<Vec<u8>>>) -> Self {
        Self {
            buffer: pool.take(),
            length: 0,
            pool,
        }
    }

    fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Reads until the chunk is full, so that cuts do not depend on how a pipe delivers bytes.
    fn fill(&mut self, stream: &mut impl Read, max_row: usize) -> io::Result<Filled> {
        let size = (2 * self.length).min(max_row + 1).max(CHUNK_BYTES);
        self.buffer.resize(size, 0);
        while self.length < size {
            match stream.read(&mut self.buffer[self.length..]) {
                Ok(0) => return Ok(Filled::ToTheEnd),
                Ok(read) => self.length += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Filled::Partly)
    }

    fn split_off(&mut self, at: usize) -> Self {
        let mut rest = Self::new(Arc::clone(&self.pool));
        rest.length = self.length - at;
        rest.buffer.resize(rest.length.max(CHUNK_BYTES), 0);
        rest.buffer[..rest.length].copy_from_slice(&self.bytes()[at..]);
        self.length = at;
        rest
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if self.buffer.capacity() == CHUNK_BYTES {
            self.pool
                .give(std::mem::take(&mut self.buffer), CHUNK_BYTES);
        }
    }
}
