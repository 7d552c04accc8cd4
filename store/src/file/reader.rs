use std::fs::File;
use std::ops::Range;
use std::path::Path;

use super::ids::{decode_ids, take_gaps};
use super::layout::{
    self, BlockPlace, END_LENGTH, End, IdIndex, Index, MAX_INDEX, MAX_PAYLOAD, START_LENGTH, Tagged,
};
use super::members::Members;
use super::{Block, Entity, FORMAT_VERSION, NameTable, version_1};
use crate::error::Damage;
use crate::gzip::member;
use crate::{Batch, Chunk, Error, Metadata};

/// An open header file. Any number of threads can read its blocks at once.
#[derive(Debug)]
pub struct HeaderFile {
    members: Members,
    version: u32,
    index: Index,
    /// Where the last block ends.
    blocks_end: u64,
    /// For each block, the member with its ids. There are none in version 1 or after a salvage.
    ids: Vec<Range<u64>>,
    names: [NameTable; 2],
}

impl HeaderFile {
    /// Opens the file at `path`. See [`new`](Self::new).
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::new(File::open(path)?)
    }

    /// Checks a file's start and end, and reads its index.
    pub fn new(file: File) -> Result<Self, Error> {
        let mut this = Self::without_index(file)?;
        let length = this.members.length();
        let end_offset = length.saturating_sub(END_LENGTH);
        let end = match this.members.read(end_offset..length, 64) {
            Err(Error::Io(error)) => return Err(error.into()),
            other => other.ok().as_deref().and_then(End::from_bytes),
        };
        let end = end.ok_or(Error::CutShort(length))?;
        if end.file_length != length || end.index_offset > end_offset {
            return Err(Error::WrongLength);
        }
        let mut index_offset = end.index_offset;
        this.blocks_end = index_offset;
        if this.version > 1 {
            index_offset = this.read_id_index(index_offset)?;
        }
        let index = this.members.read(index_offset..end_offset, MAX_INDEX)?;
        this.index =
            Index::of_version(this.version, &index).map_err(|damage| damage.at(index_offset))?;
        let first_block = this.index.blocks.first().map(|block| block.offset);
        if first_block.unwrap_or(this.blocks_end) != START_LENGTH
            || this.version > 1 && this.ids.len() != this.index.blocks.len()
        {
            return Err(Damage("the index leaves out a block").at(index_offset));
        }
        Ok(this)
    }

    /// Returns where the member ends.
    fn read_id_index(&mut self, offset: u64) -> Result<u64, Error> {
        let (index, end) = self.members.at(offset)?;
        let index = IdIndex::from_bytes(&index).map_err(|damage| damage.at(offset))?;
        self.blocks_end = index.start;
        let mut next = index.start;
        let mut take = |length: u32| {
            let start = next;
            next = next.saturating_add(length.into());
            start..next
        };
        self.ids = index.blocks.into_iter().map(&mut take).collect();
        for (table, members) in self.names.iter_mut().zip(index.tables) {
            for (length, names) in members {
                table.push_member(self.members.bytes(take(length))?, names)?;
            }
        }
        match next == offset {
            true => Ok(end),
            false => Err(Damage("the index leaves out a part").at(offset)),
        }
    }

    /// Opens a file whose index is lost, with the blocks that lie whole at its start. Its
    /// metadata is empty, and its records can only be [read whole](Self::read_block).
    pub fn salvage(file: File) -> Result<Self, Error> {
        let mut this = Self::without_index(file)?;
        while let Ok((end, records)) = this.block_extent(this.blocks_end)
            && end <= this.members.length()
        {
            let offset = std::mem::replace(&mut this.blocks_end, end);
            this.index.blocks.push(BlockPlace { offset, records });
        }
        Ok(this)
    }

    /// Where the block at `offset` ends, and its number of records.
    fn block_extent(&self, offset: u64) -> Result<(u64, u16), Error> {
        match self.version {
            1 => {
                version_1::Block::read(&self.members, offset).map(|it| (it.end(), it.len() as u16))
            }
            _ => Block::read(&self.members, offset).map(|it| (it.end(), it.len() as u16)),
        }
    }

    /// Whether these first bytes of a file, as they lie on disk, are those of a header file.
    pub fn begins(start: &[u8]) -> bool {
        member::length(start).is_ok()
    }

    /// Whether the file at `path` begins as a header file of any version does.
    pub fn is_at(path: &Path) -> bool {
        Self::version_at(path).is_some()
    }

    /// The format version of the file at `path`, if it begins as a header file does.
    pub fn version_at(path: &Path) -> Option<u32> {
        match Self::without_index(File::open(path).ok()?) {
            Ok(Self { version, .. }) | Err(Error::NewerVersion(version)) => Some(version),
            Err(_) => None,
        }
    }

    fn without_index(file: File) -> Result<Self, Error> {
        let members = Members(Chunk::of_file(file)?);
        let start = members.bytes(0..START_LENGTH.min(members.length()))?;
        if !Self::begins(&start.read()?) {
            return Err(Error::NotAHeaderFile);
        }
        let start = members.read(0..START_LENGTH, 64)?;
        let version = layout::version_in(&start).ok_or(Error::NotAHeaderFile)?;
        if version > FORMAT_VERSION {
            return Err(Error::NewerVersion(version));
        }
        Ok(Self {
            members,
            version,
            index: Index::default(),
            blocks_end: START_LENGTH,
            ids: Vec::new(),
            names: Default::default(),
        })
    }

    /// The version of the file's format.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.members.length()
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

    /// Reads and checks the whole block with this number, and appends its records to `batch`.
    pub fn read_block(&self, number: usize, batch: &mut Batch) -> Result<(), Error> {
        if self.version > 1 {
            return self.block(number)?.read_into(batch);
        }
        let block = version_1::Block::read(&self.members, self.index.blocks[number].offset)?;
        self.check_extent(number, block.end(), block.len())?;
        block.read_into(batch)
    }

    /// Opens a block of the current format version, to read some of its columns.
    pub fn block(&self, number: usize) -> Result<Block, Error> {
        let block = Block::read(&self.members, self.index.blocks[number].offset)?;
        self.check_extent(number, block.end(), block.len())?;
        Ok(block)
    }

    fn check_extent(&self, number: usize, end: u64, records: usize) -> Result<(), Error> {
        let place = self.index.blocks[number];
        let next = self.index.blocks.get(number + 1);
        let expected_end = next.map_or(self.blocks_end, |next| next.offset);
        match (end, records) == (expected_end, place.records.into()) {
            true => Ok(()),
            false => Err(Damage("a block does not match the index").at(place.offset)),
        }
    }

    /// The file's distinct origins or pages.
    pub fn names(&self, entity: Entity) -> &NameTable {
        &self.names[entity as usize]
    }

    /// For each entity that is asked for, the id in [`names`](Self::names) of each value of the
    /// block's column.
    pub fn ids<const N: usize>(
        &self,
        block: usize,
        wanted: [Entity; N],
    ) -> Result<[Vec<u32>; N], Error> {
        let member = self.ids.get(block).cloned().unwrap_or_default();
        let wrong = || Damage("a block's ids cannot be decoded").at(member.start);
        let mut bytes = &self.members.read(member.clone(), MAX_PAYLOAD)?[..];
        let lists = Entity::ALL.map(|_| take_gaps(&mut bytes));
        let mut all = wanted.map(|_| Vec::new());
        for (ids, entity) in all.iter_mut().zip(wanted) {
            let decode = |gaps| decode_ids(gaps, self.names(entity).len());
            *ids = lists[entity as usize].and_then(decode).ok_or_else(wrong)?;
        }
        Ok(all)
    }

    /// Reads and checks the ids and names, which [`read_block`](Self::read_block) has no use for.
    pub fn check_ids(&self) -> Result<(), Error> {
        for block in 0..self.ids.len() {
            self.ids(block, Entity::ALL)?;
        }
        for mut names in self.names.iter().map(NameTable::cursor) {
            while names.advance()? {}
        }
        Ok(())
    }
}
