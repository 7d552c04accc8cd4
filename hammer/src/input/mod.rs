//! Reading text as people and spreadsheets save it, and passing it on to the requests.

mod cells;
mod lines;
mod read_ahead;

pub(crate) use cells::{Cells, Splitter};
pub(crate) use lines::{Lines, RECORD_LIMIT};
pub(crate) use read_ahead::read_ahead;

/// The separators that spreadsheets use, the least likely in a URL first.
pub(crate) const SEPARATORS: [u8; 3] = *b"\t;,";

/// Quotes input for a message: cut short, with controls escaped, and with no password or query.
pub(crate) fn quoted(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let before_query = text.split('?').next().unwrap_or_default();
    let start = before_query.rfind('@').unwrap_or(0);
    let shown: String = before_query[start..].chars().take(60).collect();
    let cut = |is_cut| if is_cut { "..." } else { "" };
    format!(
        "\"{}{}{}\"",
        cut(start > 0),
        shown.escape_debug(),
        cut(start + shown.len() < text.len())
    )
}
