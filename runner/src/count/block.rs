//! From a block's verdicts to what it adds to each row.

use super::additions::{Addition, Additions};
use super::entities::GroupEntities;
use super::members::Members;
use super::weights::Weights;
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
    pub additions: Additions,
    outcomes: Weights,
    rows: Weights,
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
        let [origins, pages] = [origins, pages].map(|all| Vec::from_iter(all.iter().map(member)));
        let addition = Addition {
            amount: origins.iter().map(|&(_, all)| u64::from(all)).sum(),
            is_weighted: false,
            origins: &origins,
            pages: &pages,
        };
        self.additions.push(RowKey::totals(group), &addition);
    }

    pub fn prepare(&mut self, verdicts: &Verdicts) {
        let rows = verdicts.tally.len();
        self.outcomes
            .fit(verdicts.outcomes.len().max(verdicts.details.len()));
        self.rows.fit(rows);
        self.origins.fit(rows);
        self.pages.fit(rows);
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
        for &row in &self.origins.rows {
            let (key, origins) = (target.key(verdicts, row), self.origins.of(row));
            let addition = Addition {
                amount: origins.iter().map(|&(_, all)| u64::from(all)).sum(),
                is_weighted: key.kind == Kind::Row && target.weighted.contains(&key.table),
                origins,
                pages: self.pages.of(row),
            };
            self.additions.push(key, &addition);
        }
        if verdicts.details.has_items() {
            self.add_details(verdicts, target, origins);
        }
    }

    fn add_details(&mut self, verdicts: &Verdicts, target: Target<'_>, group: GroupEntities<'_>) {
        let details_of = |&record: &u16| verdicts.of_record[usize::from(record)].details;
        self.outcomes
            .add_each(&Vec::from_iter(group.records().iter().map(details_of)), 1);
        for (details, responses) in self.outcomes.drain() {
            for &(detail, amount) in verdicts.details.get(details) {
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
            self.additions.push(target.key(verdicts, detail), &addition);
        }
    }
}

impl<'a> Target<'a> {
    #[inline(always)]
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
