//! Response heads as `curl -I` and `curl -D` save them. With `-L` they are redirect chains.
//!
//! The file has no URL. A chain begins at a made-up one, and follows its Location headers.

use std::io::{BufRead, BufReader, Read};

use headcount_store::{
    Batch, Caveat, Coverage, Fact, MAX_RECORD_BYTES, StatusLine, field_lines, is_token,
};
use url::Url;

use super::facts::{PageKey, page_key};
use super::format::Format;
use super::sink::{Captured, Sink};
use crate::error::{OverLimit, Stop};
use crate::stream::{Stream, without_bom};

pub(super) const FORMAT: Format = Format {
    name: "curl",
    unit: "head",
    begins: |start| is_status_line(without_bom(start).trim_ascii_start()),
    most: coverage,
    read,
};

fn coverage() -> Coverage {
    use Fact::{Main, Page, Status, Type, Version};
    Coverage::all_headers().with([Status, Version, Type, Page, Main])
}

fn is_status_line(line: &[u8]) -> bool {
    line.starts_with(b"HTTP/") && StatusLine::parse(line).is_some_and(|line| line.status.is_some())
}

fn read(stream: Stream<'_>, sink: &mut dyn Sink) -> Result<(), Stop> {
    sink.captured(Captured::Known(coverage()))?;
    let mut heads = Heads {
        line_end: if stream.start().contains(&b'\n') {
            b'\n'
        } else {
            b'\r'
        },
        lines: BufReader::new(stream),
        line: Vec::new(),
    };
    let mut chain = None;
    let mut next = heads.next();
    while let Some(head) = next.map_err(Stop::at_next_row)? {
        next = heads.next();
        let is_followed = matches!(next, Ok(Some(_)));
        let added = add(&head, is_followed, &mut chain, &mut sink.part()?.batch);
        added.or_else(|cause| sink.damaged(cause))?;
        sink.part()?.rows += 1;
    }
    Ok(())
}

/// The request that the next head answers.
struct Chain {
    page: PageKey,
    url: Url,
    is_url_known: bool,
}

impl Chain {
    /// The host is a hash of the first head, so that responses from different servers count as
    /// different origins, and a copy of the file gives the same records. Secrets stay out of it.
    fn starting_with(head: &[u8]) -> Self {
        let mut redacted = Batch::default();
        if let Some(mut record) = redacted.start(b"https://invalid/", None) {
            field_lines(head).for_each(|(name, value)| record.header(name, &value));
            let _ = record.finish();
        }
        let lines = redacted.iter().flat_map(|record| record.lines());
        let page = page_key(&Vec::from_iter(
            lines.flat_map(|line| [line.name, line.value]),
        ));
        let url = format!("https://unknown-{}.invalid/", page[..12].escape_ascii());
        Self {
            page,
            url: Url::parse(&url).expect("a valid URL"),
            is_url_known: false,
        }
    }

    fn redirected(mut self, location: &[u8]) -> Option<Self> {
        let location = String::from_utf8_lossy(location);
        self.url = self.url.join(&location).ok()?;
        self.is_url_known = !self.url.host_str()?.ends_with(".invalid");
        Some(self)
    }
}

/// `is_followed` says that another head comes after this one.
fn add(
    head: &[u8],
    is_followed: bool,
    chain: &mut Option<Chain>,
    batch: &mut Batch,
) -> Result<(), String> {
    let line = StatusLine::parse(head).expect("a head begins with one");
    let status = line.status.unwrap_or_default();
    let fields = Vec::from_iter(field_lines(head));
    let values = |wanted: &'static [u8]| {
        let named = fields
            .iter()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(wanted));
        named.map(|(_, value)| &**value)
    };
    if line.is_interim() || status == 101 && is_followed {
        return Ok(());
    }
    let first_line = head
        .split(|byte| b"\r\n".contains(byte))
        .next()
        .unwrap_or_default();
    let reason = first_line.trim_ascii_end().to_ascii_lowercase();
    let is_tunnel = reason.ends_with(b"connection established") || fields.is_empty() && is_followed;
    if status == 200 && is_tunnel || status == 407 && is_followed {
        batch.skip("a proxy's own answer");
        return Ok(());
    }

    let current = chain.take().unwrap_or_else(|| Chain::starting_with(head));
    let (url, page, is_url_known) = (current.url.to_string(), current.page, current.is_url_known);
    if let Some(location) = values(b"location")
        .next()
        .filter(|_| is_followed && (300..400).contains(&status))
    {
        *chain = current.redirected(location);
    }
    let Some(mut record) = batch.start(url.as_bytes(), Some(status.into())) else {
        return Ok(());
    };
    record.version(line.version);
    record.type_from_content_type(values(b"content-type"));
    record.fact(Fact::Page, &page);
    record.main(chain.is_none());
    for (name, value) in &fields {
        record.header(name, value);
    }
    record.finish().map_err(|error| error.to_string())?;
    if !is_url_known {
        batch.caveat(Caveat::UrlUnknown);
    }
    Ok(())
}

/// Splits the text into heads. One ends at an empty line, or at the next status line if a user has
/// pasted heads together.
struct Heads<R> {
    lines: R,
    /// LF, unless the file has been saved with bare CRs.
    line_end: u8,
    /// A line that was read and is not used yet.
    line: Vec<u8>,
}

impl<R: BufRead> Heads<R> {
    fn next(&mut self) -> Result<Option<Vec<u8>>, Stop> {
        let (mut head, mut indent) = (Vec::new(), 0);
        while self.fill_line()? {
            // `wget -S` indents a whole head, and so do the documents that people paste one from.
            let line = without_bom(&self.line);
            let blanks = line.len() - line.trim_ascii_start().len();
            let line = &line[blanks.min(indent)..];
            if !head.is_empty() && (line.trim_ascii().is_empty() || is_status_line(line)) {
                break;
            } else if !head.is_empty() {
                head.extend_from_slice(line);
            } else if is_status_line(line.trim_ascii_start()) {
                head.extend_from_slice(line.trim_ascii_start());
                indent = blanks;
            } else if !line.trim_ascii().is_empty() && !is_trailer(line) {
                return Err(Stop::Damaged(
                    "other text follows the head before it, perhaps a body; save only the heads, \
                     with `curl -I` or `curl -D FILE -o /dev/null`"
                        .into(),
                ));
            }
            if head.len().max(line.len()) > MAX_RECORD_BYTES {
                return Err(OverLimit::error("a head", MAX_RECORD_BYTES).into());
            }
            self.line.clear();
        }
        Ok((!head.is_empty()).then_some(head))
    }

    /// Whether there is another line.
    fn fill_line(&mut self) -> Result<bool, Stop> {
        if self.line.is_empty() {
            let mut limited = self.lines.by_ref().take(MAX_RECORD_BYTES as u64 + 1);
            limited.read_until(self.line_end, &mut self.line)?;
        }
        Ok(!self.line.is_empty())
    }
}

/// `curl -D` writes trailer fields after the head. Like those of other sources, they are not kept.
fn is_trailer(line: &[u8]) -> bool {
    memchr::memchr(b':', line).is_some_and(|colon| is_token(&line[..colon]))
}
