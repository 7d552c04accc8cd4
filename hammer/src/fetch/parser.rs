//! URL lists in all their forms. Each line is settled as it comes, since more may take hours.

use std::sync::{Arc, Mutex};

use super::entry::{Entry, has_scheme, parse_rank};
use crate::error::Error;
use crate::input::{Cells, Lines, SEPARATORS, Splitter, quoted};
use crate::json::{self, Object};
use crate::task::lock;

/// The names that the URL's field may have, best first.
const URL_FIELDS: [&str; 5] = ["url", "origin", "request", "domain", "host"];
const NO_RANK: [&str; 7] = ["", "-", "null", "nan", "na", "n/a", "#n/a"];

/// The lines that held no URL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were. Blank lines, comments, and a header row with its titles do not count.
    pub lines: u64,
    /// The first one's number and beginning.
    pub first: Option<String>,
}

/// What a header row says.
#[derive(Clone, Copy)]
struct Columns {
    /// An index into `SEPARATORS`.
    separator: usize,
    url: usize,
    rank: Option<usize>,
    width: usize,
}

pub(super) struct Parser {
    lines: Lines,
    splitters: [Splitter; 3],
    columns: Option<Columns>,
    /// What a spreadsheet put after the first URL, and so after all: separators of empty cells.
    padding: Option<String>,
    /// With no header row, the column where the first rank was.
    rank_column: Option<usize>,
    seen_entry: bool,
    skipped: Arc<Mutex<Skipped>>,
}

/// An entry if there is a URL, and the text of its rank.
type Found = (Option<Entry>, Option<String>);

impl Parser {
    pub fn new(lines: Lines, skipped: Arc<Mutex<Skipped>>) -> Self {
        Self {
            lines,
            splitters: SEPARATORS.map(Splitter::new),
            columns: None,
            padding: None,
            rank_column: None,
            seen_entry: false,
            skipped,
        }
    }

    pub fn next(&mut self) -> Result<Option<Entry>, Error> {
        while self.lines.advance()? {
            let line = String::from_utf8_lossy(self.lines.line()).into_owned();
            let line =
                line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            if self.is_no_data(line) {
                continue;
            }
            let found = match self.columns {
                None if line.starts_with('{') => from_json(line).ok_or_else(|| {
                    self.lines
                        .error("not valid JSON; a list needs one whole object on each line")
                })?,
                Some(columns) if columns.width > 1 => self.under_header(columns)?,
                _ => self.without_header(without_comment(line)),
            };
            if let Some(entry) = self.checked(found, line)? {
                self.seen_entry = true;
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// Whether the line is an empty row, a comment or the header row.
    fn is_no_data(&mut self, line: &str) -> bool {
        if line
            .bytes()
            .all(|byte| b" \"".contains(&byte) || SEPARATORS.contains(&byte))
        {
            return true;
        }
        let comment = line.trim_start_matches('"').strip_prefix('#');
        // A spreadsheet's first column may be headed "#", but a comment may say "url" too.
        let may_be_header = comment.is_none_or(|text| text.starts_with(['"', '\t', ';', ',']));
        (!self.seen_entry && may_be_header && self.read_header()) || comment.is_some()
    }

    /// Takes the line as the header row, if it is one.
    fn read_header(&mut self) -> bool {
        let line = self.lines.line();
        if memchr::memmem::find(line, b"://").is_some() {
            return false;
        }
        let found = self
            .splitters
            .iter_mut()
            .enumerate()
            .find_map(|(separator, splitter)| {
                let cells = splitter.line(line);
                let url = URL_FIELDS.iter().find_map(|name| cells.position(name))?;
                Some(Columns {
                    separator,
                    url,
                    rank: cells.position("rank"),
                    width: cells.len(),
                })
            });
        if found.is_some() {
            self.columns = found;
            // All above it was titles.
            *lock(&self.skipped) = Skipped::default();
        }
        found.is_some()
    }

    fn under_header(&mut self, columns: Columns) -> Result<Found, Error> {
        let cells = self.splitters[columns.separator].row(&mut self.lines)?;
        if !cells.is_blank_from(columns.width) {
            return Err(self.lines.error(
                "the row has more cells than the header; quote cells that hold the separator",
            ));
        }
        let text = |index| String::from_utf8_lossy(cells.get(index));
        Ok((
            Entry::parse(&text(columns.url)),
            columns.rank.map(|index| text(index).into_owned()),
        ))
    }

    fn without_header(&mut self, line: &str) -> Found {
        if is_one_url(line) {
            let padding = self
                .padding
                .get_or_insert_with(|| line[line.trim_end_matches([',', ';']).len()..].to_owned());
            return (
                Entry::parse(line.strip_suffix(&**padding).unwrap_or(line)),
                None,
            );
        }
        from_cells(
            self.splitters[separator_of(line)].line(line.as_bytes()),
            &mut self.rank_column,
        )
    }

    fn checked(&mut self, (entry, rank): Found, line: &str) -> Result<Option<Entry>, Error> {
        // Other cells may be in any encoding, but a URL with a guessed letter is another URL.
        let is_garbled = |entry: &Entry| entry.url.as_str().contains("%EF%BF%BD");
        let could_be_url = || self.seen_entry || has_scheme(line) || !line.contains(' ');
        if str::from_utf8(self.lines.line()).is_err()
            && entry.as_ref().map_or_else(could_be_url, is_garbled)
        {
            return Err(self
                .lines
                .error("the line is not UTF-8; save the list as UTF-8"));
        }
        let Some(mut entry) = entry else {
            let mut skipped = lock(&self.skipped);
            skipped.lines += 1;
            skipped.first.get_or_insert_with(|| {
                format!("line {}, {}", self.lines.number(), quoted(line.as_bytes()))
            });
            return Ok(None);
        };
        if let Some(rank) = rank.filter(|rank| {
            !NO_RANK
                .iter()
                .any(|word| rank.trim().eq_ignore_ascii_case(word))
        }) {
            let wrong = || {
                self.lines.error(format!(
                    "the rank {} is not a whole number",
                    quoted(rank.as_bytes())
                ))
            };
            entry.rank = Some(parse_rank(&rank).ok_or_else(wrong)?);
        }
        Ok(Some(entry))
    }
}

/// Commas and semicolons are part of a URL once its path has begun.
fn is_one_url(line: &str) -> bool {
    let after_host = line
        .split_once("://")
        .and_then(|(_, rest)| rest.bytes().find(|byte| b"/?;,".contains(byte)));
    has_scheme(line) && !line.contains('\t') && !matches!(after_host, Some(b';' | b','))
}

/// A tab if there is one, and else the first separator outside quotes.
fn separator_of(line: &str) -> usize {
    let mut unquoted = line.split('"').step_by(2).flat_map(str::bytes);
    let first =
        unquoted.find_map(|byte| SEPARATORS.iter().position(|&separator| separator == byte));
    first.filter(|_| !line.contains('\t')).unwrap_or(0)
}

fn without_comment(line: &str) -> &str {
    let comment = line
        .match_indices('#')
        .find(|&(at, _)| line[..at].ends_with([' ', '\t']));
    line[..comment.map_or(line.len(), |(at, _)| at)].trim_end()
}

/// With no header row, the URL is the first cell that is one, and the rank is the first number.
fn from_cells(cells: &Cells, rank_column: &mut Option<usize>) -> Found {
    let texts = || cells.iter().map(String::from_utf8_lossy);
    let written_out = texts()
        .filter(|text| has_scheme(text.trim()))
        .find_map(|text| Entry::parse(&text));
    let Some(entry) = written_out.or_else(|| texts().find_map(|text| Entry::parse(&text))) else {
        return (None, None);
    };
    *rank_column = rank_column.or_else(|| texts().position(|text| parse_rank(&text).is_some()));
    let rank = rank_column
        .filter(|_| cells.len() > 1)
        .and_then(|column| texts().nth(column));
    (Some(entry), rank.map(String::from))
}

fn from_json(line: &str) -> Option<Found> {
    let object = Object::parse(line.as_bytes()).ok()?;
    let url = URL_FIELDS
        .iter()
        .find_map(|name| json::string(object.get(name)?));
    let rank = object
        .get("rank")
        .map(|rank| json::string(rank).unwrap_or(rank.into()).into());
    Some((url.and_then(|url| Entry::parse(&url)), rank))
}

#[cfg(test)]
mod tests;
