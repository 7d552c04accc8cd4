use std::rc::Rc;

use headcount_store::{Dictionary, Values};

use crate::combinations::Column;
use crate::lists::Lists;

/// An expression's values for each record of a block.
#[derive(Clone)]
pub(crate) struct Evaluated {
    /// For each record. Records with the same code have the same values.
    pub codes: Rc<Vec<u16>>,
    pub values: Rc<Values>,
    /// By code: its values without repeats, as places in `values`. If there are no lists, code 0
    /// has no value and code `n` has the `n`th.
    lists: Option<Rc<Lists>>,
}

impl Evaluated {
    pub fn of_column(values: Rc<Values>, codes: Rc<Vec<u16>>) -> Self {
        let lists = None;
        Self {
            codes,
            values,
            lists,
        }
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

    /// Replaces each value by those that `map` adds for it.
    pub fn flat_map(&self, mut map: impl FnMut(&[u8], &mut dyn FnMut(&[u8]))) -> Self {
        let (mut values, mut lists) = (Dictionary::default(), Lists::default());
        // By new value: the last code that has listed it.
        let mut last_code = Vec::new();
        for code in 0..self.range() {
            for place in self.places(code as u16) {
                map(self.values.at(place as usize), &mut |value| {
                    let place = values.intern(value);
                    last_code.resize(values.len(), usize::MAX);
                    if std::mem::replace(&mut last_code[place as usize], code) != code {
                        lists.items.push(place);
                    }
                });
            }
            lists.end();
        }
        Self {
            codes: Rc::clone(&self.codes),
            values: Rc::new(values.iter().collect()),
            lists: Some(Rc::new(lists)),
        }
    }
}
