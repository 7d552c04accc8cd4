//! Changes what a header file's members hold, and makes their checksums right again.

use std::collections::BTreeMap;

use headcount_store::gzip::member::{self, HEAD_LENGTH};
use libdeflater::{CompressionLvl, Compressor, crc32};

/// The file after `edits`, each of five bytes: a member, a 16-bit place in its payload, whether to
/// overwrite, insert or remove, and a byte. `None` if a member has outgrown its room.
pub fn edit(file: &[u8], edits: &[u8]) -> Option<Vec<u8>> {
    let mut forged = file.to_vec();
    let (mut members, mut rest) = (Vec::new(), &mut forged[..]);
    while let Ok(length) = member::length(rest) {
        members.push(rest.split_off_mut(..length as usize)?);
    }
    let mut payloads = BTreeMap::new();
    for &[number, low, high, action, byte] in edits.as_chunks().0 {
        let number = usize::from(number) % members.len();
        let read = || member::read(members[number], usize::MAX).unwrap();
        let payload = payloads.entry(number).or_insert_with(read);
        let at = usize::from(u16::from_le_bytes([low, high])).checked_rem(payload.len())?;
        match action % 8 {
            0 => payload.insert(at, byte),
            1 => _ = payload.remove(at),
            _ => payload[at] = byte,
        }
    }
    for (number, payload) in payloads {
        refill(members[number], &payload)?;
    }
    Some(forged)
}

/// The member keeps its length, so all offsets in the file stay right. That works because a reader
/// does not look at what follows the end of the deflated stream.
fn refill(member: &mut [u8], payload: &[u8]) -> Option<()> {
    let (head, rest) = member.split_at_mut(HEAD_LENGTH);
    let (deflated, tail) = rest.split_last_chunk_mut::<8>()?;
    // Unlike the default level, the best one is slow.
    let levels = [CompressionLvl::default(), CompressionLvl::best()];
    let mut compressors = levels.into_iter().map(Compressor::new);
    compressors.find_map(|mut it| it.deflate_compress(payload, deflated).ok())?;
    *head.last_chunk_mut()? = crc32(deflated).to_le_bytes();
    let numbers = [crc32(payload), payload.len() as u32].map(u32::to_le_bytes);
    tail.copy_from_slice(numbers.as_flattened());
    Some(())
}
