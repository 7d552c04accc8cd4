//! From a block's verdicts to what it adds to each row.

use super::entities::GroupEntities;
use super::state::{Addition, Additions, State};
use super::{Group, Kind, RowKey, Verdicts};

/// Whose rows are being counted.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub analysis: u8,
    /// The tables that show top origins.
    pub weighted: &'a [&'a [u8]],
    pub group: Group<'a>,
}

/// One worker's buffers, which are used again for every block.
#[derive(Default)]
pub(super) struct BlockCounts {
    additions: Additions,
    outcomes: Weights,
    rows: Weights,
    /// The rows that the group has, and the responses in each.
    responses: Weights,
    origins: Members,
    pages: Members,
    amounts: Vec<u64>,
}

impl BlockCounts {
    pub fn add_totals(
        &mut self,
        group: Group<'_>,
        origins: GroupEntities<'_>,
        pages: GroupEntities<'_>,
    ) {
        let member = |(id, records): (u32, &[u16])| (id, records.len() as u32);
        let addition = Addition {
            amount: origins.iter().map(|(_, all)| all.len() as u64).sum(),
            is_weighted: false,
            origins: self.additions.members(origins.iter().map(member)),
            pages: self.additions.members(pages.iter().map(member)),
        };
        self.additions.push(RowKey::totals(group), addition);
    }

    pub fn prepare(&mut self, verdicts: &Verdicts) {
        let rows = verdicts.tally.len();
        self.outcomes
            .fit(verdicts.outcomes.len().max(verdicts.details.len()));
        self.rows.fit(rows);
        self.responses.fit(rows);
        self.origins.next.resize(rows, 0);
        self.pages.next.resize(rows, 0);
        self.amounts.resize(rows, 0);
    }

    pub fn add_group(
        &mut self,
        verdicts: &Verdicts,
        target: Target<'_>,
        origins: GroupEntities<'_>,
        pages: GroupEntities<'_>,
    ) {
        let (outcomes, rows) = (&mut self.outcomes, &mut self.rows);
        self.origins.find(verdicts, origins, outcomes, rows);
        self.pages.find(verdicts, pages, outcomes, rows);
        for &(row, _, responses) in &self.origins.found {
            self.responses.add(row, responses);
        }
        let rows = self.responses.touched();
        self.origins.gather(rows, &mut self.additions);
        self.pages.gather(rows, &mut self.additions);
        let (mut origins_start, mut pages_start) = (self.origins.start, self.pages.start);
        for (row, responses) in self.responses.drain() {
            let key = target.key(verdicts, row);
            let addition = Addition {
                amount: responses.into(),
                is_weighted: key.kind == Kind::Row && target.weighted.contains(&key.table),
                origins: self.origins.take(row, &mut origins_start),
                pages: self.pages.take(row, &mut pages_start),
            };
            self.additions.push(key, addition);
        }
        if verdicts.details.has_items() {
            self.add_details(verdicts, target, origins);
        }
    }

    pub fn flush(&mut self, state: &State) {
        state.add(&mut self.additions);
    }

    fn add_details(&mut self, verdicts: &Verdicts, target: Target<'_>, group: GroupEntities<'_>) {
        for (_, records) in group.iter() {
            let details_of = |&record: &u16| verdicts.of_record[usize::from(record)].details;
            self.outcomes.add_each(records.iter().map(details_of), 1);
        }
        for (details, responses) in self.outcomes.drain() {
            for &[detail, amount] in verdicts.details.get(details) {
                let detail = detail as u32;
                self.rows.mark(detail);
                let total = &mut self.amounts[detail as usize];
                *total = total.saturating_add(amount.saturating_mul(responses.into()));
            }
        }
        for (detail, _) in self.rows.drain() {
            let addition = Addition {
                amount: std::mem::take(&mut self.amounts[detail as usize]),
                ..Addition::default()
            };
            self.additions.push(target.key(verdicts, detail), addition);
        }
    }
}

impl<'a> Target<'a> {
    fn key(self, verdicts: &'a Verdicts, row: u32) -> RowKey<'a> {
        let row = verdicts.tally.row(row);
        RowKey {
            kind: row.kind,
            analysis: self.analysis,
            group: self.group,
            table: row.table,
            key: row.key,
            detail: row.detail,
        }
    }
}

/// The origins, or the pages, of each row in a group.
#[derive(Default)]
struct Members {
    /// A row, an entity in it, and the responses that they share.
    found: Vec<(u32, u32, u32)>,
    /// By row: first its number of members, then where the next one goes. 0 between groups.
    next: Vec<usize>,
    /// Where the first row's members went.
    start: usize,
}

impl Members {
    /// An entity's records have few outcomes, and those share most of their rows, so repeats are
    /// dropped at both steps.
    fn find(
        &mut self,
        verdicts: &Verdicts,
        entities: GroupEntities<'_>,
        outcomes: &mut Weights,
        rows: &mut Weights,
    ) {
        self.found.clear();
        for (id, records) in entities.iter() {
            let outcome_of = |&record: &u16| verdicts.of_record[usize::from(record)].outcome;
            outcomes.add_each(records.iter().map(outcome_of), 1);
            for (outcome, responses) in outcomes.drain() {
                let in_outcome = verdicts.outcomes.get(outcome);
                rows.add_each(in_outcome.iter().copied(), responses);
            }
            self.found.extend(rows.drain().map(|(row, responses)| {
                self.next[row as usize] += 1;
                (row, id, responses)
            }));
        }
    }

    /// Moves the members into `additions`, with those of each of `rows` together.
    fn gather(&mut self, rows: &[u32], additions: &mut Additions) {
        self.start = additions.members.len();
        let mut end = self.start;
        for &row in rows {
            end += std::mem::replace(&mut self.next[row as usize], end);
        }
        additions.members.resize(end, (0, 0));
        for &(row, id, responses) in &self.found {
            let at = &mut self.next[row as usize];
            additions.members[*at] = (id, responses);
            *at += 1;
        }
    }

    fn take(&mut self, row: u32, start: &mut usize) -> std::ops::Range<usize> {
        let end = std::mem::take(&mut self.next[row as usize]);
        std::mem::replace(start, end)..end
    }
}

/// A weight for each of many numbers, of which few are used at a time.
#[derive(Default)]
struct Weights {
    weights: Vec<u32>,
    /// The numbers with a weight are `touched[..len]`.
    touched: Vec<u32>,
    len: usize,
}

impl Weights {
    fn fit(&mut self, numbers: usize) {
        self.weights.resize(numbers, 0);
        self.touched.resize(numbers + 1, 0);
    }

    /// Whether a number is new cannot be predicted, so this has no branch.
    #[inline]
    fn add_each(&mut self, numbers: impl Iterator<Item = u32>, weight: u32) {
        let (weights, touched, mut len) = (&mut self.weights[..], &mut self.touched[..], self.len);
        for number in numbers {
            let total = &mut weights[number as usize];
            touched[len] = number;
            len += usize::from(*total == 0);
            *total += weight;
        }
        self.len = len;
    }

    #[inline]
    fn add(&mut self, number: u32, weight: u32) {
        self.add_each(std::iter::once(number), weight);
    }

    #[inline]
    fn mark(&mut self, number: u32) {
        self.add(number, u32::from(self.weights[number as usize] == 0));
    }

    fn touched(&self) -> &[u32] {
        &self.touched[..self.len]
    }

    #[inline]
    fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        let (weights, len) = (&mut self.weights[..], std::mem::take(&mut self.len));
        let take = move |&number: &u32| (number, std::mem::take(&mut weights[number as usize]));
        self.touched[..len].iter().map(take)
    }
}
