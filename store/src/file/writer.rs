use std::io::{self, Write};

use super::layout::{self, BlockPlace, END_LENGTH, End, Index, Tagged};
use super::{EncodedBlock, member};
use crate::Metadata;

/// Writes a header file, block by block. The file is whole only after [`finish`](Self::finish).
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    offset: u64,
    blocks: Vec<BlockPlace>,
}

impl<W: Write> Writer<W> {
    /// Writes the start of the file.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = Self {
            out,
            offset: 0,
            blocks: Vec::new(),
        };
        writer.write(&member::stored(&layout::start()))?;
        Ok(writer)
    }

    /// Writes a block, unless it has no record.
    pub fn append(&mut self, block: &EncodedBlock) -> io::Result<()> {
        if block.records == 0 {
            return Ok(());
        }
        self.blocks.push(BlockPlace {
            offset: self.offset,
            records: block.records,
        });
        self.write(&block.bytes)
    }

    /// Writes the index and the end marker.
    pub fn finish(mut self, metadata: Metadata) -> io::Result<W> {
        let blocks = std::mem::take(&mut self.blocks);
        let index = Index { blocks, metadata }.to_bytes();
        if Index::from_bytes(&index).is_err() {
            return Err(io::Error::other("too many sources for one header file"));
        }
        let mut tail = Vec::new();
        let index_length = member::Compressor::for_bytes(index.len()).write(&mut tail, &index);
        let end = End {
            index_offset: self.offset,
            file_length: self.offset + u64::from(index_length) + END_LENGTH,
        };
        tail.extend(member::stored(&end.to_bytes()));
        self.write(&tail)?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.offset += bytes.len() as u64;
        self.out.write_all(bytes)
    }
}
