use std::io::{self, Write};

use super::ids::encode_ids;
use super::layout::{self, BlockPlace, END_LENGTH, End, IdIndex, Index, Tagged};
use super::{EncodedBlock, Numbering};
use crate::gzip::member::{self, Level};
use crate::{Error, Metadata};

/// For origins, and as much again for pages.
const NUMBERING_MEMORY: usize = 8 << 20;
/// Ids are not compressed if they add less than one part in this many to their blocks.
const STORED_SHARE: usize = 64;

/// Writes a header file, block by block. The file is whole only after [`finish`](Self::finish).
#[derive(Debug)]
pub struct Writer<W> {
    out: Counted<W>,
    blocks: Vec<BlockPlace>,
    /// By entity.
    numberings: [Numbering; 2],
}

#[derive(Debug)]
struct Counted<W> {
    inner: W,
    offset: u64,
}

impl<W: Write> Counted<W> {
    /// Returns the number of bytes.
    fn bytes(&mut self, bytes: &[u8]) -> io::Result<u32> {
        self.offset += bytes.len() as u64;
        self.inner.write_all(bytes).map(|()| bytes.len() as u32)
    }

    fn member(&mut self, payload: &[u8], level: Level) -> io::Result<u32> {
        let mut bytes = Vec::new();
        member::write(&mut bytes, payload, level);
        self.bytes(&bytes)
    }
}

impl<W: Write> Writer<W> {
    /// Writes the start of the file.
    pub fn new(inner: W) -> io::Result<Self> {
        let mut out = Counted { inner, offset: 0 };
        out.member(&layout::start(), Level::Stored)?;
        Ok(Self {
            out,
            blocks: Vec::new(),
            numberings: [(); 2].map(|()| Numbering::new(NUMBERING_MEMORY)),
        })
    }

    /// Writes a block, unless it has no record.
    pub fn append(&mut self, block: &EncodedBlock) -> io::Result<()> {
        for block in &block.0 {
            self.blocks.push(BlockPlace {
                offset: self.out.offset,
                records: block.records,
            });
            self.out.bytes(&block.bytes)?;
            for (numbering, names) in self.numberings.iter_mut().zip(&block.names) {
                numbering.add(names.iter()).map_err(while_numbering)?;
            }
        }
        Ok(())
    }

    /// Numbers the origins and pages, and writes the index and the end marker.
    pub fn finish(self, metadata: Metadata) -> io::Result<W> {
        let (mut out, blocks) = (self.out, self.blocks);
        let [origins, pages] = self.numberings;
        let (origins, pages) = std::thread::scope(|scope| {
            let origins = scope.spawn(|| origins.finish(Level::Fast));
            let pages = pages.finish(Level::Fast);
            (origins.join(), pages)
        });
        let origins = origins.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let numbered = [
            origins.map_err(while_numbering)?,
            pages.map_err(while_numbering)?,
        ];
        let mut ids = IdIndex {
            start: out.offset,
            ..IdIndex::default()
        };
        for block in 0..blocks.len() {
            let mut payload = Vec::new();
            for numbered in &numbered {
                encode_ids(&numbered.ids(block).map_err(while_numbering)?, &mut payload);
            }
            // Every scan reads these, so they are compressed only where that saves enough.
            let level = match payload.len() * blocks.len() * STORED_SHARE < ids.start as usize {
                true => Level::Stored,
                false => Level::Fast,
            };
            ids.blocks.push(out.member(&payload, level)?);
        }
        for (numbered, places) in numbered.iter().zip(&mut ids.tables) {
            for (member, names) in numbered.names.members() {
                places.push((out.bytes(&member.read()?)?, names));
            }
        }

        let index = Index { blocks, metadata }.to_bytes();
        if Index::from_bytes(&index).is_err() {
            return Err(io::Error::other("too many sources for one header file"));
        }
        let index_offset = out.offset;
        out.member(&ids.to_bytes(), Level::Fast)?;
        out.member(&index, Level::Small)?;
        let end = End {
            index_offset,
            file_length: out.offset + END_LENGTH,
        };
        out.member(&end.to_bytes(), Level::Stored)?;
        out.inner.flush()?;
        Ok(out.inner)
    }
}

/// The failure is not the output's own, so the message says where to look.
fn while_numbering(error: Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(match error {
        Error::TooManyIds => error.to_string(),
        _ => format!(
            "a temporary file in {} failed: {error}; free some space, or set TMPDIR to another folder",
            folder.display()
        ),
    })
}
