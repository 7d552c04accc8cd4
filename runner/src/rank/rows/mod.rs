//! Chooses the rows of one analysis that a report shows, and has them measured.
//!
//! Only responses are known for every row. A row has no more origins or pages than responses, so
//! to rank by those, rows are measured in the order of their responses until no other can lead.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use headcount_report::{Counts, Measure, Sample};

use super::top_k::TopK;
use crate::count::distinct::{self, Wanted};
use crate::count::key::{Place, RowKey, UNGROUPED};
use crate::count::{Blocks, sums};
use crate::description::Section;
use crate::executor::Executor;
use crate::{Error, Query, Table};

/// About what a row takes while it is measured.
const BYTES_PER_ROW: usize = 400;
/// Past this many rows in all groups of a table, only the keys within the limit are filled in.
const MAX_WIDE_CELLS: usize = 20_000;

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
}

pub(super) type Choose<'a> = dyn FnMut(&mut Vec<Row>) -> Result<(), Error> + 'a;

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

/// One thread's search through the rows of one table.
struct Search<'a> {
    of: &'a [Counts],
    after: Option<&'a (u128, Vec<u8>)>,
    /// For each measure, the score that a row must be able to pass.
    floors: Vec<(Measure, u128)>,
    top: TopK<Vec<u64>>,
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

    pub fn find_leaders(&mut self, choose: &mut Choose<'_>) -> Result<(), Error> {
        let mut new = self.find_denominators()?;
        let by_key = |row: &Row| {
            (
                row.key.clone(),
                self.unmeasured(row.key.clone(), row.counts.iter().map(|it| it.responses)),
            )
        };
        self.denominators = new.iter().map(by_key).collect();
        let mut largest = self.next_rows(true)?;
        choose(&mut largest)?;
        new.extend(largest);
        while !new.is_empty() {
            self.measure(&mut new)?;
            self.keep_leaders(new);
            new = self.next_rows(false)?;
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

    /// Where the limit has cut a group's table, adds the rows that lead in other groups, so that a
    /// wide table has no gap.
    pub fn give_each_group_every_key(&mut self) -> Result<(), Error> {
        // By the prefix of a table without its group: the responses of each key so far.
        let mut leaders = HashMap::<Vec<u8>, HashMap<&[u8], u64>>::default();
        for row in self.tables.values().flat_map(|table| &table.rows) {
            if let Some(RowKey { place, key, .. }) = RowKey::parse(&row.key) {
                let table = leaders.entry(RowKey::prefix(UNGROUPED, place)).or_default();
                *table.entry(key).or_default() +=
                    row.counts.iter().map(|it| it.responses).sum::<u64>();
            }
        }
        let most = self.query.limit.max(MAX_WIDE_CELLS / self.groups.len());
        let leaders = HashMap::from_iter(leaders.into_iter().map(|(table, keys)| {
            let mut keys = Vec::from_iter(keys.into_iter().map(|(key, it)| (Reverse(it), key)));
            keys.sort_unstable();
            keys.truncate(most);
            (table, keys)
        }));
        let mut missing = HashMap::<Vec<u8>, Vec<u64>>::default();
        for (prefix, table) in self
            .tables
            .iter()
            .filter(|it| it.1.keys > it.1.rows.len() as u64)
        {
            let place = RowKey::parse(prefix).map(|row| RowKey::prefix(UNGROUPED, row.place));
            for (_, key) in place
                .and_then(|place| leaders.get(&place))
                .into_iter()
                .flatten()
            {
                missing.insert([prefix, *key].concat(), vec![0; self.sides.len()]);
            }
            table
                .rows
                .iter()
                .for_each(|row| drop(missing.remove(&row.key)));
        }
        let keep = |found: &mut Vec<_>, key: &[u8], responses: &[u64]| {
            found.extend(
                missing
                    .contains_key(key)
                    .then(|| (key.to_vec(), responses.to_vec())),
            );
        };
        let found = sums::add_up(
            self.executor,
            &Blocks::sums(self.sides, |block| &block.keys),
            Vec::new,
            keep,
        )?;
        missing.extend(found.into_iter().flatten());
        let mut rows = Vec::from_iter(
            missing
                .into_iter()
                .map(|(key, it)| self.unmeasured(key, it.into_iter())),
        );
        self.measure(&mut rows)?;
        let size = |row: &Row| Reverse(row.counts.last().and_then(|&it| self.query.sort.of(it)));
        rows.sort_by(|a, b| (size(a), &a.key).cmp(&(size(b), &b.key)));
        rows.into_iter().for_each(|row| self.add(row));
        Ok(())
    }

    /// Adds a measured row to its table, or to the denominators.
    fn add(&mut self, row: Row) {
        let own = row.own_key().len();
        match self.tables.get_mut(&row.key[..row.key.len() - own]) {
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
        let found = sums::add_up(self.executor, &sums, Vec::new, keep)?;
        Ok(found.into_iter().flatten().collect())
    }

    /// For each table, the rows with the most responses among those that may still be shown.
    fn next_rows(&mut self, is_first: bool) -> Result<Vec<Row>, Error> {
        let open = self
            .tables
            .values()
            .filter(|it| it.more_after.is_some())
            .count();
        if !is_first && open == 0 {
            return Ok(Vec::new());
        }
        let batch = (self.executor.memory_for_a_stage() / BYTES_PER_ROW / open.max(1)).max(16);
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
            let top = TopK::new(limit);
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
        for (prefix, search) in sums::add_up(self.executor, &sums, Default::default, offer)?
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

/// What rows are ranked by: a count, or in a comparison the size of the change in share.
fn score(measure: Measure, counts: &[Counts], of: &[Counts]) -> u128 {
    let [old, new] = [counts[0], counts[counts.len() - 1]].map(|it| measure.of(it).unwrap_or(0));
    let [old, new] = scaled(measure, old, new, of);
    new.abs_diff(old)
}

/// The oldest and newest shares, multiplied by both denominators to stay exact. Where there is only
/// one side, they are 0 and its count.
#[inline]
fn scaled(measure: Measure, old: u64, new: u64, of: &[Counts]) -> [u128; 2] {
    let [of_old, .., of_new] = *of else {
        return [0, new.into()];
    };
    let times = |count: u64, of| u128::from(count) * u128::from(measure.of(of).unwrap_or(0).max(1));
    [times(old, of_new), times(new, of_old)]
}
