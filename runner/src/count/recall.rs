//! Recognises a combination of values from an earlier block, whose codes were different.

use headcount_store::Dictionary;

use crate::data::Coded;

/// Blocks in a row that may have few known combinations, before recalling is paused.
const PATIENCE: u32 = 4;
const PAUSE: u32 = 60;

#[derive(Default)]
pub(super) struct Recall {
    values: Dictionary,
    /// Each is the numbers of its values.
    combinations: Dictionary,
    /// Where combinations do not come again, as with dates, looking for them only costs time.
    poor_blocks: u32,
}

impl Recall {
    /// Whether to recall in the next block.
    pub fn is_worth_trying(&mut self) -> bool {
        if self.poor_blocks > PATIENCE {
            self.poor_blocks = (self.poor_blocks + 1) % PAUSE;
        }
        self.poor_blocks <= PATIENCE
    }

    /// A number for the combination of each of `records`. New ones take the next numbers in turn.
    pub fn numbers(&mut self, columns: &[&Coded], records: &[u16]) -> Vec<u32> {
        let width = columns.len().max(1);
        let mut tuples = vec![0_u32; records.len() * width];
        for (at, column) in columns.iter().enumerate() {
            let codes = (1..column.range()).map(|code| code as u16);
            let values = Vec::from_iter(codes.filter_map(|code| column.stored(code)));
            let mut number_of_code = vec![0];
            self.values
                .intern_all(&values, |number| number_of_code.push(number + 1));
            for (tuple, &record) in tuples.chunks_mut(width).zip(records) {
                tuple[at] = number_of_code[usize::from(column.codes[usize::from(record)])];
            }
        }
        let tuples = Vec::from_iter(tuples.chunks(width).map(bytemuck::cast_slice));
        let (before, mut numbers) = (self.combinations.len(), Vec::with_capacity(records.len()));
        self.combinations
            .intern_all(&tuples, |number| numbers.push(number));
        let is_poor = 2 * (self.combinations.len() - before) > records.len();
        self.poor_blocks = if is_poor { self.poor_blocks + 1 } else { 0 };
        numbers
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.combinations.clear();
    }

    pub fn size(&self) -> usize {
        self.values.size() + self.combinations.size()
    }
}
