//! Which cell of a row holds the URL, and which the rank.

use super::entry::{Entry, has_scheme, parse_rank};
use crate::engine::{URL_LIMIT, url_fault};
use crate::input::{Cells, quoted};

/// The names that the URL's field may have, best first.
pub(super) const URL_FIELDS: [&str; 5] = ["url", "origin", "request", "domain", "host"];

/// What a header row says.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    /// An index into `SEPARATORS`.
    pub separator: usize,
    pub url: usize,
    /// Whether the URL's column is headed `url`. The other known names have other meanings too.
    pub is_certain: bool,
    pub rank: Option<usize>,
    pub width: usize,
}

impl Columns {
    /// The columns of a header row that has one of the known names.
    pub fn named(header: &Cells, separator: usize) -> Option<Self> {
        Some(Self {
            separator,
            url: URL_FIELDS.iter().find_map(|name| header.position(name))?,
            is_certain: header.position("url").is_some(),
            rank: header.position("rank"),
            width: header.len(),
        })
    }

    /// The columns of a header row with other names, if `first_row` fits under it and has a URL.
    pub fn inferred(
        header: &Cells,
        first_row: &Cells,
        separator: usize,
    ) -> Result<Option<Self>, String> {
        // A title is one cell, which a spreadsheet pads with empty ones.
        if header.is_blank_from(1) || first_row.len() < 2 || !first_row.is_blank_from(header.len())
        {
            return Ok(None);
        }
        let Some((url, _)) = only_url(texts(first_row))? else {
            return Ok(None);
        };
        // A number after the URL may be anything, such as a status. Ranks count up from 1.
        let starts_at_one =
            url > 0 && texts(first_row).next().and_then(|text| parse_rank(&text)) == Some(1);
        Ok(Some(Self {
            separator,
            url,
            is_certain: true,
            rank: header.position("rank").or(starts_at_one.then_some(0)),
            width: header.len(),
        }))
    }
}

pub(super) fn texts(cells: &Cells) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    cells.iter().map(String::from_utf8_lossy)
}

/// The one text that is a URL, with its position. Bare hosts count only if none has a scheme.
pub(super) fn only_url(
    texts: impl Iterator<Item = impl AsRef<str>>,
) -> Result<Option<(usize, Entry)>, String> {
    let (mut written_out, mut bare) = (Vec::new(), Vec::new());
    for (position, text) in texts.enumerate() {
        let text = text.as_ref();
        let found = match has_scheme(text.trim().trim_start_matches('"')) {
            true => &mut written_out,
            false => &mut bare,
        };
        found.extend(one_url(text)?.map(|entry| (position, entry)));
    }
    let mut found = if written_out.is_empty() {
        bare
    } else {
        written_out
    };
    match &found[..] {
        [(_, one), rest @ ..]
            if let Some((_, other)) = rest.iter().find(|(_, other)| other.url != one.url) =>
        {
            Err(format!(
                "both {} and {} could be the URL; name the column or field that holds it `url`",
                quoted(one.text.as_bytes()),
                quoted(other.text.as_bytes())
            ))
        }
        _ => Ok(found.drain(..).next()),
    }
}

/// The URL or host that `text` is. Several of them are an error, since the URL parser would join
/// them into one.
pub(super) fn one_url(text: &str) -> Result<Option<Entry>, String> {
    let is_url = |word: &str| word.contains('/') && Entry::parse(word).is_some();
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    // A query may well hold a list of URLs.
    let before_query = first.split('?').next().unwrap_or_default();
    let has_another =
        words.any(is_url) || before_query.split([',', ';', '|']).skip(1).any(has_scheme);
    if has_another && Entry::parse(first).is_some() {
        return Err("there are several URLs here; give each a line of its own".into());
    }
    if has_scheme(text) && text.len() > URL_LIMIT {
        return Err(format!(
            "{} {}",
            quoted(text.as_bytes()),
            url_fault(text.as_bytes())
        ));
    }
    Ok(Entry::parse(text))
}
