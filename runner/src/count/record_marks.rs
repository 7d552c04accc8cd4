//! Gathers what the parts of an analysis count for each record, into the [layers](Layer) of a
//! block's outcomes.
//!
//! A part counts few different things, so what it counted for a record takes a few bits. Those of
//! many parts are packed into one number for each record, and only distinct numbers are looked at.

use std::rc::Rc;

use foldhash::HashSet;
use headcount_store::Codes;

use super::outcomes::{Layer, Limit, Stop};
use crate::combinations::Combinations;
use crate::data::Frame;
use crate::lists::Lists;
use crate::tally::{Mark, MarkSets};
use crate::{Error, Tally};

pub(super) struct RecordMarks {
    packed: Vec<u64>,
    /// The bits of `packed` that are in use.
    bits: u32,
    /// For each part so far, its first bit and the mark that each value of its bits stands for. 0
    /// stands for nothing.
    parts: Vec<(u32, Vec<Mark>)>,
    /// By the index of a mark: its value in the part that is being added, or 0.
    value_of: Vec<u32>,
}

/// The bits that tell this many values apart.
fn bits_for(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}

impl RecordMarks {
    pub fn new(records: usize) -> Self {
        Self {
            packed: vec![0; records],
            bits: 0,
            parts: Vec::new(),
            value_of: Vec::new(),
        }
    }

    /// Adds to each record the mark for its code.
    pub fn add(&mut self, codes: &Codes, marks: impl Iterator<Item = Mark>, sets: &mut MarkSets) {
        let mut distinct = vec![Mark::NOTHING];
        let values = Vec::from_iter(marks.map(|mark| {
            if self.value_of.len() <= mark.index() {
                self.value_of.resize(2 * mark.index() + 1, 0);
            }
            let value = &mut self.value_of[mark.index()];
            if *value == 0 && mark != Mark::NOTHING {
                *value = distinct.len() as u32;
                distinct.push(mark);
            }
            *value
        }));
        distinct
            .iter()
            .for_each(|mark| self.value_of[mark.index()] = 0);
        if distinct.len() == 1 {
            return;
        }
        if self.bits + bits_for(distinct.len()) > u64::BITS {
            let (codes, mut marks) = self.finish(sets);
            self.packed = codes.into_iter().map(|code| u64::from(code) + 1).collect();
            marks.insert(0, Mark::NOTHING);
            (self.bits, self.parts) = (bits_for(marks.len()), vec![(0, marks)]);
        }
        let shift = self.bits;
        let shifted = Vec::from_iter(values.into_iter().map(|value| u64::from(value) << shift));
        let own = codes.codes.iter().map(|&code| shifted[usize::from(code)]);
        match &codes.records {
            None => self
                .packed
                .iter_mut()
                .zip(own)
                .for_each(|(all, own)| *all |= own),
            Some(records) => records
                .iter()
                .zip(own)
                .for_each(|(&at, own)| self.packed[usize::from(at)] |= own),
        }
        self.bits += bits_for(distinct.len());
        self.parts.push((shift, distinct));
    }

    /// Every mark that has been added.
    fn used(&self) -> impl Iterator<Item = Mark> {
        self.parts.iter().flat_map(|(_, marks)| marks).copied()
    }

    /// A code for each record, and by code all that its records are counted in.
    fn finish(&self, sets: &mut MarkSets) -> (Vec<u16>, Vec<Mark>) {
        if self.parts.len() <= 1 && self.bits <= u16::BITS {
            let marks = self
                .parts
                .first()
                .map_or(vec![Mark::NOTHING], |it| it.1.clone());
            return (
                self.packed.iter().map(|&value| value as u16).collect(),
                marks,
            );
        }
        let range = 1_u64.checked_shl(self.bits).unwrap_or(u64::MAX);
        let (combinations, mut own) = (Combinations::of_keys(&self.packed, range), Vec::new());
        let part_at: [usize; 64] =
            std::array::from_fn(|bit| self.parts.partition_point(|it| it.0 as usize <= bit) - 1);
        let marks = combinations.examples().into_iter().flatten().map(|record| {
            // Most parts count nothing for a record, so only the bits that are set are looked at.
            let mut packed = self.packed[usize::from(record)];
            own.clear();
            while packed != 0 {
                let (shift, marks) = &self.parts[part_at[packed.trailing_zeros() as usize]];
                let value = (packed >> shift) & (marks.len().next_power_of_two() as u64 - 1);
                own.push(marks[value as usize]);
                packed ^= value << shift;
            }
            sets.union(&own)
        });
        let marks = marks.collect();
        (combinations.codes, marks)
    }
}

/// A header column, and the mark that all its values have.
pub(super) type ColumnMark = (usize, Mark);

/// Gives the marks in `by_column` to the records that have those columns. The ones that share no item
/// with anything else get a second layer.
pub(super) fn layers(
    mut marks: RecordMarks,
    mut by_column: Vec<ColumnMark>,
    tally: &mut Tally,
    frame: &mut Frame<'_>,
    limit: Limit,
) -> Result<Vec<Layer>, Stop> {
    let apart = take_unrelated(&mut by_column, &marks, tally);
    if !by_column.is_empty() {
        let ((codes, by_shape), records) = (marks_by_shape(&by_column, tally, frame)?, None);
        marks.add(
            &Codes { records, codes },
            by_shape.into_iter(),
            &mut tally.sets,
        );
    }
    let second = (!apart.is_empty()).then(|| marks_by_shape(&apart, tally, frame));
    let second = second.transpose()?;
    let (mut layers, items) = (Vec::new(), tally.items.len());
    for (codes, marks) in [marks.finish(&mut tally.sets)].into_iter().chain(second) {
        let (codes, mut lists) = (Rc::new(codes), Lists::default());
        for mark in marks {
            tally.sets.expand(mark, items, &mut lists.items);
            lists.end();
            limit.check(lists.size())?;
        }
        layers.push(Layer { codes, lists });
    }
    Ok(layers)
}

/// Each record's shape, and by shape the marks of those of these columns that it has.
fn marks_by_shape(
    by_column: &[ColumnMark],
    tally: &mut Tally,
    frame: &mut Frame<'_>,
) -> Result<(Vec<u16>, Vec<Mark>), Error> {
    let (shapes, sets) = (frame.shapes()?, &mut tally.sets);
    let mut of_column = vec![Mark::NOTHING; frame.names().len()];
    for &(column, mark) in by_column {
        of_column[column] = match of_column[column] {
            Mark::NOTHING => mark,
            earlier => sets.union(&[earlier, mark]),
        };
    }
    let (mut by_shape, mut marks) = (vec![Mark::NOTHING], Vec::new());
    for shape in 1..=shapes.distinct() as u16 {
        let all = shapes.shape(shape).iter().map(|&it| of_column[it as usize]);
        marks.clear();
        marks.extend(all.filter(|&mark| mark != Mark::NOTHING));
        by_shape.push(sets.union(&marks));
    }
    Ok((shapes.codes()[..frame.records].to_vec(), by_shape))
}

/// Takes the columns that have no item in common with `marks`, or with the columns that stay.
fn take_unrelated(
    by_column: &mut Vec<ColumnMark>,
    marks: &RecordMarks,
    tally: &mut Tally,
) -> Vec<ColumnMark> {
    if by_column.is_empty() {
        return Vec::new();
    }
    let (sets, items) = (&mut tally.sets, tally.items.len());
    let used = sets.union(&Vec::from_iter(marks.used()));
    let mut items_of = |mark| {
        let mut own = Vec::new();
        sets.expand(mark, items, &mut own);
        own
    };
    let mut others = HashSet::from_iter(items_of(used));
    if others.is_empty() {
        return Vec::new();
    }
    let mut apart = Vec::from_iter(by_column.drain(..).map(|it| (it, items_of(it.1))));
    // A column that joins the others can draw more after it.
    loop {
        let is_shared = |(_, own): &mut (_, Vec<u32>)| own.iter().any(|it| others.contains(it));
        let shared = Vec::from_iter(apart.extract_if(.., is_shared));
        if shared.is_empty() {
            return apart.into_iter().map(|(column, _)| column).collect();
        }
        for (column, own) in shared {
            by_column.push(column);
            others.extend(own);
        }
    }
}
