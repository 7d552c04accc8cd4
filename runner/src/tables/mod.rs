//! From finished counts to a report, keeping only the rows that are shown.

mod collect;
mod details;
mod leaders;
mod sides;

use headcount_convert::notes;
use headcount_report::{Input, Report, Side, grouped};
use headcount_store::{Coverage, Fact, Metadata};
use serde::{Deserialize, Serialize};

use self::collect::Collector;
use self::sides::Sides;
use crate::Table;
use crate::count::Counted;
use crate::doubts::Doubts;
use crate::names::Need;

/// What was asked. Only the results of equal questions can be merged or compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub name: String,
    pub title: String,
    pub version: String,
    pub filters: Vec<String>,
    pub by: Option<String>,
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

/// The counts for a question over some inputs.
pub(crate) struct Answer {
    pub counted: Counted,
    pub inputs: Vec<Input>,
    pub metadata: Metadata,
    /// Live fetches that got no response, and are not in the counts.
    pub failures: u64,
    pub doubts: Doubts,
}

impl Section {
    /// What the analysis as a whole lacks: something that all its tables need, or something for
    /// each of them.
    pub fn lacks(&self, is_met: impl Fn(&Need) -> bool) -> Option<&Need> {
        let unmet = |needs: &'_ [Need]| needs.iter().position(|need| !is_met(need));
        if let Some(at) = unmet(&self.needs) {
            return Some(&self.needs[at]);
        }
        let mut tables = self.tables.iter();
        let first = tables.next()?;
        let at = unmet(&first.needs)?;
        tables
            .all(|table| unmet(&table.needs).is_some())
            .then(|| &first.needs[at])
    }

    /// The declared tables that the source can fill. The others are named in `notes`.
    fn shown(&self, coverage: Coverage, notes: &mut Vec<String>) -> Vec<&Table> {
        let mut left_out: Vec<(&Need, Vec<&str>)> = Vec::new();
        let mut shown = Vec::new();
        for table in &self.tables {
            let Some(need) = table.needs.iter().find(|need| !need.is_met(coverage)) else {
                shown.push(table);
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

impl Question {
    /// The report of one answer, or of how it differs from an older one. `limit` is the most rows
    /// in a table, or 0 for all.
    pub fn report(
        &self,
        mut new: Answer,
        mut old: Option<Answer>,
        limit: usize,
    ) -> std::io::Result<Report> {
        let mut coverage = new.metadata.coverage;
        let skipped = std::mem::take(&mut new.metadata.skipped);
        let old_skipped = old
            .as_mut()
            .map(|old| std::mem::take(&mut old.metadata.skipped));
        let mut notes = new.notes();
        if let Some(old) = &old {
            coverage = coverage.and(old.metadata.coverage);
            let side = |side: &'static str| move |note| format!("{side}: {note}");
            let (before, after) = (old.notes().into_iter(), notes.into_iter());
            notes = Vec::from_iter(before.map(side("Before")).chain(after.map(side("After"))));
            notes.extend(unlike_pages(&old.metadata, &new.metadata));
        }
        let (old_counted, old_inputs) = old.map(|old| (old.counted, old.inputs)).unzip();
        let mut sides = Sides::new(new.counted, old_counted, coverage.has(Fact::Page))?;
        let mut collector = Collector::new(self, coverage, limit, &sides);
        while sides.advance()? {
            collector.take(&mut sides)?;
        }
        let (totals, old_totals) = collector.totals();
        let tables = collector.into_tables(&mut notes);
        Ok(Report {
            analysis: self.name.clone(),
            title: self.title.clone(),
            version: self.version.clone(),
            filters: self.filters.clone(),
            by: Vec::from_iter(self.by.clone()),
            notes,
            inputs: new.inputs,
            skipped,
            totals,
            earlier: old_inputs
                .zip(old_totals)
                .map(|(inputs, totals)| Side {
                    inputs,
                    totals,
                    skipped: old_skipped.unwrap_or_default(),
                })
                .into_iter()
                .collect(),
            tables,
            ..Report::default()
        })
    }
}

impl Answer {
    fn notes(&self) -> Vec<String> {
        let mut notes = notes(&self.metadata);
        if self.failures > 0 {
            let fetches = if self.failures == 1 {
                "fetch"
            } else {
                "fetches"
            };
            notes.push(format!(
                "Left out {} live {fetches} that got no response; `top :error` shows why.",
                grouped(self.failures)
            ));
        }
        notes.extend(self.doubts.notes());
        notes
    }
}

/// A note, if a page is not the same thing on both sides of a comparison.
fn unlike_pages(old: &Metadata, new: &Metadata) -> Option<String> {
    let only = |test: fn(&Metadata) -> bool| match (test(old), test(new)) {
        (true, false) => Some("earlier"),
        (false, true) => Some("later"),
        _ => None,
    };
    if let Some(side) = only(|side| !side.coverage.has(Fact::Page)) {
        return Some(format!(
            "The {side} input has no pages, so pages are not counted on either side."
        ));
    }
    let side = only(|side| side.sources.iter().any(|source| source.format == "WARC"))?;
    Some(format!(
        "Only the {side} input is from WARC, where each response is its own page and main \
         document, so pages, :main and :party do not mean the same on both sides."
    ))
}
