//! A question as plain data, which is all that is needed to turn its counts into a report.

use headcount_store::Coverage;
use serde::{Deserialize, Serialize};

use crate::Table;
use crate::names::Need;

/// Only the results of equal descriptions can be merged or compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    pub name: String,
    pub title: String,
    pub version: String,
    pub filters: Vec<String>,
    pub by: Vec<String>,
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
}

impl Description {
    /// Something that a source lacks, if it can answer no part of the question.
    pub fn lacks(&self, coverage: Coverage) -> Option<&Need> {
        let sections = self.sections.iter().map(|section| section.lacks(coverage));
        let lacks: Option<Vec<_>> = sections.collect();
        unmet(&self.needs, coverage).or_else(|| lacks?.first().copied())
    }
}

impl Section {
    /// What the analysis as a whole lacks: something that all its tables need, or something for
    /// each of them.
    pub fn lacks(&self, coverage: Coverage) -> Option<&Need> {
        let tables = self.tables.iter().map(|it| unmet(&it.needs, coverage));
        let lacks: Option<Vec<_>> = tables.collect();
        unmet(&self.needs, coverage).or_else(|| lacks?.first().copied())
    }

    /// The numbers of the declared tables that the source can fill. The others are named in `notes`.
    pub fn shown(&self, coverage: Coverage, notes: &mut Vec<String>) -> Vec<usize> {
        let mut left_out: Vec<(&Need, Vec<&str>)> = Vec::new();
        let mut shown = Vec::new();
        for (number, table) in self.tables.iter().enumerate() {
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
            notes.push(format!(
                "Left out of {name}: the {tables} {ids}, since {}.",
                need.complaint(coverage)
            ));
        }
        if self.reads_every_header && !coverage.other_headers {
            notes.push(format!(
                "{} covers only the dump's 21 named headers; convert with -o for the others.",
                self.name
            ));
        }
        shown
    }
}

fn unmet(needs: &[Need], coverage: Coverage) -> Option<&Need> {
    needs.iter().find(|need| !need.is_met(coverage))
}
