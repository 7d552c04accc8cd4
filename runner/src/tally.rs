use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;
use headcount_store::Dictionary;

use crate::count::Kind;
use crate::mask::mask;
use crate::{Field, Finding, Key, TableDef};

/// What an analysis counts into. A response counts once in a row, however often it is counted.
#[derive(Debug, Default)]
pub struct Tally {
    /// Every row met so far, as a [`Kind`] and then what [`LocalRow`] describes.
    rows: Dictionary,
    key: Vec<u8>,
    pub(crate) current: Marks,
    /// What [`per_value`](Self::per_value) and [`per_case`](Self::per_case) have worked out.
    remembered: Marks,
    /// Whether keys, examples and labels are [masked](crate::Analyse::is_masked).
    pub(crate) is_masked: bool,
    /// For each row as it was given, its masked twin, once that is known. Most are their own.
    masked: Vec<Option<u32>>,
}

#[derive(Debug, Default)]
pub(crate) struct Marks {
    /// Rows and populations that the response is in.
    pub rows: Vec<u32>,
    /// Details of rows, each with an amount to add to it.
    pub details: Vec<(u32, u64)>,
}

/// Where one value's marks are among the remembered ones.
struct Remembered {
    rows: Range<u32>,
    details: Range<u32>,
}

impl Tally {
    /// Counts the response in the row `key` of a table, which is a [`TableDef`] or an id.
    #[inline]
    pub fn count(&mut self, table: &(impl AsRef<str> + ?Sized), key: impl Key) -> Entry<'_> {
        let table = table.as_ref();
        let row = self.intern(Kind::Row, table.len(), table, key);
        let row = self.shown(row, table.len());
        self.current.rows.push(row);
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
        let row = self.intern(Kind::Population, population.len(), population, "");
        self.current.rows.push(row);
    }

    /// Counts what `count` counts for this field, calling it only once for each distinct value.
    ///
    /// Use it when the interesting fields together are different for nearly every response, but
    /// each alone repeats.
    #[inline]
    pub fn per_value(&mut self, field: Field<'_>, count: fn(Field<'_>, &mut Tally)) {
        let cell = field.memo::<Remembered>(count as usize);
        match cell.get() {
            Some(remembered) => self.repeat(remembered),
            None => drop(cell.set(self.remember(|tally| count(field, tally)))),
        }
    }

    /// Like [`per_value`](Self::per_value), for each distinct pair of a value and a `case`.
    ///
    /// Use it when many fields come down to a small verdict, which is counted in many tables.
    #[inline]
    pub fn per_case<C: Copy + Eq + Hash + 'static>(
        &mut self,
        field: Field<'_>,
        case: C,
        count: fn(Field<'_>, C, &mut Tally),
    ) {
        let cell = field.memo::<RefCell<HashMap<C, Remembered>>>(count as usize);
        let cases = cell.get_or_init(RefCell::default);
        if let Some(remembered) = cases.borrow().get(&case) {
            return self.repeat(remembered);
        }
        let remembered = self.remember(|tally| count(field, case, tally));
        cases.borrow_mut().insert(case, remembered);
    }

    fn remember(&mut self, count: impl FnOnce(&mut Self)) -> Remembered {
        let (rows, details) = (self.current.rows.len(), self.current.details.len());
        count(self);
        let (current, remembered) = (&self.current, &mut self.remembered);
        Remembered {
            rows: append(&mut remembered.rows, &current.rows[rows..]),
            details: append(&mut remembered.details, &current.details[details..]),
        }
    }

    #[inline]
    fn repeat(&mut self, Remembered { rows, details }: &Remembered) {
        let (current, remembered) = (&mut self.current, &self.remembered);
        copy_few::<_, 4>(&mut current.rows, &remembered.rows, rows);
        copy_few::<_, 2>(&mut current.details, &remembered.details, details);
    }

    #[inline(always)]
    fn intern(&mut self, kind: Kind, number: usize, table: &str, key: impl Key) -> u32 {
        let tag = (number as u64) << 8 | kind as u64;
        self.rows
            .intern_parts(tag, table.as_bytes(), key.bytes(&mut self.key))
    }

    /// The row to count in for `row`, whose text from strangers follows `skip` bytes of our own.
    #[inline]
    fn shown(&mut self, row: u32, skip: usize) -> u32 {
        match self.masked.get(row as usize) {
            Some(&Some(masked)) => masked,
            _ if self.is_masked => self.mask(row, skip),
            _ => row,
        }
    }

    fn mask(&mut self, row: u32, skip: usize) -> u32 {
        let (tag, rest) = self.rows.get(row).split_first_chunk().expect("a tag");
        let (own, text) = rest.split_at(skip);
        self.key.clear();
        mask(text, &mut self.key);
        let masked = match self.key == text {
            true => row,
            false => {
                let (tag, own) = (u64::from_le_bytes(*tag), own.to_vec());
                self.rows.intern_parts(tag, &own, &self.key)
            }
        };
        self.masked.resize(self.rows.len(), None);
        self.masked[row as usize] = Some(masked);
        masked
    }

    /// The values that were worked out for belong to the last block.
    pub(crate) fn forget_values(&mut self) {
        self.remembered.rows.clear();
        self.remembered.details.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.masked.clear();
    }

    pub(crate) fn size(&self) -> usize {
        self.rows.size()
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn find(&mut self, table: &str, key: &[u8]) -> u32 {
        self.intern(Kind::Row, table.len(), table, key)
    }

    #[inline]
    pub(crate) fn kind(&self, row: u32) -> Kind {
        Kind::ALL[usize::from(self.rows.get(row)[0])]
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: u32) -> LocalRow<'_> {
        let parts = |row| {
            let split = self.rows.get(row).split_first_chunk();
            let (number, rest) = split.expect("a kind is followed by a number");
            ((u64::from_le_bytes(*number) >> 8) as u32, rest)
        };
        let (kind, own) = (self.kind(row), parts(row));
        let ((length, rest), detail) = match kind.is_detail() {
            true => (parts(own.0), own.1),
            false => (own, &own.1[..0]),
        };
        let (table, key) = rest.split_at(length as usize);
        LocalRow {
            kind,
            table,
            key,
            detail,
        }
    }
}

/// Copies `N` items and drops the excess, which is quicker than any copy that depends on the length.
#[inline]
fn copy_few<T: Copy, const N: usize>(to: &mut Vec<T>, from: &[T], range: &Range<u32>) {
    let (from, length) = (&from[range.start as usize..], range.len());
    let end = to.len() + length;
    match from.first_chunk::<N>().filter(|_| length <= N) {
        Some(few) => to.extend_from_slice(few),
        None => to.extend_from_slice(&from[..length]),
    }
    to.truncate(end);
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Range<u32> {
    let start = all.len() as u32;
    all.extend_from_slice(more);
    start..all.len() as u32
}

/// A row is kept as its table's length, the table and the key; a detail, as its row's number and
/// its own bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalRow<'a> {
    pub kind: Kind,
    pub table: &'a [u8],
    pub key: &'a [u8],
    pub detail: &'a [u8],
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
        self.detail(Kind::Sum, "", amount)
    }

    /// Adds a value to the row's distribution, which is reported as exact percentiles.
    #[inline]
    pub fn observe(self, value: i64) -> Self {
        // With the sign bit flipped, the order of the bytes is the order of the numbers.
        let ordered = (value ^ i64::MIN).to_be_bytes();
        self.detail(Kind::Observations, "", 1)
            .detail(Kind::Value, ordered, 1)
    }

    /// Offers an example. The row shows the commonest ones.
    pub fn sample(self, value: impl Key) -> Self {
        self.detail(Kind::Sample, value, 1)
    }

    /// Adds a named remark, which should be the same whenever the row is counted.
    pub fn label(self, name: &str, value: impl Key) -> Self {
        self.detail(Kind::Label, (name, "\0", value), 1)
    }

    #[inline]
    fn detail(self, kind: Kind, detail: impl Key, amount: u64) -> Self {
        let mut detail = self.tally.intern(kind, self.row as usize, "", detail);
        if let Kind::Sample | Kind::Label = kind {
            detail = self.tally.shown(detail, 0);
        }
        self.tally.current.details.push((detail, amount));
        self
    }
}
