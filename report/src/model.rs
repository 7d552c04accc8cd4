//! What a report holds, whatever it is drawn as.
//!
//! A comparison (`diff` or `trend`) has several *sides*. The newest side is in the ordinary fields
//! of the report, its tables and their rows. The others are in their `earlier` lists, oldest first,
//! and all of those lists have the same length.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Serialize};

/// Bytes that a stranger wrote. They need not be UTF-8, and every renderer keeps them inert.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Vec<u8>);

/// How many responses, distinct origins and distinct pages something was seen on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Responses.
    pub responses: u64,
    /// Distinct origins.
    pub origins: u64,
    /// Distinct page loads, or `None` where the input has no pages.
    pub pages: Option<u64>,
}

/// One of the three [`Counts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// Responses
    #[default]
    Responses,
    /// Distinct origins
    Origins,
    /// Distinct page loads
    Pages,
}

/// A sum or a percentile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Number {
    /// A whole number, which stays exact at any size.
    Integer(i128),
    /// A finite number with a fraction, such as a mean. `Number::from(f64)` picks the variant.
    Real(f64),
}

/// The result of one command. `report["id"]` is the first table with that id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The analysis's id, such as `cache-control`.
    pub analysis: String,
    /// A heading for people.
    pub title: String,
    /// The version of the program that counted.
    pub version: String,
    /// The `--where` conditions, as typed.
    pub filters: Vec<String>,
    /// The `--by` expressions, as typed.
    pub by: Vec<String>,
    /// Those of `by` whose numbers and dates are cumulative: a group includes all lower ones.
    pub cumulative: Vec<String>,
    /// The measure by which rows are kept and sorted (`--sort`).
    pub sort: Measure,
    /// The most rows that a table shows (`--limit`), or `None` to show all that it holds.
    ///
    /// A table may hold more: its top `limit` rows by each of the three measures. The HTML page
    /// then shows the top `limit` by whichever measure the reader picks, and the other formats
    /// show the first `limit`. A histogram is never cut.
    pub limit: Option<usize>,
    /// What any reader must know to trust the figures, one sentence each. Notes are published, so
    /// they suggest no flag or command.
    pub notes: Vec<String>,
    /// What the operator could do next, such as a flag to try, one sentence each. No format draws
    /// it: the command prints it on standard error.
    pub advice: Vec<String>,
    /// What was read. There may be thousands.
    pub inputs: Vec<Input>,
    /// The entries of the inputs that were skipped, by reason. They need no note.
    pub skipped: BTreeMap<String, u64>,
    /// The whole files that were skipped, as a phrase for the same sentence.
    pub skipped_files: Option<String>,
    /// What passed the filters.
    pub totals: Counts,
    /// The older sides of a comparison: one for `diff`, any number for `trend`.
    pub earlier: Vec<Side>,
    /// For `trend`, a short name for each side, oldest first and the newest included, such as its
    /// crawl's date or its file's name. Empty otherwise, and so for `diff`.
    pub trend: Vec<String>,
    /// The tables. Those of one section, and within it of one id, are next to each other. Groups
    /// are drawn in the order given.
    pub tables: Vec<Table>,
}

/// What an older side of a comparison was counted from. The fields are as in [`Report`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Side {
    /// What was read.
    pub inputs: Vec<Input>,
    /// What was skipped, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// The whole files that were skipped.
    pub skipped_files: Option<String>,
    /// What passed the filters.
    pub totals: Counts,
}

/// One file that was read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The path as given.
    pub path: String,
    /// Records read from it, before filters.
    pub records: u64,
}

/// Rows that share a denominator. `table["key"]` is the row with that key.
///
/// `stats` makes two tables for each group. `stats` has one row, with the same key in every group,
/// that has `percentiles` and `sum`; its counts are of what has a value, and its denominator is
/// all that passed the filters. The other table has `bins`. Both have the same `unit` and `per`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The stable id.
    pub id: String,
    /// A heading for people.
    pub title: String,
    /// A sentence or two on how to read the table.
    pub about: Option<String>,
    /// In a report of several analyses, the title of the one that this table belongs to.
    pub section: Option<String>,
    /// The value of each of [`Report::by`], or `None` for the responses that lack it.
    pub group: Vec<Option<Text>>,
    /// The number of rows before the limit.
    pub keys: u64,
    /// The denominator.
    pub of: Counts,
    /// Under `--weight`, the sum over the denominator. Each row's `sum` is shown as a share of it.
    pub of_sum: Option<Number>,
    /// The denominator in words, such as `responses with Cache-Control`.
    pub population: String,
    /// `of` and `of_sum` on the older sides of a comparison.
    pub earlier: Vec<Figures>,
    /// For a histogram, every key in the order to draw them. Otherwise empty. A key such as
    /// `≤ 1 day` or `up to 1 day` is an upper bound, and is drawn as the range from the bin before.
    pub bins: Vec<String>,
    /// Terse words that are among the rows' samples, each with a few that a newcomer knows.
    pub meanings: Vec<(String, String)>,
    /// The unit of the rows' sums and percentiles, such as `bytes` or `seconds`.
    pub unit: Option<String>,
    /// Under `--per`, what each value belongs to: a page or an origin. People are then shown only
    /// that measure, so the other counts may be left at zero.
    pub per: Option<Measure>,
    /// Sorted by [`Report::sort`], then key. In a comparison, by the size of the change in share
    /// from the oldest side to the newest.
    pub rows: Vec<Row>,
}

/// One key of a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// What was counted.
    pub key: Text,
    /// A few words that a newcomer knows, shown beside a terse key. A row whose finding has a
    /// title needs none.
    pub meaning: Option<String>,
    /// How often.
    pub counts: Counts,
    /// The total of an amount over the row's responses.
    pub sum: Option<Number>,
    /// The distribution of an amount over the row's responses.
    pub percentiles: Option<Box<Percentiles>>,
    /// `counts`, `sum` and `percentiles` on the older sides of a comparison. A side that lacks the
    /// key has zero counts.
    pub earlier: Vec<Figures>,
    /// What the row means, if it is a known finding.
    pub finding: Option<Finding>,
    /// Named remarks, such as `meant` with the word that a misspelling stands for.
    pub labels: Vec<(String, Text)>,
    /// The origins with the most responses in this row, largest first.
    pub top_origins: Vec<Sample>,
    /// The commonest example values, largest first.
    pub samples: Vec<Sample>,
}

/// A row, or a table's denominator, on an older side of a comparison.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// As [`Row::counts`] or [`Table::of`].
    pub counts: Counts,
    /// As [`Row::sum`] or [`Table::of_sum`].
    pub sum: Option<Number>,
    /// As [`Row::percentiles`]. A denominator has none.
    pub percentiles: Option<Box<Percentiles>>,
}

/// A value, and the number of a row's responses that had it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// The value.
    pub value: Text,
    /// Responses.
    pub responses: u64,
}

/// Exact percentiles by nearest rank: each is a value that was observed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Percentiles {
    pub min: Number,
    pub p10: Number,
    pub p25: Number,
    pub p50: Number,
    pub p75: Number,
    pub p90: Number,
    pub p99: Number,
    pub max: Number,
}

/// What a row means.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    /// The stable id, such as `etag/unquoted`. A summary shows each id once, however many tables
    /// have it. It may be empty.
    pub id: String,
    /// A few words that make sense alone, such as `ETag without quotes`. If it is empty, a summary
    /// uses the row's key.
    pub title: String,
    /// How much it matters.
    pub severity: Severity,
    /// One plain sentence on the consequence.
    pub sentence: String,
    /// Where the rule is written.
    pub reference: Reference,
}

/// How much a finding matters. Mistakes lead a report's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The sender probably does not get what it meant.
    Mistake,
    /// Allowed, but wasteful or risky.
    Warning,
    /// A plain fact.
    Info,
}

/// A section of a specification.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reference {
    /// Such as `RFC 9111 §5.2`.
    pub label: String,
    /// A link to it.
    pub url: String,
}

impl Report {
    /// The table with this id. Under `--by`, that of the first group.
    pub fn table(&self, id: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.id == id)
    }
}

impl Index<&str> for Report {
    type Output = Table;

    /// Panics where [`Report::table`] returns `None`.
    fn index(&self, id: &str) -> &Table {
        self.table(id)
            .unwrap_or_else(|| panic!("the report has no table {id:?}"))
    }
}

impl Table {
    /// The row with this key, unless no response has it or the limit cut it.
    pub fn row(&self, key: impl AsRef<[u8]>) -> Option<&Row> {
        self.rows.iter().find(|row| row.key.0 == key.as_ref())
    }
}

impl Index<&str> for Table {
    type Output = Row;

    /// Panics where [`Table::row`] returns `None`.
    fn index(&self, key: &str) -> &Row {
        self.row(key)
            .unwrap_or_else(|| panic!("the table {:?} has no row {key:?}", self.id))
    }
}

impl From<Counts> for Figures {
    fn from(counts: Counts) -> Self {
        Self {
            counts,
            ..Self::default()
        }
    }
}

impl Row {
    /// A row with these figures on each side, oldest first.
    pub fn of_sides(key: &[u8], mut earlier: Vec<Figures>) -> Self {
        let Figures {
            counts,
            sum,
            percentiles,
        } = earlier.pop().unwrap_or_default();
        Self {
            key: key.into(),
            counts,
            sum,
            percentiles,
            earlier,
            ..Self::default()
        }
    }

    /// The responses that the row's top origins hold together.
    pub(crate) fn top_origin_responses(&self) -> u64 {
        let responses = self.top_origins.iter().map(|origin| origin.responses);
        responses.fold(0, u64::saturating_add)
    }
}

impl Measure {
    /// Responses, origins and pages, in that order.
    pub const ALL: [Self; 3] = [Self::Responses, Self::Origins, Self::Pages];

    /// This measure's count, or `None` for pages where the input has none.
    pub fn of(self, counts: Counts) -> Option<u64> {
        match self {
            Self::Responses => Some(counts.responses),
            Self::Origins => Some(counts.origins),
            Self::Pages => counts.pages,
        }
    }

    /// `responses`, `origins` or `pages`.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Responses => "responses",
            Self::Origins => "origins",
            Self::Pages => "pages",
        }
    }

    pub(crate) fn singular(self) -> &'static str {
        self.plural().trim_end_matches('s')
    }
}

impl Number {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::Integer(0)
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::Integer(integer.into())
    }
}

impl From<f64> for Number {
    fn from(real: f64) -> Self {
        let integer = real as i128;
        match integer as f64 == real {
            true => Self::Integer(integer),
            false => Self::Real(real),
        }
    }
}

impl PartialEq<i64> for Number {
    fn eq(&self, integer: &i64) -> bool {
        *self == Self::from(*integer)
    }
}

impl Percentiles {
    /// The percent that each field stands for, in their order.
    pub const RANKS: [u8; 8] = [0, 10, 25, 50, 75, 90, 99, 100];
    pub(crate) const NAMES: [&str; 8] = ["min", "p10", "p25", "p50", "p75", "p90", "p99", "max"];

    /// In the order of [`Self::RANKS`].
    pub fn values(&self) -> [Number; 8] {
        [
            self.min, self.p10, self.p25, self.p50, self.p75, self.p90, self.p99, self.max,
        ]
    }
}

/// From values in the order of [`Percentiles::RANKS`].
impl<T: Into<Number>> From<[T; 8]> for Percentiles {
    fn from(values: [T; 8]) -> Self {
        let [min, p10, p25, p50, p75, p90, p99, max] = values.map(T::into);
        Self {
            min,
            p10,
            p25,
            p50,
            p75,
            p90,
            p99,
            max,
        }
    }
}

impl Severity {
    /// `mistake`, `warning` or `info`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}
