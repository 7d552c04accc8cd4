use std::hint::select_unpredictable;

use super::Values;
use crate::MAX_BLOCK_BYTES;
use crate::error::Damage;

/// Each record's shape: the columns of its facts and lines, in order and with repeats.
#[derive(Debug, Default)]
pub struct Shapes {
    columns: Vec<u32>,
    /// The shape with code `c` ends at `ends[c]`.
    ends: Vec<u32>,
    codes: Vec<u16>,
}

impl Shapes {
    /// Each of `values` is a list of numbers below `columns`, and `codes` has one for each record.
    pub(super) fn decode(values: &Values, codes: Vec<u16>, columns: usize) -> Result<Self, Damage> {
        let malformed = Damage("the shapes cannot be decoded");
        let (mut all, mut count, mut ends) = (vec![0; values.size()], 0, vec![0]);
        for shape in values.iter() {
            // These varints have one byte or two in no pattern, so they are read without a branch.
            let (mut number, mut shift) = (0_u32, 0);
            for &byte in shape {
                number |= u32::from(byte & 0x7f).wrapping_shl(shift);
                all[count] = number;
                let is_last = byte < 0x80;
                count += usize::from(is_last);
                number = select_unpredictable(is_last, 0, number);
                shift = select_unpredictable(is_last, 0, shift + 7);
            }
            if shift != 0 {
                return Err(malformed);
            }
            ends.push(count as u32);
        }
        all.truncate(count);
        let highest = all.iter().fold(0, |highest, &column| column.max(highest));
        let longest = ends.windows(2).map(|it| (it[1] - it[0]) as usize).max();
        let shapes = Self {
            columns: all,
            ends,
            codes,
        };
        // A line takes at least 4 bytes in a batch.
        let fits = |lines: usize| lines <= MAX_BLOCK_BYTES / 4;
        let lines = || shapes.codes.iter().map(|&code| shapes.shape(code).len());
        let is_sound = (count == 0 || (highest as usize) < columns)
            && !shapes.codes.contains(&0)
            && (fits(longest.unwrap_or(0) * shapes.codes.len()) || fits(lines().sum()));
        is_sound.then_some(shapes).ok_or(malformed)
    }

    /// The number of distinct shapes, which is also the highest code.
    pub fn distinct(&self) -> usize {
        self.ends.len() - 1
    }

    /// The code of each record's shape, from 1.
    pub fn codes(&self) -> &[u16] {
        &self.codes
    }

    /// The columns in the shape with this code.
    #[inline]
    pub fn shape(&self, code: u16) -> &[u32] {
        let code = usize::from(code);
        &self.columns[self.ends[code - 1] as usize..self.ends[code] as usize]
    }
}
