//! Chooses the rows of one analysis that a report shows, and has them measured.
//!
//! Only responses are known for every row. A row has no more origins or pages than responses, so
//! to rank by those, rows are measured in the order of their responses until no other can lead.

mod score;
mod search;
mod wide;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use headcount_report::{Counts, Measure, Sample};

use self::score::score;
use crate::count::distinct::{self, Wanted};
use crate::count::key::{Place, RowKey, UNGROUPED};
use crate::count::{Blocks, add_up};
use crate::description::Section;
use crate::executor::Executor;
use crate::{Error, Query, Table};

pub(crate) struct Row {
    /// The whole [`RowKey`].
    pub key: Vec<u8>,
    /// For each side, oldest first. Origins and pages are 0 until the row is measured.
    pub counts: Vec<Counts>,
    /// On the newest side.
    pub top_origins: Vec<Sample>,
}

impl Row {
    /// On the newest side.
    pub fn responses(&self) -> u64 {
        self.counts.last().map_or(0, |counts| counts.responses)
    }

    /// The key within its table.
    pub fn own_key(&self) -> &[u8] {
        RowKey::parse(&self.key).map_or(&[], |row| row.key)
    }

    /// The [`RowKey::prefix`] of its table.
    pub fn prefix(&self) -> &[u8] {
        &self.key[..self.key.len() - self.own_key().len()]
    }
}

/// Chooses among the rows with the most responses, before they are measured. Where too many tie, it
/// is not called, and the tables stay empty.
pub(crate) struct TieBreak<'a> {
    /// For each table it gets up to this many rows past the limit, which tie with the last. It gets
    /// fewer if those of all groups would not fit in memory.
    pub most: usize,
    pub choose: &'a mut dyn FnMut(&mut Vec<Row>) -> Result<(), Error>,
}

/// One table of one group.
#[derive(Default)]
pub(super) struct Rows {
    /// The number of rows before the limit.
    pub keys: u64,
    pub rows: Vec<Row>,
    /// Unless no other row can be shown: the score by responses and the key of the last one taken.
    more_after: Option<(u128, Vec<u8>)>,
}

pub(super) struct Ranking<'a> {
    executor: &'a Executor,
    sides: &'a [Blocks<'a>],
    section: &'a Section,
    /// By declared table: whether the report shows it.
    is_shown: Vec<bool>,
    query: &'a Query,
    groups: HashSet<&'a [u8]>,
    /// Those in which the leaders are wanted.
    measures: Vec<Measure>,
    nothing: Vec<Counts>,
    denominators: HashMap<Vec<u8>, Row>,
    /// By [`RowKey::prefix`].
    pub tables: HashMap<Vec<u8>, Rows>,
}

impl<'a> Ranking<'a> {
    pub fn new(
        executor: &'a Executor,
        sides: &'a [Blocks<'a>],
        section: &'a Section,
        shown: &[usize],
        query: &'a Query,
        groups: &'a [Vec<u8>],
        has_pages: bool,
    ) -> Self {
        let pages = has_pages.then_some(0);
        let nothing = Counts {
            pages,
            ..Counts::default()
        };
        let measures = Measure::ALL
            .into_iter()
            .filter(|it| it.of(nothing).is_some());
        Self {
            executor,
            sides,
            section,
            is_shown: (0..section.tables.len())
                .map(|it| shown.contains(&it))
                .collect(),
            query,
            groups: groups
                .iter()
                .map(Vec::as_slice)
                .chain([UNGROUPED])
                .collect(),
            measures: measures
                .filter(|&it| query.for_every_sort || it == query.sort)
                .collect(),
            nothing: vec![nothing; sides.len()],
            denominators: HashMap::default(),
            tables: HashMap::default(),
        }
    }

    pub fn find_leaders(&mut self, tie_break: Option<&mut TieBreak<'_>>) -> Result<(), Error> {
        if self.sides.iter().all(|side| side.blocks.is_empty()) {
            return Ok(());
        }
        let mut new = self.find_denominators()?;
        let by_key = |row: &Row| {
            (
                row.key.clone(),
                self.unmeasured(row.key.clone(), row.counts.iter().map(|it| it.responses)),
            )
        };
        self.denominators = new.iter().map(by_key).collect();
        let share = self.executor.rows_in_a_stage() / self.groups.len();
        let ties = tie_break.as_ref().map_or(0, |it| it.most.min(share));
        let mut largest = self.next_rows(true, ties)?;
        if let Some(tie_break) = tie_break {
            let mut tables = largest.chunk_by(|a, b| a.prefix() == b.prefix());
            if tables.any(|rows| rows.len() >= self.query.limit.saturating_add(ties)) {
                return Ok(());
            }
            (tie_break.choose)(&mut largest)?;
        }
        new.extend(largest);
        while !new.is_empty() {
            self.measure(&mut new)?;
            self.keep_leaders(new);
            new = self.next_rows(false, 0)?;
        }
        Ok(())
    }

    /// For each side, the counts of a group's totals, or of a population in it.
    pub fn denominator(&self, group: &[u8], table: Option<&Table>) -> &[Counts] {
        let row = self.denominators.get(&denominator_key(group, table));
        row.map_or(&self.nothing, |row| &row.counts)
    }

    /// Gives a table just these rows in this order, if there are any.
    pub fn fix_keys(&self, table: &mut Rows, prefix: &[u8], keys: &[String]) {
        if !keys.is_empty() {
            let mut found =
                HashMap::from_iter(table.rows.drain(..).map(|row| (row.key.clone(), row)));
            for key in keys.iter().map(|key| [prefix, key.as_bytes()].concat()) {
                let nothing = || self.unmeasured(key.clone(), self.sides.iter().map(|_| 0));
                table.rows.push(found.remove(&key).unwrap_or_else(nothing));
            }
            table.keys = keys.len() as u64;
        }
    }

    /// Adds a measured row to its table, or to the denominators.
    fn add(&mut self, row: Row) {
        match self.tables.get_mut(row.prefix()) {
            Some(table) => table.rows.push(row),
            None => drop(self.denominators.insert(row.key.clone(), row)),
        }
    }

    fn declared(&self, place: Place<'_>) -> Option<&'a Table> {
        match place {
            Place::Declared(table) => self.section.tables.get(table),
            _ => None,
        }
    }

    fn limit(&self, place: Place<'_>) -> usize {
        // A histogram without some of its bins would have another shape.
        match self
            .declared(place)
            .is_some_and(|table| !table.bins.is_empty() || !table.fixed_keys.is_empty())
        {
            true => usize::MAX,
            false => self.query.limit,
        }
    }

    fn unmeasured(&self, key: Vec<u8>, responses: impl Iterator<Item = u64>) -> Row {
        let counts = |responses| Counts {
            responses,
            ..self.nothing[0]
        };
        Row {
            key,
            counts: responses.map(counts).collect(),
            top_origins: Vec::new(),
        }
    }

    fn find_denominators(&self) -> Result<Vec<Row>, Error> {
        let keep = |rows: &mut Vec<Row>, key: &[u8], responses: &[u64]| {
            if RowKey::parse(key).is_some_and(|row| self.groups.contains(row.group)) {
                rows.push(self.unmeasured(key.to_vec(), responses.iter().copied()));
            }
        };
        let sums = Blocks::sums(self.sides, |block| &block.denominators);
        let found = add_up(self.executor, &sums, Vec::new, keep)?;
        Ok(found.into_iter().flatten().collect())
    }

    fn measure(&self, rows: &mut [Row]) -> Result<(), Error> {
        for (side, blocks) in self.sides.iter().enumerate() {
            let wanted = Vec::from_iter(rows.iter().map(|row| {
                let table = RowKey::parse(&row.key).and_then(|row| self.declared(row.place));
                Wanted {
                    key: &row.key,
                    responses: row.counts[side].responses,
                    with_top_origins: side + 1 == self.sides.len()
                        && table.is_some_and(|it| it.top_origins),
                }
            }));
            let counted = distinct::count(self.executor, blocks, &wanted)?;
            for (row, distinct) in rows.iter_mut().zip(counted) {
                let counts = &mut row.counts[side];
                counts.origins = distinct.counts[0];
                counts.pages = counts.pages.and(Some(distinct.counts[1]));
                row.top_origins = distinct.top_origins;
            }
        }
        Ok(())
    }

    /// Adds measured rows to their tables, and drops those that lead in no measure.
    fn keep_leaders(&mut self, new: Vec<Row>) {
        new.into_iter().for_each(|row| self.add(row));
        let mut tables = std::mem::take(&mut self.tables);
        for (prefix, Rows { rows, .. }) in &mut tables {
            let Some(RowKey { group, place, .. }) = RowKey::parse(prefix) else {
                continue;
            };
            let (of, limit) = (
                self.denominator(group, self.declared(place)),
                self.limit(place),
            );
            let order = |measure: Measure| {
                let rank = move |row: &Row| {
                    Reverse([measure, Measure::Responses].map(|it| score(it, &row.counts, of)))
                };
                move |a: &Row, b: &Row| (rank(a), &a.key).cmp(&(rank(b), &b.key))
            };
            let mut leaders = Vec::new();
            for &measure in &self.measures {
                // A row that leads in an earlier measure still takes one of this one's places.
                let mut all = Vec::from_iter(rows.iter().chain(&leaders).zip(0..));
                if all.len() > limit {
                    all.select_nth_unstable_by(limit, |a, b| order(measure)(a.0, b.0));
                    all.truncate(limit);
                }
                let mut leads = vec![false; rows.len() + leaders.len()];
                all.into_iter().for_each(|(_, at)| leads[at] = true);
                let mut leads = leads.into_iter();
                leaders.extend(rows.extract_if(.., |_| leads.next() == Some(true)));
            }
            leaders.sort_by(order(self.query.sort));
            *rows = leaders;
        }
        self.tables = tables;
    }
}

/// The key of a group's totals, or of a table's population in it.
pub(super) fn denominator_key(group: &[u8], table: Option<&Table>) -> Vec<u8> {
    let population = table.and_then(|table| table.population.as_ref());
    RowKey::prefix(
        group,
        population.map_or(Place::Totals, |it| Place::Population(it.as_bytes())),
    )
}
