use super::Values;
use crate::error::Damage;
use crate::{MAX_BLOCK_BYTES, varint};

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
        let mut shapes = Self {
            columns: Vec::with_capacity(values.size()),
            ends: vec![0],
            codes,
        };
        for mut shape in values.iter() {
            while !shape.is_empty() {
                let column = varint::read(&mut shape).filter(|&column| column < columns as u64);
                shapes.columns.push(column.ok_or(malformed)? as u32);
            }
            shapes.ends.push(shapes.columns.len() as u32);
        }
        // A line takes at least 4 bytes in a batch.
        let lines = || shapes.codes.iter().map(|&code| shapes.shape(code).len());
        if shapes.codes.contains(&0) || lines().sum::<usize>() > MAX_BLOCK_BYTES / 4 {
            return Err(malformed);
        }
        Ok(shapes)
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
