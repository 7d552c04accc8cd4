//! Finds the records of a block that agree in every interesting field.

use foldhash::HashMap;

/// Up to this many possible keys, a plain table is quicker than hashing.
const TABLE_LIMIT: u64 = 1 << 18;
const UNSEEN: u16 = u16::MAX;

pub(super) struct Combinations {
    /// For each record of the block, its combination. It means nothing for unselected records.
    pub of_record: Vec<u16>,
    /// For each combination, the first record that has it.
    pub first_record: Vec<u16>,
}

impl Combinations {
    /// `columns` are codes for every record, each with one more than its highest code.
    pub fn find(columns: &[(&[u16], usize)], records: &[u16]) -> Self {
        let mut keys = vec![0_u32; span(records)];
        let mut range = 1;
        for &(codes, codes_range) in columns {
            if range * codes_range as u64 > u64::from(u32::MAX) {
                let so_far = Self::number(&keys, range, records);
                range = so_far.first_record.len() as u64;
                keys = so_far.of_record.into_iter().map(u32::from).collect();
            }
            for (key, &code) in keys.iter_mut().zip(codes) {
                *key = *key * codes_range as u32 + u32::from(code);
            }
            range *= codes_range as u64;
        }
        Self::number(&keys, range, records)
    }

    /// Each record is a combination of its own.
    pub fn all_different(records: &[u16]) -> Self {
        Self::with(records, |_, next| next)
    }

    fn number(keys: &[u32], range: u64, records: &[u16]) -> Self {
        if range <= TABLE_LIMIT {
            let mut table = vec![UNSEEN; range as usize];
            Self::with(records, |record, next| {
                let number = &mut table[keys[record] as usize];
                *number = next.min(*number);
                *number
            })
        } else {
            let mut table = HashMap::with_capacity_and_hasher(records.len() / 4, <_>::default());
            Self::with(records, |record, next| {
                *table.entry(keys[record]).or_insert(next)
            })
        }
    }

    /// `number` gives a record's combination, which is `next` if it is a new one.
    #[inline]
    fn with(records: &[u16], mut number: impl FnMut(usize, u16) -> u16) -> Self {
        let mut of_record = vec![0; span(records)];
        let mut first_record = Vec::new();
        for &record in records {
            let next = first_record.len() as u16;
            let combination = number(record.into(), next);
            of_record[usize::from(record)] = combination;
            if combination == next {
                first_record.push(record);
            }
        }
        Self {
            of_record,
            first_record,
        }
    }
}

/// Records are in ascending order.
fn span(records: &[u16]) -> usize {
    records.last().map_or(0, |&last| usize::from(last) + 1)
}
