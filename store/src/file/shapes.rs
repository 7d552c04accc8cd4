use super::Column;
use crate::error::Damage;
use crate::{MAX_BLOCK_BYTES, varint};

/// Each record's shape: the columns of its facts and lines, in order and with repeats.
///
/// Shapes say which records have a field without any of its values being read.
#[derive(Debug, Default)]
pub struct Shapes {
    columns: Vec<u32>,
    /// The shape with code `c` ends at `ends[c]`.
    ends: Vec<u32>,
    codes: Vec<u16>,
}

impl Shapes {
    pub(super) fn decode(bytes: &[u8], records: usize, columns: usize) -> Result<Self, Damage> {
        let malformed = Damage("the shapes cannot be decoded");
        let stored = Column::decode(bytes)?;
        let mut shapes = Self::default();
        shapes.ends.push(0);
        for mut shape in stored.values() {
            while !shape.is_empty() {
                let column = varint::read(&mut shape).filter(|&column| column < columns as u64);
                shapes.columns.push(column.ok_or(malformed)? as u32);
            }
            shapes.ends.push(shapes.columns.len() as u32);
        }
        shapes.codes = stored.codes;
        let lines: usize = shapes.codes.iter().map(|&c| shapes.shape(c).len()).sum();
        // A line takes at least 4 bytes in a batch.
        if shapes.codes.len() != records || lines > MAX_BLOCK_BYTES / 4 {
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

    /// For each record, 1 if it has the field in this column and 0 if not.
    pub fn presence(&self, column: usize) -> Vec<u16> {
        let mut has = vec![0_u8; self.ends.len()];
        for code in 1..=self.distinct() as u16 {
            has[usize::from(code)] = u8::from(self.shape(code).contains(&(column as u32)));
        }
        let present = |&code: &u16| u16::from(has[usize::from(code)]);
        self.codes.iter().map(present).collect()
    }
}
