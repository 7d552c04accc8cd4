//! URL lists in all their forms. A line is settled as it comes, since more may take hours. A first
//! line that can be read in two ways is judged by those after it, unless they are slow to come.

use std::sync::{Arc, Mutex};

use serde_json::value::RawValue;

use super::columns::{Columns, URL_FIELDS, one_url, only_url, texts};
use super::entry::{Entry, has_scheme, parse_rank};
use super::summary::Skipped;
use crate::error::Error;
use crate::input::{Lines, RECORD_LIMIT, SEPARATORS, Splitter, quoted};
use crate::json::{self, Object};
use crate::task::lock;

const NO_RANK: [&str; 7] = ["", "-", "null", "nan", "na", "n/a", "#n/a"];
/// Characters that may stand in a URL's path, and may also separate a URL from another column.
const AMBIGUOUS: [char; 4] = [',', ';', '|', ' '];
/// How many lines are searched for one that shows a list to have a single column.
const LOOK_AHEAD: usize = 100;

/// What the entries so far have shown of a list with no header row.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Unknown,
    OneColumn,
    /// The first lines can all be read in two ways.
    Ambiguous,
    Table {
        width: usize,
    },
}

/// Tells whether more of the list, or its end, can be read soon.
pub(super) type IsReady = Box<dyn Fn() -> bool + Send>;

/// An entry if there is a URL, and the text of its rank.
type Found = (Option<Entry>, Option<String>);

pub(super) struct Parser {
    lines: Lines,
    splitters: [Splitter; 3],
    columns: Option<Columns>,
    /// Before the first entry, the last line that held no URL. It may be a header row.
    line_above: Option<Vec<u8>>,
    shape: Shape,
    is_ready: IsReady,
    /// The separators of empty cells that follow the first URL. A spreadsheet pads all rows alike.
    padding: Option<String>,
    /// With no header row, the column where the first rank was.
    rank_column: Option<usize>,
    /// The rest of a JSON array.
    items: std::vec::IntoIter<Box<RawValue>>,
    seen_entry: bool,
    skipped: Arc<Mutex<Skipped>>,
}

impl Iterator for Parser {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl Parser {
    pub fn new(lines: Lines, skipped: Arc<Mutex<Skipped>>) -> Self {
        Self {
            lines,
            splitters: SEPARATORS.map(Splitter::new),
            columns: None,
            line_above: None,
            shape: Shape::Unknown,
            is_ready: Box::new(|| true),
            padding: None,
            rank_column: None,
            items: Vec::new().into_iter(),
            seen_entry: false,
            skipped,
        }
    }

    /// Looks ahead only while the list `is_ready`. Lines from a queue exist nowhere else, so they
    /// must not wait in memory for one that may take hours.
    pub fn of_stream(self, is_ready: IsReady) -> Self {
        Self { is_ready, ..self }
    }

    /// The line that gave the last entry or error, and its number.
    pub fn line(&self) -> (&[u8], u64) {
        (self.lines.line(), self.lines.number())
    }

    fn read(&mut self) -> Result<Option<Entry>, Error> {
        loop {
            let entry = if let Some(item) = self.items.next() {
                let found = from_json(item.get()).map_err(|problem| self.lines.error(problem))?;
                self.checked(found, item.get())?
            } else if self.lines.advance()? {
                self.read_line()?
            } else {
                return Ok(None);
            };
            if entry.is_some() {
                self.seen_entry = true;
                return Ok(entry);
            }
        }
    }

    fn read_line(&mut self) -> Result<Option<Entry>, Error> {
        let line = String::from_utf8_lossy(self.lines.line()).into_owned();
        let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let has_columns = self.columns.is_some_and(|columns| columns.width > 1);
        if !has_columns && begins_json_array(line) {
            self.items = self.read_array(line)?.into_iter();
            return Ok(None);
        }
        if !has_columns && line.starts_with('{') {
            let found = from_json(line).map_err(|problem| self.lines.error(problem))?;
            return self.checked(found, line);
        }
        if self.is_no_data(line) {
            return Ok(None);
        }
        self.infer_header()?;
        let found = match self.columns {
            Some(columns) if columns.width > 1 => self.under_header(columns)?,
            _ => self.without_header(without_comment(line))?,
        };
        if found.0.is_none() && !self.seen_entry && self.columns.is_none() {
            self.line_above = Some(self.lines.line().to_vec());
        }
        self.checked(found, line)
    }

    /// An array that does not end on its first line is the whole rest of the list.
    fn read_array(&mut self, first_line: &str) -> Result<Vec<Box<RawValue>>, Error> {
        let (mut text, line) = (first_line.as_bytes().to_vec(), self.lines.number());
        let mut parsed = serde_json::from_slice(&text);
        if parsed.as_ref().is_err_and(serde_json::Error::is_eof) {
            while text.len() <= RECORD_LIMIT && self.lines.advance()? {
                text.extend_from_slice(self.lines.line());
            }
            parsed = serde_json::from_slice(&text);
        }
        parsed.map_err(|_| {
            let limit = RECORD_LIMIT >> 20;
            let problem =
                format!("not a valid JSON array within {limit} MiB; give one URL on each line");
            self.lines.error_at(line, problem)
        })
    }

    /// Whether the line is an empty row, a comment or a header row with a known name.
    fn is_no_data(&mut self, line: &str) -> bool {
        let is_filler = |byte| b" \"".contains(&byte) || SEPARATORS.contains(&byte);
        if line.bytes().all(is_filler) {
            return true;
        }
        let comment = line.trim_start_matches('"').strip_prefix('#');
        let comment = comment.filter(|_| !begins_with_error_value(line));
        // A spreadsheet's first column may be headed "#", but a comment may say "url" too.
        let may_be_header = comment.is_none_or(|text| text.starts_with(['"', '\t', ';', ',']));
        if self.seen_entry || !may_be_header || line.contains("://") {
            return comment.is_some();
        }
        let mut splitters = self.splitters.iter_mut().enumerate();
        let named = splitters.find_map(|(separator, splitter)| {
            Columns::named(splitter.line(self.lines.line()), separator)
        });
        match named {
            Some(columns) => self.set_columns(columns),
            None if comment.is_some() => self.line_above = Some(self.lines.line().to_vec()),
            None => return false,
        }
        true
    }

    /// Takes the line above the first entry as the header row, if the two fit together.
    fn infer_header(&mut self) -> Result<(), Error> {
        let Some(above) = self.line_above.take() else {
            return Ok(());
        };
        for (index, separator) in SEPARATORS.into_iter().enumerate() {
            let row = self.splitters[index].line(self.lines.line());
            let inferred = Columns::inferred(Splitter::new(separator).line(&above), row, index);
            if let Some(columns) = inferred.map_err(|problem| self.lines.error(problem))? {
                self.set_columns(columns);
                break;
            }
        }
        Ok(())
    }

    fn set_columns(&mut self, columns: Columns) {
        (self.columns, self.line_above) = (Some(columns), None);
        // All above the header row was titles.
        *lock(&self.skipped) = Skipped::default();
    }

    fn under_header(&mut self, mut columns: Columns) -> Result<Found, Error> {
        let cells = self.splitters[columns.separator].row(&mut self.lines)?;
        let wrong = |problem| self.lines.error(problem);
        if !cells.is_blank_from(columns.width) {
            let problem =
                "the row has more cells than the header; quote cells that hold the separator";
            return Err(wrong(problem.into()));
        }
        let text = |index| String::from_utf8_lossy(cells.get(index));
        let mut entry = one_url(&text(columns.url)).map_err(wrong)?;
        // A column named `origin` or `request` may hold countries or numbers.
        let is_something_else = entry.is_none() && !text(columns.url).trim().is_empty();
        if is_something_else
            && !columns.is_certain
            && !self.seen_entry
            && let Some((position, found)) = only_url(texts(cells)).map_err(wrong)?
        {
            (columns.url, entry) = (position, Some(found));
            self.columns = Some(columns);
        }
        Ok((entry, columns.rank.map(|index| text(index).into_owned())))
    }

    fn without_header(&mut self, line: &str) -> Result<Found, Error> {
        let is_table = matches!(self.shape, Shape::Table { .. }) && line.contains([',', ';']);
        if is_table || !may_be_one_url(line) {
            return self.split_row(line);
        }
        let unpadded = line.trim_end_matches([',', ';']);
        let padding = self
            .padding
            .get_or_insert_with(|| line[unpadded.len()..].to_owned());
        let (text, is_padded) = line
            .strip_suffix(&**padding)
            .map_or((line, false), |text| (text, true));
        let entry = one_url(text).map_err(|problem| self.lines.error(problem))?;
        let Some(at) = text.find(AMBIGUOUS).filter(|_| entry.is_some()) else {
            if entry.is_some() && self.shape == Shape::Unknown {
                self.shape = Shape::OneColumn;
            }
            return Ok((entry, None));
        };
        if self.columns.is_some() || ends_as_a_url_does(text) {
            return Ok((entry, None));
        }
        if self.shape == Shape::Unknown {
            self.shape = match self
                .lines
                .any_ahead(LOOK_AHEAD, is_plain_url, &self.is_ready)?
            {
                true => Shape::OneColumn,
                false => Shape::Ambiguous,
            };
        }
        if self.shape == Shape::OneColumn && is_padded {
            return Ok((entry, None));
        }
        Err(self.lines.error(ambiguous(&text[at..=at], text)))
    }

    /// With no header row, the URL is the cell that is one, and the rank is the first number.
    fn split_row(&mut self, line: &str) -> Result<Found, Error> {
        let separator = separator_of(line);
        let cells = self.splitters[separator].line(line.as_bytes());
        let within_limit = cells.check_width();
        within_limit.map_err(|problem| self.lines.error(problem))?;
        let found = only_url(texts(cells)).map_err(|problem| self.lines.error(problem))?;
        let Some((position, entry)) = found else {
            return Ok((None, None));
        };
        // A separator in the URL's path would have cut it short.
        let separator = char::from(SEPARATORS[separator]);
        let may_be_cut = |width: usize| {
            if cells.is_blank_from(width.max(position + 1)) {
                return false;
            }
            let start = format!(
                "{}{separator}",
                texts(cells).nth(position).unwrap_or_default()
            );
            may_be_one_url(start.trim_start()) && line.contains(&start)
        };
        match self.shape {
            Shape::Unknown if cells.len() == 1 => self.shape = Shape::OneColumn,
            Shape::Unknown if may_be_cut(0) => {
                return Err(self.lines.error(ambiguous(&separator.to_string(), line)));
            }
            Shape::Unknown => self.shape = Shape::Table { width: cells.len() },
            Shape::Table { width } if may_be_cut(width) => {
                let problem =
                    "the row has more cells than the first; quote cells that hold the separator";
                return Err(self.lines.error(problem));
            }
            _ => {}
        }
        // Digits of another script are meant as a rank too, and get an error.
        let is_number = |text: &str| {
            parse_rank(text).is_some() || !text.is_ascii() && text.chars().all(char::is_numeric)
        };
        let first_number = || texts(cells).position(|text| is_number(&text));
        self.rank_column = self.rank_column.or_else(first_number);
        let rank_column = self.rank_column.filter(|_| cells.len() > 1);
        let rank = rank_column.and_then(|column| texts(cells).nth(column));
        Ok((Some(entry), rank.map(String::from)))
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

fn ambiguous(separator: &str, line: &str) -> String {
    format!(
        "the {separator:?} in {} may be part of the URL, or may begin another column; add a first \
         line that names the columns, such as `url` or `url,rank`",
        quoted(line.as_bytes()),
    )
}

/// Whether the line begins with a URL whose path or query begins before any separator.
fn may_be_one_url(line: &str) -> bool {
    let from_host = line.split_once("://").filter(|_| has_scheme(line));
    let from_host = from_host.map_or(line, |(_, rest)| rest);
    let end = from_host.find(['/', '?', ';', ',']);
    let has_path = end.map(|at| from_host[at..].starts_with(['/', '?']));
    let is_url = match has_scheme(line) {
        true => has_path != Some(false),
        false => has_path == Some(true) && end.and_then(|at| Entry::parse(&line[..at])).is_some(),
    };
    is_url && !line.contains('\t')
}

/// Whether the last would-be cell is rather the end of a URL, as in `/a;jsessionid=1`.
fn ends_as_a_url_does(text: &str) -> bool {
    let last = text.rsplit(AMBIGUOUS).next().unwrap_or_default();
    !text.contains(' ') && last.contains(['=', '?', '&', '#'])
}

/// Whether the line is a URL and certainly nothing more.
fn is_plain_url(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let line = without_comment(line.trim());
    !line.contains(AMBIGUOUS) && Entry::parse(line).is_some()
}

/// Whether the first cell is a spreadsheet's `#N/A`, `#REF!` or the like, and so no comment.
fn begins_with_error_value(line: &str) -> bool {
    let (cell, _) = line.split_once(['\t', ';', ',']).unwrap_or_default();
    let cell = cell.trim_matches('"');
    cell == "#N/A" || cell.ends_with(['!', '?']) && !cell.contains([' ', ':'])
}

/// An IPv6 address begins with a bracket too.
fn begins_json_array(line: &str) -> bool {
    let rest = line.strip_prefix('[').map(str::trim_start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '{', ']']))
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

/// A string, or an object with the URL in a field of a known name or in its only field with one.
fn from_json(text: &str) -> Result<Found, String> {
    if !text.starts_with('{') {
        let url = json::string(text).unwrap_or_default();
        return Ok((one_url(&url)?, None));
    }
    let object = Object::parse(text.as_bytes())
        .map_err(|_| "not valid JSON; a list needs one whole object on each line")?;
    let rank = object
        .get("rank")
        .map(|rank| json::string(rank).unwrap_or(rank.into()).into());
    let named = URL_FIELDS
        .iter()
        .find_map(|name| json::string(object.get(name)?));
    let entry = match named.map(|url| one_url(&url)).transpose()?.flatten() {
        None if object.get("url").is_none() => {
            let strings = object
                .0
                .iter()
                .filter_map(|(_, value)| json::string(value.get()));
            only_url(strings)?.map(|(_, entry)| entry)
        }
        entry => entry,
    };
    Ok((entry, rank))
}

#[cfg(test)]
mod tests;
