//! The input formats, and telling them apart by their content.

mod bigquery;
mod browser;
mod dump;
mod explorer;
mod har;
mod header_file;
mod json;
mod parquet;
mod scalar;
mod source;
mod warc;

use headcount_store::{Coverage, MAGIC, Metadata};

pub(crate) use self::parquet::is_export;
use crate::error::Stop;
use crate::pipeline::Sink;
use crate::stream::Stream;

/// In the order in which they are tried.
const FORMATS: [&Format; 7] = [
    &header_file::FORMAT,
    &parquet::FORMAT,
    &warc::FORMAT,
    &explorer::FORMAT,
    &har::FORMAT,
    &bigquery::JSON_LINES,
    &dump::FORMAT,
];

pub(crate) struct Format {
    /// As `info` shows it.
    pub name: &'static str,
    /// What the format's parallel chunks are made of, for errors: `row` or `line`.
    pub unit: &'static str,
    /// Whether these are the first bytes of such a file.
    pub begins: fn(&[u8]) -> bool,
    /// The most that any file of this format captures.
    pub most: fn() -> Coverage,
    pub read: fn(Stream, &mut Sink) -> Result<(), Stop>,
}

impl Format {
    pub fn is_dump(&self) -> bool {
        self.name == dump::FORMAT.name
    }
}

/// What a file captured. A reader announces it before its records, since it may stop early.
#[derive(Clone, Debug)]
pub(crate) enum Captured {
    /// This much. It is [`Format::most`] unless the reader says otherwise.
    Known(Coverage),
    /// This much, and whatever the records show, where columns are optional. A reader that has
    /// every header line is spared that search, and notes its facts in `Parsed::observed`.
    AtLeast(Coverage),
    /// What the metadata of an earlier conversion says, which is handed on.
    Stored(Box<Metadata>),
}

/// The format of a stream, or `None` if it is empty.
pub(crate) fn recognise(stream: &mut Stream) -> Result<Option<&'static Format>, Stop> {
    let start = stream.start();
    if let Some(format) = FORMATS.into_iter().find(|format| (format.begins)(start)) {
        return Ok(Some(format));
    }
    let is_blank = without_bom(start).trim_ascii().is_empty() && start.len() < 1024;
    let cause = why_unknown(start);
    match stream.take_error() {
        Some(error) => Err(error.into()),
        None if is_blank => Ok(None),
        None => Err(Stop::Damaged(cause)),
    }
}

fn why_unknown(start: &[u8]) -> String {
    let advice = match start {
        _ if start.starts_with(MAGIC) => return headcount_store::Error::NotAHeaderFile.to_string(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this is UTF-16 text; save it as UTF-8",
        [b'P', b'K', 3, 4, ..]
        | [b'B', b'Z', b'h', ..]
        | [0xfd, b'7', b'z', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => "it is compressed, but not with gzip; unpack it first",
        _ if bigquery::is_json_array(start) => {
            "this is a JSON array of rows; make it JSON Lines with `jq -c '.[]'`"
        }
        _ => {
            "headcount reads HAR, WARC, WAT, BigQuery exports as JSON Lines or Parquet, HTTP \
             Archive requests dumps, header-explorer's files and its own, plain or gzipped"
        }
    };
    format!("the format is not recognised at byte 0; {advice}")
}

pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
