//! What each record of a block is counted in.
//!
//! An analysis is called once for each distinct combination of its fields. Many combinations are
//! counted in just the same rows: they have one *outcome*.

use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::FixedState;
use headcount_store::Values;

use super::groups::Groups;
use crate::combinations::{Combinations, gather, marked};
use crate::data::Frame;
use crate::expression::Evaluated;
use crate::lists::Lists;
use crate::response::{Misuse, Slot, View};
use crate::tally::{Amount, Item, Items, Mark, Verdict};
use crate::{Analyse, Error, Field, Fields, Response, Tally};

/// Past this many bytes for one block, its records are counted in two halves instead.
const MAX_BYTES: usize = if cfg!(test) { 64 << 10 } else { 12 << 20 };

/// Why a block was not counted.
pub(crate) enum Stop {
    /// It would take too much memory to count all the selected records at once.
    TooLarge,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// The most memory that counting some records may take. A single record has no limit, since it
/// cannot be split.
#[derive(Clone, Copy)]
pub(crate) struct Limit(usize);

impl Limit {
    pub fn for_records(records: usize) -> Self {
        Self(if records > 1 { MAX_BYTES } else { usize::MAX })
    }

    #[inline]
    pub fn check(self, bytes: usize) -> Result<(), Stop> {
        (bytes <= self.0).then_some(()).ok_or(Stop::TooLarge)
    }
}

pub(crate) struct Outcomes<'a> {
    /// For each record, its outcome. It means nothing for a record that is not selected.
    pub codes: Rc<Vec<u16>>,
    /// By outcome: its items, each once.
    pub lists: Lists,
    items: ItemTable<'a>,
    pub amounts: Amounts,
}

enum ItemTable<'a> {
    Counted(Items),
    /// Item 0 is the population, and each value is a row of the table.
    Values {
        population: &'a str,
        table: &'a str,
        values: Rc<Values>,
    },
}

/// Numbers by the code of their [groups](Groups::codes), and the item that is their row. The hash is
/// fixed, so that a partial has them in the same order every time.
#[derive(Default)]
pub(crate) struct Amounts {
    pub sums: HashMap<(u16, u32), i128, FixedState>,
    /// How often each value was observed.
    pub observations: HashMap<(u16, u32, i64), u64, FixedState>,
}

impl<'a> Outcomes<'a> {
    /// Counts each value in a row of `table`, and each record that has any in `population`.
    pub fn of_values(evaluated: Evaluated, table: &'a str, population: &'a str) -> Self {
        let mut lists = Lists::default();
        for code in 0..evaluated.range() {
            let start = lists.items.len();
            let places = evaluated.places(code as u16);
            places.for_each(|place| lists.items.push(place + 1));
            lists.push((lists.items.len() > start).then_some(0));
        }
        Self {
            codes: evaluated.codes,
            lists,
            items: ItemTable::Values {
                population,
                table,
                values: evaluated.values,
            },
            amounts: Amounts::default(),
        }
    }

    /// Runs the parts of an analysis over the records that are in any group.
    pub fn of_analysis(
        parts: &[(&dyn Analyse, &Fields)],
        is_masked: bool,
        frame: &mut Frame<'_>,
        groups: &Groups,
        limit: Limit,
    ) -> Result<Self, Stop> {
        let mut judge = Judge {
            tally: Tally::new(is_masked),
            selected: marked(groups.marks()),
            marks: vec![Mark::NOTHING; frame.records],
            amounts: Amounts::default(),
            groups,
            limit,
        };
        for &(analysis, fields) in parts {
            if !fields.named.is_empty()
                || fields.every.is_some()
                || parts.len() == 1 && fields.each.is_none()
            {
                judge.responses(analysis, fields, frame)?;
            }
            if let Some(wanted) = fields.each {
                for column in frame.header_columns() {
                    if wanted(frame.name(column)) {
                        judge.header(analysis, fields, frame, column)?;
                    }
                }
            }
        }
        judge.finish()
    }

    /// One more than the highest item.
    pub fn items(&self) -> usize {
        match &self.items {
            ItemTable::Counted(items) => items.len(),
            ItemTable::Values { values, .. } => values.len() + 1,
        }
    }

    #[inline]
    pub fn item(&self, item: u32) -> Item<'_> {
        match &self.items {
            ItemTable::Counted(items) => items.get(item),
            ItemTable::Values { population, .. } if item == 0 => {
                Item::Population(population.as_bytes())
            }
            ItemTable::Values { table, values, .. } => Item::Row {
                table: table.as_bytes(),
                key: values.at(item as usize - 1),
            },
        }
    }
}

/// Calls an analysis, and gathers what it counts for each record.
struct Judge<'a> {
    tally: Tally,
    selected: Vec<u16>,
    /// For each record, all that it has been counted in so far.
    marks: Vec<Mark>,
    amounts: Amounts,
    groups: &'a Groups,
    limit: Limit,
}

impl Judge<'_> {
    /// Calls `analyse` for each distinct combination of the fields.
    fn responses(
        &mut self,
        analysis: &dyn Analyse,
        fields: &Fields,
        frame: &mut Frame<'_>,
    ) -> Result<(), Stop> {
        let records = match &fields.subject {
            None => self.selected.clone(),
            Some(subject) if !frame.has(subject) => return Ok(()),
            Some(subject) => self.present(None, &frame.codes(subject)?).0,
        };
        let view = View::new(frame, fields)?;
        let combinations = match view.columns() {
            Some(columns) => {
                let codes = Vec::from_iter(columns.iter().map(|it| gather(it.0, &records)));
                let columns = codes
                    .iter()
                    .zip(columns)
                    .map(|(codes, it)| (&codes[..], it.1));
                Combinations::of(&Vec::from_iter(columns), records.len())
            }
            None => Combinations {
                codes: (0..records.len() as u16).collect(),
                range: records.len(),
            },
        };
        let mut verdicts = Vec::with_capacity(combinations.range);
        for usage in combinations.usage() {
            if usage.records > 0 {
                let response = Response::new(&view, records[usize::from(usage.example)]);
                analysis.analyse(&response, &mut self.tally);
                self.limit.check(self.tally.size())?;
            }
            verdicts.push(self.tally.take_verdict());
        }
        view.misuse.check()?;
        self.apply(&records, &combinations.codes, &verdicts)
    }

    /// Calls `analyse_header` for each distinct value in a column.
    fn header(
        &mut self,
        analysis: &dyn Analyse,
        fields: &Fields,
        frame: &mut Frame<'_>,
        column: usize,
    ) -> Result<(), Stop> {
        let (values, misuse) = (frame.values_at(column)?, Misuse::default());
        let slot = Slot::new(frame.name(column), Some(values), fields, &misuse);
        let mut read = |judge: &Self| {
            let codes = frame.codes_at(column)?;
            Ok::<_, Error>(judge.present(codes.records.as_deref(), &codes.codes))
        };
        // Where most records are selected, all values are judged. Often none is counted in
        // anything, and then the codes need never be read.
        let mut is_used = vec![2 * self.selected.len() > self.marks.len(); slot.range()];
        let present = (!is_used[0]).then(|| read(self)).transpose()?;
        for &code in present.iter().flat_map(|(_, codes)| codes) {
            is_used[usize::from(code)] = true;
        }
        let mut verdicts = vec![Verdict::default(); slot.range()];
        for code in (1..slot.range()).filter(|&code| is_used[code]) {
            analysis.analyse_header(Field::new(&slot, code as u16), &mut self.tally);
            verdicts[code] = self.tally.take_verdict();
            self.limit.check(self.tally.size())?;
        }
        misuse.check()?;
        if verdicts.iter().all(|verdict| verdict.mark == Mark::NOTHING) {
            return Ok(());
        }
        let (records, codes) = present.map_or_else(|| read(self), Ok)?;
        self.apply(&records, &codes, &verdicts)
    }

    /// The selected records whose code is not 0, and their codes. `codes` is about the `listed`
    /// records, or else about all.
    fn present(&self, listed: Option<&[u16]>, codes: &[u16]) -> (Vec<u16>, Vec<u16>) {
        let Some(listed) = listed else {
            let codes = gather(codes, &self.selected);
            let kept = marked(codes.iter().copied());
            return (gather(&self.selected, &kept), gather(&codes, &kept));
        };
        let is_selected = |record: u16| {
            let groups = self.groups.codes.get(usize::from(record));
            groups.is_some_and(|&code| !self.groups.lists.get(code.into()).is_empty())
        };
        let pairs = listed.iter().copied().zip(codes.iter().copied());
        pairs.filter(|&(record, _)| is_selected(record)).unzip()
    }

    /// Gives each record the verdict for its code.
    fn apply(&mut self, records: &[u16], codes: &[u16], verdicts: &[Verdict]) -> Result<(), Stop> {
        let mut last = ([Mark::NOTHING; 2], Mark::NOTHING);
        for (&record, &code) in records.iter().zip(codes) {
            let mark = &mut self.marks[usize::from(record)];
            let both = [*mark, verdicts[usize::from(code)].mark];
            if both[1] != Mark::NOTHING {
                if both != last.0 {
                    last = (both, self.tally.sets.union(&both));
                }
                *mark = last.1;
            }
        }
        if !self.tally.amounts.is_empty() {
            self.add_amounts(records, codes, verdicts);
        }
        self.tally.clear_amounts();
        let amounts = self.amounts.sums.len() + self.amounts.observations.len();
        self.limit.check(self.tally.size() + 32 * amounts)
    }

    fn add_amounts(&mut self, records: &[u16], codes: &[u16], verdicts: &[Verdict]) {
        let groups = gather(&self.groups.codes, records);
        let columns = [(codes, verdicts.len()), (&groups, self.groups.lists.len())];
        let columns = &columns[..1 + usize::from(self.groups.are_several())];
        let usage = Combinations::of(columns, records.len()).usage();
        for usage in usage.into_iter().filter(|usage| usage.records > 0) {
            let example = usize::from(usage.example);
            let (group, times) = (groups[example], u64::from(usage.records));
            for amount in verdicts[usize::from(codes[example])].amounts.clone() {
                match self.tally.amounts[amount as usize] {
                    Amount::Sum(row, amount) => {
                        let sum = self.amounts.sums.entry((group, row)).or_default();
                        *sum += i128::from(amount) * i128::from(times);
                    }
                    Amount::Observation(row, value) => {
                        let observed = self.amounts.observations.entry((group, row, value));
                        *observed.or_default() += times;
                    }
                }
            }
        }
    }

    fn finish(mut self) -> Result<Outcomes<'static>, Stop> {
        const UNSEEN: u16 = u16::MAX;
        let highest = self.marks.iter().map(|mark| mark.index()).max();
        let mut outcome_of = vec![UNSEEN; highest.map_or(0, |index| index + 1)];
        let (mut codes, mut lists) = (Vec::with_capacity(self.marks.len()), Lists::default());
        for mark in self.marks {
            let outcome = &mut outcome_of[mark.index()];
            if *outcome == UNSEEN {
                *outcome = lists.len() as u16;
                let items = self.tally.items.len();
                self.tally.sets.expand(mark, items, &mut lists.items);
                lists.end();
                self.limit.check(lists.size())?;
            }
            codes.push(*outcome);
        }
        Ok(Outcomes {
            codes: Rc::new(codes),
            lists,
            items: ItemTable::Counted(self.tally.items),
            amounts: self.amounts,
        })
    }
}
