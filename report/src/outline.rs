//! A report's tables as people read them: in sections, under shared headings, with bins in order.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::model::{Report, Row, Table};

/// The words that make a bin's key an upper bound, each with the words for the other direction.
const BOUNDS: [(&str, &str); 2] = [("≤ ", "> "), ("up to ", "over ")];

/// The tables of one analysis.
pub(crate) struct Section<'a> {
    /// Only in a report of several analyses.
    pub title: Option<&'a str>,
    pub topics: Vec<Topic<'a>>,
}

/// Tables that differ only in their group, and so share a heading.
pub(crate) struct Topic<'a> {
    /// Unique in the report. It comes from the table's id, so that links outlive a new crawl.
    pub anchor: String,
    /// Never empty.
    pub tables: Vec<Cow<'a, Table>>,
}

impl Topic<'_> {
    pub fn first(&self) -> &Table {
        &self.tables[0]
    }

    pub fn is_empty(&self) -> bool {
        self.tables.iter().all(|table| table.rows.is_empty())
    }
}

impl Section<'_> {
    /// Its tables that have rows, if each row is a finding under that finding's own id.
    pub fn tables_of_findings(&self) -> Option<Vec<&Table>> {
        let tables = self.topics.iter().flat_map(|topic| &topic.tables);
        let tables = Vec::from_iter(
            tables
                .map(|table| &**table)
                .filter(|it| !it.rows.is_empty()),
        );
        let is_finding = |row: &Row| (row.finding.iter()).any(|it| it.id.as_bytes() == row.key.0);
        let mut rows = tables.iter().flat_map(|table| &table.rows);
        rows.all(is_finding).then_some(tables)
    }
}

pub(crate) fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut taken = HashSet::new();
    let mut sections = Vec::new();
    for tables in report.tables.chunk_by(|a, b| a.section == b.section) {
        let topics = tables.chunk_by(is_same_topic).map(|tables| {
            let id = &tables[0].id;
            let id = id.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            let mut anchor = format!("table-{id}");
            if taken.contains(&anchor) {
                anchor += &format!("_{}", taken.len());
            }
            taken.insert(anchor.clone());
            let tables = tables.iter().map(with_bins_in_order).collect();
            Topic { anchor, tables }
        });
        sections.push(Section {
            title: tables[0].section.as_deref(),
            topics: topics.collect(),
        });
    }
    sections
}

pub(crate) fn is_same_topic(a: &Table, b: &Table) -> bool {
    (&a.section, &a.id, &a.title) == (&b.section, &b.id, &b.title)
}

/// The most rows to show of a table.
pub(crate) fn limit(report: &Report, table: &Table) -> usize {
    let limit = report.limit.filter(|_| table.bins.is_empty());
    limit.unwrap_or(usize::MAX)
}

/// The rows within the limit, by the measure that the report is sorted by.
pub(crate) fn top_rows<'a>(report: &Report, table: &'a Table) -> &'a [Row] {
    &table.rows[..table.rows.len().min(limit(report, table))]
}

pub(crate) fn bin_positions(table: &Table) -> HashMap<&[u8], usize> {
    table.bins.iter().map(String::as_bytes).zip(0..).collect()
}

/// Gives a histogram a row for each bin, in order, with a range as its key. Other rows come last.
fn with_bins_in_order(table: &Table) -> Cow<'_, Table> {
    if table.bins.is_empty() || table.rows.is_empty() {
        return Cow::Borrowed(table);
    }
    let positions = bin_positions(table);
    let mut ordered = table.clone();
    if table.is_whole() {
        let bins = table.bins.iter().filter(|bin| table.row(bin).is_none());
        let empty = bins.map(|bin| table.empty_row(bin.as_bytes()));
        ordered.rows.extend(empty);
    }
    let position = |row: &Row| positions.get(&row.key.0[..]).copied();
    let rows = &mut ordered.rows;
    rows.sort_by_key(|row| position(row).unwrap_or(usize::MAX));
    for row in rows {
        if let Some(at @ 1..) = position(row)
            && let Some(range) = range(&table.bins[at - 1], &table.bins[at])
        {
            row.key.0 = range.into();
        }
    }
    Cow::Owned(ordered)
}

/// The key of the bin that is drawn as `shown`, which may be a range.
pub fn bin_shown_as<'a>(bins: &'a [String], shown: &[u8]) -> Option<&'a str> {
    let is_shown =
        |pair: &&[String]| range(&pair[0], &pair[1]).is_some_and(|it| it.as_bytes() == shown);
    bins.windows(2).find(is_shown).map(|pair| &*pair[1])
}

/// `> 1 hour, ≤ 1 day`. The bin's own key stays in one piece, since `explain` takes it.
fn range(previous: &str, bin: &str) -> Option<String> {
    let (upper, lower) = BOUNDS.iter().find(|(upper, _)| bin.starts_with(upper))?;
    let is_number = previous.parse::<f64>().is_ok();
    let bound = previous.strip_prefix(upper);
    let bound = bound.or(is_number.then_some(previous))?;
    Some(format!("{lower}{bound}, {bin}"))
}
