//! Records, whatever their format.

use url::Url;

use super::config::{Config, Format};
use super::csv::{CsvReader, CsvWriter};
use super::json_lines::JsonLines;
use crate::engine::Response;
use crate::error::Error;
use crate::input::Lines;

/// One record of the input. All that does not depend on the response is done by the reader.
pub(super) struct Record {
    pub line: u64,
    /// The URL, or why there is none.
    pub url: Result<Url, String>,
    /// The output's record, up to where the body goes.
    pub start: Vec<u8>,
    /// The record as a line of input.
    pub original: Vec<u8>,
}

impl Record {
    pub fn size(&self) -> usize {
        self.start.len() + self.original.len()
    }
}

/// The header rows, which are empty in formats that have none.
#[derive(Default)]
pub(super) struct HeadRows {
    pub output: Vec<u8>,
    pub original: Vec<u8>,
}

/// Completes records with their responses.
#[derive(Clone)]
pub(super) enum Codec {
    Csv(CsvWriter),
    Json(JsonLines),
}

impl Codec {
    pub fn finish(&self, mut record: Vec<u8>, response: &Response) -> Vec<u8> {
        let (body, status) = (response.text(), response.head.status);
        record.reserve(body.len() + body.len() / 4 + 16);
        match self {
            Self::Csv(csv) => csv.finish(&mut record, &body, status),
            Self::Json(json) => json.finish(&mut record, &body, status),
        }
        record
    }
}

enum Reader {
    Csv(Box<CsvReader>),
    Json(JsonLines),
}

/// The input's records, up to the first that cannot be parsed.
pub(super) struct Records {
    pub codec: Codec,
    pub head: HeadRows,
    lines: Lines,
    reader: Reader,
    failed: bool,
}

impl Records {
    pub fn new(mut lines: Lines, config: &Config) -> Result<Self, Error> {
        let (reader, codec, head) = if config.format == Format::Json {
            let json = JsonLines::new(config);
            (
                Reader::Json(json.clone()),
                Codec::Json(json),
                HeadRows::default(),
            )
        } else {
            let (csv, head) = CsvReader::new(&mut lines, config)?;
            (
                Reader::Csv(Box::new(csv)),
                Codec::Csv(CsvWriter::new(config)),
                head,
            )
        };
        Ok(Self {
            codec,
            head,
            lines,
            reader,
            failed: false,
        })
    }

    pub fn name(&self) -> &str {
        self.lines.name()
    }

    fn read(&mut self) -> Result<Option<Record>, Error> {
        while !self.failed && self.lines.advance()? {
            let record = match &mut self.reader {
                Reader::Csv(csv) => csv.read(&mut self.lines)?,
                Reader::Json(json) => Some(json.read(&self.lines)?),
            };
            if record.is_some() {
                return Ok(record);
            }
        }
        Ok(None)
    }
}

impl Iterator for Records {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.failed = true).transpose()
    }
}

/// Why an added field may not have the name of one in the input.
pub(super) fn name_taken(name: &str) -> String {
    format!("the input already has a field {name:?}; choose another name with -R or --status-field")
}
