//! Takes the counts in their order, and keeps the leading groups and rows.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use foldhash::HashMap;
use headcount_report::{self as report, Counts, Row, Text, grouped};
use headcount_store::Coverage;

use super::details::Details;
use super::leaders::Leaders;
use super::sides::{Pair, Sides};
use super::{Question, Section};
use crate::Table;
use crate::count::{Group, Kind, RowKey};

/// Unless the limit is larger or lifted, a report has tables for no more groups than this.
const MAX_GROUPS: usize = 1000;

pub(super) struct Collector<'a> {
    question: &'a Question,
    coverage: Coverage,
    limit: usize,
    nothing: Pair<Counts>,
    totals: Pair<Counts>,
    /// The groups, until the first count that is not a group's total. A key is [`group_key`].
    candidates: Leaders<Pair<Counts>>,
    groups: Option<Groups>,
    /// The row whose details come next: its group, analysis and table.
    open: Option<(usize, usize, usize)>,
    details: Details,
    key: Vec<u8>,
}

struct Groups {
    left_out: u64,
    numbers: HashMap<Vec<u8>, usize>,
    kept: Vec<GroupTables>,
}

struct GroupTables {
    value: Option<Text>,
    totals: Pair<Counts>,
    /// By analysis.
    sections: Vec<SectionTables>,
}

#[derive(Default)]
struct SectionTables {
    populations: BTreeMap<Vec<u8>, Pair<Counts>>,
    numbers: HashMap<Vec<u8>, usize>,
    tables: Vec<(Pair<Counts>, Leaders<Row>)>,
}

impl<'a> Collector<'a> {
    pub fn new(question: &'a Question, coverage: Coverage, limit: usize, sides: &Sides) -> Self {
        let limit = if limit == 0 { usize::MAX } else { limit };
        Self {
            question,
            coverage,
            limit,
            nothing: sides.nothing(),
            totals: sides.nothing(),
            candidates: Leaders::new(limit.max(MAX_GROUPS)),
            groups: None,
            open: None,
            details: Details::default(),
            key: Vec::new(),
        }
    }

    pub fn totals(&self) -> Pair<Counts> {
        self.totals
    }

    /// Takes the count that `sides` is at.
    pub fn take(&mut self, sides: &mut Sides) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.key);
        sides.key().clone_into(&mut bytes);
        let key = RowKey::parse(&bytes).expect("keys are checked when they are read");
        match key.kind {
            Kind::Totals => self.take_totals(key.group, sides)?,
            Kind::Population | Kind::Row => self.take_row(key, sides)?,
            _ if sides.is_in_new() => self.take_detail(key, sides.amounts().0),
            _ => {}
        }
        self.key = bytes;
        Ok(())
    }

    fn take_totals(&mut self, group: Group<'_>, sides: &mut Sides) -> io::Result<()> {
        if group == Group::All {
            self.totals = sides.counts()?.0;
            return Ok(());
        }
        let (key, (new, old)) = (group_key(group), sides.amounts());
        let score = u128::from(new) + u128::from(old.unwrap_or(0));
        if self.candidates.admits(score, &key) {
            self.candidates.push(score, key, sides.counts()?.0);
        }
        Ok(())
    }

    fn take_row(&mut self, key: RowKey<'_>, sides: &mut Sides) -> io::Result<()> {
        self.open = None;
        let (question, limit, nothing) = (self.question, self.limit, self.nothing);
        let groups = self.groups();
        let number = match key.group {
            Group::All => question.by.is_none().then_some(0),
            group => groups.numbers.get(&group_key(group)).copied(),
        };
        let analysis = usize::from(key.analysis);
        let (Some(number), Some(declared)) = (number, question.sections.get(analysis)) else {
            return Ok(());
        };
        let group = &mut groups.kept[number];
        let section = &mut group.sections[analysis];
        if key.kind == Kind::Population {
            section
                .populations
                .insert(key.table.to_vec(), sides.counts()?.0);
            return Ok(());
        }
        let table = section.numbers.get(key.table).copied().unwrap_or_else(|| {
            let table = find(declared, key.table);
            let of = section.denominator(table, group.totals, nothing);
            // A histogram without some of its bins would have another shape.
            let is_histogram = table.is_some_and(|table| !table.bins.is_empty());
            let limit = if is_histogram { usize::MAX } else { limit };
            section.tables.push((of, Leaders::new(limit)));
            section
                .numbers
                .insert(key.table.to_vec(), section.tables.len() - 1);
            section.tables.len() - 1
        });
        let (of, rows) = &mut section.tables[table];
        let score = score(sides.amounts(), *of);
        if rows.admits(score, key.key) {
            let ((counts, before), top_origins) = sides.counts()?;
            let row = Row {
                counts,
                earlier: earlier(before),
                top_origins,
                ..Row::default()
            };
            rows.push(score, key.key.to_vec(), row);
            self.open = Some((number, analysis, table));
        }
        Ok(())
    }

    fn take_detail(&mut self, key: RowKey<'_>, amount: u64) {
        if let (Some((group, analysis, table)), Some(groups)) = (self.open, &mut self.groups) {
            let row = groups.kept[group].sections[analysis].tables[table].1.last();
            self.details.add(row, key.kind, key.detail, amount);
        }
    }

    fn groups(&mut self) -> &mut Groups {
        self.groups.get_or_insert_with(|| {
            let (all, mut chosen) = self.candidates.take();
            let left_out = all - chosen.len() as u64;
            if self.question.by.is_none() {
                chosen = vec![(Vec::new(), self.totals)];
            }
            let tables = |(key, totals): &(Vec<u8>, _)| GroupTables {
                value: key.get(1..).map(Text::from),
                totals: *totals,
                sections: Vec::from_iter(self.question.sections.iter().map(|_| <_>::default())),
            };
            Groups {
                left_out,
                kept: chosen.iter().map(tables).collect(),
                numbers: chosen.into_iter().map(|(key, _)| key).zip(0..).collect(),
            }
        })
    }

    /// The tables by analysis, id and group. What is left out is added to `notes`.
    pub fn into_tables(mut self, notes: &mut Vec<String>) -> Vec<report::Table> {
        let (question, coverage, nothing) = (self.question, self.coverage, self.nothing);
        let groups = self.groups();
        if groups.left_out > 0 {
            let (shown, more) = (grouped(groups.kept.len() as u64), grouped(groups.left_out));
            notes.push(format!(
                "Only the {shown} largest groups are shown; --limit 0 shows the other {more} too."
            ));
        }
        let mut tables = Vec::new();
        for (analysis, section) in question.sections.iter().enumerate() {
            let several = question.sections.len() > 1;
            if let Some(need) = section.lacks(|need| need.is_met(coverage)) {
                notes.push(format!(
                    "Left out {}, since {}.",
                    section.name,
                    need.complaint(coverage)
                ));
                continue;
            }
            let undeclared = groups.undeclared(analysis, section);
            for table in section
                .shown(coverage, notes)
                .into_iter()
                .chain(&undeclared)
            {
                for group in &mut groups.kept {
                    let mut drawn = group.table(analysis, table, nothing);
                    drawn.group.truncate(question.by.iter().len());
                    if several {
                        drawn.id = format!("{}/{}", section.name, table.id);
                        drawn.section = Some(section.title.clone());
                    }
                    let has_any = |of: Counts| of.responses > 0;
                    if question.by.is_none()
                        || has_any(drawn.of)
                        || drawn.earlier.iter().any(|side| has_any(side.counts))
                    {
                        tables.push(drawn);
                    }
                }
            }
        }
        tables
    }
}

impl Groups {
    fn undeclared(&self, analysis: usize, section: &Section) -> Vec<Table> {
        let groups = self.kept.iter();
        let ids = groups.flat_map(|group| group.sections[analysis].numbers.keys());
        let ids = BTreeSet::from_iter(ids.filter(|id| find(section, id).is_none()));
        let ids = ids.into_iter().map(|id| String::from_utf8_lossy(id));
        ids.map(|id| Table::new(&id, &id)).collect()
    }
}

impl GroupTables {
    fn table(&mut self, analysis: usize, table: &Table, nothing: Pair<Counts>) -> report::Table {
        let section = &mut self.sections[analysis];
        let (of, of_before) = section.denominator(Some(table), self.totals, nothing);
        let number = section.numbers.get(table.id.as_bytes());
        let rows = number.map(|&number| section.tables[number].1.take());
        let (keys, rows) = rows.unwrap_or_default();
        let row = |(key, row): (Vec<u8>, Row)| Row {
            finding: table.finding_for(&key).cloned(),
            key: Text(key),
            ..row
        };
        report::Table {
            id: table.id.clone(),
            title: table.title.clone(),
            about: table.about.clone(),
            section: None,
            group: vec![self.value.clone()],
            keys,
            of,
            population: table.population.as_deref().unwrap_or("responses").into(),
            earlier: earlier(of_before),
            bins: table.bins.clone(),
            unit: table.unit.clone(),
            rows: rows.into_iter().map(row).collect(),
            ..report::Table::default()
        }
    }
}

impl SectionTables {
    fn denominator(
        &self,
        table: Option<&Table>,
        totals: Pair<Counts>,
        nothing: Pair<Counts>,
    ) -> Pair<Counts> {
        match table.and_then(|table| table.population.as_ref()) {
            Some(name) => *self.populations.get(name.as_bytes()).unwrap_or(&nothing),
            None => totals,
        }
    }
}

fn earlier(before: Option<Counts>) -> Vec<report::Figures> {
    Vec::from_iter(before.map(|counts| report::Figures {
        counts,
        ..Default::default()
    }))
}

fn find<'a>(section: &'a Section, id: &[u8]) -> Option<&'a Table> {
    section
        .tables
        .iter()
        .find(|table| table.id.as_bytes() == id)
}

/// Empty for an absent field, so that it differs from an empty value.
fn group_key(group: Group<'_>) -> Vec<u8> {
    match group {
        Group::Value(value) => [b"=", value].concat(),
        Group::All | Group::Absent => Vec::new(),
    }
}

/// What rows are ranked by: responses, or in a comparison the size of the change in share, which
/// is scaled by both denominators to stay exact.
fn score((new, old): Pair<u64>, (of, of_before): Pair<Counts>) -> u128 {
    let scaled = |count: u64, other: Counts| u128::from(count) * u128::from(other.responses.max(1));
    match old.zip(of_before) {
        Some((old, of_before)) => scaled(new, of_before).abs_diff(scaled(old, of)),
        None => new.into(),
    }
}
