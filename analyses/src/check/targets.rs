//! Which rows of which analyses stand for each finding.

use std::collections::{BTreeMap, HashMap};

use headcount_runner::report::{Finding, Severity};
use headcount_runner::{Analyse, Table};

use super::any_header::AnyHeader;
use super::required::{self, Required};
use crate::{ALL, Lint};

/// A finding that is looked for.
pub(super) struct Target<'a> {
    pub finding: Finding,
    pub analysis: &'a dyn Analyse,
    /// The table and key of its first row.
    pub row: (String, String),
}

/// Each finding is counted by the first analysis that declares it. The others show the same fault
/// again, sometimes on fewer responses or under a neighbouring id.
#[derive(Default)]
pub(super) struct Targets<'a> {
    pub all: Vec<Target<'a>>,
    /// Those that count any target.
    pub analyses: Vec<&'a dyn Analyse>,
    /// By analysis, and then by table.
    rows: Vec<HashMap<String, Rows>>,
}

/// The targets of one table. `None` is a finding that is not looked for here.
#[derive(Default)]
struct Rows {
    by_key: HashMap<Vec<u8>, Option<usize>>,
    others: Option<usize>,
}

impl<'a> Targets<'a> {
    pub fn new(required: &'a Required, ignored: &[String]) -> Self {
        let mut targets = Self::default();
        let first: [&dyn Analyse; 2] = [&AnyHeader, &Lint];
        for &analysis in first.iter().chain(ALL) {
            let tables = analysis.tables();
            let rows = tables.iter().flat_map(|table| {
                let findings = table.findings();
                findings.map(|listed| (table.id(), listed.key, listed.finding.clone()))
            });
            targets.add(analysis, rows, ignored);
        }
        let headers = required.headers.iter();
        let rows = headers.map(|it| (&it[..], Some(required::MISSING), required::finding(it)));
        targets.add(required, rows, ignored);
        targets
    }

    fn add<'b>(
        &mut self,
        analysis: &'a dyn Analyse,
        rows: impl Iterator<Item = (&'b str, Option<&'b str>, Finding)>,
        ignored: &[String],
    ) {
        let (earlier, mut tables) = (self.all.len(), HashMap::<String, Rows>::new());
        for (table, key, finding) in rows {
            let known = self.all.iter().position(|it| it.finding.id == finding.id);
            let is_wanted = finding.severity != Severity::Info && !ignored.contains(&finding.id);
            let target = match known {
                Some(target) => Some(target).filter(|&target| target >= earlier),
                None => is_wanted.then(|| {
                    self.all.push(Target {
                        finding,
                        analysis,
                        row: (table.into(), key.unwrap_or_default().into()),
                    });
                    self.all.len() - 1
                }),
            };
            let rows = tables.entry(table.into()).or_default();
            match key {
                Some(key) => drop(rows.by_key.insert(key.into(), target)),
                None => rows.others = target,
            }
        }
        if self.all.len() > earlier {
            self.analyses.push(analysis);
            self.rows.push(tables);
        }
    }

    pub fn of_row(&self, analysis: usize, table: &str, key: &[u8]) -> Option<usize> {
        let rows = self.rows[analysis].get(table)?;
        rows.by_key.get(key).copied().unwrap_or(rows.others)
    }
}

/// Every finding of every analysis, in the order of their ids.
pub fn findings() -> Vec<Finding> {
    let tables = Vec::from_iter(ALL.iter().flat_map(|analysis| analysis.tables()));
    let listed = tables.iter().flat_map(Table::findings).map(|it| it.finding);
    let by_id = listed.filter_map(|finding| Some((finding.id.split_once('/')?, finding)));
    BTreeMap::from_iter(by_id).into_values().cloned().collect()
}
