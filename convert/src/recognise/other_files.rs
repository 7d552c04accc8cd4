//! The files that lie beside captures in folders and archives: READMEs, stored bodies, reports.
//!
//! Passing over a damaged capture would lose responses, so a file is passed over only if its name
//! or its content shows that it is something else.

use memchr::memmem;
use serde::de::IgnoredAny;

use crate::formats::{self, Format};
use crate::stream::{Stream, without_bom};

/// Extensions that come after the one that tells the content.
const WRAPPERS: [&str; 13] = [
    "gz",
    "gzip",
    "zst",
    "zstd",
    "bak",
    "old",
    "orig",
    "open",
    "part",
    "partial",
    "crdownload",
    "download",
    "tmp",
];
const COMPRESSED: [&str; 4] = ["gz", "gzip", "zst", "zstd"];
const CAPTURES: [&str; 12] = [
    "har", "warc", "wat", "arc", "wacz", "parquet", "zip", "tar", "tgz", "tzst", "xz", "bz2",
];
const DOCUMENTS: [&str; 9] = [
    "docx", "xlsx", "pptx", "odt", "ods", "odp", "epub", "jar", "whl",
];
const JSON: [&str; 3] = ["json", "jsonl", "ndjson"];
/// Extensions that captures and other files both have.
const AMBIGUOUS: [&str; 4] = ["", "csv", "tsv", "bin"];

/// A row of any HTTP Archive dump has this many cells before the first that may hold a newline.
const MIN_DUMP_CELLS: usize = 15;

/// Text that only captures have.
const MARKS: [&str; 6] = [
    "\"startedDateTime\"",
    "\"response_headers\":",
    "\"is_main_document\":",
    "WARC-Type:",
    "\"GET\",\"http",
    "\tGET\thttp",
];

/// The first bytes of headcount's partials and journals, and of common bodies and documents.
const OTHER_MAGIC: [&[u8]; 11] = [
    b"\x89headcount ",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
    b"wOF",
    b"%PDF-",
    b"\0asm",
    b"\x7fELF",
    b"\xd0\xcf\x11\xe0",
    b"SQLite format 3",
];

/// Such as the `._a.har` that macOS puts in an archive beside `a.har`.
pub(super) fn is_hidden(path: &str) -> bool {
    path.rsplit('/')
        .next()
        .is_some_and(|name| name.starts_with('.'))
}

/// Whether this is the name of a document or package that happens to be a zip archive.
pub(super) fn is_document(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    DOCUMENTS.contains(&&*extension.to_ascii_lowercase())
}

/// `format` is the one that the file's first bytes suggest, if any.
pub(super) fn is_plainly_no_capture(name: &str, stream: &Stream, format: Option<&Format>) -> bool {
    let start = stream.start();
    if format.is_some_and(|format| is_certain(format, stream)) {
        return false;
    }
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let (stem, extensions) = name.split_once('.').unwrap_or((&name, ""));
    let extension = extension_of_content(extensions);
    let claims_compression = extensions
        .rsplit('.')
        .next()
        .is_some_and(|last| COMPRESSED.contains(&last));
    let is_json = JSON.contains(&extension);

    if CAPTURES.contains(&extension) {
        false
    } else if !is_json && !AMBIGUOUS.contains(&extension) {
        true
    } else if has_mark(start) || claims_compression && !stream.was_compressed {
        false
    } else if is_stored_body(stem) {
        true
    } else if is_json || without_bom(start).trim_ascii_start().starts_with(b"{\"") {
        begins_with_json(stream)
    } else {
        is_text(start) || OTHER_MAGIC.iter().any(|magic| start.starts_with(magic))
    }
}

/// Whether the name is that of a format in which even no responses take some bytes.
pub(super) fn is_never_empty(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (_, extensions) = name.split_once('.').unwrap_or_default();
    ["har", "parquet", "wacz", "zip"].contains(&extension_of_content(extensions))
}

fn extension_of_content(extensions: &str) -> &str {
    let is_wrapper =
        |part: &&str| WRAPPERS.contains(part) || part.bytes().all(|b| b.is_ascii_digit());
    let last = extensions.rsplit('.').find(|part| !is_wrapper(part));
    last.unwrap_or_default()
}

/// Some formats are suggested by little: any JSON may have a `log` or `url` member, and any table
/// may begin with two numbers.
fn is_certain(format: &Format, stream: &Stream) -> bool {
    let start = stream.start();
    if formats::is_dump(format) {
        let mut lines = start.split_inclusive(|&byte| byte == b'\n');
        let first_row = lines.next().unwrap_or_default();
        let cells = first_row.split(|byte| b",\t".contains(byte)).count();
        cells >= MIN_DUMP_CELLS
            || lines.next().is_none() && !first_row.ends_with(b"\n")
            || has_mark(start)
    } else if formats::is_json(format) {
        // A huge member can push all that is telling out of the start.
        let is_hidden = first_json_value(start).is_some_and(|first| first.is_err())
            && [
                "{\"log\"",
                "\"creator\"",
                "\"payload\"",
                "\"response_body\"",
            ]
            .iter()
            .any(|name| has(start, name));
        let is_har = has(start, "\"log\"") && has(start, "\"entries\"");
        has_mark(start) || is_hidden || is_har || has(start, "\"response_headers\"")
    } else {
        true
    }
}

fn has(start: &[u8], text: &str) -> bool {
    memmem::find(start, text.as_bytes()).is_some()
}

fn has_mark(start: &[u8]) -> bool {
    MARKS.iter().any(|mark| has(start, mark))
}

/// Playwright and other recorders name a stored body by its SHA-1 or SHA-256.
fn is_stored_body(stem: &str) -> bool {
    matches!(stem.len(), 40 | 64) && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether the file begins with a JSON value that is sound, as far as it was read.
fn begins_with_json(stream: &Stream) -> bool {
    first_json_value(stream.start()).is_some_and(|first| match first {
        Ok(IgnoredAny) => true,
        Err(error) => error.is_eof() && !stream.is_short(),
    })
}

fn first_json_value(start: &[u8]) -> Option<serde_json::Result<IgnoredAny>> {
    let values = serde_json::Deserializer::from_slice(without_bom(start));
    values.into_iter().next()
}

/// Whether the first line is free of the control characters that text does not have.
fn is_text(start: &[u8]) -> bool {
    let is_plain = |byte: &u8| *byte >= b' ' || b"\t\n\x0c\r\x1b".contains(byte);
    start.iter().take(256).all(is_plain)
}
