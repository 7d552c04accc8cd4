//! Formats that may hold captures but are not read. Each is refused by name, with the remedy.

use headcount_store::MAGIC;

use crate::formats::{self, is_dump};
use crate::stream::without_bom;

pub(super) const WHAT_IS_READ: &str = "headcount reads HAR, WARC, WAT, BigQuery exports as JSON or Parquet, HTTP Archive requests \
     dumps, saved `curl -I` output, header-explorer's files and its own, plain, compressed with \
     gzip or zstd, or in a zip or tar archive";

/// A format's first bytes, and what to tell the user.
const BY_MAGIC: [(&[u8], &str); 12] = [
    (
        b"\xfd7zXZ\0",
        "xz is not supported; unpack the file with `xz -dk FILE`, or pipe `xz -dc FILE` into the input `-`",
    ),
    (
        b"BZh",
        "bzip2 is not supported; unpack the file with `bzip2 -dk FILE`, or pipe `bzip2 -dc FILE` into the input `-`",
    ),
    (
        b"\x04\x22\x4d\x18",
        "LZ4 is not supported; pipe `lz4 -dc FILE` into the input `-`",
    ),
    (
        b"7z\xbc\xaf\x27\x1c",
        "7z archives are not supported; unpack it with `7z x FILE`, and give the folder",
    ),
    (
        b"Rar!\x1a\x07",
        "RAR archives are not supported; unpack it with `unrar x FILE`, and give the folder",
    ),
    (
        b"filedesc://",
        "ARC, the format before WARC, is not supported; convert it with `warcio recompress FILE OUT.warc.gz`",
    ),
    (
        b"Obj\x01",
        "Avro is not supported; export the table from BigQuery as JSON or Parquet",
    ),
    (
        b"PK\x07\x08",
        "split zip archives are not supported; join the parts with `zip -s 0 FILE.zip --out whole.zip`",
    ),
    (b"*   Trying ", CURL_VERBOSE),
    (b"* Host ", CURL_VERBOSE),
    (b"\x1f\x8b", TOO_MANY_LAYERS),
    (b"\x28\xb5\x2f\xfd", TOO_MANY_LAYERS),
];

/// How many lines of other text are looked past for the start of a capture.
const MOST_LEADING_LINES: usize = 3;

const CURL_VERBOSE: &str =
    "the log of `curl -v` is not supported; save the heads with `curl -I` or `curl -D FILE`";
const TOO_MANY_LAYERS: &str =
    "it is compressed more than twice, which is the limit; unpack it first";

/// Why a file that begins with these bytes is not read, if it is of a known kind.
pub(super) fn identify(start: &[u8]) -> Option<String> {
    if start.starts_with(MAGIC) {
        return Some(headcount_store::Error::NotAHeaderFile.to_string());
    }
    if let [b'{' | b'[', 0, _, 0, ..] | [0, b'{' | b'[', 0, ..] = start {
        return Some("this is UTF-16 without a byte order mark; save it as UTF-8".into());
    }
    if start.starts_with(b"  % Total ") && memchr::memmem::find(start, b"HTTP/").is_some() {
        return Some(
            "curl's progress meter is mixed with the heads; save them with `curl -sI`".into(),
        );
    }
    if is_bigquery_csv(start) {
        return Some(
            "BigQuery's CSV is not supported, since it cannot hold a list of headers; export the \
             table as JSON or Parquet, or run `bq query --format=json`"
                .into(),
        );
    }
    let known = BY_MAGIC.iter().find(|(magic, _)| start.starts_with(magic));
    known.map(|(_, cause)| (*cause).into())
}

/// Why a file that the user named is not read, if it is a capture that was changed on its way.
pub(super) fn altered_capture(start: &[u8]) -> Option<String> {
    if is_dump_from_spreadsheet(start) {
        return Some(
            "this seems to be a requests dump that was saved again as ordinary CSV, which loses \
             its escapes; give the file as it was downloaded"
                .into(),
        );
    }
    let line_ends = memchr::memchr_iter(b'\n', start).take(MOST_LEADING_LINES);
    (2..).zip(line_ends).find_map(|(line, end)| {
        let format = formats::identify(&start[end + 1..]).filter(|format| !is_dump(format))?;
        Some(format!(
            "{} data seems to begin on line {line}; remove the text around it, such as a pasted \
             command, a comment or a code fence",
            format.name
        ))
    })
}

/// Whether the first row begins with a dump's four numbers and a URL, without their quotes.
fn is_dump_from_spreadsheet(start: &[u8]) -> bool {
    let mut cells = without_bom(start).split(|byte| b",;".contains(byte));
    let is_number = |cell: &[u8]| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
    cells.by_ref().take(4).all(is_number)
        && cells.nth(1).is_some_and(|url| url.starts_with(b"http"))
}

/// Whether the first line is a header row with the columns of an export.
fn is_bigquery_csv(start: &[u8]) -> bool {
    let first_line = without_bom(start).split(|&byte| byte == b'\n').next();
    let first_line = first_line.unwrap_or_default().trim_ascii_end();
    let cells = first_line.split(|byte| b",;\t\"".contains(byte));
    let mut names = cells.filter(|cell| !cell.is_empty());
    let is_name = |cell: &[u8]| {
        cell.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte))
    };
    names.clone().all(is_name)
        && names.clone().any(|name| name == b"url")
        && names.any(|name| name.starts_with(b"response_headers"))
}
