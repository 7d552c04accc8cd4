//! Gathers what the parts of an analysis count for each record.
//!
//! A part counts few different things, so what it counted for a record takes a few bits. Those of
//! many parts are packed into one number for each record, and only distinct numbers are looked at.

use headcount_store::Codes;

use crate::combinations::Combinations;
use crate::tally::{Mark, MarkSets};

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
    pub fn used(&self) -> impl Iterator<Item = Mark> {
        self.parts.iter().flat_map(|(_, marks)| marks).copied()
    }

    /// A code for each record, and by code all that its records are counted in.
    pub fn finish(&self, sets: &mut MarkSets) -> (Vec<u16>, Vec<Mark>) {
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
