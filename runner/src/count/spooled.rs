//! Numbers that are kept in a [`Spool`].

use std::borrow::Cow;

use bytemuck::Pod;
use headcount_store::{Chunk, Spool};

use crate::Error;

/// Up to this many codes, each takes half a byte.
const HALF_BYTE_CODES: usize = 1 << 4;
pub(super) const BYTE_CODES: usize = 1 << u8::BITS;

pub(crate) fn put<T: Pod>(spool: &Spool, numbers: &[T]) -> Result<Chunk, Error> {
    Ok(spool.put(bytemuck::cast_slice(numbers))?)
}

/// The numbers that were [`put`] in a chunk.
pub(crate) fn get<T: Pod>(chunk: &Chunk) -> Result<Cow<'_, [T]>, Error> {
    let copy = |bytes: &[u8]| Cow::Owned(bytemuck::pod_collect_to_vec(bytes));
    Ok(match chunk.read()? {
        Cow::Borrowed(bytes) => {
            bytemuck::try_cast_slice(bytes).map_or_else(|_| copy(bytes), Cow::from)
        }
        Cow::Owned(bytes) => copy(&bytes),
    })
}

/// Keeps codes that are all below `range`, in as few bytes as that allows. They are most of what a
/// scan keeps, and fresh memory is slow to fault in.
pub(super) fn pack(codes: &[u16], range: usize, spool: &Spool) -> Result<Chunk, Error> {
    match range {
        // The first half of the codes is in the low bits, and the second in the high. One that is
        // left over has a byte of its own, and the last byte says whether there is one.
        ..=HALF_BYTE_CODES => {
            let (low, rest) = codes.split_at(codes.len() / 2);
            let (high, left_over) = rest.split_at(low.len());
            let pairs = low.iter().zip(high).map(|(low, high)| low | high << 4);
            let all = pairs.chain(left_over.iter().copied());
            let all = all.chain([left_over.len() as u16]);
            put(spool, &Vec::from_iter(all.map(|it| it as u8)))
        }
        _ if range <= BYTE_CODES => put(spool, &Vec::from_iter(codes.iter().map(|&it| it as u8))),
        _ => put(spool, codes),
    }
}

/// The codes that [`pack`] was given with this `range`.
pub(super) fn unpack(chunk: &Chunk, range: usize) -> Result<Cow<'_, [u16]>, Error> {
    if range > BYTE_CODES {
        return get(chunk);
    }
    let bytes = chunk.read()?;
    let widen = |&byte: &u8| u16::from(byte);
    let (pairs, left_over) = match &bytes[..] {
        _ if range > HALF_BYTE_CODES => return Ok(bytes.iter().map(widen).collect()),
        [pairs @ .., left_over, 1] => (pairs, Some(left_over)),
        [pairs @ .., _] | pairs => (pairs, None),
    };
    let mut codes = Vec::with_capacity(2 * bytes.len());
    codes.extend(pairs.iter().map(|pair| widen(pair) & 15));
    codes.extend(pairs.iter().map(|pair| widen(pair) >> 4));
    codes.extend(left_over.map(widen));
    Ok(codes.into())
}

/// A list that may grow larger than memory.
#[derive(Clone, Default)]
pub(super) struct Pile<T> {
    spooled: Vec<Chunk>,
    pub newest: Vec<T>,
}

impl<T: Pod> Pile<T> {
    /// Moves the newest items to the spool, if they take at least this many bytes.
    #[inline]
    pub fn spool_past(&mut self, bytes: usize, spool: &Spool) -> Result<(), Error> {
        if size_of_val(&self.newest[..]) >= bytes {
            self.spooled.push(put(spool, &self.newest)?);
            self.newest.clear();
        }
        Ok(())
    }

    /// The bytes of all items.
    pub fn size(&self) -> usize {
        self.spooled.iter().map(Chunk::size).sum::<usize>() + size_of_val(&self.newest[..])
    }

    /// Visits the items, in the stretches in which they were spooled.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&[T])) -> Result<(), Error> {
        for chunk in &self.spooled {
            visit(&get(chunk)?);
        }
        visit(&self.newest);
        Ok(())
    }

    pub fn clear(&mut self) {
        self.spooled.clear();
        self.newest.clear();
    }
}

#[test]
fn codes_of_every_width_come_back() {
    let (mut random, spool) = (fastrand::Rng::with_seed(1), Spool::new(1 << 20));
    for range in [1, 2, 16, 17, 256, 257] {
        for records in 0..40 {
            let codes = Vec::from_iter((0..records).map(|_| random.u16(..range)));
            let chunk = pack(&codes, range.into(), &spool).unwrap();
            assert_eq!(unpack(&chunk, range.into()).unwrap(), codes);
        }
    }
}
