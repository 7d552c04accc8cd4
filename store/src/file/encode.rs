//! From records to the bytes of a block.

use super::columns::{Column, Columns};
use super::digest::{self, Digest};
use super::directory::{ColumnPlace, Directory, MemberEnd};
use super::hex::Packed;
use super::layout::SCHEME;
use super::sort::ascending;
use super::{MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS, Values, codes, values};
use crate::gzip::member::{self, Level};
use crate::{Batch, Entity, Fact, Origin};

/// Columns smaller than this share members, so that thousands of rare names stay cheap.
const SMALL_COLUMN: usize = 2 << 10;
const SHARED_MEMBER: usize = 32 << 10;
/// Compressing harder saves little space for much time, so it is done only for records of up to
/// this many bytes, where the time is too short to notice.
const SMALL_BLOCK: usize = 8 << 20;
/// Every scan reads the directory and the codes of origins and pages, and most filter by status.
/// These are not compressed if they would add less than one part in this many to the block.
const UNCOMPRESSED_SHARE: usize = 8;
/// A large block keeps a header's digests if its average value is as long as this many digests.
const WORTH_DIGESTS: usize = 20;

/// Records ready for a [`Writer`](crate::Writer). Blocks stand alone, so any thread can make them.
#[derive(Debug)]
pub struct EncodedBlock(pub(super) Vec<Encoded>);

#[derive(Debug)]
pub(super) struct Encoded {
    pub bytes: Vec<u8>,
    pub records: u16,
    /// By [`Entity`]: the block's dictionary, which is sorted.
    pub names: [Values; 2],
}

impl EncodedBlock {
    /// Encodes the records of all the batches.
    ///
    /// # Panics
    ///
    /// If a block would pass [`MAX_BLOCK_RECORDS`] or [`MAX_BLOCK_BYTES`].
    pub fn new(batches: &[Batch]) -> Self {
        let mut encoder = BlockEncoder::new(&|_| true);
        encoder.add(batches);
        encoder.finish()
    }
}

/// Makes an [`EncodedBlock`] of batches that need not all be in memory at once.
pub struct BlockEncoder<'a> {
    keep: &'a dyn Fn(&[u8]) -> bool,
    /// Without one, each block gets the level that suits its size.
    pub(super) level: Option<Level>,
    columns: Columns<'a>,
    /// Records with very many names make several blocks.
    done: Vec<Encoded>,
}

impl<'a> BlockEncoder<'a> {
    /// It keeps only the fields whose names `keep` accepts.
    pub fn new(keep: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self {
            keep,
            level: None,
            columns: Columns::new(keep),
            done: Vec::new(),
        }
    }

    /// Takes more records. The limits on all of them are those of [`EncodedBlock::new`].
    pub fn add(&mut self, batches: &[Batch]) {
        for batch in batches {
            assert!(self.columns.records() + batch.len() <= MAX_BLOCK_RECORDS);
            assert!(self.columns.bytes + batch.as_bytes().len() <= MAX_BLOCK_BYTES);
            let mut taken = 0;
            while taken < batch.len() {
                taken += self.columns.take(batch, taken);
                if self.columns.is_full() {
                    self.end_block();
                }
            }
        }
    }

    /// Compresses the records.
    pub fn finish(mut self) -> EncodedBlock {
        if self.columns.records() > 0 {
            self.end_block();
        }
        EncodedBlock(self.done)
    }

    fn end_block(&mut self) {
        let columns = std::mem::replace(&mut self.columns, Columns::new(self.keep));
        let by_size = match columns.bytes < SMALL_BLOCK {
            true => Level::Small,
            false => Level::Fast,
        };
        self.done
            .push(encode(columns, self.level.unwrap_or(by_size)));
    }
}

fn encode(mut columns: Columns<'_>, level: Level) -> Encoded {
    let records = columns.records();
    let mut block = BlockWriter {
        level,
        records,
        columns: Vec::new(),
        members: Vec::new(),
        ends: Vec::new(),
        shared: Default::default(),
    };
    let (mut names, mut scheme, mut for_scans) = (<[Values; 2]>::default(), None, Vec::new());
    let mut digests = Vec::new();
    let (fields, shapes) = columns.finish();
    for (name, column) in fields {
        let fact = Fact::named(name);
        let entity = Entity::ALL.into_iter().find(|it| Some(it.fact()) == fact);
        if fact == Some(Fact::Origin) {
            scheme = Some(schemes(&column));
        }
        let number = block.name(name);
        if let Some(entity) = entity {
            let order = ascending(&column.values);
            names[entity as usize] = order.iter().map(|&id| column.value(id)).collect();
            for_scans.push((number, Parts::sorted(&column, &order, records)));
        } else if fact == Some(Fact::Url) {
            block.add(
                number,
                &Parts::sorted(&column, &ascending(&column.values), records),
            );
        } else {
            let order = codes::commonest_first(&column.ids, column.values.len());
            let least = WORTH_DIGESTS * size_of::<Digest>() * order.len();
            if fact.is_none() && level == Level::Fast && column.values.text_length() >= least {
                digests.push((
                    [digest::PREFIX, name].concat(),
                    Parts::digests(&column, &order),
                ));
            }
            let parts = Parts::typed(&column, &order, records);
            match fact == Some(Fact::Status) && 2 * parts.codes.len() < records {
                true => for_scans.push((number, parts)),
                false => block.add(number, &parts),
            }
        }
    }
    for (name, parts) in &digests {
        let number = block.name(name);
        block.add(number, parts);
    }
    for (name, column) in scheme
        .map(|it| (SCHEME, it))
        .into_iter()
        .chain([("", shapes)])
    {
        let number = block.name(name.as_bytes());
        let order = codes::commonest_first(&column.ids, column.values.len());
        block.add(number, &Parts::typed(&column, &order, records));
    }
    Encoded {
        bytes: block.finish(for_scans),
        records: records as u16,
        names,
    }
}

impl Column {
    fn value(&self, id: u16) -> &[u8] {
        self.values.get(id.into())
    }

    /// Each record's code, if the values are written in this order.
    fn codes(&self, order: &[u16]) -> Vec<u16> {
        let mut code_of = vec![0; order.len()];
        for (&id, code) in order.iter().zip(1..=u16::MAX) {
            code_of[usize::from(id)] = code;
        }
        Vec::from_iter(self.ids.iter().map(|&id| code_of[usize::from(id)]))
    }
}

/// Many reports read the scheme, and a column of its own spares them the text of the origins.
fn schemes(origins: &Column) -> Column {
    let mut schemes = Column::default();
    let id_of = Vec::from_iter(origins.values.iter().map(|origin| {
        let scheme = Origin::of(origin).map_or("", Origin::scheme);
        schemes.values.intern(scheme.as_bytes()) as u16
    }));
    schemes.records.clone_from(&origins.records);
    schemes.ids = Vec::from_iter(origins.ids.iter().map(|&id| id_of[usize::from(id)]));
    schemes
}

/// The two parts of a column, before compression.
struct Parts {
    distinct: usize,
    values: Packed,
    codes: Vec<u8>,
}

impl Parts {
    fn sorted(column: &Column, order: &[u16], records: usize) -> Self {
        Self {
            distinct: order.len(),
            values: values::encode_sorted(order.iter().map(|&id| column.value(id))),
            codes: codes::encode_wide(&column.records, &column.codes(order), records),
        }
    }

    fn typed(column: &Column, order: &[u16], records: usize) -> Self {
        Self {
            distinct: order.len(),
            values: values::encode_typed(order.iter().map(|&id| column.value(id))),
            codes: codes::encode_narrow(&column.records, &column.codes(order), records),
        }
    }

    /// They have no codes of their own, since the header's serve.
    fn digests(column: &Column, order: &[u16]) -> Self {
        let digests = digest::digested(order.iter().map(|&id| column.value(id)));
        Self {
            distinct: order.len(),
            values: values::encode_typed(digests.iter()),
            codes: Vec::new(),
        }
    }
}

#[derive(Default)]
struct SharedMember {
    payload: Vec<u8>,
    columns: Vec<usize>,
}

/// Puts columns into members.
struct BlockWriter<'a> {
    level: Level,
    records: usize,
    columns: Vec<(&'a [u8], ColumnPlace)>,
    members: Vec<u8>,
    ends: Vec<MemberEnd>,
    /// The shared members that are being filled. In a large block pseudo-fields have the second, so
    /// that a filter on one of them does not inflate a hundred rare headers.
    shared: [SharedMember; 2],
}

impl<'a> BlockWriter<'a> {
    /// Lists the next column, and gives its number.
    fn name(&mut self, name: &'a [u8]) -> usize {
        self.columns.push((name, ColumnPlace::default()));
        self.columns.len() - 1
    }

    fn add(&mut self, column: usize, parts: &Parts) {
        self.add_with(column, parts, self.level);
    }

    fn add_with(&mut self, column: usize, parts: &Parts, codes_level: Level) {
        let Packed { digits, rest } = &parts.values;
        let values_length = digits.len() + rest.len();
        let is_small = values_length + parts.codes.len() < SMALL_COLUMN;
        let kind =
            usize::from(self.level == Level::Fast && self.columns[column].0.starts_with(b":"));
        self.columns[column].1 = ColumnPlace {
            distinct: parts.distinct as u32,
            start: match is_small {
                true => self.shared[kind].payload.len() as u32,
                false => self.content_length(),
            },
            values_length: values_length as u32,
            codes_length: parts.codes.len() as u32,
        };
        if !is_small {
            self.write_member(digits, rest, self.level);
            let length = codes::presence_length(&parts.codes, self.records);
            let (presence, codes) = parts.codes.split_at(length);
            self.write_member(&[], presence, codes_level);
            return self.write_member(&[], codes, codes_level);
        }
        let shared = &mut self.shared[kind];
        for part in [digits, rest, &parts.codes] {
            shared.payload.extend_from_slice(part);
        }
        shared.columns.push(column);
        if shared.payload.len() >= SHARED_MEMBER {
            self.write_shared(kind);
        }
    }

    fn write_shared(&mut self, kind: usize) {
        let SharedMember { payload, columns } = std::mem::take(&mut self.shared[kind]);
        for column in columns {
            self.columns[column].1.start += self.content_length();
        }
        self.write_member(&[], &payload, self.level);
    }

    fn write_member(&mut self, stored: &[u8], payload: &[u8], level: Level) {
        if stored.is_empty() && payload.is_empty() {
            return;
        }
        member::write_in_parts(&mut self.members, stored, payload, level);
        self.ends.push(MemberEnd {
            in_content: self.content_length() + (stored.len() + payload.len()) as u32,
            in_file: self.members.len() as u32,
        });
    }

    fn content_length(&self) -> u32 {
        self.ends.last().map_or(0, |end| end.in_content)
    }

    /// The level for `bytes` that every scan reads.
    fn level_for_scans(&self, bytes: usize) -> Level {
        match self.level == Level::Fast && bytes * UNCOMPRESSED_SHARE < self.members.len() {
            true => Level::Stored,
            false => self.level,
        }
    }

    fn finish(mut self, for_scans: Vec<(usize, Parts)>) -> Vec<u8> {
        let level = self.level_for_scans(for_scans.iter().map(|it| it.1.codes.len()).sum());
        for (column, parts) in &for_scans {
            self.add_with(*column, parts, level);
        }
        (0..self.shared.len()).for_each(|kind| self.write_shared(kind));
        let directory = Directory::encode(self.records as u16, &self.ends, &self.columns);
        let mut block = Vec::with_capacity(directory.len() + self.members.len());
        member::write(
            &mut block,
            &directory,
            self.level_for_scans(directory.len()),
        );
        block.extend_from_slice(&self.members);
        block
    }
}
