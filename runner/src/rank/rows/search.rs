//! Finds the rows to measure next, in the order of their responses.

use std::cmp::Reverse;

use foldhash::HashMap;
use headcount_report::{Counts, Measure};

use super::score::{scaled, score};
use super::{Ranking, Row};
use crate::Error;
use crate::count::key::{Place, RowKey, UNGROUPED};
use crate::count::{Blocks, add_up};
use crate::rank::top_k::TopK;

/// One thread's search through the rows of one table.
struct Search<'a> {
    of: &'a [Counts],
    after: Option<&'a (u128, Vec<u8>)>,
    /// For each measure, the score that a row must be able to pass.
    floors: Vec<(Measure, u128)>,
    top: TopK<Vec<u64>>,
}

impl Ranking<'_> {
    /// For each table, the rows with the most responses among those that may still be shown.
    /// A table's rows stand together.
    pub(super) fn next_rows(&mut self, is_first: bool, ties: usize) -> Result<Vec<Row>, Error> {
        let open = self
            .tables
            .values()
            .filter(|it| it.more_after.is_some())
            .count();
        if !is_first && open == 0 {
            return Ok(Vec::new());
        }
        let batch = (self.executor.rows_in_a_stage() / open.max(1)).max(16);
        let start_search = |row: RowKey<'_>, prefix: &[u8]| {
            if matches!(row.place, Place::Declared(it) if self.is_shown.get(it) != Some(&true)) {
                return None;
            }
            let of = self.denominator(row.group, self.declared(row.place));
            let (after, floors, limit) = match self.tables.get(prefix) {
                None if is_first => (None, Vec::new(), self.limit(row.place)),
                table => {
                    let (after, rows) = (table?.more_after.as_ref()?, &table?.rows);
                    (Some(after), self.floors(rows, of), batch)
                }
            };
            let top = TopK::with_ties(limit, ties);
            Some(Search {
                of,
                after,
                floors,
                top,
            })
        };
        let offer = |searches: &mut hashbrown::HashMap<Vec<u8>, _, Hasher>,
                     key: &[u8],
                     responses: &[u64]| {
            let Some(row) = RowKey::parse(key) else {
                return;
            };
            if row.group == UNGROUPED || self.groups.contains(row.group) {
                let prefix = &key[..key.len() - row.key.len()];
                let search = searches
                    .entry_ref(prefix)
                    .or_insert_with(|| start_search(row, prefix));
                if let Some(search) = search {
                    Search::offer(search, row.key, responses);
                }
            }
        };
        let sums = Blocks::sums(self.sides, |block| &block.keys);
        let mut found = HashMap::<Vec<u8>, TopK<Vec<u64>>>::default();
        for (prefix, search) in add_up(self.executor, &sums, Default::default, offer)?
            .into_iter()
            .flatten()
        {
            match (search, found.get_mut(&prefix)) {
                (Some(search), Some(top)) => top.append(search.top),
                (Some(search), None) => drop(found.insert(prefix, search.top)),
                (None, _) => {}
            }
        }

        let mut rows = Vec::new();
        self.tables
            .values_mut()
            .for_each(|table| table.more_after = None);
        for (prefix, top) in found {
            let offered = top.offered;
            let taken = top.into_sorted();
            let has_more = offered > taken.len() as u64 && self.measures != [Measure::Responses];
            let mut last = None;
            for (score, key, responses) in taken {
                rows.push(self.unmeasured([&prefix[..], &key].concat(), responses.into_iter()));
                last = Some((score, key));
            }
            let table = self.tables.entry(prefix).or_default();
            table.keys = table.keys.max(offered);
            table.more_after = last.filter(|_| has_more);
        }
        Ok(rows)
    }

    /// For origins and for pages, the score of the last row that leads in them so far.
    fn floors(&self, rows: &[Row], of: &[Counts]) -> Vec<(Measure, u128)> {
        let floor = |&measure: &Measure| {
            let mut scores = Vec::from_iter(
                rows.iter()
                    .map(|row| Reverse(score(measure, &row.counts, of))),
            );
            (
                measure,
                scores.select_nth_unstable(self.query.limit - 1).1.0,
            )
        };
        let measures = self.measures.iter().filter(|&&it| it != Measure::Responses);
        measures.map(floor).collect()
    }
}

type Hasher = foldhash::fast::RandomState;

impl Search<'_> {
    #[inline]
    fn offer(&mut self, key: &[u8], responses: &[u64]) {
        let scaled = |measure| {
            scaled(
                measure,
                responses[0],
                responses[responses.len() - 1],
                self.of,
            )
        };
        let [old, new] = scaled(Measure::Responses);
        let score = new.abs_diff(old);
        if let Some((last_score, last_key)) = self.after {
            let may_lead = |&(measure, floor): &_| scaled(measure).into_iter().any(|it| it > floor);
            let is_new = (Reverse(score), key) > (Reverse(*last_score), last_key);
            if !is_new || !self.floors.iter().any(may_lead) {
                return;
            }
        }
        self.top.offer(score, key, || responses.to_vec());
    }
}
