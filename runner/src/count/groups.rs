//! The `--by` groups that each record of a block is in.

use std::rc::Rc;

use foldhash::HashSet;
use headcount_store::{Dictionary, Spool};

use super::key::{OTHER_GROUPS, Place, RowKey, UNGROUPED, write_group_value};
use super::sums::{Sums, SumsBuilder};
use crate::Error;
use crate::combinations::{Column, Combinations, gather};
use crate::data::Frame;
use crate::expression::{Evaluated, Expression};
use crate::lists::Lists;

/// Expressions with several values multiply. This is the most groups for one response.
const MAX_GROUPS_OF_A_RESPONSE: usize = 100_000;
const FEW: usize = 256;

/// How records are put in groups.
#[derive(Default)]
pub(crate) struct Grouping {
    pub by: Vec<Expression>,
    /// The groups that will be shown, if those are known before the scan. A record that is in none
    /// of them is in [`OTHER_GROUPS`].
    pub shown: Option<HashSet<Vec<u8>>>,
}

impl Grouping {
    /// The groups of the records that `marks` selects.
    pub fn apply(&self, frame: &mut Frame<'_>, marks: Vec<u16>) -> Result<Groups, Error> {
        let values = self.by.iter().map(|by| by.evaluate(frame));
        let groups = Groups::new(marks.into(), &values.collect::<Result<Vec<_>, _>>()?)?;
        Ok(match &self.shown {
            Some(shown) => groups.keep_only(shown),
            None => groups,
        })
    }
}

pub(crate) struct Groups {
    /// For each record, 1 if it is selected and 0 if not.
    pub marks: Rc<Vec<u16>>,
    /// For each record. Records with the same code are in the same groups.
    pub codes: Rc<Vec<u16>>,
    /// By code: its groups, as numbers in `keys`. A record that is not selected is in none.
    pub lists: Lists,
    /// It begins with [`UNGROUPED`].
    pub keys: Dictionary,
}

impl Groups {
    fn new(marks: Rc<Vec<u16>>, by: &[Evaluated]) -> Result<Self, Error> {
        let (mut lists, mut keys) = (Lists::default(), Dictionary::default());
        let ungrouped = keys.intern(UNGROUPED);
        if by.is_empty() {
            lists.push([]);
            lists.push([ungrouped]);
            let codes = Rc::clone(&marks);
            return Ok(Self {
                marks,
                codes,
                lists,
                keys,
            });
        }
        let columns = by.iter().map(Evaluated::column).chain([(&marks[..], 2)]);
        let columns = Vec::from_iter(columns);
        let combinations = Combinations::of(&columns, marks.len());
        // Naming a few groups that no record is in is quicker than finding out which they are.
        let is_few = combinations.range <= FEW && by.iter().all(Evaluated::is_single);
        let examples = (!is_few).then(|| combinations.examples());
        let (mut codes, mut group) = (Vec::new(), Vec::new());
        for code in 0..combinations.range {
            if examples.as_ref().is_none_or(|it| it[code].is_some()) {
                codes.clear();
                codes.extend(combinations.parts(code, &columns));
                if codes.pop() == Some(1) {
                    let mut add = |group: &[u8]| lists.items.push(keys.intern(group));
                    check_number_of_groups(by, &codes)?;
                    for_each_group(by, &codes, &mut group, &mut add);
                }
            }
            lists.end();
        }
        let codes = combinations.codes.into();
        Ok(Self {
            marks,
            codes,
            lists,
            keys,
        })
    }

    fn keep_only(self, shown: &HashSet<Vec<u8>>) -> Self {
        let is_shown = Vec::from_iter(self.keys.iter().map(|key| shown.contains(key)));
        let (mut lists, mut keys) = (Lists::default(), self.keys);
        let (others, mut code_of_others) = (keys.intern(OTHER_GROUPS), None);
        let new_code = |code: usize| {
            let (own, start) = (self.lists.get(code), lists.items.len());
            let kept = own.iter().filter(|&&group| is_shown[group as usize]);
            lists.items.extend(kept);
            let is_other = !own.is_empty() && lists.items.len() == start;
            lists.push(is_other.then_some(others));
            match is_other {
                true => *code_of_others.get_or_insert(code as u16),
                false => code as u16,
            }
        };
        let new_codes = Vec::from_iter((0..self.lists.len()).map(new_code));
        Self {
            marks: self.marks,
            codes: gather(&new_codes, &self.codes).into(),
            lists,
            keys,
        }
    }

    /// The responses of each group that has any.
    pub fn totals(&self, spool: &Spool) -> Result<Sums, Error> {
        let mut responses = vec![0; self.keys.len()];
        for &code in self.codes.iter() {
            for &group in self.lists.get(code.into()) {
                responses[group as usize] += 1;
            }
        }
        let (mut sums, place, key) = (SumsBuilder::default(), Place::Totals, &[]);
        for (group, responses) in self.keys.iter().zip(responses).filter(|it| it.1 > 0) {
            sums.push(responses, |out| RowKey { group, place, key }.write(out));
        }
        Ok(sums.finish(spool)?.0)
    }

    pub fn column(&self) -> Column<'_> {
        (&self.codes, self.lists.len())
    }

    /// Whether there is a `--by`.
    pub fn are_several(&self) -> bool {
        self.keys.len() > 1
    }
}

fn check_number_of_groups(by: &[Evaluated], codes: &[u16]) -> Result<(), Error> {
    let values = by
        .iter()
        .zip(codes)
        .map(|(by, &code)| by.places(code).count().max(1));
    match values.fold(1, usize::saturating_mul) {
        ..=MAX_GROUPS_OF_A_RESPONSE => Ok(()),
        _ => Err(Error::Usage(format!(
            "--by puts one response in more than {MAX_GROUPS_OF_A_RESPONSE} groups; group by \
             fewer expressions, or leave such responses out with --where"
        ))),
    }
}

/// Visits every way to go on from `start` with one value of each of `by`, at these codes.
fn for_each_group(
    by: &[Evaluated],
    codes: &[u16],
    start: &mut Vec<u8>,
    visit: &mut impl FnMut(&[u8]),
) {
    let Some((first, rest)) = by.split_first() else {
        return visit(start);
    };
    let places = first.places(codes[0]);
    let absent = places.clone().next().is_none().then_some(None);
    let length = start.len();
    for value in places
        .map(|at| Some(first.values.at(at as usize)))
        .chain(absent)
    {
        write_group_value(start, value);
        for_each_group(rest, &codes[1..], start, visit);
        start.truncate(length);
    }
}
