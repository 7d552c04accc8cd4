//! A file's bytes, with a look at the first of them.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use headcount_store::gzip::ParallelDecoder;
use headcount_store::{NoProgress, Progress};

/// How much of the start a format is recognised from.
const START: u64 = 64 << 10;
pub(crate) const READ_BUFFER: usize = 128 << 10;

/// `'a` is the lifetime of the archive that the file is in, if any.
pub(crate) struct Stream<'a> {
    start: Cursor<Vec<u8>>,
    /// An error met while looking at the start. It is returned after those bytes.
    pending: Option<io::Error>,
    rest: Rest<'a>,
    /// The regular file whose bytes these are, and the progress that reading it advances.
    file: Option<(File, Arc<dyn Progress>)>,
    /// Whether the file holds these bytes in compressed form.
    pub was_compressed: bool,
}

enum Rest<'a> {
    Any(Box<dyn Read + 'a>),
    /// Its bytes can be passed over without copying them.
    Members(Box<ParallelDecoder<Stream<'a>>>),
}

impl<'a> Stream<'a> {
    /// Opens the file at `path`, or standard input.
    pub fn open(path: Option<&Path>, progress: Arc<dyn Progress>) -> io::Result<Self> {
        let Some(path) = path else {
            return Ok(Self::new(Reported(io::stdin(), progress)));
        };
        let file = File::open(path)?;
        let mut stream = Self::new(Reported(file.try_clone()?, Arc::clone(&progress)));
        stream.file = file.metadata()?.is_file().then_some((file, progress));
        Ok(stream)
    }

    pub fn new(bytes: impl Read + 'a) -> Self {
        Self::with_rest(bytes, |rest| Rest::Any(Box::new(rest)))
    }

    pub fn of_members(decoder: ParallelDecoder<Self>) -> Self {
        Self::with_rest(decoder, |rest| Rest::Members(Box::new(rest)))
    }

    fn with_rest<R: Read>(mut bytes: R, rest: fn(R) -> Rest<'a>) -> Self {
        let mut start = Vec::with_capacity(START as usize);
        let pending = bytes.by_ref().take(START).read_to_end(&mut start).err();
        Self {
            start: Cursor::new(start),
            pending,
            rest: rest(bytes),
            file: None,
            was_compressed: false,
        }
    }

    /// The first 64 KiB, or all if there is less.
    pub fn start(&self) -> &[u8] {
        self.start.get_ref()
    }

    /// Whether [`start`](Self::start) is all that there is.
    pub fn is_short(&self) -> bool {
        self.start().len() < START as usize
    }

    /// The error, if any, that cut [`start`](Self::start) short.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.pending.take()
    }

    /// Whether [`skip`](Self::skip) can save reading.
    pub fn is_seekable(&self) -> bool {
        self.file.is_some() || matches!(self.rest, Rest::Members(_))
    }

    /// Moves on by at most this many bytes without reading them, and gives their number. It may
    /// pass the end of a file.
    pub fn skip(&mut self, most: u32) -> io::Result<u64> {
        match (&mut self.file, &mut self.rest) {
            _ if self.start.position() < START => Ok(0),
            (Some((file, progress)), _) => {
                // This handle is a duplicate of the one that is read, so they share a position.
                file.seek_relative(most.into())?;
                progress.advance(most.into());
                Ok(most.into())
            }
            (None, Rest::Members(decoder)) => Ok(decoder.skip(most.into())),
            (None, Rest::Any(_)) => Ok(0),
        }
    }

    /// The bytes as a file, for formats that keep an index at their end. With it comes the
    /// progress to advance by the file's size, unless copying the bytes has done so.
    pub fn into_file(mut self) -> io::Result<(File, Arc<dyn Progress>)> {
        let (mut file, progress) = match self.file.take() {
            Some(file) => file,
            None => {
                let mut copy = tempfile::tempfile()?;
                io::copy(&mut BufReader::with_capacity(READ_BUFFER, self), &mut copy)?;
                (copy, Arc::new(NoProgress) as _)
            }
        };
        file.rewind()?;
        Ok((file, progress))
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.start.read(buffer)? {
            0 => match (self.take_error(), &mut self.rest) {
                (Some(error), _) => Err(error),
                (None, Rest::Any(rest)) => rest.read(buffer),
                (None, Rest::Members(rest)) => rest.read(buffer),
            },
            read => Ok(read),
        }
    }
}

/// The bytes after a UTF-8 byte order mark, if there is one.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Reports the bytes that are read as progress.
struct Reported<R>(R, Arc<dyn Progress>);

impl<R: Read> Read for Reported<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.advance(read as u64);
        Ok(read)
    }
}
