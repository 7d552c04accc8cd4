//! Codes as runs of records that share one.

use super::{Damage, MALFORMED, RUNS, check_range};

/// The codes of a column in which neighbours mostly have the same, as they do for pages.
#[derive(Clone, Debug)]
pub struct Runs {
    /// The code of each run of records.
    pub codes: Vec<u16>,
    /// The number of records in each run.
    pub lengths: Vec<u8>,
}

impl Runs {
    /// `None` unless the codes are stored as runs.
    pub(in crate::file) fn decode(
        input: &[u8],
        records: usize,
        distinct: usize,
    ) -> Result<Option<Self>, Damage> {
        let runs = input.strip_prefix(&[RUNS]);
        runs.map(|it| Self::read(it, records, distinct)).transpose()
    }

    pub(super) fn read(input: &[u8], records: usize, distinct: usize) -> Result<Self, Damage> {
        let (codes, lengths) = input.split_at(input.len() / 3 * 2);
        let codes = Vec::from_iter(codes.as_chunks().0.iter().copied().map(u16::from_le_bytes));
        check_range(&codes, distinct)?;
        let runs = Self {
            codes,
            lengths: lengths.to_vec(),
        };
        let is_sound = runs.codes.len() == lengths.len() && runs.records() == records;
        is_sound.then_some(runs).ok_or(MALFORMED)
    }

    fn records(&self) -> usize {
        self.lengths.iter().map(|&it| usize::from(it)).sum()
    }

    /// A code for each record.
    pub fn to_dense(&self) -> Vec<u16> {
        /// Every run writes at least this many codes, and the next run overwrites the excess.
        const STRIDE: usize = 32;
        let (mut all, mut at) = (vec![0; self.records() + STRIDE], 0);
        for (&code, &length) in self.codes.iter().zip(&self.lengths) {
            let length = usize::from(length);
            // Writing more than a short run needs is quicker than a loop of varying length.
            all[at..at + STRIDE].fill(code);
            if length > STRIDE {
                all[at..at + length].fill(code);
            }
            at += length;
        }
        all.truncate(at);
        all
    }
}
