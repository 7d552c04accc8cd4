use headcount_store::Fact;

use super::{Frame, OriginSet};
use crate::count::Verdicts;
use crate::fields::Reading;
use crate::filter::Filter;
use crate::{Analyse, Error, Fields};

/// Which records a question is about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    pub filters: &'a [Filter],
    /// Whether live fetches that got no response count too.
    pub with_failures: bool,
    pub origins: Option<&'a OriginSet>,
    pub behind: Option<&'a Behind<'a>>,
}

/// The responses that an analysis counts in one row.
pub(crate) struct Behind<'a> {
    pub analysis: &'a dyn Analyse,
    pub fields: Fields,
    pub table: &'a str,
    pub key: &'a [u8],
}

pub(crate) struct Selected {
    pub records: Vec<u16>,
    /// Failed fetches that were left out.
    pub failures: u64,
}

impl Selection<'_> {
    pub fn apply(self, frame: &mut Frame<'_>) -> Result<Selected, Error> {
        self.narrow(frame, (0..frame.records as u16).collect())
    }

    /// Those of `records` that are selected.
    pub fn narrow(self, frame: &mut Frame<'_>, mut records: Vec<u16>) -> Result<Selected, Error> {
        let given = records.len();
        if !self.with_failures && frame.has(Fact::Error.name()) {
            let errors = frame.field(Fact::Error.name(), Reading::Presence)?;
            errors.retain(&mut records, |error| error.is_none());
        }
        let failures = (given - records.len()) as u64;
        for filter in self.filters {
            if records.is_empty() {
                break;
            }
            let reading = match filter.reads_values() {
                true => Reading::Value,
                false => Reading::Presence,
            };
            let field = frame.field(&filter.field, reading)?;
            field.retain(&mut records, |stored| filter.passes(stored));
        }
        if let Some(set) = self.origins {
            let mut failure = Ok(());
            let origins = frame.field(Fact::Origin.name(), Reading::Value)?;
            origins.retain(&mut records, |origin| {
                let found = set.contains(origin.unwrap_or_default());
                found.map_err(|error| failure = Err(error)).unwrap_or(false)
            });
            failure?;
        }
        if let Some(behind) = self.behind.filter(|_| !records.is_empty()) {
            let mut verdicts = Verdicts::default();
            verdicts.judge(behind.analysis, &behind.fields, frame, &records)?;
            verdicts.retain_in_row(&mut records, behind.table, behind.key);
        }
        Ok(Selected { records, failures })
    }
}
