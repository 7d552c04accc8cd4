//! Finds the records in a stream, and passes over what is not wanted of them.

use std::io::{self, BufRead, BufReader, Read};

use headcount_store::{MAX_RECORD_BYTES, StatusLine};

use crate::error::OverLimit;
use crate::formats::json::MAX_ITEM_BYTES;
use crate::stream::{Stream, without_bom};

pub(super) const MAGIC: &[u8] = b"WARC/";
const BUFFER_BYTES: usize = 256 << 10;
/// Where bodies can be skipped, little more than the heads is read.
const SEEKING_BUFFER_BYTES: usize = 4 << 10;
const MAX_INTERIM_HEADS: usize = 100;
/// Enough for a version or status line.
const FIRST_LINE_BYTES: usize = 64 << 10;

/// Why a record cannot be read.
pub(super) enum Fault {
    /// Later records may be whole.
    Record(String),
    Stream(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Stream(error)
    }
}

pub(super) struct Records<'a> {
    /// The limit only counts the bytes that are read.
    stream: io::Take<BufReader<Stream<'a>>>,
    /// The next record's first line, if it had to be read to find the record.
    first_line: Vec<u8>,
}

impl<'a> Records<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        let buffer = match stream.is_seekable() {
            true => SEEKING_BUFFER_BYTES,
            false => BUFFER_BYTES,
        };
        Self {
            stream: BufReader::with_capacity(buffer, stream).take(u64::MAX),
            first_line: Vec::new(),
        }
    }

    /// Where the next record begins, among the unzipped bytes.
    pub fn offset(&self) -> u64 {
        u64::MAX - self.stream.limit() - self.first_line.len() as u64
    }

    /// Passes over empty lines, and says whether anything follows them.
    pub fn has_next(&mut self) -> io::Result<bool> {
        while without_bom(&self.first_line).trim_ascii().is_empty() {
            if !self.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// After damage, moves on to a line that begins a record.
    pub fn find_next(&mut self) -> io::Result<()> {
        while !self.is_at_record() && self.next_line()? {}
        Ok(())
    }

    /// Reads a record's own header.
    pub fn header(&mut self, header: &mut Vec<u8>) -> Result<(), Fault> {
        if !self.is_at_record() {
            return Err(Fault::Record("it does not begin with `WARC/`".into()));
        }
        header.clear();
        header.append(&mut self.first_line);
        let mut unlimited = u64::MAX;
        self.head_lines(&mut unlimited, header)
    }

    /// Reads the final response head in a block, and gives the length of what follows it.
    pub fn http_head(&mut self, mut left: u64, head: &mut Vec<u8>) -> Result<u64, Fault> {
        for _ in 0..=MAX_INTERIM_HEADS {
            head.clear();
            self.line(&mut left, head, FIRST_LINE_BYTES)?;
            // An empty line or two may come before the status line.
            for _ in 0..2 {
                if head.trim_ascii().is_empty() {
                    self.line(&mut left, head, FIRST_LINE_BYTES)?;
                }
            }
            let Some(is_interim) = StatusLine::parse(head).map(StatusLine::is_interim) else {
                return Ok(left);
            };
            self.head_lines(&mut left, head)?;
            if !is_interim || left == 0 {
                return Ok(left);
            }
        }
        Err(Fault::Record(format!(
            "it passes the limit of {MAX_INTERIM_HEADS} interim responses"
        )))
    }

    /// Reads a whole block.
    pub fn block(&mut self, length: u64, block: &mut Vec<u8>) -> Result<(), Fault> {
        if length > MAX_ITEM_BYTES as u64 {
            return Err(Fault::Record(
                OverLimit::error("its JSON", MAX_ITEM_BYTES).to_string(),
            ));
        }
        block.clear();
        match self.stream.by_ref().take(length).read_to_end(block)? as u64 == length {
            true => Ok(()),
            false => Err(cut_short()),
        }
    }

    /// Passes over the rest of a block, and checks that the record ends there.
    pub fn end(&mut self, mut left: u64) -> Result<(), Fault> {
        while left > 0 {
            // The last byte is read, to see that it is there.
            left -= self.skip(left - 1)?;
            let passed = (self.stream.fill_buf()?.len() as u64).min(left);
            if passed == 0 {
                return Err(cut_short());
            }
            self.stream.consume(passed as usize);
            left -= passed;
        }
        self.next_line()?;
        match self.first_line.trim_ascii().is_empty() || self.is_at_record() {
            true => Ok(()),
            false => Err(Fault::Record(
                "stray bytes follow the length that Content-Length states".into(),
            )),
        }
    }

    /// Passes over at most this many bytes without reading them, and gives their number.
    fn skip(&mut self, most: u64) -> io::Result<u64> {
        let (bytes, reader) = (
            u32::try_from(most).unwrap_or(u32::MAX),
            self.stream.get_mut(),
        );
        if bytes == 0 || !reader.buffer().is_empty() {
            return Ok(0);
        }
        let skipped = reader.get_mut().skip(bytes)?;
        self.stream.set_limit(self.stream.limit() - skipped);
        Ok(skipped)
    }

    fn is_at_record(&self) -> bool {
        without_bom(&self.first_line).starts_with(MAGIC)
    }

    fn next_line(&mut self) -> io::Result<bool> {
        self.first_line.clear();
        let mut line = self.stream.by_ref().take(FIRST_LINE_BYTES as u64);
        Ok(line.read_until(b'\n', &mut self.first_line)? > 0)
    }

    /// Appends lines up to an empty one, or until no bytes are `left`.
    fn head_lines(&mut self, left: &mut u64, head: &mut Vec<u8>) -> Result<(), Fault> {
        loop {
            let start = head.len();
            self.line(left, head, MAX_RECORD_BYTES + 1 - start)?;
            if head.len() > MAX_RECORD_BYTES {
                return Err(OverLimit::error("a header block", MAX_RECORD_BYTES).into());
            }
            if head[start..]
                .iter()
                .all(|byte| matches!(byte, b'\r' | b'\n'))
            {
                return Ok(());
            }
        }
    }

    /// Appends a line, or `most` bytes of it.
    fn line(&mut self, left: &mut u64, out: &mut Vec<u8>, most: usize) -> Result<(), Fault> {
        let most = (*left).min(most as u64);
        // Nearly every line is whole in the buffer, where `memchr` finds its end soonest.
        let buffered = self.stream.get_ref().buffer();
        if let Some(end) = memchr::memchr(b'\n', buffered).filter(|&end| (end as u64) < most) {
            out.extend_from_slice(&buffered[..=end]);
            self.stream.consume(end + 1);
            *left -= end as u64 + 1;
            return Ok(());
        }
        let read = self.stream.by_ref().take(most).read_until(b'\n', out)? as u64;
        *left -= read;
        match read == most || read > 0 && out.ends_with(b"\n") {
            true => Ok(()),
            false => Err(cut_short()),
        }
    }
}

fn cut_short() -> Fault {
    Fault::Record("the file is cut short".into())
}
