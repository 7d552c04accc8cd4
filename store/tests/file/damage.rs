use std::io::Write;

use headcount_store::{Error, HeaderFile, MAGIC};
use proptest::prelude::*;

use crate::{batches, numbered, on_disk, read, seeded, write};

fn small_file() -> Vec<u8> {
    write(&[numbered(3), numbered(2)])
}

/// Each member's payload, found as `docs/format.md` says.
fn payloads(mut file: &[u8]) -> Vec<Vec<u8>> {
    let mut payloads = Vec::new();
    while !file.is_empty() {
        let length = u32::from_le_bytes(file[16..20].try_into().unwrap());
        let mut decoder = flate2::write::GzDecoder::new(Vec::new());
        decoder
            .write_all(file.split_off(..length as usize).unwrap())
            .unwrap();
        payloads.push(decoder.finish().unwrap());
    }
    payloads
}

/// An uncompressed member with right checksums, that claims to hold `size` bytes.
fn member(payload: &[u8], size: u32) -> Vec<u8> {
    let crc = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    let length = payload.len() as u16;
    let deflated = [
        &[1][..],
        &length.to_le_bytes(),
        &(!length).to_le_bytes(),
        payload,
    ]
    .concat();
    let whole = (deflated.len() as u32 + 32).to_le_bytes();
    let parts = [
        &whole[..],
        &crc(&deflated),
        &deflated,
        &crc(payload),
        &size.to_le_bytes(),
    ];
    [&small_file()[..16], &parts.concat()].concat()
}

fn honest(payload: &[u8]) -> Vec<u8> {
    member(payload, payload.len() as u32)
}

/// The payloads of a block of three records: its directory and its columns. The
/// directory is made to expect uncompressed members.
fn one_block() -> [Vec<u8>; 2] {
    let mut block: [_; 2] = payloads(&small_file())[1..3].to_vec().try_into().unwrap();
    let member_end = (honest(&block[1]).len() as u32).to_le_bytes();
    block[0][17..21].copy_from_slice(&member_end);
    block
}

fn without_index(members: &[Vec<u8>]) -> HeaderFile {
    let start = honest(&payloads(&small_file())[0]);
    HeaderFile::salvage(on_disk(&[start, members.concat()].concat())).unwrap()
}

#[test]
fn a_cut_at_any_byte_is_an_error() {
    let file = small_file();
    for end in 0..file.len() {
        assert!(read(&file[..end]).is_err(), "cut at {end}");
    }
}

#[test]
fn any_flipped_bit_is_an_error() {
    let mut file = small_file();
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        assert!(read(&file).is_err(), "bit {bit}");
        file[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn files_joined_as_gzip_files_can_be_are_refused() {
    assert!(matches!(
        read(&small_file().repeat(2)),
        Err(Error::WrongLength)
    ));
}

#[test]
fn a_newer_version_says_so() {
    let file = honest(&[&MAGIC[..], &99_u32.to_le_bytes()].concat());
    assert!(matches!(read(&file), Err(Error::NewerVersion(99))));
}

#[test]
fn salvage_finds_the_blocks_before_a_cut() {
    let file = small_file();
    let length_at = |at: usize| u32::from_le_bytes(file[at + 16..][..4].try_into().unwrap());
    // The start, and the first block's directory and columns.
    let first_end = (0..3).fold(0, |at, _| at + length_at(at) as usize);
    for (end, records) in [(first_end - 1, 0), (first_end + 30, 3), (file.len() - 1, 5)] {
        let salvaged = HeaderFile::salvage(on_disk(&file[..end])).unwrap();
        let read: usize = batches(&salvaged)
            .unwrap()
            .iter()
            .map(|batch| batch.len())
            .sum();
        assert_eq!(read, records, "cut at {end}");
    }
}

#[test]
fn a_member_that_lies_about_its_size_is_refused() {
    let [directory, columns] = one_block();
    let with_size = |size| {
        let members = [honest(&directory), member(&columns, size)];
        batches(&without_index(&members))
    };
    assert_eq!(with_size(columns.len() as u32).unwrap(), [numbered(3)]);
    for size in [0, 1 << 20, u32::MAX] {
        assert!(
            matches!(with_size(size), Err(Error::Damaged { .. })),
            "{size}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Checksums stop accidents. This gets past them, to the decoders.
    #[test]
    fn a_block_with_wrong_contents_gives_an_error_or_as_many_records_as_it_claims(
        changes in prop::collection::vec((0..2_usize, any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut block = one_block();
        for (payload, at, byte) in changes {
            *at.get_mut(&mut block[payload]) = byte >> (byte % 8);
        }
        let file = without_index(&block.map(|payload| honest(&payload)));
        if let Ok(batches) = batches(&file) {
            let records: usize = batches.iter().map(|batch| batch.len()).sum();
            prop_assert_eq!(records as u64, file.records());
        }
    }
}
