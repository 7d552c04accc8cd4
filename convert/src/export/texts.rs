//! Writes a column of texts as two pages: its dictionary, and its levels and dictionary indices.
//!
//! The `parquet` crate's own writer counts a reference for each text, which takes longer than
//! compressing it.

use headcount_store::{Dictionary, varint};
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::ColumnDescPtr;

/// The texts of one column, as places in its dictionary.
#[derive(Default)]
pub(super) struct Texts {
    dictionary: Dictionary,
    indices: Vec<u32>,
}

impl Texts {
    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.indices.push(self.dictionary.intern(text));
    }

    /// Writes the whole column of a row group. Each item has a repetition and a definition level,
    /// which are 0 or 1.
    pub fn write(
        &self,
        [repetitions, definitions]: [&[i16]; 2],
        column: &ColumnDescPtr,
        out: &mut dyn PageWriter,
    ) -> Result<ColumnCloseResult> {
        let level = ZstdLevel::default();
        let compressed =
            |bytes: &[u8]| zstd::bulk::compress(bytes, level.compression_level()).map(Into::into);

        let mut bytes = Vec::with_capacity(self.dictionary.size());
        for text in self.dictionary.iter() {
            bytes.extend((text.len() as u32).to_le_bytes());
            bytes.extend_from_slice(text);
        }
        let page = Page::DictionaryPage {
            buf: compressed(&bytes)?,
            num_values: self.dictionary.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let dictionary = out.write_page(CompressedPage::new(page, bytes.len()))?;

        bytes.clear();
        if column.max_rep_level() > 0 {
            write_levels(repetitions, &mut bytes);
        }
        write_levels(definitions, &mut bytes);
        self.write_indices(&mut bytes);
        let page = Page::DataPage {
            buf: compressed(&bytes)?,
            num_values: definitions.len() as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let data = out.write_page(CompressedPage::new(page, bytes.len()))?;

        let bytes_written = dictionary.bytes_written + data.bytes_written;
        let uncompressed_size = dictionary.uncompressed_size + data.uncompressed_size;
        let metadata = ColumnChunkMetaData::builder(column.clone())
            .set_compression(Compression::ZSTD(level))
            .set_encodings(vec![
                Encoding::PLAIN,
                Encoding::RLE,
                Encoding::RLE_DICTIONARY,
            ])
            .set_total_compressed_size(bytes_written as i64)
            .set_total_uncompressed_size(uncompressed_size as i64)
            .set_num_values(definitions.len() as i64)
            .set_dictionary_page_offset(Some(dictionary.offset as i64))
            .set_data_page_offset(data.offset as i64)
            .build()?;
        Ok(ColumnCloseResult {
            bytes_written,
            rows_written: repetitions.iter().filter(|&&level| level == 0).count() as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        })
    }

    /// Writes their width in bits, and then one bit-packed run. The width is whole bytes, which
    /// zstd compresses best.
    fn write_indices(&self, out: &mut Vec<u8>) {
        let width = self.dictionary.len().max(1).ilog(256) as usize + 1;
        out.push(8 * width as u8);
        let groups = self.indices.len().div_ceil(8);
        write_run_header(groups, out);
        let end = out.len() + 8 * groups * width;
        for index in &self.indices {
            out.extend(index.to_le_bytes());
            out.truncate(out.len() - size_of::<u32>() + width);
        }
        out.resize(end, 0);
    }
}

/// Writes their length in bytes, and then one bit-packed run.
fn write_levels(levels: &[i16], out: &mut Vec<u8>) {
    let mut run = Vec::new();
    write_run_header(levels.len().div_ceil(8), &mut run);
    let byte = |group: &[i16]| {
        group
            .iter()
            .rfold(0, |byte, &level| byte << 1 | level as u8)
    };
    run.extend(levels.chunks(8).map(byte));
    out.extend((run.len() as u32).to_le_bytes());
    out.extend(run);
}

/// Begins a bit-packed run of this many groups of 8 numbers, unless there is none.
fn write_run_header(groups: usize, out: &mut Vec<u8>) {
    if groups > 0 {
        varint::write(out, (groups as u64) << 1 | 1);
    }
}
