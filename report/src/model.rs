//! What a report holds, whatever it is drawn as.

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

/// The result of one command.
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
    /// The `--by` field.
    pub by: Option<String>,
    /// What was skipped, lost or left out, one sentence each.
    pub notes: Vec<String>,
    /// What was read. There may be thousands.
    pub inputs: Vec<Input>,
    /// What passed the filters.
    pub totals: Counts,
    /// In a comparison, the older side. `inputs` and `totals` are then the newer one.
    pub before: Option<Before>,
    /// The tables. Those of one section, and within it of one id, are next to each other.
    pub tables: Vec<Table>,
}

/// The older side of a comparison.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Before {
    /// What was read.
    pub inputs: Vec<Input>,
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

/// Rows that share a denominator.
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
    /// The value of the `--by` field. `None` without one, and for responses that lack the field.
    pub group: Option<Text>,
    /// The number of rows before the limit.
    pub keys: u64,
    /// The denominator.
    pub of: Counts,
    /// The denominator in words, such as `responses with Cache-Control`.
    pub population: String,
    /// In a comparison, the older side's denominator.
    pub of_before: Option<Counts>,
    /// For a histogram, every key in the order to draw them. Otherwise empty.
    pub bins: Vec<String>,
    /// The unit of the rows' sums and percentiles, such as `bytes` or `seconds`.
    pub unit: Option<String>,
    /// Sorted by responses, then key. In a comparison, by the size of the change in share.
    pub rows: Vec<Row>,
}

/// One key of a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// What was counted.
    pub key: Text,
    /// How often.
    pub counts: Counts,
    /// In a comparison, how often on the older side.
    pub before: Option<Counts>,
    /// What the row means, if it is a known finding.
    pub finding: Option<Finding>,
    /// Named remarks, such as `meant` with the word that a misspelling stands for.
    pub labels: Vec<(String, Text)>,
    /// The origins with the most responses in this row, largest first.
    pub top_origins: Vec<Sample>,
    /// The commonest example values, largest first.
    pub samples: Vec<Sample>,
    /// The total of an amount over the row's responses.
    pub sum: Option<u64>,
    /// The distribution of a measure over the row's responses.
    pub percentiles: Option<Percentiles>,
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub struct Percentiles {
    pub min: i64,
    pub p10: i64,
    pub p25: i64,
    pub p50: i64,
    pub p75: i64,
    pub p90: i64,
    pub p99: i64,
    pub max: i64,
}

/// What a row means.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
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

impl Row {
    /// The responses that the row's top origins hold together.
    pub(crate) fn top_origin_responses(&self) -> u64 {
        let responses = self.top_origins.iter().map(|origin| origin.responses);
        responses.fold(0, u64::saturating_add)
    }
}

impl Percentiles {
    pub(crate) const NAMES: [&str; 8] = ["min", "p10", "p25", "p50", "p75", "p90", "p99", "max"];

    /// In the order of [`Self::NAMES`].
    pub(crate) fn values(self) -> [i64; 8] {
        [
            self.min, self.p10, self.p25, self.p50, self.p75, self.p90, self.p99, self.max,
        ]
    }
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}
