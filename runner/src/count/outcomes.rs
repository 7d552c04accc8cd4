//! What each record of a block is counted in.
//!
//! Many records are counted in just the same rows: they have one *outcome*.

use std::rc::Rc;

use headcount_store::Values;

use super::amounts::Amounts;
use crate::Error;
use crate::combinations::Column;
use crate::expression::{Evaluated, Numbers};
use crate::lists::Lists;
use crate::tally::{Item, Items};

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
    /// A record is counted in the items of its outcome in each layer. No item is in two layers, and
    /// those with amounts or numbers are in the first.
    ///
    /// Which headers a record has and what is wrong with them vary apart. Two layers then have far
    /// fewer outcomes than one, which would need one for every pair.
    pub layers: Vec<Layer>,
    items: ItemTable<'a>,
    pub amounts: Amounts,
    /// For `stats`, the numbers of each outcome.
    pub numbers: Option<Numbers>,
    /// Whether outcomes with different numbers need not be told apart once those are counted.
    pub may_share_codes: bool,
}

pub(crate) struct Layer {
    /// For each record, its outcome. It means nothing for a record that is not selected.
    pub codes: Rc<Vec<u16>>,
    /// By outcome: its items, each once.
    pub lists: Lists,
}

impl Layer {
    pub fn column(&self) -> Column<'_> {
        (&self.codes, self.lists.len())
    }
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
            layers: vec![Layer {
                codes: evaluated.codes,
                lists,
            }],
            items: ItemTable::Values {
                population,
                table,
                values: evaluated.values,
            },
            amounts: Amounts::default(),
            numbers: None,
            may_share_codes: false,
        }
    }

    pub(super) fn of_items(layers: Vec<Layer>, items: Items, amounts: Amounts) -> Self {
        Self {
            layers,
            items: ItemTable::Counted(items),
            amounts,
            numbers: None,
            may_share_codes: false,
        }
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
