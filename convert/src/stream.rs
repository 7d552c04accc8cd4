//! An input's bytes, unzipped, with a look at the first of them.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use headcount_store::{HeaderFile, NoProgress, Progress};
use rayon::ThreadPool;

use crate::gunzip::Gunzip;
use crate::parallel_gunzip::{self, ParallelGunzip};

/// How much of the start a format is recognised from.
const START: u64 = 64 << 10;
const READ_BUFFER: usize = 128 << 10;
/// A gzipped file is sometimes gzipped again on its way.
const MAX_GZIP_LAYERS: usize = 2;

pub(crate) struct Stream {
    start: Cursor<Vec<u8>>,
    /// An error met while looking at the start. It is due once those bytes are read.
    pending: Option<io::Error>,
    rest: Box<dyn Read + Send>,
    /// The file, if its bytes are these bytes.
    file: Option<File>,
    is_compressed: bool,
    progress: Arc<dyn Progress>,
}

impl Stream {
    /// With a `pool`, a file of many gzip members is unzipped on it.
    pub fn open(
        path: Option<&Path>,
        progress: &Arc<dyn Progress>,
        pool: Option<&Arc<ThreadPool>>,
    ) -> io::Result<Self> {
        let file = path.map(File::open).transpose()?;
        let inner: Box<dyn Read + Send> = match &file {
            Some(file) => Box::new(file.try_clone()?),
            None => Box::new(io::stdin()),
        };
        let counted = Counted(inner, progress.clone());
        let mut stream = Self::new(Box::new(counted), progress);
        stream.file = file.filter(|file| file.metadata().is_ok_and(|file| file.is_file()));
        for _ in 0..MAX_GZIP_LAYERS {
            if stream.start().starts_with(b"\x1f\x8b") && !HeaderFile::begins(stream.start()) {
                stream = Self::new(stream.unzipped(pool), progress);
                stream.is_compressed = true;
            }
        }
        Ok(stream)
    }

    fn unzipped(self, pool: Option<&Arc<ThreadPool>>) -> Box<dyn Read + Send> {
        let is_long = self.start().len() == START as usize;
        match pool.filter(|_| is_long && parallel_gunzip::has_small_members(self.start())) {
            Some(pool) => Box::new(ParallelGunzip::new(self, Arc::clone(pool))),
            None => Box::new(Gunzip::new(BufReader::with_capacity(READ_BUFFER, self))),
        }
    }

    fn new(mut rest: Box<dyn Read + Send>, progress: &Arc<dyn Progress>) -> Self {
        let mut start = Vec::with_capacity(START as usize);
        let pending = rest.by_ref().take(START).read_to_end(&mut start).err();
        Self {
            start: Cursor::new(start),
            pending,
            rest,
            file: None,
            is_compressed: false,
            progress: progress.clone(),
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

    /// Whether the file holds these bytes in compressed form.
    pub fn is_compressed(&self) -> bool {
        self.is_compressed
    }

    /// The error, if any, that cut [`start`](Self::start) short.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.pending.take()
    }

    /// Whether [`skip`](Self::skip) can save reading.
    pub fn is_seekable(&self) -> bool {
        self.file.is_some()
    }

    /// Moves on by this many bytes without reading them, if that is possible. It may pass the end.
    pub fn skip(&mut self, bytes: u32) -> io::Result<bool> {
        let is_past_start = self.start.position() == START;
        let Some(file) = self.file.as_mut().filter(|_| is_past_start) else {
            return Ok(false);
        };
        // It shares its position with the handle that is read.
        file.seek_relative(bytes.into())?;
        self.progress.advance(bytes.into());
        Ok(true)
    }

    /// The bytes as a file, for formats that keep an index at their end. With it comes the
    /// progress to advance by the file's size, unless copying the bytes has done so.
    pub fn into_file(mut self) -> io::Result<(File, Arc<dyn Progress>)> {
        let (mut file, progress) = match self.file.take() {
            Some(file) => (file, self.progress),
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

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.start.read(buffer)? {
            0 => self
                .take_error()
                .map_or_else(|| self.rest.read(buffer), Err),
            read => Ok(read),
        }
    }
}

/// The bytes after a UTF-8 byte order mark, if there is one.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Reports the bytes that are read as progress.
struct Counted(Box<dyn Read + Send>, Arc<dyn Progress>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.advance(read as u64);
        Ok(read)
    }
}
