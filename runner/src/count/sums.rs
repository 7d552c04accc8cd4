//! One block's amounts by key.
//!
//! They are laid out in buckets by their keys' hashes, so that one range of hashes can be
//! [added up](super::add_up()) at a time, and one key found without reading the others.

use std::borrow::Cow;
use std::ops::Range;

use headcount_store::{Chunk, Spool, prefetch, varint};
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

/// A block's sums are in at most two to this power buckets.
pub(super) const MAX_BUCKET_BITS: u32 = 8;
const SUMS_IN_A_BUCKET: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Sum<'a> {
    pub hash: u32,
    pub key: &'a [u8],
    pub amount: u64,
}

impl Sum<'_> {
    /// Each sum is its hash, its amount and its key's length, and then the key.
    #[inline]
    pub(super) fn write(self, out: &mut Vec<u8>) {
        out.extend(self.hash.to_le_bytes());
        varint::write(out, self.amount);
        varint::write(out, self.key.len() as u64);
        out.extend_from_slice(self.key);
    }
}

/// It is the same on every machine, since partials hold it.
#[inline]
pub(crate) fn hash(key: &[u8]) -> u32 {
    xxh3_64(key) as u32
}

/// The first `bits` bits of a number made from the hash. Hash tables use the hash's own bits, which
/// must not be alike throughout a partition.
#[inline]
pub(super) fn bucket(hash: u32, bits: u32) -> usize {
    (u64::from(hash.wrapping_mul(0x9e37_79b1)) << bits >> u32::BITS) as usize
}

/// The sums that were [written](Sum::write) one after another.
#[inline]
pub(crate) fn read(mut bytes: &[u8]) -> impl Iterator<Item = Sum<'_>> {
    std::iter::from_fn(move || {
        let hash;
        (hash, bytes) = bytes.split_first_chunk()?;
        let amount = varint::read(&mut bytes)?;
        let length = usize::try_from(varint::read(&mut bytes)?).ok()?;
        let (hash, key) = (u32::from_le_bytes(*hash), bytes.split_off(..length)?);
        Some(Sum { hash, key, amount })
    })
}

/// Keys and their amounts. A key may appear more than once.
#[derive(Debug)]
pub(crate) struct Sums {
    pub chunk: Chunk,
    pub len: usize,
    /// Where each bucket begins, and where the last one ends: in bytes, and in sums.
    bounds: Vec<[u32; 2]>,
}

#[derive(Default)]
pub(crate) struct SumsBuilder {
    keys: Vec<u8>,
    /// Where each key ends, and its amount.
    sums: Vec<(usize, u64)>,
}

impl SumsBuilder {
    pub fn size(&self) -> usize {
        self.keys.len() + size_of_val(&self.sums[..])
    }

    /// Adds a sum whose key `write` appends, and gives its number.
    #[inline]
    pub fn push(&mut self, amount: u64, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        write(&mut self.keys);
        self.sums.push((self.keys.len(), amount));
        self.sums.len() - 1
    }

    #[inline]
    pub fn add(&mut self, number: usize, amount: u64) {
        self.sums[number].1 += amount;
    }

    /// Also gives the place that each sum has in the order in which they are [`read`].
    pub fn finish(self, spool: &Spool) -> Result<(Sums, Vec<u32>), Error> {
        let len = self.sums.len();
        let bits = (len / SUMS_IN_A_BUCKET).max(1).ilog2().min(MAX_BUCKET_BITS);
        let key = |number: usize| {
            let start = number.checked_sub(1).map_or(0, |it| self.sums[it].0);
            &self.keys[start..self.sums[number].0]
        };
        let hashes = Vec::from_iter((0..len).map(|number| hash(key(number))));
        // A counting sort by bucket.
        let mut next = vec![0; (1 << bits) + 1];
        for &hash in &hashes {
            next[bucket(hash, bits) + 1] += 1;
        }
        for bucket in 1..next.len() {
            next[bucket] += next[bucket - 1];
        }
        let (mut order, mut places) = (vec![0; len], vec![0; len]);
        for (number, &hash) in hashes.iter().enumerate() {
            let place = &mut next[bucket(hash, bits)];
            (order[*place as usize], places[number]) = (number as u32, *place);
            *place += 1;
        }
        let mut bytes = Vec::with_capacity(self.keys.len() + 7 * len);
        let (mut bounds, mut start) = (vec![[0; 2]], 0);
        for &end in &next[..1 << bits] {
            for &number in &order[start..end as usize] {
                let number = number as usize;
                let (hash, key, amount) = (hashes[number], key(number), self.sums[number].1);
                Sum { hash, key, amount }.write(&mut bytes);
            }
            bounds.push([bytes.len() as u32, end]);
            start = end as usize;
        }
        let chunk = spool.put(&bytes)?;
        Ok((Sums { chunk, len, bounds }, places))
    }
}

impl Sums {
    fn read_buckets(&self, buckets: Range<usize>) -> Result<Cow<'_, [u8]>, Error> {
        let [start, end] = [buckets.start, buckets.end].map(|it| self.bounds[it][0] as usize);
        Ok(self.chunk.read_range(start..end)?)
    }

    /// Visits at least the sums with these hashes, each with its number.
    pub fn find(&self, hashes: &[u32], mut visit: impl FnMut(usize, Sum<'_>)) -> Result<(), Error> {
        let buckets = self.bounds.len() - 1;
        let mut is_wanted = vec![hashes.len() >= buckets; buckets];
        for &hash in hashes.iter().take(buckets) {
            is_wanted[bucket(hash, buckets.ilog2())] = true;
        }
        let mut first = 0;
        for alike in is_wanted.chunk_by(bool::eq) {
            if alike[0] {
                let numbers = self.bounds[first][1] as usize..;
                let bytes = self.read_buckets(first..first + alike.len())?;
                numbers.zip(read(&bytes)).for_each(|it| visit(it.0, it.1));
            }
            first += alike.len();
        }
        Ok(())
    }

    /// Visits the sums of one of the partitions that hashes of this many bits make.
    #[inline]
    pub(super) fn partition(
        &self,
        number: usize,
        bits: u32,
        visit: impl FnMut(Sum<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let own_bits = (self.bounds.len() - 1).ilog2();
        let first = number << own_bits >> bits;
        let end = first + (1 << own_bits.saturating_sub(bits));
        let bytes = self.read_buckets(first..end)?;
        // The slice is too short for the processor to learn to fetch ahead.
        prefetch(&bytes);
        let mut sums = read(&bytes).filter(|sum| bucket(sum.hash, bits) == number);
        sums.try_for_each(visit)
    }
}
