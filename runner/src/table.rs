use headcount_fields::Header;
use headcount_report::{Finding, Reference, Severity};
use headcount_store::is_token;
use serde::{Deserialize, Serialize};

use crate::names::Need;

/// How one table of an analysis is presented, and what it needs. A [`TableDef`](crate::TableDef) is
/// the same as a constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Table {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) about: Option<String>,
    pub(crate) population: Option<String>,
    pub(crate) needs: Vec<Need>,
    pub(crate) rows: Vec<RowNote>,
    pub(crate) other_rows: Option<Finding>,
    pub(crate) evidence: Vec<String>,
    pub(crate) keys_name_fields: bool,
    pub(crate) top_origins: bool,
    pub(crate) bins: Vec<String>,
    pub(crate) unit: Option<String>,
    /// Keys, and plain words for each.
    pub(crate) meanings: Vec<(String, String)>,
    /// If there are any, the table has just these rows in this order, even those with no response.
    pub(crate) fixed_keys: Vec<String>,
    /// Its sums are the bits of `Decimal`s, and its denominator has one too.
    pub(crate) is_weighted: bool,
}

/// What the row with one key means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowNote {
    pub key: String,
    pub finding: Finding,
    pub evidence: Vec<String>,
}

/// A finding that a table can show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableFinding<'a> {
    /// The key of its row, or `None` if it is that of every other row.
    pub key: Option<&'a str>,
    /// Its id is empty unless it was declared as a constant.
    pub finding: &'a Finding,
    /// The headers that it concerns, in lower case. Where each key names a header, as in a table of
    /// repeated fields, [`Table::evidence`] gives that header.
    pub headers: Vec<&'a str>,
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

    /// A few words that a newcomer knows, to be shown beside a terse key or sample.
    pub fn meaning(mut self, key: &str, words: &str) -> Self {
        self.meanings.push((key.into(), words.into()));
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
        self.other_rows = Some(spec.finding(severity, sentence));
        self
    }

    fn finding(mut self, key: &str, severity: Severity, sentence: &str, spec: Spec) -> Self {
        self.rows.push(RowNote {
            key: key.into(),
            finding: spec.finding(severity, sentence),
            evidence: Vec::new(),
        });
        self
    }
}

/// Reading a table's declaration.
impl Table {
    /// The id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every finding that the table can show.
    pub fn findings(&self) -> impl Iterator<Item = TableFinding<'_>> {
        let own = self.rows.iter().map(|row| (Some(&*row.key), &row.finding));
        let others = self.other_rows.iter().map(|finding| (None, finding));
        own.chain(others).map(|(key, finding)| {
            let mut headers = self.evidence(key.unwrap_or_default().as_bytes());
            headers.retain(|name| !name.starts_with(':'));
            if let Some((header, _)) = finding.id.split_once('/')
                && Header::named(header.as_bytes()).is_some()
            {
                headers.retain(|&name| name != header);
                headers.insert(0, header);
            }
            TableFinding {
                key,
                finding,
                headers,
            }
        })
    }

    /// The fields that the table declares to be behind the row `key`, or else those that it needs.
    pub fn evidence<'a>(&'a self, key: &'a [u8]) -> Vec<&'a str> {
        let own = self.row(key).map(|row| &row.evidence);
        let declared = own.filter(|own| !own.is_empty()).unwrap_or(&self.evidence);
        // A masked name is no token, and so names no field.
        let named = key.split(|&byte| byte == b':').next();
        let named = named.filter(|name| self.keys_name_fields && is_token(name));
        let mut fields = Vec::from_iter(named.and_then(|name| str::from_utf8(name).ok()));
        fields.extend(declared.iter().map(String::as_str));
        fields.dedup();
        if fields.is_empty() {
            fields.extend(self.needs.iter().filter_map(|need| match need {
                Need::Field(name) => Some(name.as_str()),
                _ => None,
            }));
        }
        fields
    }

    pub(crate) fn meaning_for(&self, key: &[u8]) -> Option<String> {
        // In a table by field, a key is a field's name and then one of another table's keys.
        let own = key
            .rsplit(|&byte| byte == b':')
            .next()
            .filter(|_| self.keys_name_fields);
        let own = own.map_or(key, <[u8]>::trim_ascii);
        let found = self.meanings.iter().find(|it| it.0.as_bytes() == own);
        found.map(|(_, words)| words.clone())
    }

    pub(crate) fn finding_for(&self, key: &[u8]) -> Option<&Finding> {
        let own = self.row(key).map(|row| &row.finding);
        own.or(self.other_rows.as_ref())
    }

    fn row(&self, key: &[u8]) -> Option<&RowNote> {
        self.rows.iter().find(|row| row.key.as_bytes() == key)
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
