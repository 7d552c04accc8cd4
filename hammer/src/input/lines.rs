//! Numbered lines of bounded length.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::Error;

/// The most bytes of one line, or of a row that runs over several.
pub(crate) const RECORD_LIMIT: usize = 16 << 20;

/// The lines of an input, which may be gzipped and may begin with a byte order mark.
pub(crate) struct Lines {
    name: String,
    source: BufReader<Box<dyn Read + Send>>,
    /// The current line, with the CR or LF that ended it. The last gets one if it has none.
    line: Vec<u8>,
    /// Lines after it that have been looked at.
    ahead: VecDeque<Vec<u8>>,
    number: u64,
}

impl Lines {
    /// Blocks until the input's first bytes come.
    pub fn new(name: &str, source: Box<dyn Read + Send>) -> Result<Self, Error> {
        let mut source = BufReader::new(source);
        let source: Box<dyn Read + Send> =
            match source.fill_buf().map_err(Error::io("read", name))? {
                [] => Box::new(io::empty()),
                [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(source)),
                [b'P', b'K', 3, 4, ..] => {
                    return Err(Error::file(
                        name,
                        "this is a zip file or a workbook; unzip it, or save it as CSV",
                    ));
                }
                _ => Box::new(source),
            };
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        let source = BufReader::with_capacity(64 << 10, Box::new(text) as _);
        Ok(Self {
            name: name.to_owned(),
            source,
            line: Vec::new(),
            ahead: VecDeque::new(),
            number: 0,
        })
    }

    /// Moves to the next line that holds anything but space. False at the end.
    pub fn advance(&mut self) -> Result<bool, Error> {
        while self.advance_raw()? {
            if !self.line.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves past the next CR or LF. Looking for an LF after a CR could block on a pipe, so that
    /// LF comes as a piece of its own, under the same number.
    pub(super) fn advance_raw(&mut self) -> Result<bool, Error> {
        let after_cr = self.line.ends_with(b"\r");
        self.line.clear();
        self.number += 1;
        match self.ahead.pop_front() {
            Some(line) => self.line = line,
            None => read_piece(&mut self.source, &mut self.line)
                .map_err(Error::io("read", &self.name))?,
        }
        if self.line.len() > RECORD_LIMIT {
            return Err(self.error(format!(
                "the line is longer than {} MiB",
                RECORD_LIMIT >> 20
            )));
        }
        self.number -= u64::from(after_cr && self.line == b"\n");
        Ok(!self.line.is_empty())
    }

    /// Whether any of the next `count` lines is `wanted`. It does not move to them, and gives up
    /// rather than wait for a source that is not ready.
    pub fn any_ahead(
        &mut self,
        count: usize,
        wanted: fn(&[u8]) -> bool,
        is_ready: impl Fn() -> bool,
    ) -> Result<bool, Error> {
        let (mut lines, mut bytes) = (0, 0);
        for index in 0.. {
            if index == self.ahead.len() {
                if memchr::memchr2(b'\n', b'\r', self.source.buffer()).is_none() && !is_ready() {
                    break;
                }
                let mut line = Vec::new();
                read_piece(&mut self.source, &mut line).map_err(Error::io("read", &self.name))?;
                self.ahead.push_back(line);
            }
            let line = &self.ahead[index];
            if wanted(line) {
                return Ok(true);
            }
            lines += usize::from(!line.trim_ascii().is_empty());
            bytes += size_of::<Vec<u8>>() + line.len();
            if line.is_empty() || lines == count || bytes > RECORD_LIMIT {
                break;
            }
        }
        Ok(false)
    }

    pub(super) fn raw(&self) -> &[u8] {
        &self.line
    }

    /// The current line, without its ending.
    pub fn line(&self) -> &[u8] {
        match &self.line[..] {
            [line @ .., b'\r' | b'\n'] | line => line,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn error(&self, problem: impl Into<String>) -> Error {
        self.error_at(self.number, problem)
    }

    pub fn error_at(&self, line: u64, problem: impl Into<String>) -> Error {
        Error::Input {
            name: self.name.clone(),
            line,
            problem: problem.into(),
        }
    }
}

/// Reads up to the next CR or LF, or until `line` is past the limit. At the end it stays empty.
fn read_piece(source: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<()> {
    while line.len() <= RECORD_LIMIT {
        let ready = source.fill_buf()?;
        let end = memchr::memchr2(b'\n', b'\r', ready);
        let length = end.map_or(ready.len(), |end| end + 1);
        line.extend_from_slice(&ready[..length]);
        source.consume(length);
        if length == 0 && !line.is_empty() {
            line.push(b'\n');
        }
        if end.is_some() || length == 0 {
            break;
        }
    }
    Ok(())
}
