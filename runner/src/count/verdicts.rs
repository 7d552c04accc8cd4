//! Calls the analysis once for each distinct combination of values in a block.

use headcount_store::Dictionary;

use super::Kind;
use super::combinations::Combinations;
use crate::data::Frame;
use crate::response::View;
use crate::{Analyse, Error, Fields, Tally};

/// What an analysis made of a block's records.
///
/// Many combinations are counted in just the same rows: they have one *outcome*. Outcomes are
/// far fewer than combinations, which is what makes distinct counting cheap.
pub(crate) struct Verdicts {
    pub(super) tally: Tally,
    pub(super) combination_of: Vec<u16>,
    /// By record.
    pub(super) outcome_of: Vec<u16>,
    pub(super) rows_of_outcome: Lists<u32>,
    pub(super) details_of_combination: Lists<(u32, u64)>,
}

impl Verdicts {
    pub fn new(
        analysis: &dyn Analyse,
        fields: &Fields,
        frame: &mut Frame<'_>,
        records: &[u16],
    ) -> Result<Self, Error> {
        let view = View::new(frame, fields)?;
        let combinations = match view.distinguishing_codes() {
            Some(columns) => Combinations::find(&columns, records),
            None => Combinations::all_different(records),
        };
        let mut verdicts = Self {
            tally: Tally::default(),
            combination_of: combinations.of_record,
            outcome_of: Vec::new(),
            rows_of_outcome: Lists::default(),
            details_of_combination: Lists::default(),
        };
        let (mut outcomes, mut last_seen) = (Dictionary::default(), Vec::new());
        let outcome_of_combination =
            Vec::from_iter(combinations.first_record.iter().map(|&record| {
                analysis.analyse(&view.response(record), &mut verdicts.tally);
                verdicts.take_marks(record + 1, &mut outcomes, &mut last_seen)
            }));
        view.check()?;
        let outcome = |&combination: &u16| outcome_of_combination[usize::from(combination)];
        verdicts.outcome_of = verdicts.combination_of.iter().map(outcome).collect();
        Ok(verdicts)
    }

    /// Files what the analysis has just counted, each row once, and returns its outcome.
    /// `last_seen` has, for each row, the `stamp` of the last call that met it.
    #[inline]
    fn take_marks(
        &mut self,
        stamp: u16,
        outcomes: &mut Dictionary,
        last_seen: &mut Vec<u16>,
    ) -> u16 {
        last_seen.resize(self.tally.len(), 0);
        let mut is_first =
            |row: u32| std::mem::replace(&mut last_seen[row as usize], stamp) != stamp;
        let (tally, marks) = (&self.tally, &self.tally.current);

        let outcome = outcomes.intern(bytemuck::cast_slice(&marks.rows));
        if outcome as usize == self.rows_of_outcome.len() {
            let rows = marks.rows.iter().copied();
            self.rows_of_outcome.push(rows.filter(|&row| is_first(row)));
        }
        // Amounts add up, but a response is an example of a value only once.
        let counts = |&(row, _): &(u32, u64)| is_first(row) || tally.kind(row) != Kind::Sample;
        let details = marks.details.iter().copied();
        self.details_of_combination.push(details.filter(counts));

        self.tally.current.rows.clear();
        self.tally.current.details.clear();
        outcome as u16
    }

    /// Keeps the records that are counted in this row.
    pub fn retain_in_row(&mut self, records: &mut Vec<u16>, table: &str, key: &[u8]) {
        let Some(row) = self.tally.find(table, key) else {
            return records.clear();
        };
        let outcomes = 0..self.rows_of_outcome.len() as u32;
        let is_in = Vec::from_iter(outcomes.map(|at| self.rows_of_outcome.get(at).contains(&row)));
        records.retain(|&record| is_in[usize::from(self.outcome_of[usize::from(record)])]);
    }
}

/// Numbered lists in one allocation.
pub(super) struct Lists<T> {
    items: Vec<T>,
    bounds: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        &self.items[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    #[inline]
    fn push(&mut self, list: impl Iterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(self.items.len());
    }
}
