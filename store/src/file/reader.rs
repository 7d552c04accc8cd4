use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::layout::{self, BlockPlace, END_LENGTH, End, Index, MAX_INDEX, START_LENGTH};
use super::{Block, FORMAT_VERSION, member};
use crate::error::Damage;
use crate::{Error, Metadata};

/// An open header file. Any number of threads can read its blocks at once.
#[derive(Debug)]
pub struct HeaderFile {
    file: Mutex<File>,
    length: u64,
    version: u32,
    index: Index,
    /// Where the last block ends.
    blocks_end: u64,
}

impl HeaderFile {
    /// Opens the file at `path`. See [`new`](Self::new).
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::new(File::open(path)?)
    }

    /// Checks a file's start and end, and reads its index.
    pub fn new(file: File) -> Result<Self, Error> {
        let mut this = Self::without_index(file)?;
        let cut_short = || Error::CutShort(this.length);
        let end_offset = this.length.checked_sub(END_LENGTH).ok_or_else(cut_short)?;
        let end = member::read(&this.bytes_at(end_offset, END_LENGTH)?, 64).ok();
        let end = end.as_deref().and_then(End::from_bytes);
        let end = end.ok_or_else(cut_short)?;
        if end.file_length != this.length || end.index_offset > end_offset {
            return Err(Error::WrongLength);
        }
        let index = this.payload(end.index_offset, end_offset - end.index_offset, MAX_INDEX)?;
        this.index = Index::of_version(this.version, &index)
            .map_err(|damage| damage.at(end.index_offset))?;
        this.blocks_end = end.index_offset;
        let first_block = this.index.blocks.first().map(|block| block.offset);
        if first_block.unwrap_or(end.index_offset) != START_LENGTH {
            return Err(Damage("the index leaves out a block").at(end.index_offset));
        }
        Ok(this)
    }

    /// Opens a file whose index is lost, with the blocks that lie whole at its start. Its
    /// metadata is empty.
    pub fn salvage(file: File) -> Result<Self, Error> {
        let mut this = Self::without_index(file)?;
        while let Ok(block) = Block::read(&this, this.blocks_end) {
            let (end, records) = (block.end(), block.len() as u16);
            if end > this.length {
                break;
            }
            let offset = std::mem::replace(&mut this.blocks_end, end);
            this.index.blocks.push(BlockPlace { offset, records });
        }
        Ok(this)
    }

    /// Whether these first bytes of a file, as they lie on disk, are those of a header file.
    pub fn begins(start: &[u8]) -> bool {
        member::length(start).is_ok()
    }

    /// Whether the file at `path` begins as a header file of any version does.
    pub fn is_at(path: &Path) -> bool {
        let start = File::open(path).map(Self::without_index);
        matches!(start, Ok(Ok(_) | Err(Error::NewerVersion(_))))
    }

    fn without_index(file: File) -> Result<Self, Error> {
        let mut this = Self {
            length: file.metadata()?.len(),
            file: Mutex::new(file),
            version: 0,
            index: Index::default(),
            blocks_end: START_LENGTH,
        };
        let start = this.bytes_at(0, START_LENGTH.min(this.length))?;
        if !Self::begins(&start) {
            return Err(Error::NotAHeaderFile);
        }
        let start = this.payload(0, START_LENGTH, 64)?;
        this.version = layout::version_in(&start).ok_or(Error::NotAHeaderFile)?;
        if this.version > FORMAT_VERSION {
            return Err(Error::NewerVersion(this.version));
        }
        Ok(this)
    }

    /// The version of the file's format.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.length
    }

    /// Where the records came from.
    pub fn metadata(&self) -> &Metadata {
        &self.index.metadata
    }

    /// The number of records.
    pub fn records(&self) -> u64 {
        self.block_records().map(|records| records as u64).sum()
    }

    /// The number of records in each block.
    pub fn block_records(&self) -> impl ExactSizeIterator<Item = usize> {
        self.index.blocks.iter().map(|block| block.records.into())
    }

    /// Reads the directory of the block with this number.
    pub fn block(&self, number: usize) -> Result<Block<'_>, Error> {
        let place = self.index.blocks[number];
        let next = self.index.blocks.get(number + 1);
        let block = Block::read(self, place.offset)?;
        if block.len() != usize::from(place.records)
            || block.end() != next.map_or(self.blocks_end, |next| next.offset)
        {
            return Err(Damage("a block does not match the index").at(place.offset));
        }
        Ok(block)
    }

    /// The length of the member at `offset`.
    pub(super) fn member_length(&self, offset: u64) -> Result<u64, Error> {
        let head = self.bytes_at(offset, member::HEAD_LENGTH as u64)?;
        let length = member::length(&head).map_err(|damage| damage.at(offset))?;
        Ok(length.into())
    }

    /// Reads, checks and inflates the member at `offset`.
    pub(super) fn payload(&self, offset: u64, length: u64, limit: usize) -> Result<Vec<u8>, Error> {
        // Deflate adds very little to bytes that it cannot shrink.
        if length > (limit + limit / 64 + 64) as u64 {
            return Err(Damage("a part claims a size past the limit").at(offset));
        }
        member::read(&self.bytes_at(offset, length)?, limit).map_err(|damage| damage.at(offset))
    }

    fn bytes_at(&self, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        if offset.saturating_add(length) > self.length {
            return Err(Damage("a part reaches past the end of the file").at(offset));
        }
        let mut bytes = vec![0; length as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
