//! The file's small fixed structures and their bytes. bincode's settings are all here.

use bincode::config::Config;
use bincode::{Decode, Encode};

use super::FORMAT_VERSION;
use crate::error::Damage;
use crate::gzip::member;
use crate::metadata::version_1::MetadataV1;
use crate::{MAX_RECORD_BYTES, Metadata};

/// What a header file begins with, once unzipped.
pub const MAGIC: &[u8; 12] = b"\x89headcount\r\n";
/// The most records in one block. A code for each, and one for "absent", fit in 16 bits.
pub const MAX_BLOCK_RECORDS: usize = u16::MAX as usize;
/// The most that the records of one block may take in a [`Batch`](crate::Batch).
pub const MAX_BLOCK_BYTES: usize = 6 * MAX_RECORD_BYTES;

/// The name of the column that has each origin's scheme. No shape refers to it.
pub const SCHEME: &str = ":scheme";

/// A block's values, with their lengths and codes, cannot take more than this.
pub(super) const MAX_PAYLOAD: usize = 2 * MAX_BLOCK_BYTES;
pub(super) const MAX_INDEX: usize = 256 << 20;

pub(super) const START_LENGTH: u64 = member::stored_length(MAGIC.len() + 4);
pub(super) const END_LENGTH: u64 = member::stored_length(END_MAGIC.len() + 16);
const END_MAGIC: &[u8; 8] = b"\x89the end";

pub(super) fn start() -> Vec<u8> {
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat()
}

pub(super) fn version_in(start: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(
        start.strip_prefix(MAGIC)?.try_into().ok()?,
    ))
}

pub(super) struct End {
    pub index_offset: u64,
    pub file_length: u64,
}

impl End {
    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = [self.index_offset, self.file_length].map(u64::to_le_bytes);
        [END_MAGIC, numbers.as_flattened()].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (index_offset, file_length) = bytes.strip_prefix(END_MAGIC)?.split_first_chunk()?;
        Some(Self {
            index_offset: u64::from_le_bytes(*index_offset),
            file_length: u64::from_le_bytes(file_length.try_into().ok()?),
        })
    }
}

/// Where the blocks are, and what they came from.
#[derive(Debug, Default, Encode, Decode)]
pub(super) struct Index {
    pub blocks: Vec<BlockPlace>,
    pub metadata: Metadata,
}

#[derive(Debug, Encode, Decode)]
struct IndexV1 {
    blocks: Vec<BlockPlace>,
    metadata: MetadataV1,
}

impl Index {
    /// Decodes the index of a file with this format version.
    pub fn of_version(version: u32, bytes: &[u8]) -> Result<Self, Damage> {
        if version > 1 {
            return Self::from_bytes(bytes);
        }
        let IndexV1 { blocks, metadata } = IndexV1::from_bytes(bytes)?;
        let metadata = metadata.into();
        Ok(Self { blocks, metadata })
    }
}

/// Where the members between the last block and this structure are. Version 1 has none of them.
#[derive(Debug, Default, Encode, Decode)]
pub(super) struct IdIndex {
    /// Where the first of them begins.
    pub start: u64,
    /// For each block, the length of the member that has its ids.
    pub blocks: Vec<u32>,
    /// By entity, for each member of its name table: the length, and the number of names.
    pub tables: [Vec<(u32, u32)>; 2],
}

#[derive(Clone, Copy, Debug, Encode, Decode)]
pub(super) struct BlockPlace {
    pub offset: u64,
    pub records: u16,
}

/// A structure that is stored as one letter and then its bincode.
pub(super) trait Tagged: Encode + Decode<()> {
    const TAG: u8;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![Self::TAG];
        bincode::encode_into_std_write(self, &mut bytes, config()).expect("a Vec takes any bytes");
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Damage> {
        let body = bytes.strip_prefix(&[Self::TAG]);
        match body.map(|body| bincode::decode_from_slice(body, config())) {
            Some(Ok((value, used))) if used + 1 == bytes.len() => Ok(value),
            _ => Err(Damage("a directory or index cannot be decoded")),
        }
    }
}

impl Tagged for IdIndex {
    const TAG: u8 = b'N';
}

impl Tagged for Index {
    const TAG: u8 = b'I';
}

impl Tagged for IndexV1 {
    const TAG: u8 = b'I';
}

impl Tagged for Metadata {
    const TAG: u8 = b'M';
}

impl Metadata {
    /// The bytes by which another kind of file can carry this.
    pub fn to_bytes(&self) -> Vec<u8> {
        Tagged::to_bytes(self)
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Tagged::from_bytes(bytes).ok()
    }
}

fn config() -> impl Config {
    bincode::config::standard().with_limit::<MAX_INDEX>()
}
