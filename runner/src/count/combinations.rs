//! Finds the records of a block that agree in every interesting field.

use std::hash::BuildHasher;

/// A table of this many slots is at most half full.
const SLOT_BITS: u32 = 17;
const SLOTS: usize = 1 << SLOT_BITS;
const UNSEEN: u16 = u16::MAX;

pub(super) struct Combinations {
    /// For each record of the block, its combination. It means nothing for unselected records.
    pub of_record: Vec<u16>,
    /// For each combination, a record that has it.
    pub examples: Vec<u16>,
}

impl Combinations {
    /// `columns` are codes for every record, each with one more than its highest code.
    pub fn find(columns: &[(&[u16], usize)], records: &[u16]) -> Self {
        if let [(codes, range)] = *columns {
            return Self::of_one_column(codes, range, records);
        }
        let mut keys = vec![0_u64; span(records)];
        let mut range = 1_u64;
        for &(codes, codes_range) in columns {
            if range.checked_mul(codes_range as u64).is_none() {
                let so_far = Self::number(&keys, range, records);
                range = so_far.examples.len() as u64;
                keys = so_far.of_record.into_iter().map(u64::from).collect();
            }
            for (key, &code) in keys.iter_mut().zip(codes) {
                *key += range * u64::from(code);
            }
            range *= codes_range as u64;
        }
        Self::number(&keys, range, records)
    }

    /// Each record is a combination of its own.
    pub fn all_different(records: &[u16]) -> Self {
        Self::with(records, |_, next| next)
    }

    fn of_one_column(codes: &[u16], range: usize, records: &[u16]) -> Self {
        let mut number_of = vec![UNSEEN; range];
        for &record in records {
            number_of[usize::from(codes[usize::from(record)])] = record;
        }
        let mut examples = Vec::new();
        for number in &mut number_of {
            examples.extend(Some(*number).filter(|&record| record != UNSEEN));
            *number = examples.len().saturating_sub(1) as u16;
        }
        let of_record = codes.iter().map(|&code| number_of[usize::from(code)]);
        Self {
            of_record: of_record.collect(),
            examples,
        }
    }

    fn number(keys: &[u64], range: u64, records: &[u16]) -> Self {
        // Keys that fit the table are their own slots. Others are spread by a random factor.
        let factor = match range <= SLOTS as u64 {
            true => 1 << (u64::BITS - SLOT_BITS),
            false => foldhash::quality::RandomState::default().hash_one(range) | 1,
        };
        let mut slots = vec![UNSEEN; SLOTS];
        let mut key_of = Vec::new();
        Self::with(records, |record, next| {
            let key = keys[record];
            let mut slot = (key.wrapping_mul(factor) >> (u64::BITS - SLOT_BITS)) as usize;
            while let Some(&other) = key_of.get(usize::from(slots[slot])) {
                if other == key {
                    return slots[slot];
                }
                slot = (slot + 1) % SLOTS;
            }
            key_of.push(key);
            slots[slot] = next;
            next
        })
    }

    /// `number` gives a record's combination, which is `next` if it is a new one.
    #[inline]
    fn with(records: &[u16], mut number: impl FnMut(usize, u16) -> u16) -> Self {
        let mut of_record = vec![0; span(records)];
        let mut examples = Vec::new();
        for &record in records {
            let next = examples.len() as u16;
            let combination = number(record.into(), next);
            of_record[usize::from(record)] = combination;
            if combination == next {
                examples.push(record);
            }
        }
        Self {
            of_record,
            examples,
        }
    }
}

/// Records are in ascending order.
fn span(records: &[u16]) -> usize {
    records.last().map_or(0, |&last| usize::from(last) + 1)
}
