//! Records that pass a query's filters, streamed as they are read.

mod columns;
mod encoded;
mod json_lines;

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headcount_convert::{self as convert, Chosen, Column, Options, Summary};
use headcount_store::{Batch, Block, Coverage, Fact, Record};

pub use self::encoded::EncodedColumn;
use crate::data::{Frame, PageSets, Projection};
use crate::hints::Hints;
use crate::names::all_pseudo_fields;
use crate::selection::Selection;
use crate::{Dataset, Error, Query, pages};

/// What a stream of records came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Streamed {
    /// What was read, before the filters.
    pub summary: Summary,
    /// Signs that a filter is not the one that was meant, one sentence each.
    pub hints: Vec<String>,
}

impl Dataset {
    /// Gives `map` the records that pass the filters, some at a time and on any thread. `consume`
    /// gets its results on this thread, in input order. Failed live fetches are records too.
    pub fn records<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(&mut dyn Iterator<Item = Record<'_>>) -> T + Sync,
        consume: impl FnMut(T) -> io::Result<()>,
    ) -> Result<Streamed, Error> {
        self.stream(query, |records, _| map(records), consume)
    }

    /// Writes the records that pass the filters as JSON Lines, each with the values that the query
    /// [selects](Query::select).
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let mut lines = Vec::new();
    /// crawl.write_json_lines(&Query::new().select("len(etag)")?, &mut lines)?;
    /// assert!(String::from_utf8_lossy(&lines).contains(r#""len(etag)":null"#));
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn write_json_lines(&self, query: &Query, mut out: impl Write) -> Result<Streamed, Error> {
        check_column_names(query)?;
        let to_lines = |records: &mut dyn Iterator<Item = Record<'_>>, columns: &[Column]| {
            let mut lines = Vec::new();
            for (row, record) in records.enumerate() {
                json_lines::write_line(record, columns, row, &mut lines);
            }
            lines
        };
        self.stream(query, to_lines, |lines| out.write_all(&lines))
    }

    /// Writes the records that pass the filters as Parquet, which reads back without loss. Each
    /// expression that the query [selects](Query::select) is one more column.
    pub fn export(&self, query: &Query, out: impl Write + Send) -> Result<Streamed, Error> {
        check_column_names(query)?;
        let filter = RecordFilter::new(self, query, self.options.clone())?;
        let (choose, columns) = (|it: &[Batch]| filter.choose(it), query.columns());
        filter.finish(convert::export(
            &self.inputs,
            &filter.options,
            out,
            &columns,
            &choose,
        ))
    }

    /// Writes the records that pass the filters as a header file. The others count as skipped.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let file = tempfile::NamedTempFile::new()?;
    /// crawl.convert(&Query::new().filter(":main=true")?, &file)?;
    /// let documents = Dataset::open([file.path()])?.top(":main", &Query::new())?;
    /// assert_eq!(documents[":main"].keys, 1);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn convert(&self, query: &Query, out: impl Write) -> Result<Streamed, Error> {
        let options = Options {
            other_headers: self.keeps_other_headers,
            ..self.options.clone()
        };
        if query.filters.is_empty() {
            let (_, summary) = convert::convert(&self.inputs, &options, out, &|_| true)?;
            let hints = Vec::new();
            return Ok(Streamed { summary, hints });
        }
        let filter = RecordFilter::new(self, query, options)?;
        let choose = |batches: &[Batch]| filter.choose(batches);
        filter.finish(convert::convert_chosen(
            &self.inputs,
            &filter.options,
            out,
            &choose,
        ))
    }

    fn stream<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(&mut dyn Iterator<Item = Record<'_>>, &[Column]) -> T + Sync,
        mut consume: impl FnMut(T) -> io::Result<()>,
    ) -> Result<Streamed, Error> {
        let filter = RecordFilter::new(self, query, self.options.clone())?;
        let map = |batches: &[Batch]| {
            let chosen = filter.choose(batches)?;
            Ok(map(&mut chosen.records(batches), &chosen.columns))
        };
        let consume = |mapped: io::Result<T>| consume(mapped?);
        filter.finish(convert::read(&self.inputs, &filter.options, map, consume))
    }
}

/// A derived column must not take the place of one that every record has.
fn check_column_names(query: &Query) -> Result<(), Error> {
    let facts = all_pseudo_fields().map(|name| &name[1..]);
    let mut taken = facts.chain(["headers", "truncated", "originals"]);
    match taken.find(|name| query.selected.iter().any(|it| it.text == *name)) {
        Some(name) => Err(Error::Usage(format!(
            "--select {name}: every record has a column of that name; for the header, write '({name})'"
        ))),
        None => Ok(()),
    }
}

/// Tests records by making blocks of the fields that the query reads, so that an expression means
/// here just what it does in a report.
struct RecordFilter<'a> {
    dataset: &'a Dataset,
    query: &'a Query,
    projection: Projection,
    options: Options,
    /// What the inputs captured, as far as is known before they are read.
    coverage: Coverage,
    page_sets: PageSets,
    hints: Mutex<Hints>,
    has_kept_any: AtomicBool,
}

impl<'a> RecordFilter<'a> {
    /// Checks what can be checked before the inputs are read.
    fn new(dataset: &'a Dataset, query: &'a Query, mut options: Options) -> Result<Self, Error> {
        let (mut projection, mut coverage) = (query.projection(), Coverage::everything());
        projection.add(Fact::Error.name());
        projection.check_formats(&mut options);
        if let Some(known) = convert::plan_header_files(&dataset.inputs, &options)? {
            projection.check(&known.inputs)?;
            coverage = known.metadata.coverage;
        }
        let (conditions, mut page_sets) =
            (pages::conditions(query.expressions()), PageSets::default());
        if !conditions.is_empty() {
            if let Some(pipe) = dataset
                .inputs
                .files
                .iter()
                .find(|it| it.regular_file().is_none())
            {
                let cause = "page() reads its input twice, and a pipe can be read only once; convert it first";
                return Err(pipe.error(cause).into());
            }
            page_sets = pages::by_name(
                &conditions,
                &*dataset.storage_for_query(query, Projection::default())?,
            )?;
        }
        Ok(Self {
            dataset,
            query,
            hints: Mutex::new(Hints::new(&projection)),
            projection,
            options,
            coverage,
            page_sets,
            has_kept_any: AtomicBool::new(query.filters.is_empty()),
        })
    }

    /// Which records pass, and their derived columns. A failure stops the writing, so it travels as
    /// an I/O error until [`finish`](Self::finish) unwraps it.
    fn choose(&self, batches: &[Batch]) -> io::Result<Chosen> {
        if self.query.filters.is_empty() && self.query.selected.is_empty() {
            return Ok(Chosen::all(batches));
        }
        let mut chosen = Chosen {
            is_kept: Vec::new(),
            columns: self.query.columns(),
        };
        for block in Block::of_batches(batches, &|name| self.projection.keeps(name)) {
            self.add_block(block, &mut chosen)
                .map_err(io::Error::other)?;
        }
        Ok(chosen)
    }

    fn add_block(&self, block: Block, chosen: &mut Chosen) -> Result<(), Error> {
        let selection = Selection {
            filters: &self.query.filters,
            with_failures: true,
            narrow: None,
        };
        let (input, records) = (&self.dataset.inputs.files[0], block.len());
        let mut frame = Frame::new(input, block, records, self.coverage);
        frame.page_sets = self.page_sets.clone();
        Hints::observe(&self.hints, &mut frame, selection, &[])?;
        let Some(marks) = selection.apply(&mut frame)?.marks else {
            chosen.is_kept.extend(std::iter::repeat_n(false, records));
            return Ok(());
        };
        self.has_kept_any.store(true, Relaxed);
        chosen.is_kept.extend(marks.iter().map(|&mark| mark == 1));
        encoded::with_columns(self.query, &mut frame, &marks, |encoded| {
            encoded::decode(encoded, &mut chosen.columns)
        })
    }

    /// Fails if an input turned out to lack a field that the query reads.
    fn finish(&self, read: Result<Summary, convert::Error>) -> Result<Streamed, Error> {
        let summary = read.map_err(|error| match error {
            convert::Error::Output(error) => error.downcast().unwrap_or_else(Error::Output),
            other => other.into(),
        })?;
        self.projection.check(&summary.inputs)?;
        let hints = columns::notes(&self.hints, self.query, self.has_kept_any.load(Relaxed));
        Ok(Streamed { summary, hints })
    }
}
