//! The input formats, and telling them apart by their content.

mod bigquery;
mod browser;
mod dump;
mod explorer;
mod format;
mod har;
mod header_file;
mod json;
pub(crate) mod parquet;
mod parquet_file;
mod rows;
mod scalar;
pub(crate) mod sink;
mod source;
mod warc;

use headcount_store::MAGIC;

pub(crate) use self::format::Format;
use crate::error::Stop;
use crate::stream::{Stream, without_bom};

/// In the order in which they are tried.
const FORMATS: [&Format; 7] = [
    &header_file::FORMAT,
    &parquet_file::FORMAT,
    &warc::FORMAT,
    &explorer::FORMAT,
    &har::FORMAT,
    &bigquery::JSON_LINES,
    &dump::FORMAT,
];

pub(crate) fn is_dump(format: &Format) -> bool {
    format.name == dump::FORMAT.name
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
