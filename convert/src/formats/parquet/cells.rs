//! Decodes one column, some rows at a time.

use std::ops::Range;

use chrono::NaiveDate;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescPtr;

use crate::formats::scalar::Scalar;

const NULL: usize = usize::MAX;

pub(super) struct Decoder {
    column: ColumnDescPtr,
    reader: ColumnReader,
    meaning: Meaning,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    texts: Vec<ByteArray>,
    integers: Vec<i64>,
}

/// A column of some rows.
pub(super) struct Cells {
    meaning: Meaning,
    texts: Vec<ByteArray>,
    integers: Vec<i64>,
    /// For each item, where its value is, or [`NULL`]. A row has one item, unless it is a list.
    items: Vec<usize>,
    /// Where each list begins among the items, and where the last ends.
    lists: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Text,
    Boolean,
    Integer,
    Date,
    Time { per_second: i64 },
}

impl Decoder {
    pub fn new(column: ColumnDescPtr, pages: Box<dyn PageReader>) -> Self {
        let reader = get_column_reader(column.clone(), pages);
        let meaning = match (&reader, column.logical_type_ref()) {
            (ColumnReader::ByteArrayColumnReader(_), _) => Meaning::Text,
            (ColumnReader::BoolColumnReader(_), _) => Meaning::Boolean,
            (_, Some(LogicalType::Timestamp(time))) => Meaning::Time {
                per_second: match time.unit {
                    TimeUnit::MILLIS => 1_000,
                    TimeUnit::MICROS => 1_000_000,
                    TimeUnit::NANOS => 1_000_000_000,
                },
            },
            _ if column.converted_type() == ConvertedType::DATE => Meaning::Date,
            _ => Meaning::Integer,
        };
        Self {
            column,
            reader,
            meaning,
            definitions: Vec::new(),
            repetitions: Vec::new(),
            texts: Vec::new(),
            integers: Vec::new(),
        }
    }

    /// The next `rows` rows.
    pub fn decode(&mut self, rows: usize) -> Result<Cells> {
        let (read, values, items) = self.read_values(rows)?;
        if let Meaning::Date = self.meaning {
            self.spell_dates();
        }
        let defined = self.column.max_def_level();
        self.definitions.resize(items, defined);
        let mut next = 0..;
        let place = |&level: &i16| {
            if level == defined {
                next.next().unwrap_or(NULL)
            } else {
                NULL
            }
        };
        let places = Vec::from_iter(self.definitions.iter().map(place));
        let starts = self
            .repetitions
            .iter()
            .enumerate()
            .filter(|(_, level)| **level == 0);
        let lists = Vec::from_iter(starts.map(|(item, _)| item).chain([items]));
        let found = if self.column.max_rep_level() > 0 {
            lists.len() - 1
        } else {
            items
        };
        if (read, found, next.start) != (rows, rows, values) {
            let path = self.column.path();
            return Err(ParquetError::General(format!(
                "column {path} lacks some of its rows"
            )));
        }
        let room = Vec::with_capacity(self.texts.len());
        Ok(Cells {
            meaning: self.meaning,
            texts: std::mem::replace(&mut self.texts, room),
            integers: std::mem::take(&mut self.integers),
            items: places,
            lists,
        })
    }

    /// Makes them the text that JSON Lines has. A crawl has one date.
    fn spell_dates(&mut self) {
        for run in self.integers.chunk_by(i64::eq) {
            let text = date(run[0]).map_or_else(|| run[0].to_string(), |date| date.to_string());
            self.texts
                .extend(std::iter::repeat_n(text.into_bytes().into(), run.len()));
        }
        self.integers.clear();
    }

    /// Gives the numbers of rows, values and items.
    fn read_values(&mut self, rows: usize) -> Result<(usize, usize, usize)> {
        self.definitions.clear();
        self.repetitions.clear();
        let (defined, repeated) = (Some(&mut self.definitions), Some(&mut self.repetitions));
        macro_rules! integers {
            ($reader:expr, $widen:expr) => {{
                let mut values = Vec::with_capacity(rows);
                let counts = $reader.read_records(rows, defined, repeated, &mut values);
                self.integers.extend(values.into_iter().map($widen));
                counts
            }};
        }
        match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                reader.read_records(rows, defined, repeated, &mut self.texts)
            }
            ColumnReader::Int64ColumnReader(reader) => {
                reader.read_records(rows, defined, repeated, &mut self.integers)
            }
            ColumnReader::Int32ColumnReader(reader) => integers!(reader, i64::from),
            ColumnReader::BoolColumnReader(reader) => integers!(reader, i64::from),
            // pandas makes floats of integers that can be null.
            ColumnReader::DoubleColumnReader(reader) => integers!(reader, |value| value as i64),
            _ => Err(ParquetError::General(format!(
                "column {} is not text, a number or a boolean",
                self.column.path()
            ))),
        }
    }
}

impl Cells {
    /// About what the cells take once they are in records.
    pub fn size(&self) -> usize {
        self.texts.iter().map(ByteArray::len).sum::<usize>() + 8 * self.items.len()
    }

    /// The items of a row, if the column is a list.
    #[inline]
    pub fn list(&self, row: usize) -> Range<usize> {
        self.lists[row]..self.lists[row + 1]
    }

    #[inline]
    pub fn bytes(&self, item: usize) -> Option<&[u8]> {
        self.texts.get(self.items[item]).map(ByteArray::data)
    }

    #[inline]
    pub fn get(&self, item: usize) -> Scalar<'_> {
        let Some(&integer) = self.integers.get(self.items[item]) else {
            return self
                .bytes(item)
                .map_or(Scalar::Null, |text| Scalar::Text(text.into()));
        };
        match self.meaning {
            Meaning::Text | Meaning::Integer | Meaning::Date => Scalar::Integer(integer),
            Meaning::Boolean => Scalar::Boolean(integer != 0),
            Meaning::Time { per_second } => Scalar::Integer(integer.div_euclid(per_second)),
        }
    }
}

fn date(days: i64) -> Option<NaiveDate> {
    NaiveDate::from_epoch_days(days.try_into().ok()?)
}
