//! Reads chosen columns row by row. The others, however large, are never touched.

use std::fs::File;
use std::sync::{Arc, mpsc};

use headcount_store::Progress;
use parquet::basic::{Compression, Type};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};
use parquet::file::reader::Length;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::cells::Cells;
use super::compression::{self, PageBuffers};
use super::decoder::Decoder;
use super::dictionary::Role;
use super::limits::{self, PageSource, ROWS};
use super::panics::caught;
use super::prefetch::prefetch;
use super::row::{Column, HeaderColumns, Row};
use crate::error::Stop;
use crate::formats::sink::{Parsed, Sink};

/// A dictionary can repeat a long value, so rows that would pass this become records one by one.
const MAX_PART_BYTES: usize = 8 << 20;
/// About what a record has beyond its cells.
const ORIGIN_BYTES: usize = 48;
const LARGE_GROUP_BYTES: i64 = 32 << 20;
/// With this many workers, a column of this size is worth a thread of its own.
const PREFETCH_WORKERS: usize = 4;
const PREFETCH_BYTES: i64 = 1 << 20;

pub(in crate::formats) struct Table {
    file: Arc<PageSource>,
    footer: ParquetMetaData,
    progress: Arc<dyn Progress>,
    /// The file's number for each chosen column, its role, and the buffers for its pages.
    selected: Vec<(usize, Role, PageBuffers)>,
}

impl Table {
    pub fn open(file: File, progress: Arc<dyn Progress>) -> Result<Self, Stop> {
        let Some(footer) = caught(|| limits::footer(&file))? else {
            return Err(Stop::Damaged(format!(
                "the Parquet file is cut short or damaged at its end (byte {})",
                file.len()
            )));
        };
        Ok(Self {
            file: Arc::new(PageSource(file)),
            footer,
            progress,
            selected: Vec::new(),
        })
    }

    pub fn rows(&self) -> i64 {
        self.footer.file_metadata().num_rows()
    }

    /// The value of a key in the file's metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        let mut pairs = self.footer.file_metadata().key_value_metadata()?.iter();
        pairs.find(|pair| pair.key == key)?.value.as_deref()
    }

    /// Whether there is a column with this name, of any type.
    pub fn has(&self, name: &str) -> bool {
        self.columns()
            .iter()
            .any(|column| is_within(column, &[name]))
    }

    /// Chooses a column of single values.
    pub fn select(&mut self, path: &[&str]) -> Column {
        self.choose(Role::Other, |column| is_single_at(column, path))
    }

    /// Chooses a column of single values, for [`Row::parsed`].
    pub fn select_parsed(&mut self, name: &str) -> Column {
        self.choose(Role::Parsed, |column| is_single_at(column, &[name]))
    }

    /// Chooses a list of single values.
    pub fn select_list(&mut self, name: &str) -> Column {
        self.choose(Role::Other, |column| {
            column.max_rep_level() == 1 && is_within(column, &[name])
        })
    }

    /// Writers differ in what they call the levels between a list and its members.
    pub fn select_headers(&mut self, name: &str) -> Option<HeaderColumns> {
        let members = [
            (Role::HeaderNames, ["name", "key"]),
            (Role::HeaderValues, ["value"; 2]),
        ];
        let [names, values] = members.map(|(role, members)| {
            self.choose(role, |column| {
                (column.max_rep_level(), column.physical_type()) == (1, Type::BYTE_ARRAY)
                    && is_within(column, &[name])
                    && members
                        .iter()
                        .any(|it| it.eq_ignore_ascii_case(column.name()))
            })
        });
        Some(HeaderColumns([names.0?, values.0?]))
    }

    /// Has a copy of `add`, on any thread, make each row a record, or say how it is damaged.
    pub fn read(
        &self,
        sink: &mut dyn Sink,
        add: impl FnMut(Row<'_>, &mut Parsed) -> Result<(), String> + Clone + Send + 'static,
    ) -> Result<(), Stop> {
        let groups = self.footer.row_groups();
        // Otherwise every reader would hold pages of a file whose turn is far off.
        sink.wait_for_room(groups.first().map_or(0, |group| self.selected_bytes(group)))?;
        for group in groups {
            let mut left = u64::try_from(group.num_rows()).unwrap_or(u64::MAX);
            match self.read_group(group, &mut left, sink, &add) {
                Err(Stop::Damaged(cause)) => sink.damaged(cause)?,
                other => other?,
            }
            // The rest of a damaged group still counts in the numbers of later rows.
            sink.part()?.rows += left.min(u32::MAX.into());
            self.progress.advance(self.file.len() / groups.len() as u64);
        }
        let rows = groups.iter().map(|group| i128::from(group.num_rows()));
        match rows.sum::<i128>() == self.rows().into() {
            true => Ok(()),
            false => Err(Stop::Damaged(
                "the Parquet footer gives two numbers of rows".into(),
            )),
        }
    }

    /// What the group's chosen columns take once they are decompressed, if the footer is right.
    fn selected_bytes(&self, group: &RowGroupMetaData) -> usize {
        let chunks = self
            .selected
            .iter()
            .filter_map(|it| group.columns().get(it.0));
        let size =
            |chunk: &ColumnChunkMetaData| chunk.uncompressed_size().clamp(0, LARGE_GROUP_BYTES);
        chunks.map(size).sum::<i64>() as usize
    }

    fn read_group(
        &self,
        group: &RowGroupMetaData,
        left: &mut u64,
        sink: &mut dyn Sink,
        add: &(impl FnMut(Row<'_>, &mut Parsed) -> Result<(), String> + Clone + Send + 'static),
    ) -> Result<(), Stop> {
        let mut decoders = caught(|| self.open_group(group, sink.workers()))?;
        let (in_use, all_done) = mpsc::channel::<()>();
        while *left > 0 {
            let rows = (*left).min(ROWS as u64) as usize;
            let decode = |decoder: &mut Decoder| decoder.decode(rows);
            let columns: Arc<[Cells]> = caught(|| decoders.iter_mut().map(decode).collect())?;
            let bytes: usize = columns.iter().map(Cells::size).sum();
            // The items take memory until the job is done, and their hashes after that.
            let held = bytes
                + columns
                    .iter()
                    .map(|it| size_of_val(&it.items[..]))
                    .sum::<usize>();
            let step = if bytes > MAX_PART_BYTES { 1 } else { rows };
            for first in (0..rows).step_by(step) {
                let (columns, mut add) = (Arc::clone(&columns), add.clone());
                let (bytes, held) = (bytes / (rows / step), held / (rows / step));
                let in_use = in_use.clone();
                sink.spawn(
                    held,
                    Box::new(move |parsed| {
                        parsed.batch.reserve(bytes + step * ORIGIN_BYTES);
                        for row in first..first + step {
                            let columns = &columns;
                            add(Row { columns, row }, parsed)
                                .unwrap_or_else(|cause| parsed.damaged(cause));
                            parsed.rows += 1;
                        }
                        drop((columns, in_use));
                    }),
                )?;
            }
            *left -= rows as u64;
        }
        // A large group can be a few huge pages, which should be gone before the next are read.
        if group.total_byte_size() > LARGE_GROUP_BYTES {
            drop(in_use);
            let _ = all_done.recv();
        }
        Ok(())
    }

    fn open_group(&self, group: &RowGroupMetaData, workers: usize) -> ParquetResult<Vec<Decoder>> {
        let rows = usize::try_from(group.num_rows()).map_err(ParquetError::from)?;
        let open = |(number, role, buffers): &(usize, Role, PageBuffers)| {
            let mut chunk = group.column(*number).clone();
            let (codec, buffers) = (compression::codec(chunk.compression()), Arc::clone(buffers));
            if codec.is_some() {
                chunk = chunk
                    .into_builder()
                    .set_compression(Compression::UNCOMPRESSED)
                    .build()?;
            }
            let pages = SerializedPageReader::new(Arc::clone(&self.file), &chunk, rows, None)?;
            let pages = pages.map(move |page| match codec {
                Some(codec) => compression::decompress(page?, codec, &buffers),
                None => page,
            });
            let column = chunk.column_descr_ptr();
            match workers >= PREFETCH_WORKERS && chunk.uncompressed_size() >= PREFETCH_BYTES {
                true => Ok(Decoder::new(column, *role, prefetch(pages)?)),
                false => Ok(Decoder::new(column, *role, pages)),
            }
        };
        self.selected.iter().map(open).collect()
    }

    fn columns(&self) -> &[ColumnDescPtr] {
        self.footer.file_metadata().schema_descr().columns()
    }

    fn choose(&mut self, role: Role, is_wanted: impl Fn(&ColumnDescriptor) -> bool) -> Column {
        let number = self.columns().iter().position(|column| is_wanted(column));
        self.selected
            .extend(number.map(|number| (number, role, PageBuffers::default())));
        Column(number.map(|_| self.selected.len() - 1))
    }
}

fn is_single_at(column: &ColumnDescriptor, path: &[&str]) -> bool {
    column.max_rep_level() == 0
        && column.path().parts().len() == path.len()
        && is_within(column, path)
}

/// As in SQL, the case of a column's name does not matter.
fn is_within(column: &ColumnDescriptor, path: &[&str]) -> bool {
    let mut names = column.path().parts().iter().zip(path);
    names.all(|(own, name)| own.eq_ignore_ascii_case(name))
}
