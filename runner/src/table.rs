use headcount_report::{Finding, Reference, Severity};
use serde::{Deserialize, Serialize};

use crate::names::Need;

/// How one table of an analysis is presented, and what it needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Table {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) about: Option<String>,
    pub(crate) population: Option<String>,
    pub(crate) needs: Vec<Need>,
    pub(crate) findings: Vec<(String, Finding)>,
    pub(crate) other_keys: Option<Finding>,
    pub(crate) top_origins: bool,
    pub(crate) bins: Vec<String>,
    pub(crate) unit: Option<String>,
}

impl Table {
    /// `id` is what [`Tally::count`](crate::Tally::count) is given, and what JSON shows.
    pub fn new(id: &str, title: &str) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            ..Self::default()
        }
    }

    /// A sentence or two on how to read the table.
    pub fn about(mut self, text: &str) -> Self {
        self.about = Some(text.into());
        self
    }

    /// The denominator: the responses that [`Tally::among`](crate::Tally::among) puts in this
    /// population. The words are shown, as in "of 5,337 responses with Cache-Control".
    pub fn of(mut self, population: &str) -> Self {
        self.population = Some(population.into());
        self
    }

    /// Interesting fields that this table needs and others may not. Where the source could not
    /// capture one, the report leaves out this table instead of failing.
    pub fn needs(mut self, fields: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let need = |name: String| Need::Field(name.to_ascii_lowercase());
        self.needs
            .extend(fields.into_iter().map(|name| need(name.as_ref().into())));
        self
    }

    /// The table means nothing unless headers of any name were captured.
    pub fn needs_other_headers(mut self) -> Self {
        self.needs.push(Need::OtherHeaders);
        self
    }

    /// The table means nothing unless repeated lines were kept apart, which dumps did not do.
    pub fn needs_repeats(mut self) -> Self {
        self.needs.push(Need::Repeats);
        self
    }

    /// Each row shows its top origins and their share, since one CDN can be most of a count.
    pub fn top_origins(mut self) -> Self {
        self.top_origins = true;
        self
    }

    /// Draws the table as a histogram, with its keys in this order.
    pub fn histogram(mut self, bins: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.bins = bins.into_iter().map(Into::into).collect();
        self
    }

    /// The unit of the rows' sums and distributions, such as `bytes` or `seconds`.
    pub fn unit(mut self, unit: &str) -> Self {
        self.unit = Some(unit.into());
        self
    }

    /// The row `key` is a mistake: the sender probably does not get what it meant.
    pub fn mistake(self, key: &str, consequence: &str, spec: Spec) -> Self {
        self.finding(key, Severity::Mistake, consequence, spec)
    }

    /// The row `key` is allowed, but wasteful or risky.
    pub fn warning(self, key: &str, consequence: &str, spec: Spec) -> Self {
        self.finding(key, Severity::Warning, consequence, spec)
    }

    /// Says what the row `key` means.
    pub fn info(self, key: &str, meaning: &str, spec: Spec) -> Self {
        self.finding(key, Severity::Info, meaning, spec)
    }

    /// The finding for each row that has none of its own, where keys are not known in advance.
    pub fn every_row(mut self, severity: Severity, sentence: &str, spec: Spec) -> Self {
        self.other_keys = Some(spec.finding(severity, sentence));
        self
    }

    fn finding(mut self, key: &str, severity: Severity, sentence: &str, spec: Spec) -> Self {
        self.findings
            .push((key.into(), spec.finding(severity, sentence)));
        self
    }

    pub(crate) fn finding_for(&self, key: &[u8]) -> Option<&Finding> {
        let own = self.findings.iter().find(|(own, _)| own.as_bytes() == key);
        own.map(|(_, finding)| finding).or(self.other_keys.as_ref())
    }
}

/// The section of a specification that a finding rests on.
#[derive(Clone, Debug)]
pub struct Spec(Reference);

impl Spec {
    /// A section of an RFC, such as `Spec::rfc(9111, "5.2")`.
    pub fn rfc(number: u32, section: &str) -> Self {
        Self::new(
            &format!("RFC {number} §{section}"),
            &format!("https://www.rfc-editor.org/rfc/rfc{number}.html#section-{section}"),
        )
    }

    /// Any other document.
    pub fn new(label: &str, url: &str) -> Self {
        Self(Reference {
            label: label.into(),
            url: url.into(),
        })
    }

    fn finding(self, severity: Severity, sentence: &str) -> Finding {
        Finding {
            id: String::new(),
            title: String::new(),
            severity,
            sentence: sentence.into(),
            reference: self.0,
        }
    }
}
