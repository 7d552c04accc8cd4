//! Calls the analysis once for each distinct combination of values.

use super::Kind;
use super::combinations::Combinations;
use super::lists::Lists;
use super::recall::Recall;
use crate::data::Frame;
use crate::response::View;
use crate::{Analyse, Error, Fields, Tally};

/// Past this, what was learnt from earlier blocks is dropped.
const REMEMBERED_BYTES: usize = 8 << 20;

/// What an analysis made of a block's records.
///
/// Many combinations are counted in just the same rows: they have one *outcome*. Outcomes are
/// far fewer than combinations, which is what makes distinct counting cheap.
#[derive(Default)]
pub(crate) struct Verdicts {
    pub(super) tally: Tally,
    /// By record.
    pub(super) of_record: Vec<Verdict>,
    /// The rows of each outcome.
    pub(super) outcomes: Lists<u32>,
    /// Lists of a detail and its amount.
    pub(super) details: Lists<(u32, u64)>,
    recall: Recall,
    /// By the number that `recall` gives.
    of_combination: Vec<Verdict>,
    /// By row: the last call that met it.
    last_seen: Vec<u64>,
    calls: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    pub outcome: u32,
    pub details: u32,
}

impl Verdicts {
    /// Takes the next block. `records` is not empty.
    pub fn judge(
        &mut self,
        analysis: &dyn Analyse,
        fields: &Fields,
        frame: &mut Frame<'_>,
        records: &[u16],
    ) -> Result<(), Error> {
        let view = View::new(frame, fields)?;
        let combinations = match view.distinguishing_codes() {
            Some(columns) => Combinations::find(&columns, records),
            None => Combinations::all_different(records),
        };
        let examples = &combinations.examples;
        let columns = view
            .only_columns()
            .filter(|_| self.recall.is_worth_trying());
        if columns.is_none() || self.recall.size() == 0 || self.size() > REMEMBERED_BYTES {
            self.clear();
        }
        self.tally.is_masked = analysis.is_masked();
        self.tally.forget_values();
        let is_recalling = columns.is_some();
        let numbers = match columns {
            Some(columns) => self.recall.numbers(&columns, examples),
            None => (0..examples.len() as u32).collect(),
        };
        for (&record, &number) in examples.iter().zip(&numbers) {
            if number as usize == self.of_combination.len() {
                analysis.analyse(&view.response(record), &mut self.tally);
                let verdict = self.take_marks(is_recalling);
                self.of_combination.push(verdict);
            }
        }
        let in_block = Vec::from_iter(numbers.iter().map(|&at| self.of_combination[at as usize]));
        let of_record = combinations.of_record.iter();
        self.of_record.clear();
        self.of_record
            .extend(of_record.map(|&at| in_block[usize::from(at)]));
        view.check()
    }

    /// Files what the analysis has just counted, each row once.
    #[inline]
    fn take_marks(&mut self, may_repeat: bool) -> Verdict {
        self.calls += 1;
        self.last_seen.resize(self.tally.len(), 0);
        let (tally, marks) = (&self.tally, &self.tally.current);
        let mut is_first = |row: u32| {
            std::mem::replace(&mut self.last_seen[row as usize], self.calls) != self.calls
        };
        let outcome = self.outcomes.intern(&marks.rows, |&row| is_first(row));
        // Amounts add up, but a response is an example of a value only once.
        let counts = |&(row, _): &(u32, u64)| is_first(row) || tally.kind(row) != Kind::Sample;
        let details = match may_repeat {
            true => self.details.intern(&marks.details, counts),
            false => self.details.push(&marks.details, counts),
        };
        self.tally.current.rows.clear();
        self.tally.current.details.clear();
        Verdict { outcome, details }
    }

    /// Keeps the records that are counted in this row.
    pub fn retain_in_row(&mut self, records: &mut Vec<u16>, table: &str, key: &[u8]) {
        let row = self.tally.find(table, key);
        let outcomes = 0..self.outcomes.len() as u32;
        let is_in = Vec::from_iter(outcomes.map(|at| self.outcomes.get(at).contains(&row)));
        records.retain(|&record| is_in[self.of_record[usize::from(record)].outcome as usize]);
    }

    fn size(&self) -> usize {
        self.tally.size() + self.outcomes.size() + self.details.size() + self.recall.size()
    }

    fn clear(&mut self) {
        self.tally.clear();
        self.outcomes.clear();
        self.details.clear();
        self.recall.clear();
        self.of_combination.clear();
    }
}
