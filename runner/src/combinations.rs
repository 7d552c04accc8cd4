//! Finds the records that agree in several columns, so that work is done once for all of them.

use std::hash::BuildHasher;

/// A code for each record, and one more than the highest code that there can be.
pub(crate) type Column<'a> = (&'a [u16], usize);

/// Up to this many possible combinations get a code each, whether or not any record has them.
const FEW: usize = 1024;
const MOST: usize = 1 << u16::BITS;
const UNSEEN: u16 = u16::MAX;

/// The distinct combinations of codes in some columns of equal length.
pub(crate) struct Combinations {
    /// For each record, its combination.
    pub codes: Vec<u16>,
    /// One more than the highest code. Some codes may be unused.
    pub range: usize,
    /// By code, unless the codes are made [of digits](Self::as_digits).
    examples: Option<Vec<u16>>,
}

/// A combination of two columns.
pub(crate) struct Pair {
    pub code: usize,
    /// Its code in each column.
    pub parts: [u16; 2],
    pub records: u64,
}

impl Combinations {
    pub fn of(columns: &[Column<'_>], records: usize) -> Self {
        let ranges = columns.iter().map(|&(_, range)| range);
        let range = ranges.clone().fold(1, usize::saturating_mul);
        // A column that is only split in two, as by a filter, needs no hashing either.
        let direct = FEW.max(records / 4).max(2 * ranges.max().unwrap_or(0));
        match range <= direct.min(MOST) {
            true => Self::as_digits(columns, records),
            false => Self::by_hashing(columns, records),
        }
    }

    /// Like [`of`](Self::of), with codes for only these records.
    pub fn among(columns: &[Column<'_>], records: &[u16]) -> Self {
        let codes = Vec::from_iter(columns.iter().map(|it| gather(it.0, records)));
        let columns = codes
            .iter()
            .zip(columns)
            .map(|(codes, it)| (&codes[..], it.1));
        Self::of(&Vec::from_iter(columns), records.len())
    }

    /// Takes each column as one digit of a number.
    fn as_digits(columns: &[Column<'_>], records: usize) -> Self {
        // The first two digits are joined as they are written, which spares two passes.
        let (mut codes, mut range, rest) = match columns {
            [(low, base), (high, high_base), rest @ ..] => {
                let digits = low[..records].iter().zip(*high);
                let codes = digits.map(|(low, high)| low + high * *base as u16);
                (codes.collect(), base * high_base, rest)
            }
            _ => (vec![0_u16; records], 1, columns),
        };
        for &(digits, base) in rest {
            for (code, &digit) in codes.iter_mut().zip(digits) {
                *code += digit * range as u16;
            }
            range *= base;
        }
        Self {
            codes,
            range,
            examples: None,
        }
    }

    fn by_hashing(columns: &[Column<'_>], records: usize) -> Self {
        // Small columns are first joined as digits, which is done for many records at once.
        let (mut joined, mut rest) = (Vec::new(), columns);
        while !rest.is_empty() {
            let ranges = rest.iter().scan(1_usize, |range, column| {
                *range = range.saturating_mul(column.1);
                Some(*range)
            });
            let small;
            (small, rest) = rest.split_at(ranges.take_while(|&it| it <= MOST).count().max(1));
            joined.push(Self::as_digits(small, records));
        }
        let (mut keys, mut range) = (vec![0_u64; records], 1_u64);
        for Self {
            codes: digits,
            range: base,
            ..
        } in joined
        {
            if range.checked_mul(base as u64).is_none() {
                let so_far = Self::of_keys(&keys, range);
                range = so_far.range as u64;
                keys = so_far.codes.into_iter().map(u64::from).collect();
            }
            for (key, digit) in keys.iter_mut().zip(digits) {
                *key += range * u64::from(digit);
            }
            range *= base as u64;
        }
        Self::of_keys(&keys, range)
    }

    /// Numbers keys below `range` by first use, in a hash table that is at most half full.
    pub fn of_keys(keys: &[u64], range: u64) -> Self {
        let size = (2 * keys.len().max(1)).next_power_of_two();
        let shift = u64::BITS - size.ilog2();
        // Keys that fit the table are their own slots. Others are spread by a random factor.
        let factor = match range <= size as u64 {
            true => 1 << shift,
            false => foldhash::quality::RandomState::default().hash_one(range) | 1,
        };
        let (mut slots, mut key_of) = (vec![UNSEEN; size], Vec::new());
        let mut examples = Vec::new();
        let code = |(record, &key): (usize, &u64)| {
            let mut slot = (key.wrapping_mul(factor) >> shift) as usize;
            while let Some(&other) = key_of.get(usize::from(slots[slot])) {
                if other == key {
                    return slots[slot];
                }
                slot = (slot + 1) & (size - 1);
            }
            slots[slot] = key_of.len() as u16;
            key_of.push(key);
            examples.push(record as u16);
            slots[slot]
        };
        let codes = keys.iter().enumerate().map(code).collect();
        let (range, examples) = (key_of.len(), Some(examples));
        Self {
            codes,
            range,
            examples,
        }
    }

    /// Each record is a combination of its own.
    pub fn all_different(records: usize) -> Self {
        let codes = Vec::from_iter(0..records as u16);
        Self {
            examples: Some(codes.clone()),
            codes,
            range: records,
        }
    }

    /// By code: a record that has it.
    pub fn examples(&self) -> Vec<Option<u16>> {
        let examples = self.examples.clone().unwrap_or_else(|| {
            let mut examples = vec![UNSEEN; self.range];
            for (record, &code) in self.codes.iter().enumerate() {
                examples[usize::from(code)] = record as u16;
            }
            examples
        });
        examples
            .into_iter()
            .map(|record| (record != UNSEEN).then_some(record))
            .collect()
    }

    /// The code that a combination has in each of the columns that it is made of.
    #[inline]
    pub fn parts(&self, code: usize, columns: &[Column<'_>]) -> impl Iterator<Item = u16> {
        let example = self.examples.as_ref().map(|it| usize::from(it[code]));
        let mut digits = code as u32;
        columns.iter().map(move |&(codes, base)| match example {
            Some(record) => codes[record],
            None => {
                let digit = digits % base as u32;
                digits /= base as u32;
                digit as u16
            }
        })
    }

    /// Each combination of two columns that occurs, in the order of their codes.
    pub fn pairs(&self, columns: &[Column<'_>; 2]) -> impl Iterator<Item = Pair> {
        let used = (0..).zip(self.counts()).filter(|it| it.1 > 0);
        used.map(|(code, records)| {
            let mut parts = self.parts(code, columns);
            Pair {
                code,
                parts: [(); 2].map(|()| parts.next().unwrap_or(0)),
                records: records.into(),
            }
        })
    }

    /// By code: the number of records.
    pub fn counts(&self) -> Vec<u16> {
        let compared = |code| {
            self.codes
                .iter()
                .map(|&it| u16::from(it == code))
                .sum::<u16>()
        };
        match self.codes.len() / self.range.max(1) {
            // Many records are compared at once, which for a few codes beats a step for each.
            _ if self.range <= 4 => (0..self.range as u16).map(compared).collect(),
            64.. => self.counts_in::<8>(),
            8.. => self.counts_in::<4>(),
            _ => self.counts_in::<2>(),
        }
    }

    /// Neighbours often share a code, and would wait for each other if they shared a counter. So
    /// each code has several, which records take in turn.
    fn counts_in<const COUNTERS: usize>(&self) -> Vec<u16> {
        let mut counts = vec![[0_u32; COUNTERS]; self.range];
        let (turns, rest) = self.codes.as_chunks::<COUNTERS>();
        for codes in turns {
            (0..COUNTERS).for_each(|at| counts[usize::from(codes[at])][at] += 1);
        }
        rest.iter().for_each(|&it| counts[usize::from(it)][0] += 1);
        Vec::from_iter(counts.iter().map(|it| it.iter().sum::<u32>() as u16))
    }
}

/// The codes of some records.
pub(crate) fn gather(codes: &[u16], records: &[u16]) -> Vec<u16> {
    Vec::from_iter(records.iter().map(|&record| codes[usize::from(record)]))
}

/// The places in `marks` that are not 0.
pub(crate) fn marked(marks: &[u16]) -> Vec<u16> {
    const CHUNK: usize = 16;
    let (mut records, mut count) = (vec![0; marks.len() + 1], 0);
    for (first, marks) in (0..).step_by(CHUNK).zip(marks.chunks(CHUNK)) {
        if marks.iter().fold(0, |any, mark| any | mark) != 0 {
            // Writing every place, and moving on only past the marked ones, needs no branch.
            for (at, &mark) in marks.iter().enumerate() {
                records[count] = (first + at) as u16;
                count += usize::from(mark != 0);
            }
        }
    }
    records.truncate(count);
    records
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn records_share_a_code_exactly_when_they_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        let cases: [(usize, &[usize]); 6] = [
            (0, &[5000, 5000]),
            (100, &[]),
            (65_535, &[65_536]),
            (5000, &[3, 7, 2]),
            (65_535, &[300, 300]),
            (5000, &[60_000, 2, 60_000, 60_000, 60_000, 60_000, 3]),
        ];
        for (records, ranges) in cases {
            let mut column = |&range: &usize| {
                let spread = (range / 200).max(1);
                Vec::from_iter(
                    (0..records).map(|_| (random.usize(..range) / spread * spread) as u16),
                )
            };
            let codes = Vec::from_iter(ranges.iter().map(&mut column));
            let columns =
                Vec::from_iter(codes.iter().map(Vec::as_slice).zip(ranges.iter().copied()));
            let combinations = Combinations::of(&columns, records);

            let key = |record: usize| Vec::from_iter(codes.iter().map(|codes| codes[record]));
            let mut expected = HashMap::new();
            (0..records).for_each(|record| *expected.entry(key(record)).or_insert(0) += 1);
            let (counts, examples) = (combinations.counts(), combinations.examples());
            for (record, &code) in combinations.codes.iter().enumerate() {
                let code = usize::from(code);
                assert_eq!(key(examples[code].unwrap().into()), key(record));
                assert!(combinations.parts(code, &columns).eq(key(record)));
                assert_eq!(counts[code], expected[&key(record)]);
            }
        }
    }
}
