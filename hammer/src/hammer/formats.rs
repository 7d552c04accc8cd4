//! Reads and completes records in the format that was chosen.

use super::config::{Config, Format};
use super::csv::{CsvReader, CsvWriter};
use super::json_lines::JsonLines;
use super::record::{HeadRows, Outcome, Record};
use crate::engine::Response;
use crate::error::Error;
use crate::input::Lines;

/// Completes records with their responses.
#[derive(Clone)]
pub(super) enum Codec {
    Csv(CsvWriter),
    Json(JsonLines),
}

impl Codec {
    pub fn finish(&self, mut record: Vec<u8>, response: &Response) -> Outcome {
        let length = response.body.len();
        record.reserve(length + length / 4 + 16);
        let mut is_guarded = false;
        match self {
            Self::Csv(csv) => is_guarded = csv.finish(&mut record, response),
            Self::Json(json) => json.finish(&mut record, &response.text(), response.head.status),
        }
        Outcome::Answered { record, is_guarded }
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
