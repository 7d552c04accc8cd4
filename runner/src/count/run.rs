//! Sorted counts on disk.
//!
//! A run is rows and then a 0. A row is its key's length, its key, its amount, its origins and its
//! pages. Each of those lists is members in the order of their identities, and then a 0. A member
//! is a 1 and its identity, or, in a table with top origins, its responses plus 1, its text's
//! length and its text. Identities are 16 bytes, and other numbers are varints.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use headcount_store::{MAX_RECORD_BYTES, varint};

use super::{Counted, RowKey, identity};
use crate::lock::lock;

const WRITE_BUFFER: usize = 256 << 10;
/// A key holds a group, a row's key and a detail, each of which comes from one record.
const MAX_TEXT: u64 = 8 * MAX_RECORD_BYTES as u64;
const MAX_VARINT: usize = 10;

/// Part of a file. Runs share their file, so that any number of them need one descriptor.
#[derive(Clone)]
pub(crate) struct Run {
    file: Arc<Mutex<File>>,
    unread: Range<u64>,
}

impl Run {
    pub fn new(file: File, bytes: Range<u64>) -> Self {
        let file = Arc::new(Mutex::new(file));
        Self {
            file,
            unread: bytes,
        }
    }
}

/// Runs in a temporary file. The file has no name, so it is gone however the program ends.
#[derive(Default)]
pub(crate) struct Spill(Vec<Run>);

impl Spill {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, counted: Counted) -> io::Result<()> {
        let file = match self.0.first() {
            Some(run) => Arc::clone(&run.file),
            None => Arc::new(Mutex::new(tempfile::tempfile()?)),
        };
        let mut out = lock(&file);
        let start = out.seek(SeekFrom::End(0))?;
        counted.write(&mut *out)?;
        let unread = start..out.stream_position()?;
        drop(out);
        self.0.push(Run { file, unread });
        Ok(())
    }

    pub fn into_runs(self) -> Vec<Run> {
        self.0
    }

    pub fn into_counted(self, budget: usize) -> Counted {
        let runs = self.0;
        Counted::Runs { runs, budget }
    }
}

/// An origin or page of a row.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub identity: u128,
    /// 0, with no text, unless the row's table shows top origins.
    pub responses: u64,
    pub text: &'a [u8],
}

pub(super) struct RunWriter<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
}

impl<'a> RunWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        let buffer = Vec::new();
        Self { out, buffer }
    }

    pub fn begin_row(&mut self, key: &[u8], amount: u64) -> io::Result<()> {
        self.text(key);
        varint::write(&mut self.buffer, amount);
        self.write_beyond(WRITE_BUFFER)
    }

    #[inline]
    pub fn member(&mut self, member: Member<'_>) -> io::Result<()> {
        varint::write(&mut self.buffer, member.responses.saturating_add(1));
        match member.responses {
            0 => self.buffer.extend(member.identity.to_le_bytes()),
            _ => self.text(member.text),
        }
        self.write_beyond(WRITE_BUFFER)
    }

    pub fn end_members(&mut self) {
        self.buffer.push(0);
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.buffer.push(0);
        self.write_beyond(0)
    }

    fn text(&mut self, text: &[u8]) {
        varint::write(&mut self.buffer, text.len() as u64);
        self.buffer.extend_from_slice(text);
    }

    #[inline]
    fn write_beyond(&mut self, size: usize) -> io::Result<()> {
        if self.buffer.len() > size {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

pub(super) struct RunReader {
    run: Run,
    buffer: Vec<u8>,
    used: usize,
    buffer_size: usize,
    pub order: u64,
    pub key: Vec<u8>,
    pub amount: u64,
    /// The member that was read last.
    pub identity: u128,
    pub responses: u64,
    pub text: Vec<u8>,
}

impl RunReader {
    pub fn new(run: Run, buffer_size: usize) -> Self {
        Self {
            run,
            buffer: Vec::new(),
            used: 0,
            buffer_size,
            order: 0,
            key: Vec::new(),
            amount: 0,
            identity: 0,
            responses: 0,
            text: Vec::new(),
        }
    }

    /// Reads the start of the next row, if there is one.
    pub fn next_row(&mut self) -> io::Result<bool> {
        let key = self.text()?;
        if key.is_empty() {
            return Ok(false);
        }
        self.key.clear();
        self.key.extend_from_slice(&self.buffer[key]);
        self.order = RowKey::parse(&self.key).ok_or_else(malformed)?.order();
        self.amount = self.number()?;
        Ok(true)
    }

    /// Reads the next member of the current list, if there is one.
    #[inline]
    pub fn next_member(&mut self) -> io::Result<bool> {
        let Some(responses) = self.number()?.checked_sub(1) else {
            return Ok(false);
        };
        self.responses = responses;
        if responses == 0 {
            let bytes = self.bytes(size_of::<u128>())?;
            let bytes = self.buffer[bytes].try_into().map_err(|_| malformed())?;
            self.identity = u128::from_le_bytes(bytes);
        } else {
            let text = self.text()?;
            self.text.clear();
            self.text.extend_from_slice(&self.buffer[text]);
            self.identity = identity(&self.text);
        }
        Ok(true)
    }

    fn text(&mut self) -> io::Result<Range<usize>> {
        match self.number()? {
            length @ ..=MAX_TEXT => self.bytes(length as usize),
            _ => Err(malformed()),
        }
    }

    #[inline]
    fn number(&mut self) -> io::Result<u64> {
        self.fill(MAX_VARINT)?;
        let mut rest = &self.buffer[self.used..];
        let number = varint::read(&mut rest).ok_or_else(malformed)?;
        self.used = self.buffer.len() - rest.len();
        Ok(number)
    }

    #[inline]
    fn bytes(&mut self, length: usize) -> io::Result<Range<usize>> {
        self.fill(length)?;
        if self.buffer.len() - self.used < length {
            return Err(malformed());
        }
        self.used += length;
        Ok(self.used - length..self.used)
    }

    /// Has this many bytes in the buffer, if the run has that many left.
    #[inline]
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        if self.buffer.len() - self.used >= wanted || self.run.unread.is_empty() {
            return Ok(());
        }
        self.refill(wanted)
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let (unread, kept) = (&mut self.run.unread, self.buffer.len());
        let more = (unread.end - unread.start).min((wanted.max(self.buffer_size) - kept) as u64);
        self.buffer.resize(kept + more as usize, 0);
        let mut file = lock(&self.run.file);
        file.seek(SeekFrom::Start(unread.start))?;
        unread.start += more;
        file.read_exact(&mut self.buffer[kept..])
    }
}

fn malformed() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the counts cannot be decoded")
}
