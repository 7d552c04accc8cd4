//! The bytes of a partial: [`MAGIC`], the format's version, and then gzip members. The first is a
//! [`Head`] as JSON, which says how many others follow.

use std::io::{self, Read, Write};

use headcount_report::Input;
use headcount_store::gzip::member::{self, Level};
use headcount_store::{Chunk, Entity, Metadata, NameTable, Spool};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::Error;
use crate::count::block::{CountedBlock, Kept, KeptEntities};
use crate::count::spooled::get;
use crate::count::sums::{self, Sums, SumsBuilder};
use crate::count::{Counted, ScannedBlock};
use crate::data::Names;
use crate::description::Description;
use crate::hints::Hints;
use crate::plan::Scanned;

const MAGIC: &[u8; 20] = b"\x89headcount partial\r\n";
const VERSION: u32 = 2;
const MAX_MEMBER: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Head {
    description: Description,
    inputs: Vec<Input>,
    failures: u64,
    hints: Hints,
    /// By entity: the number of names in each member of its table.
    names: [Vec<u32>; 2],
    /// For each block, the analysis of each of its counts.
    blocks: Vec<Vec<usize>>,
}

pub(super) fn write(
    description: &Description,
    scanned: &Scanned,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let Counted { names, blocks } = &scanned.counted;
    let blocks = in_order_of_content(blocks, names)?;
    let analyses = |block: &&ScannedBlock| block.counts.iter().map(|it| it.0).collect();
    let head = Head {
        description: description.clone(),
        inputs: scanned.inputs.clone(),
        failures: scanned.failures,
        hints: scanned.hints.clone(),
        names: names
            .each_ref()
            .map(|it| it.table.members().map(|(_, names)| names).collect()),
        blocks: blocks.iter().map(analyses).collect(),
    };
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    let head = serde_json::to_vec(&head).expect("its keys are strings");
    member::write(&mut bytes, &head, Level::Fast);
    member::write(&mut bytes, &scanned.metadata.to_bytes(), Level::Fast);
    out.write_all(&bytes).map_err(Error::Output)?;
    for (member, _) in names.iter().flat_map(|names| names.table.members()) {
        out.write_all(&member.read()?).map_err(Error::Output)?;
    }
    for block in blocks {
        bytes.clear();
        for_each_part(block, names, |part| {
            member::write(&mut bytes, part, Level::Fast)
        })?;
        out.write_all(&bytes).map_err(Error::Output)?;
    }
    out.flush().map_err(Error::Output)
}

/// Visits the bytes of a block, in the order in which they are written.
fn for_each_part(
    block: &ScannedBlock,
    names: &[Names; 2],
    mut visit: impl FnMut(&[u8]),
) -> Result<(), Error> {
    for entities in block.entities.read(Entity::ALL, names)? {
        visit(bytemuck::cast_slice(&entities.codes.by_record()));
        visit(bytemuck::cast_slice(&entities.ids));
    }
    for (_, it) in &block.counts {
        let sums = [&it.denominators, &it.keys, &it.details].map(|sums| &sums.chunk);
        for chunk in [&it.codes, &it.bounds, &it.items]
            .into_iter()
            .chain(sums)
            .chain([&it.sums, &it.observations, &it.numbers])
        {
            visit(&chunk.read()?);
        }
    }
    Ok(())
}

/// An order that is the same however the blocks came together.
fn in_order_of_content<'a>(
    blocks: &'a [ScannedBlock],
    names: &[Names; 2],
) -> Result<Vec<&'a ScannedBlock>, Error> {
    let mut hashed = Vec::new();
    for block in blocks {
        let mut hash = Xxh3Default::new();
        for_each_part(block, names, |part| hash.update(part))?;
        hashed.push((hash.digest128(), block));
    }
    hashed.sort_by_key(|&(hash, _)| hash);
    Ok(hashed.into_iter().map(|(_, block)| block).collect())
}

/// Reads a partial into `spool`. `path` names it in errors.
pub(super) fn read(
    input: impl Read,
    path: String,
    spool: &Spool,
) -> Result<(Description, Scanned), Error> {
    let mut reader = Reader { input, path, spool };
    let start = reader.bytes(MAGIC.len() + 4, Vec::new())?;
    match start.strip_prefix(MAGIC) {
        None => return Err(reader.refuse("not a partial; `report --partial PATH` writes one")),
        Some(version) if version.len() == 4 && version != VERSION.to_le_bytes() => {
            return Err(
                reader.refuse("the partial is from another version of headcount; make it again")
            );
        }
        Some(_) => {}
    }
    let head: Head = serde_json::from_slice(&reader.payload()?).map_err(|_| reader.damaged())?;
    let metadata = Metadata::from_bytes(&reader.payload()?).ok_or_else(|| reader.damaged())?;
    let names = [reader.names(&head.names[0])?, reader.names(&head.names[1])?];
    let blocks = head
        .blocks
        .iter()
        .map(|analyses| reader.block(analyses, &names));
    let blocks = blocks.collect::<Result<_, _>>()?;
    if !reader.bytes(1, Vec::new())?.is_empty() {
        return Err(reader.damaged());
    }
    let scanned = Scanned {
        counted: Counted { names, blocks },
        inputs: head.inputs,
        metadata: metadata.into(),
        failures: head.failures,
        hints: head.hints,
    };
    Ok((head.description, scanned))
}

struct Reader<'a, R> {
    input: R,
    path: String,
    spool: &'a Spool,
}

impl<R: Read> Reader<'_, R> {
    fn refuse(&self, cause: impl ToString) -> Error {
        let (path, cause) = (self.path.clone(), cause.to_string());
        Error::Partial { path, cause }
    }

    fn damaged(&self) -> Error {
        self.refuse("the partial is damaged or cut short; make it again")
    }

    /// Reads on until `bytes` has this length, or the input ends.
    fn bytes(&mut self, length: usize, mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
        let more = length.saturating_sub(bytes.len()) as u64;
        let read: io::Result<_> = (&mut self.input).take(more).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.refuse(error))
    }

    /// The next member, and its payload.
    fn member(&mut self) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let head = self.bytes(member::HEAD_LENGTH, Vec::new())?;
        let length = member::length(&head).map_err(|_| self.damaged())?;
        let member = self.bytes(MAX_MEMBER.min(length as usize), head)?;
        let payload = member::read(&member, MAX_MEMBER).map_err(|_| self.damaged())?;
        Ok((member, payload))
    }

    fn payload(&mut self) -> Result<Vec<u8>, Error> {
        self.member().map(|(_, payload)| payload)
    }

    fn chunk(&mut self) -> Result<Chunk, Error> {
        Ok(self.spool.put(&self.payload()?)?)
    }

    fn sums(&mut self) -> Result<Sums, Error> {
        let mut builder = SumsBuilder::default();
        for sum in sums::read(&self.payload()?) {
            builder.push(sum.amount, |key| key.extend_from_slice(sum.key));
        }
        // They are in their final order already, so they keep their numbers.
        Ok(builder.finish(self.spool)?.0)
    }

    fn names(&mut self, members: &[u32]) -> Result<Names, Error> {
        let mut table = NameTable::default();
        for &names in members {
            let member = self.spool.put(&self.member()?.0)?;
            table
                .push_member(member, names)
                .map_err(|_| self.damaged())?;
        }
        let (source, mut cursor) = (self.path.clone(), table.cursor());
        while cursor.advance().map_err(|_| self.damaged())? {}
        Ok(Names { table, source })
    }

    fn block(&mut self, analyses: &[usize], names: &[Names; 2]) -> Result<ScannedBlock, Error> {
        let mut chunks = || Ok::<_, Error>([self.chunk()?, self.chunk()?]);
        let entities = KeptEntities::Copied([chunks()?, chunks()?]);
        let mut counts = Vec::new();
        for &analysis in analyses {
            let block = CountedBlock {
                codes: self.chunk()?,
                bounds: self.chunk()?,
                items: self.chunk()?,
                denominators: self.sums()?,
                keys: self.sums()?,
                details: self.sums()?,
                sums: self.chunk()?,
                observations: self.chunk()?,
                numbers: self.chunk()?,
            };
            counts.push((analysis, block));
        }
        let block = ScannedBlock {
            number: 0,
            entities,
            counts,
        };
        is_sound(&block, names)?
            .then_some(block)
            .ok_or_else(|| self.damaged())
    }
}

/// Whether every number that refers to something has something to refer to.
fn is_sound(block: &ScannedBlock, names: &[Names; 2]) -> Result<bool, Error> {
    fn all_below<T: Copy + Into<u32>>(numbers: &[T], end: usize) -> bool {
        numbers.iter().all(|&it| (it.into() as usize) < end)
    }
    let entities = block.entities.read(Entity::ALL, names)?;
    let records = entities[0].codes.by_record().len();
    let mut is_sound = records <= usize::from(u16::MAX);
    for (entities, names) in entities.iter().zip(names) {
        is_sound &= entities.codes.by_record().len() == records
            && all_below(&entities.codes.by_record(), entities.ids.len() + 1)
            && all_below(&entities.ids, names.len());
    }
    for (_, counts) in &block.counts {
        let (codes, bounds) = (counts.read_codes()?, get::<u32>(&counts.bounds)?);
        let items = get::<u32>(&counts.items)?;
        is_sound &= codes.len() == records
            && all_below(&codes, counts.range())
            && all_below(&bounds, items.len() + 1)
            && get::<Kept>(&counts.numbers)?
                .iter()
                .all(|it| it.place < counts.range() as u64 && it.times <= records as u64)
            && bounds.len() > 1
            && bounds.is_sorted()
            && all_below(&items, counts.rows());
    }
    Ok(is_sound)
}
