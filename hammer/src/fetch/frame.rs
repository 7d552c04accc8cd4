//! The journal's unit: all records of one URL, which are there whole or not at all.
//!
//! A frame is the payload's length and XXH3 hash, each as 64 bits in little-endian order, and the
//! payload. That holds, for each record, the number of its fields, and then each field's name and
//! value after their lengths. `:url` comes first. Numbers in the payload are varints.

use std::io::{self, Read};

use headcount_store::{Batch, Fact, MAX_RECORD_BYTES, varint};
use xxhash_rust::xxh3::xxh3_64;

pub(super) const HEAD_LENGTH: usize = 16;
/// More than the records of the longest chain of redirects take.
const PAYLOAD_LIMIT: u64 = 16 * MAX_RECORD_BYTES as u64;

pub(super) fn encode(page: &Batch) -> Vec<u8> {
    let mut frame = Vec::with_capacity(HEAD_LENGTH + page.size());
    frame.resize(HEAD_LENGTH, 0);
    for record in page.iter() {
        varint::write(
            &mut frame,
            (record.facts().count() + record.lines().count()) as u64,
        );
        let facts = record
            .facts()
            .map(|(fact, value)| [fact.name().as_bytes(), value]);
        for part in facts
            .chain(record.lines().map(|line| [line.name, line.value]))
            .flatten()
        {
            varint::write(&mut frame, part.len() as u64);
            frame.extend_from_slice(part);
        }
    }
    let (head, payload) = frame.split_at_mut(HEAD_LENGTH);
    head.copy_from_slice(
        [payload.len() as u64, xxh3_64(payload)]
            .map(u64::to_le_bytes)
            .as_flattened(),
    );
    frame
}

/// Reads the next frame's payload. False at the end, or at a frame that is not whole.
pub(super) fn read(source: &mut impl Read, payload: &mut Vec<u8>) -> io::Result<bool> {
    let mut take = |length, payload: &mut Vec<u8>| {
        payload.clear();
        source.by_ref().take(length).read_to_end(payload)
    };
    take(HEAD_LENGTH as u64, payload)?;
    let &[length, hash] = payload.as_chunks().0 else {
        return Ok(false);
    };
    let [length, hash] = [length, hash].map(u64::from_le_bytes);
    let taken = take(length.min(PAYLOAD_LIMIT), payload)?;
    Ok(taken as u64 == length && xxh3_64(payload) == hash)
}

/// Appends a payload's records to `batch`.
pub(super) fn decode(mut payload: &[u8], batch: &mut Batch) -> Option<()> {
    while !payload.is_empty() {
        let fields = varint::read(&mut payload)?;
        let mut field = || Some((part(&mut payload)?, part(&mut payload)?));
        let mut record = batch.start(field()?.1, None)?;
        for _ in 1..fields {
            let (name, value) = field()?;
            match Fact::named(name) {
                Some(fact) => record.fact(fact, value),
                None => record.header(name, value),
            }
        }
        record.finish().ok()?;
    }
    Some(())
}

fn part<'a>(payload: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(varint::read(payload)?).ok()?;
    payload.split_off(..length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unchanged_frame_is_whole() {
        let mut page = Batch::new(true);
        let mut record = page.start(b"https://a.example/", Some(200)).unwrap();
        record.header(b"a", b"1");
        record.finish().unwrap();
        let frame = encode(&page);
        let (mut payload, mut decoded) = (Vec::new(), Batch::new(true));
        assert!(read(&mut &frame[..], &mut payload).unwrap());
        assert_eq!((decode(&payload, &mut decoded), decoded), (Some(()), page));
        for at in 0..frame.len() {
            let mut flipped = frame.clone();
            flipped[at] ^= 0x40;
            for mut damaged in [&frame[..at], &flipped] {
                assert!(!read(&mut damaged, &mut payload).unwrap(), "at {at}");
            }
        }
    }
}
