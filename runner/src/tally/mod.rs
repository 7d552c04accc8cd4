//! What an analysis counts into.

mod items;
mod marks;

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

pub(crate) use self::items::{Item, Items, Kind};
pub(crate) use self::marks::{Mark, MarkSets};
use crate::response::FunctionId;
use crate::{Field, Finding, Key, TableDef};

/// What an analysis counts into. A response counts once in a row, however often it is counted.
#[derive(Debug, Default)]
pub struct Tally {
    pub(crate) items: Items,
    pub(crate) sets: MarkSets,
    /// What has been counted since the last verdict was taken.
    marks: Vec<Mark>,
    /// The amounts of all verdicts, and then those since the last one.
    pub(crate) amounts: Vec<Amount>,
    verdicts_end: u32,
    /// The amounts of [`per_value`](Self::per_value) and [`per_case`](Self::per_case).
    pub(crate) cached_amounts: Vec<Box<[Amount]>>,
    /// How many amounts those hold together.
    cached_size: usize,
}

/// A number that one response adds to a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Sum(u32, u64),
    Observation(u32, i64),
    /// All that is in one of [`Tally::cached_amounts`].
    Cached(u32),
}

/// All that one call of an analysis counted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdict {
    pub mark: Mark,
    /// A range of [`Tally::amounts`].
    pub amounts: Range<u32>,
}

/// All that a function counted, so that it can be counted again without a call.
#[derive(Clone, Copy)]
struct Cached {
    mark: Mark,
    /// A place in [`Tally::cached_amounts`], if it gave any.
    amounts: Option<u32>,
}

impl Tally {
    /// Counts the response in the row `key` of a table, which is a [`TableDef`] or an id.
    #[inline]
    pub fn count(&mut self, table: &(impl AsRef<str> + ?Sized), key: impl Key) -> Entry<'_> {
        let row = self.items.row(table.as_ref(), key);
        self.marks.push(Mark::of_item(row));
        Entry { tally: self, row }
    }

    /// Counts the response in the table's [row](crate::RowDef::finding) for `finding`. If the table
    /// lists none, the key is the finding's id.
    #[inline]
    pub fn count_finding(&mut self, table: &TableDef, finding: &Finding) -> Entry<'_> {
        self.count(table, table.key_of(finding).unwrap_or(finding.id))
    }

    /// Counts the response in a population, which tables can have as their
    /// [denominator](crate::Table::of).
    #[inline]
    pub fn among(&mut self, population: &str) {
        let population = self.items.population(population);
        self.marks.push(Mark::of_item(population));
    }

    /// Counts what `count` counts for this field, calling it only once for each distinct value.
    ///
    /// Use it when the interesting fields together are different for nearly every response, but
    /// each alone repeats. A closure that captures anything is called every time, so pass what it
    /// depends on as a [case](Self::per_case) instead.
    #[inline]
    pub fn per_value<F: Fn(Field<'_>, &mut Tally)>(&mut self, field: Field<'_>, count: F) {
        let Some(function) = FunctionId::of::<F, fn(Field<'_>, &mut Tally)>(&count) else {
            return count(field, self);
        };
        let cell = field.memo::<Cached>(function);
        match cell.get() {
            Some(&cached) => self.repeat(cached),
            None => drop(cell.set(self.cache(|tally| count(field, tally)))),
        }
    }

    /// Like [`per_value`](Self::per_value), for each distinct pair of a value and a `case`.
    ///
    /// Use it when many fields come down to a small verdict, which is counted in many tables.
    #[inline]
    pub fn per_case<C, F>(&mut self, field: Field<'_>, case: C, count: F)
    where
        C: Copy + Eq + Hash + 'static,
        F: Fn(Field<'_>, C, &mut Tally),
    {
        let Some(function) = FunctionId::of::<F, fn(Field<'_>, C, &mut Tally)>(&count) else {
            return count(field, case, self);
        };
        self.per_case_in(field.memo(function), case, |tally| {
            count(field, case, tally)
        });
    }

    /// Like [`per_case`](Self::per_case), for each distinct pair of a field's name and a `case`.
    #[inline]
    pub fn per_name<C, F>(&mut self, field: Field<'_>, case: C, count: F)
    where
        C: Copy + Eq + Hash + 'static,
        F: Fn(&[u8], C, &mut Tally),
    {
        let Some(function) = FunctionId::of::<F, fn(&[u8], C, &mut Tally)>(&count) else {
            return count(field.name(), case, self);
        };
        self.per_case_in(field.name_memo(function), case, |tally| {
            count(field.name(), case, tally)
        });
    }

    #[inline]
    fn per_case_in<C: Eq + Hash>(
        &mut self,
        cell: &OnceCell<RefCell<HashMap<C, Cached>>>,
        case: C,
        count: impl FnOnce(&mut Self),
    ) {
        let cases = cell.get_or_init(RefCell::default);
        if let Some(&cached) = cases.borrow().get(&case) {
            return self.repeat(cached);
        }
        let cached = self.cache(count);
        cases.borrow_mut().insert(case, cached);
    }

    fn cache(&mut self, count: impl FnOnce(&mut Self)) -> Cached {
        let (marks, amounts) = (self.marks.len(), self.amounts.len());
        count(self);
        let mark = self.sets.union(&self.marks[marks..]);
        self.marks.truncate(marks);
        let amounts = (self.amounts.len() > amounts).then(|| {
            self.cached_size += self.amounts.len() - amounts + 1;
            self.cached_amounts
                .push(self.amounts.drain(amounts..).collect());
            self.cached_amounts.len() as u32 - 1
        });
        self.repeat(Cached { mark, amounts });
        Cached { mark, amounts }
    }

    #[inline]
    fn repeat(&mut self, cached: Cached) {
        if cached.mark != Mark::NOTHING {
            self.marks.push(cached.mark);
        }
        if let Some(amounts) = cached.amounts {
            self.amounts.push(Amount::Cached(amounts));
        }
    }

    pub(crate) fn new(is_masked: bool) -> Self {
        Self {
            items: Items::new(is_masked),
            ..Self::default()
        }
    }

    /// Whether anything has been counted since the last verdict.
    #[inline]
    pub(crate) fn has_counted(&self) -> bool {
        !self.marks.is_empty()
    }

    /// What has been counted since the last verdict.
    #[inline(always)]
    pub(crate) fn take_verdict(&mut self) -> Verdict {
        let mark = self.sets.union(&self.marks);
        self.marks.clear();
        let end = self.amounts.len() as u32;
        let amounts = std::mem::replace(&mut self.verdicts_end, end)..end;
        Verdict { mark, amounts }
    }

    /// Forgets all amounts, once no verdict or field that refers to them is left.
    pub(crate) fn clear_amounts(&mut self) {
        self.amounts.clear();
        self.cached_amounts.clear();
        (self.verdicts_end, self.cached_size) = (0, 0);
    }

    /// About the memory that it takes, in bytes.
    pub(crate) fn size(&self) -> usize {
        let amounts = self.amounts.len() + self.cached_size;
        self.items.size() + self.sets.size() + amounts * size_of::<Amount>()
    }
}

/// A row that the response was just counted in, to which more can be said.
#[derive(Debug)]
pub struct Entry<'a> {
    tally: &'a mut Tally,
    row: u32,
}

impl Entry<'_> {
    /// Adds to the row's sum.
    #[inline]
    pub fn sum(self, amount: u64) -> Self {
        self.tally.amounts.push(Amount::Sum(self.row, amount));
        self
    }

    /// Adds a value to the row's distribution, which is reported as exact percentiles.
    #[inline]
    pub fn observe(self, value: i64) -> Self {
        let observation = Amount::Observation(self.row, value);
        self.tally.amounts.push(observation);
        self
    }

    /// Offers an example. The row shows the commonest ones.
    pub fn sample(self, value: impl Key) -> Self {
        self.detail(Kind::Sample, value)
    }

    /// Adds a named remark, which should be the same whenever the row is counted.
    pub fn label(self, name: &str, value: impl Key) -> Self {
        self.detail(Kind::Label, (name, "\0", value))
    }

    #[inline]
    fn detail(self, kind: Kind, text: impl Key) -> Self {
        let detail = self.tally.items.detail(kind, self.row, text);
        self.tally.marks.push(Mark::of_item(detail));
        self
    }
}
