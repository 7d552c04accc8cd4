//! A question as plain data, which is all that is needed to turn its counts into a report.

use headcount_report::Report;
use headcount_store::Coverage;
use serde::{Deserialize, Serialize};

use crate::names::{self, Need};
use crate::stats::Stats;
use crate::{Error, Table};

/// Only the results of equal descriptions can be merged or compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    pub name: String,
    pub title: String,
    pub version: String,
    pub filters: Vec<String>,
    pub by: Vec<String>,
    pub cumulative: bool,
    /// The ids of the only tables that are wanted, if there are any.
    pub tables: Vec<String>,
    /// Whether it has a `page()`.
    pub reads_whole_pages: bool,
    /// What the filters and groups need.
    pub needs: Vec<Need>,
    pub sections: Vec<Section>,
}

/// One analysis of a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Section {
    pub name: String,
    pub title: String,
    pub revision: u32,
    /// What all of its tables need.
    pub needs: Vec<Need>,
    pub reads_every_header: bool,
    pub tables: Vec<Table>,
    pub stats: Option<Stats>,
}

impl Description {
    /// Whether `--table` lets a table through. It may be named alone, as `ANALYSIS/TABLE`, or by its
    /// analysis.
    pub fn wants(&self, section: &Section, id: &str) -> bool {
        self.tables.is_empty()
            || self
                .tables
                .iter()
                .any(|typed| self.is_named(typed, section, id))
    }

    fn is_named(&self, typed: &str, section: &Section, id: &str) -> bool {
        let analysis = section.name.as_str();
        let names = [
            id,
            &format!("{analysis}/{id}"),
            if self.sections.len() > 1 {
                analysis
            } else {
                id
            },
        ];
        names.iter().any(|name| name.eq_ignore_ascii_case(typed))
    }

    pub fn wants_any_of(&self, section: &Section) -> bool {
        section.tables.is_empty() || section.ids().any(|id| self.wants(section, id))
    }

    /// What the tables that `--table` names need. It fails if one of them is not there.
    pub fn needs_of_chosen_tables(&self) -> Result<Vec<Need>, Error> {
        let mut needs = Vec::new();
        for typed in &self.tables {
            let has = |section: &&Section| {
                section.tables.is_empty()
                    || section.ids().any(|id| self.is_named(typed, section, id))
            };
            match Vec::from_iter(self.sections.iter().filter(has))[..] {
                [] => return Err(self.unknown_table(typed)),
                [section] if section.name != *typed => {
                    let named = section
                        .tables
                        .iter()
                        .filter(|it| self.is_named(typed, section, &it.id));
                    needs.extend(
                        named
                            .flat_map(|it| &it.needs)
                            .chain(&section.needs)
                            .cloned(),
                    );
                }
                _ => {}
            }
        }
        Ok(needs)
    }

    fn unknown_table(&self, typed: &str) -> Error {
        let ids = Vec::from_iter(self.sections.iter().flat_map(|section| {
            section.ids().map(|id| match self.sections.len() {
                1 => id.into(),
                _ => format!("{}/{id}", section.name),
            })
        }));
        names::unknown("table", typed, ids.iter().map(String::as_str))
    }

    /// Something that a source lacks, if it can answer no part of the question.
    pub fn lacks(&self, coverage: Coverage) -> Option<&Need> {
        let sections = self.sections.iter().map(|section| section.lacks(coverage));
        let lacks: Option<Vec<_>> = sections.collect();
        unmet(&self.needs, coverage).or_else(|| lacks?.first().copied())
    }
}

impl Section {
    /// Those of the declared tables.
    fn ids(&self) -> impl Iterator<Item = &str> {
        let stats = self.stats.as_ref().map(|_| "stats");
        stats.into_iter().chain(self.tables.iter().map(Table::id))
    }

    /// What the analysis as a whole lacks: something that all its tables need, or something for
    /// each of them.
    pub fn lacks(&self, coverage: Coverage) -> Option<&Need> {
        let tables = self.tables.iter().map(|it| unmet(&it.needs, coverage));
        let lacks: Option<Vec<_>> = tables.collect();
        unmet(&self.needs, coverage).or_else(|| lacks?.first().copied())
    }

    /// The numbers of the declared tables that are wanted and that the source can fill. The report
    /// gets a note on those that it cannot.
    pub fn shown(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        coverage: Coverage,
        report: &mut Report,
    ) -> Vec<usize> {
        let mut left_out: Vec<(&Need, Vec<&str>)> = Vec::new();
        let mut shown = Vec::new();
        let tables = self.tables.iter().enumerate();
        for (number, table) in tables.filter(|it| self.stats.is_some() || is_wanted(&it.1.id)) {
            let Some(need) = unmet(&table.needs, coverage) else {
                shown.push(number);
                continue;
            };
            match left_out.iter_mut().find(|(other, _)| *other == need) {
                Some((_, ids)) => ids.push(&table.id),
                None => left_out.push((need, vec![&table.id])),
            }
        }
        for (need, ids) in left_out {
            let tables = if ids.len() == 1 { "table" } else { "tables" };
            let (name, ids) = (&self.name, ids.join(", "));
            need.note(
                &format!("Left out of {name}: the {tables} {ids}"),
                coverage,
                report,
            );
        }
        if self.reads_every_header && !coverage.other_headers {
            report.notes.push(format!(
                "{} covers only the dump's 21 named headers.",
                self.name
            ));
            report
                .advice
                .push("Convert the dump with -o for its other headers.".into());
        }
        shown
    }
}

fn unmet(needs: &[Need], coverage: Coverage) -> Option<&Need> {
    needs.iter().find(|need| !need.is_met(coverage))
}
