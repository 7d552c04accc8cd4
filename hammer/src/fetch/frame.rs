//! The journal's unit, which is there whole or not at all.
//!
//! A frame is the payload's length and XXH3 hash, each as 64 bits in little-endian order, and the
//! payload. Numbers in the payload are varints, and each text follows its length. A payload is one of:
//!
//! - The records of one URL. Each is the number of its fields, and then each field's name and
//!   value, with `:url` first.
//! - The bytes 0 and 1, and a URL that was read from a pipe: the URL to ask for, the text for
//!   `:url`, the rank plus 1 or else 0, and 1 if it was a bare host or else 0.
//! - The bytes 0 and 2, which say that `:version` is not to be trusted in this journal.

use std::io::{self, Read};

use headcount_store::{Batch, Fact, MAX_RECORD_BYTES, varint};
use xxhash_rust::xxh3::xxh3_64;

use super::entry::{Entry, recorded};

pub(super) const HEAD_LENGTH: usize = 16;
/// More than the records of the longest chain of redirects take.
const PAYLOAD_LIMIT: u64 = 16 * MAX_RECORD_BYTES as u64;
/// No page begins with 0, since every record has a field.
const QUEUED: &[u8] = &[0, 1];
const VERSION_NOT_CAPTURED: &[u8] = &[0, 2];

pub(super) enum Frame<'a> {
    Page(&'a Batch),
    Queued(Entry),
    VersionNotCaptured,
}

/// The URL's password is a secret like any other, so it is left out unless secrets are kept.
pub(super) fn queued(entry: &Entry, keep_secrets: bool) -> Vec<u8> {
    let url = match keep_secrets {
        true => entry.url.to_string(),
        false => recorded(&entry.url),
    };
    let mut frame = [&[0; HEAD_LENGTH], QUEUED].concat();
    write_text(&mut frame, url.as_bytes());
    write_text(&mut frame, entry.text.as_bytes());
    varint::write(&mut frame, entry.rank.map_or(0, |rank| rank as u64 + 1));
    varint::write(&mut frame, entry.is_bare.into());
    sealed(frame)
}

pub(super) fn version_not_captured() -> Vec<u8> {
    sealed([&[0; HEAD_LENGTH], VERSION_NOT_CAPTURED].concat())
}

pub(super) fn page(page: &Batch) -> Vec<u8> {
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
            write_text(&mut frame, part);
        }
    }
    sealed(frame)
}

fn write_text(frame: &mut Vec<u8>, text: &[u8]) {
    varint::write(frame, text.len() as u64);
    frame.extend_from_slice(text);
}

/// Fills in the length and the hash.
fn sealed(mut frame: Vec<u8>) -> Vec<u8> {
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

/// A page's records replace those in `batch`.
pub(super) fn decode<'a>(mut payload: &[u8], batch: &'a mut Batch) -> Option<Frame<'a>> {
    if payload == VERSION_NOT_CAPTURED {
        return Some(Frame::VersionNotCaptured);
    }
    if let Some(mut rest) = payload.strip_prefix(QUEUED) {
        let mut text = || str::from_utf8(read_text(&mut rest)?).ok();
        return Some(Frame::Queued(Entry {
            url: text()?.parse().ok()?,
            text: text()?.into(),
            rank: varint::read(&mut rest)?
                .checked_sub(1)
                .map(|rank| rank as i64),
            is_bare: varint::read(&mut rest)? == 1,
        }));
    }
    batch.clear();
    while !payload.is_empty() {
        let fields = varint::read(&mut payload)?;
        let mut field = || Some((read_text(&mut payload)?, read_text(&mut payload)?));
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
    Some(Frame::Page(batch))
}

fn read_text<'a>(payload: &mut &'a [u8]) -> Option<&'a [u8]> {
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
        let frame = super::page(&page);
        let (mut payload, mut decoded) = (Vec::new(), Batch::new(true));
        assert!(read(&mut &frame[..], &mut payload).unwrap());
        assert!(matches!(decode(&payload, &mut decoded), Some(Frame::Page(read)) if *read == page));
        for at in 0..frame.len() {
            let mut flipped = frame.clone();
            flipped[at] ^= 0x40;
            for mut damaged in [&frame[..at], &flipped] {
                assert!(!read(&mut damaged, &mut payload).unwrap(), "at {at}");
            }
        }
    }
}
