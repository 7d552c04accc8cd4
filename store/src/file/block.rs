//! Reading one block, a column at a time or whole.

use std::borrow::Cow;
use std::ops::Range;

use super::assemble::{Column, TOO_LARGE, assemble};
use super::directory::{Directory, MemberEnd};
use super::encode::BlockEncoder;
use super::layout::{MAX_PAYLOAD, SCHEME};
use super::members::{Members, payload};
use super::{Codes, Entity, EntityColumn, Shapes, Values, digest};
use crate::error::Damage;
use crate::gzip::member::Level;
use crate::{Batch, Chunk, Error};

const OUTSIDE: Damage = Damage("a column lies outside its part");

/// A block of a [`HeaderFile`](crate::HeaderFile). Only what is asked for is read and inflated.
#[derive(Debug)]
pub struct Block {
    file: Members,
    offset: u64,
    directory: Directory,
    directory_end: u64,
    /// The number and payload of the last member read, since small columns share members.
    last_member: Option<(usize, Vec<u8>)>,
    /// Bounds the work that a block which lies about its sizes can cause.
    bytes_decoded: usize,
}

impl Block {
    pub(super) fn read(file: &Members, offset: u64) -> Result<Self, Error> {
        let (directory, directory_end) = file.at(offset)?;
        Ok(Self {
            file: file.clone(),
            offset,
            directory: Directory::decode(directory).map_err(|damage| damage.at(offset))?,
            directory_end,
            last_member: None,
            bytes_decoded: 0,
        })
    }

    /// Blocks in memory that hold the records of the batches, in order, with the fields whose names
    /// `keep` accepts. The limits are those of [`EncodedBlock::new`](crate::EncodedBlock::new).
    pub fn of_batches(batches: &[Batch], keep: &dyn Fn(&[u8]) -> bool) -> Vec<Self> {
        let mut encoder = BlockEncoder::new(keep);
        encoder.level = Some(Level::Stored);
        encoder.add(batches);
        let blocks = encoder.finish().0.into_iter();
        let read = blocks.map(|block| Self::read(&Members(block.bytes.into()), 0));
        Vec::from_iter(read.map(|block| block.expect("it was encoded just now")))
    }

    pub(super) fn end(&self) -> u64 {
        let last = self.directory.members.last();
        self.directory_end + last.map_or(0, |end| u64::from(end.in_file))
    }

    /// The number of records.
    #[allow(clippy::len_without_is_empty, reason = "no block is empty")]
    pub fn len(&self) -> usize {
        self.directory.records.into()
    }

    /// The name of each column. It is a header's in lower case, unless it begins with a colon.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.shapes_column()).map(|column| self.name(column))
    }

    /// The name of the column with this number.
    pub fn name(&self, column: usize) -> &[u8] {
        self.directory.name(column)
    }

    /// The number of the column with this name, if any record has the field.
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    /// The number of distinct values in a column.
    pub fn distinct(&self, column: usize) -> usize {
        usize::from(u16::MAX).min(self.directory.place(column).distinct as usize)
    }

    /// Reads a column's dictionary.
    pub fn values(&mut self, column: usize) -> Result<Values, Error> {
        let (place, distinct) = (self.directory.place(column), self.distinct(column));
        let values = self.decode(place.values(), |bytes| Values::decode(bytes, distinct))?;
        self.count_decoded(values.size()).map(|()| values)
    }

    /// Reads a header's [digested](digest::digested) values, if the block keeps them.
    pub fn digests(&mut self, column: usize) -> Result<Option<Values>, Error> {
        match self.find(&[digest::PREFIX, self.name(column)].concat()) {
            Some(own) if self.distinct(own) != self.distinct(column) => {
                Err(Damage("a header's digests do not match its values").at(self.offset))
            }
            own => own.map(|own| self.values(own)).transpose(),
        }
    }

    /// Reads which value of a column each record has.
    pub fn codes(&mut self, column: usize) -> Result<Codes, Error> {
        let (records, distinct) = (self.len(), self.distinct(column));
        let decode = |bytes: &[u8]| Codes::decode(bytes, records, distinct);
        let codes = match self.parts_of_codes(column) {
            [all, rest] if rest.is_empty() => self.decode(all, |all| decode(&all))?,
            [start, rest] => {
                let start = self.decode(start, |bytes| Ok(bytes.into_owned()))?;
                self.decode(rest, |rest| decode(&[&start[..], &rest].concat()))?
            }
        };
        self.count_decoded(codes.codes.len()).map(|()| codes)
    }

    /// Where the codes of the origins or the pages lie.
    pub fn entity_column(&self, entity: Entity) -> Result<EntityColumn, Error> {
        let column = self.find(entity.fact().name().as_bytes());
        let locate = |column| {
            let (number, within) = self.locate(self.directory.place(column).codes())?;
            Ok::<_, Error>((self.member(number)?, within))
        };
        Ok(EntityColumn {
            place: column.map(locate).transpose()?,
            records: self.len(),
            distinct: column.map_or(0, |column| self.distinct(column)),
        })
    }

    /// For each record, 1 if it has the column's field and 0 if not.
    pub fn presence(&mut self, column: usize) -> Result<Vec<u16>, Error> {
        let ([start, _], records) = (self.parts_of_codes(column), self.len());
        let distinct = self.distinct(column);
        self.decode(start, |bytes| Codes::presence(&bytes, records, distinct))
    }

    /// A column's codes as far as the end of the member that they begin in, and the rest.
    fn parts_of_codes(&self, column: usize) -> [Range<u32>; 2] {
        let Range { start, end } = self.directory.place(column).codes();
        let member = self.directory.members.get(self.member_at(start));
        let middle = member.map_or(end, |member| member.in_content.min(end));
        [start..middle, middle..end]
    }

    fn member_at(&self, place: u32) -> usize {
        let ends = &self.directory.members;
        ends.partition_point(|end| end.in_content <= place)
    }

    /// Reads the shapes.
    pub fn shapes(&mut self) -> Result<Shapes, Error> {
        let column = self.shapes_column();
        let values = self.values(column)?;
        let codes = self.codes(column)?.into_dense(self.len());
        Shapes::decode(&values, codes, column).map_err(|damage| damage.at(self.offset))
    }

    /// Reads and checks the whole block, and appends its records to `batch`.
    pub(super) fn read_into(mut self, batch: &mut Batch) -> Result<(), Error> {
        let mut read = Vec::new();
        for column in 0..self.shapes_column() {
            let values = self.values(column)?;
            let mut codes = match self.name(column).starts_with(digest::PREFIX) {
                true => Vec::new(),
                false => self.codes(column)?.codes,
            };
            let is_in_shapes = self.name(column) != SCHEME.as_bytes();
            codes.retain(|&code| code != 0 && is_in_shapes);
            read.push((values, codes));
        }
        let shapes = self.shapes()?;
        let column = |(name, (values, codes))| Column {
            name,
            values,
            codes,
        };
        let columns = Vec::from_iter(self.names().zip(read).map(column));
        assemble(&shapes, &columns, batch).map_err(|damage| damage.at(self.offset))
    }

    fn shapes_column(&self) -> usize {
        self.directory.columns - 1
    }

    /// The number of the member that has all of a range of the block's content, and the same range
    /// in its payload.
    fn locate(&self, range: Range<u32>) -> Result<(usize, Range<usize>), Error> {
        let number = self.member_at(range.start);
        let end = self.directory.members.get(number);
        if end.is_none_or(|end| end.in_content < range.end) {
            return Err(OUTSIDE.at(self.offset));
        }
        let first = self.end_before(number).in_content;
        let [start, end] = [range.start, range.end].map(|at| (at - first) as usize);
        Ok((number, start..end))
    }

    fn end_before(&self, member: usize) -> MemberEnd {
        let before = member.checked_sub(1);
        before.map_or_else(MemberEnd::default, |it| self.directory.members[it])
    }

    fn member(&self, number: usize) -> Result<Chunk, Error> {
        let ends = [self.end_before(number), self.directory.members[number]];
        let [start, end] = ends.map(|it| self.directory_end + u64::from(it.in_file));
        self.file.bytes(start..end)
    }

    /// Decodes a range of the block's content, which lies within one member.
    fn decode<T>(
        &mut self,
        range: Range<u32>,
        decode: impl FnOnce(Cow<'_, [u8]>) -> Result<T, Damage>,
    ) -> Result<T, Error> {
        let (number, within) = self.locate(range)?;
        let payload = match self.last_member.take_if(|last| last.0 == number) {
            Some((_, payload)) => payload,
            None => {
                let payload = payload(&self.member(number)?, MAX_PAYLOAD)?;
                self.count_decoded(payload.len())?;
                payload
            }
        };
        let decoded = if within == (0..payload.len()) {
            decode(payload.into())
        } else {
            let bytes = self.last_member.insert((number, payload)).1.get(within);
            bytes.ok_or(OUTSIDE).and_then(|bytes| decode(bytes.into()))
        };
        decoded.map_err(|damage| damage.at(self.offset))
    }

    fn count_decoded(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes_decoded += bytes;
        match self.bytes_decoded > 8 * MAX_PAYLOAD {
            true => Err(TOO_LARGE.at(self.offset)),
            false => Ok(()),
        }
    }
}
