//! The `--by` groups that each record of a block is in.

use headcount_store::Dictionary;

use super::key::{UNGROUPED, write_group_value};
use crate::Error;
use crate::combinations::{Column, Combinations};
use crate::expression::Evaluated;
use crate::lists::Lists;

/// Expressions with several values multiply. This is the most groups for one response.
const MAX_GROUPS_OF_A_RESPONSE: usize = 100_000;

pub(crate) struct Groups {
    /// For each record, 1 if it is selected and 0 if not.
    pub marks: Vec<u16>,
    /// For each record. Records with the same code are in the same groups.
    pub codes: Vec<u16>,
    /// By code: its groups, as numbers in `keys`. A record that is not selected is in none.
    pub lists: Lists,
    /// It begins with [`UNGROUPED`].
    pub keys: Dictionary,
}

impl Groups {
    pub fn new(marks: Vec<u16>, by: &[Evaluated]) -> Result<Self, Error> {
        let (mut lists, mut keys) = (Lists::default(), Dictionary::default());
        let ungrouped = keys.intern(UNGROUPED);
        if by.is_empty() {
            lists.push([]);
            lists.push([ungrouped]);
            let codes = marks.clone();
            return Ok(Self {
                marks,
                codes,
                lists,
                keys,
            });
        }
        let columns = by.iter().map(Evaluated::column).chain([(&marks[..], 2)]);
        let combinations = Combinations::of(&Vec::from_iter(columns), marks.len());
        for example in combinations.examples() {
            if let Some(record) = example.map(usize::from).filter(|&it| marks[it] == 1) {
                let mut add = |group: &[u8]| lists.items.push(keys.intern(group));
                check_number_of_groups(by, record)?;
                for_each_group(by, record, &mut Vec::new(), &mut add);
            }
            lists.end();
        }
        let codes = combinations.codes;
        Ok(Self {
            marks,
            codes,
            lists,
            keys,
        })
    }

    pub fn column(&self) -> Column<'_> {
        (&self.codes, self.lists.len())
    }

    /// Whether there is a `--by`.
    pub fn are_several(&self) -> bool {
        self.keys.len() > 1
    }
}

fn check_number_of_groups(by: &[Evaluated], record: usize) -> Result<(), Error> {
    let values = by
        .iter()
        .map(|by| by.places(by.codes[record]).count().max(1));
    match values.fold(1, usize::saturating_mul) {
        ..=MAX_GROUPS_OF_A_RESPONSE => Ok(()),
        _ => Err(Error::Usage(format!(
            "--by puts one response in more than {MAX_GROUPS_OF_A_RESPONSE} groups; group by \
             fewer expressions, or leave such responses out with --where"
        ))),
    }
}

/// Visits every way to go on from `start` with one value of each of `by`.
fn for_each_group(
    by: &[Evaluated],
    record: usize,
    start: &mut Vec<u8>,
    visit: &mut impl FnMut(&[u8]),
) {
    let Some((first, rest)) = by.split_first() else {
        return visit(start);
    };
    let places = first.places(first.codes[record]);
    let absent = places.clone().next().is_none().then_some(None);
    let length = start.len();
    for value in places
        .map(|at| Some(first.values.at(at as usize)))
        .chain(absent)
    {
        write_group_value(start, value);
        for_each_group(rest, record, start, visit);
        start.truncate(length);
    }
}
