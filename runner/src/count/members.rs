//! The origins, or the pages, of each row in one group of a block.

use std::ops::Range;

use super::Verdicts;
use super::additions::Member;
use super::entities::GroupEntities;
use super::weights::Weights;

#[derive(Default)]
pub(super) struct Members {
    /// The rows that have any.
    pub rows: Vec<u32>,
    /// The group's outcomes, in the order of its entities.
    outcomes: Vec<u32>,
    /// A row, and a member of it.
    found: Vec<(u32, Member)>,
    /// By row: where its members are in `gathered`. It is empty for rows not in `rows`.
    spans: Vec<Range<u32>>,
    gathered: Vec<Member>,
}

impl Members {
    pub fn fit(&mut self, rows: usize) {
        self.forget();
        self.spans.resize(rows, 0..0);
    }

    /// An entity's records have few outcomes, and those share most of their rows, so repeats are
    /// dropped at both steps.
    pub fn find(
        &mut self,
        verdicts: &Verdicts,
        entities: GroupEntities<'_>,
        outcomes: &mut Weights,
        rows: &mut Weights,
    ) {
        self.forget();
        let outcome_of = |&record: &u16| verdicts.of_record[usize::from(record)].outcome;
        self.outcomes
            .extend(entities.records().iter().map(outcome_of));
        let mut unread = &self.outcomes[..];
        for (id, records) in entities.iter() {
            outcomes.add_each(unread.split_off(..records.len()).unwrap_or_default(), 1);
            for (outcome, responses) in outcomes.drain() {
                rows.add_each(verdicts.outcomes.get(outcome), responses);
            }
            let found = rows.drain().map(|(row, responses)| (row, (id, responses)));
            self.found.extend(found);
        }
        self.gather();
    }

    pub fn of(&self, row: u32) -> &[Member] {
        let span = &self.spans[row as usize];
        &self.gathered[span.start as usize..span.end as usize]
    }

    /// A counting sort of what was found, by row.
    fn gather(&mut self) {
        for &(row, _) in &self.found {
            let count = &mut self.spans[row as usize].end;
            if *count == 0 {
                self.rows.push(row);
            }
            *count += 1;
        }
        let mut total = 0;
        for &row in &self.rows {
            total += std::mem::replace(&mut self.spans[row as usize], total..total).end;
        }
        self.gathered.resize(self.found.len(), (0, 0));
        for &(row, member) in &self.found {
            let end = &mut self.spans[row as usize].end;
            self.gathered[*end as usize] = member;
            *end += 1;
        }
    }

    fn forget(&mut self) {
        for row in self.rows.drain(..) {
            self.spans[row as usize] = 0..0;
        }
        self.outcomes.clear();
        self.found.clear();
    }
}
