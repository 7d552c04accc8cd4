//! Unzips a gzip file of many small members, as WARC files are, on all cores.
//!
//! The file is cut into chunks where a member seems to begin, and workers unzip each chunk as if
//! that were so. A result is used only if the member before it turns out to end there. All else,
//! such as a long member or damage, is unzipped as a stream.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use flate2::bufread::GzDecoder;
use memchr::memmem;
use rayon::ThreadPool;

use super::decoder::{has_another_member, inflate_members};

const MAGIC: &[u8] = b"\x1f\x8b\x08";
const CHUNK_BYTES: usize = 256 << 10;
const MAX_UNZIPPED_BYTES: usize = 32 * CHUNK_BYTES;
const MAX_CHUNKS_AHEAD: usize = 8;

/// Whether a file that begins with these bytes seems to be made of small members.
pub fn has_small_members(mut start: &[u8]) -> bool {
    let mut first = GzDecoder::new(&mut start).take(CHUNK_BYTES as u64);
    io::copy(&mut first, &mut io::sink()).is_ok() && start.starts_with(MAGIC)
}

/// Gives the same bytes as a [`Decoder`](super::Decoder), faster if the members are small.
pub struct ParallelDecoder<R> {
    /// It holds the chunks even while it is not in use.
    stream: GzDecoder<Chunks<R>>,
    in_member: bool,
    unzipped: Unzipped,
}

/// A buffer, limited to the bytes that a chunk gave.
type Unzipped = io::Take<Cursor<Vec<u8>>>;

impl<R: Read> ParallelDecoder<R> {
    /// A decoder of the members in `zipped`, which has `pool` inflate them.
    pub fn new(zipped: R, pool: Arc<ThreadPool>) -> Self {
        Self {
            stream: GzDecoder::new(Chunks::new(Some((zipped, pool)))),
            in_member: true,
            unzipped: Cursor::default().take(0),
        }
    }

    /// Passes over at most this many of the bytes that are unzipped already, without copying them,
    /// and gives their number.
    pub fn skip(&mut self, most: u64) -> u64 {
        let skipped = most.min(self.unzipped.limit());
        self.unzipped.consume(skipped as usize);
        skipped
    }
}

impl<R: Read> Read for ParallelDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = match self.in_member {
                true => self.stream.read(buffer)?,
                false => self.unzipped.read(buffer)?,
            };
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            self.in_member = false;
            let chunks = self.stream.get_mut();
            if !has_another_member(chunks)? {
                return Ok(0);
            } else if let Some(unzipped) = chunks.take_unzipped() {
                let spent = std::mem::replace(&mut self.unzipped, unzipped);
                chunks.spare = spent.into_inner().into_inner();
            } else {
                self.stream = GzDecoder::new(std::mem::replace(chunks, Chunks::new(None)));
                self.in_member = true;
            }
        }
    }
}

/// The zipped bytes, read a few chunks ahead.
struct Chunks<R> {
    source: Option<(R, Arc<ThreadPool>)>,
    /// What ended the source. It is due after the last chunk.
    error: Option<io::Error>,
    queue: VecDeque<Chunk>,
    /// How much of the first chunk is done with.
    at: usize,
    /// What was read beyond the last chunk.
    rest: Vec<u8>,
    /// A buffer to unzip the next chunk into, since a new one would have to be filled with zeros.
    spare: Vec<u8>,
}

struct Chunk {
    zipped: Arc<Vec<u8>>,
    unzipped: Receiver<Option<Unzipped>>,
}

impl<R: Read> Chunks<R> {
    fn new(source: Option<(R, Arc<ThreadPool>)>) -> Self {
        Self {
            source,
            error: None,
            queue: VecDeque::new(),
            at: 0,
            rest: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// At the start of a member: the next chunk unzipped, if it starts here and is whole members.
    fn take_unzipped(&mut self) -> Option<Unzipped> {
        let chunk = self.queue.front().filter(|_| self.at == 0)?;
        let unzipped = chunk.unzipped.recv().ok()??;
        self.queue.pop_front();
        Some(unzipped)
    }

    fn read_ahead(&mut self) {
        while let Some((source, pool)) = &mut self.source
            && self.queue.len() < MAX_CHUNKS_AHEAD
        {
            let mut zipped = std::mem::take(&mut self.rest);
            let old = zipped.len();
            zipped.reserve_exact(CHUNK_BYTES);
            let read = source.take(CHUNK_BYTES as u64).read_to_end(&mut zipped);
            let has_more = matches!(read, Ok(CHUNK_BYTES));
            if has_more && let Some(last @ 1..) = memmem::rfind(&zipped[old..], MAGIC) {
                self.rest = zipped.split_off(old + last);
            }
            let (zipped, (result, unzipped)) = (Arc::new(zipped), mpsc::sync_channel(1));
            let (shared, mut buffer) = (Arc::clone(&zipped), std::mem::take(&mut self.spare));
            pool.spawn_fifo(move || {
                let length = inflate_members(&shared, MAX_UNZIPPED_BYTES, &mut buffer);
                drop(result.send(length.map(|length| Cursor::new(buffer).take(length as u64))))
            });
            self.queue.push_back(Chunk { zipped, unzipped });
            if !has_more {
                (self.source, self.error) = (None, read.err());
            }
        }
    }
}

impl<R: Read> BufRead for Chunks<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self
            .queue
            .pop_front_if(|chunk| chunk.zipped.len() == self.at)
            .is_some()
        {
            self.at = 0;
        }
        self.read_ahead();
        match self.queue.front() {
            Some(chunk) => Ok(&chunk.zipped[self.at..]),
            None => self.error.take().map_or(Ok(&[]), Err),
        }
    }

    fn consume(&mut self, bytes: usize) {
        self.at += bytes;
    }
}

impl<R: Read> Read for Chunks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn member(content: &[u8], level: u32) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(level));
        encoder.write_all(content).unwrap();
        encoder.finish().unwrap()
    }

    fn outcome(mut reader: impl Read) -> Option<Vec<u8>> {
        let mut content = Vec::new();
        reader.read_to_end(&mut content).ok().map(|_| content)
    }

    #[test]
    fn gives_what_a_plain_stream_does() {
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().build().unwrap());
        let small = (0..600).flat_map(|number| member(format!("{number:1000}").as_bytes(), 0));
        let small = Vec::from_iter(small);
        for (middle, is_sound) in [
            (Vec::new(), true),
            (member(b"", 6), true),
            (member(&member(b"a gzipped body", 6), 0), true),
            (member(&small, 0), true),
            (member(&vec![0; MAX_UNZIPPED_BYTES + 1], 1), true),
            (member(&[b'x'; 1000], 0)[1..].to_vec(), false),
            (member(b"cut", 6)[..12].to_vec(), false),
        ] {
            let file = [&small[..], &middle, &small].concat();
            let expected = outcome(crate::gzip::Decoder::new(&file[..]));
            assert_eq!(expected.is_some(), is_sound);
            assert!(outcome(ParallelDecoder::new(&file[..], Arc::clone(&pool))) == expected);
            let cut = &file[..file.len() - 1];
            assert!(outcome(ParallelDecoder::new(cut, Arc::clone(&pool))).is_none());
        }
    }
}
