//! An expression's text for each record of a block.

use std::borrow::Cow;
use std::rc::Rc;

use headcount_store::{Cell, Dictionary, Values};

use crate::combinations::{Column, Combinations};
use crate::lists::Lists;

/// Receives values one by one.
pub(crate) type Add<'a> = &'a mut dyn FnMut(&[u8]);

/// An expression's values for each record of a block.
#[derive(Clone)]
pub(crate) struct Evaluated {
    /// For each record. Records with the same code have the same values.
    pub codes: Rc<Vec<u16>>,
    pub values: Rc<Values>,
    /// By code: its values in order and with repeats, as places in `values`, where each is only
    /// once. If there are no lists, code 0 has no value and code `n` has the `n`th.
    lists: Option<Rc<Lists>>,
    may_repeat: bool,
}

impl Evaluated {
    pub fn of_column(values: Rc<Values>, codes: Rc<Vec<u16>>) -> Self {
        Self {
            codes,
            values,
            lists: None,
            may_repeat: false,
        }
    }

    /// From lists in none of which a value is repeated.
    pub fn of_sets(values: Values, lists: Lists, codes: Rc<Vec<u16>>) -> Self {
        Self {
            lists: Some(Rc::new(lists)),
            ..Self::of_column(Rc::new(values), codes)
        }
    }

    /// Has `give` add the values of each code below `range`.
    pub fn build(codes: Rc<Vec<u16>>, range: usize, mut give: impl FnMut(u16, Add<'_>)) -> Self {
        let (mut values, mut lists) = (Dictionary::default(), Lists::default());
        let mut may_repeat = false;
        for code in 0..range {
            give(code as u16, &mut |it| lists.items.push(values.intern(it)));
            lists.end();
            may_repeat |= lists.get(code).len() > 1;
        }
        Self {
            may_repeat,
            ..Self::of_sets(values.iter().collect(), lists, codes)
        }
    }

    /// Has `give` add the values of one record for each combination of the columns that occurs.
    pub fn of_combinations(
        columns: &[Column<'_>],
        records: usize,
        mut give: impl FnMut(usize, Add<'_>),
    ) -> Self {
        let combinations = Combinations::of(columns, records);
        let examples = combinations.examples();
        Self::build(Rc::new(combinations.codes), examples.len(), |code, add| {
            if let Some(record) = examples[usize::from(code)] {
                give(record.into(), add);
            }
        })
    }

    /// Whether no record can have more than one value.
    pub fn is_single(&self) -> bool {
        self.lists.is_none()
    }

    /// One more than the highest code.
    pub fn range(&self) -> usize {
        self.lists
            .as_ref()
            .map_or(self.values.len() + 1, |lists| lists.len())
    }

    pub fn column(&self) -> Column<'_> {
        (&self.codes, self.range())
    }

    /// The values of the records with this code, as places in `values`.
    #[inline]
    pub fn places(&self, code: u16) -> impl Iterator<Item = u32> + Clone {
        let (listed, own) = match &self.lists {
            Some(lists) => (lists.get(code.into()), None),
            None => (&[][..], u32::from(code).checked_sub(1)),
        };
        listed.iter().copied().chain(own)
    }

    /// The values of the records with this code.
    #[inline]
    pub fn texts(&self, code: u16) -> impl Iterator<Item = &[u8]> + Clone {
        self.places(code).map(|at| self.values.at(at as usize))
    }

    /// Replaces each value by those that `map` adds for it.
    pub fn flat_map(&self, mut map: impl FnMut(&[u8], Add<'_>)) -> Self {
        Self::build(Rc::clone(&self.codes), self.range(), |code, add| {
            self.texts(code).for_each(|value| map(value, add));
        })
    }

    /// Keeps the first of each record's equal values.
    pub fn distinct(mut self) -> Self {
        if std::mem::take(&mut self.may_repeat) {
            // By value: the last code that has listed it.
            let (mut last_code, mut lists) =
                (vec![usize::MAX; self.values.len()], Lists::default());
            for code in 0..self.range() {
                let is_new =
                    |&at: &u32| std::mem::replace(&mut last_code[at as usize], code) != code;
                lists.push(self.places(code as u16).filter(is_new));
            }
            self.lists = Some(Rc::new(lists));
        }
        self
    }

    /// For each record these values, or the others if it has none of these.
    pub fn or(&self, other: &Self) -> Self {
        let columns = [self.column(), other.column()];
        Self::of_combinations(&columns, self.codes.len(), |record, add| {
            let has_own = self.places(self.codes[record]).next().is_some();
            let chosen = if has_own { self } else { other };
            chosen.texts(chosen.codes[record]).for_each(add);
        })
    }
}

/// A header's combined value. One that the source lost must not pass for an empty one.
pub(crate) fn whole_value(cell: &[u8]) -> Cow<'_, [u8]> {
    match Cell(cell).is_lost() {
        true => Cow::Borrowed(b"(unknown)"),
        false => Cell(cell).combined(),
    }
}
