//! Where a format's reader puts its records. This is all that a format knows of its caller.

use std::sync::Arc;

use headcount_store::{Batch, Coverage, Metadata};

use crate::buffer_pool::BufferPool;
use crate::error::Stop;
use crate::options::Options;

/// Parses one part of an input, on any thread.
pub(crate) type Job = Box<dyn FnOnce(&mut Parsed) + Send>;

/// Takes the records of one input. A reader either adds them to [`part`](Self::part) itself, or has
/// other threads parse them with [`spawn`](Self::spawn). Their order is kept either way.
pub(crate) trait Sink {
    fn options(&self) -> &Options;

    /// The file's path, which goes on within an archive.
    fn path(&self) -> &str;

    /// The number of cores to keep busy.
    fn workers(&self) -> usize;

    /// Announces which fields the input captured.
    fn captured(&mut self, captured: Captured) -> Result<(), Stop>;

    /// Turns redaction off for this input. It is called before the first record.
    fn keep_secrets(&mut self);

    /// The part to add the next record to. It blocks while too many earlier parts are waiting.
    fn part(&mut self) -> Result<&mut Parsed, Stop>;

    /// Has `job` parse the next part, which holds about `bytes` of memory until it is consumed.
    fn spawn(&mut self, bytes: usize, job: Job) -> Result<(), Stop>;

    /// Waits for this input's turn, or until `bytes` more may be held ahead of it.
    fn wait_for_room(&mut self, bytes: usize) -> Result<(), Stop> {
        self.spawn(bytes, Box::new(|_| ()))
    }

    /// The pool of buffers for unparsed bytes, which all inputs share.
    fn buffers(&self) -> Arc<BufferPool<Vec<u8>>>;

    /// Reports the current row as damaged, and stops the reader unless the run is salvaging.
    fn damaged(&mut self, cause: String) -> Result<(), Stop> {
        if !self.options().salvage {
            return Err(Stop::DamagedRow(cause));
        }
        self.part()?.damaged(cause);
        Ok(())
    }
}

/// What a file captured. A reader announces it before its records, since it may stop early.
#[derive(Clone, Debug)]
pub(crate) enum Captured {
    /// This much. It is `Format::most` unless the reader says otherwise.
    Known(Coverage),
    /// This much, and whatever the records show, where columns are optional. A reader that has
    /// every header line is spared that search, and notes its facts in `Parsed::observed`.
    AtLeast(Coverage),
    /// What the metadata of an earlier conversion says, which is handed on.
    Stored(Box<Metadata>),
}

/// The records of one part of an input.
pub(crate) struct Parsed {
    pub batch: Batch,
    /// The number of rows read, in the format's unit. It gives errors their row numbers.
    pub rows: u64,
    /// Narrows what the input captured, if these rows have less than it announced.
    pub at_most: Coverage,
    /// Widens [`Captured::AtLeast`], by columns that these rows have even if they are empty.
    pub observed: Coverage,
    pub damage: Option<Damage>,
}

/// The damaged rows of a part.
pub(crate) struct Damage {
    /// The number of rows before the first damaged one.
    pub rows_before: u64,
    /// The number of records that those rows gave.
    pub records_before: usize,
    /// What is wrong with the first damaged row.
    pub cause: String,
    pub count: u64,
}

impl Parsed {
    pub fn new(keep_secrets: bool) -> Self {
        Self {
            batch: Batch::new(keep_secrets),
            rows: 0,
            at_most: Coverage::everything(),
            observed: Coverage::default(),
            damage: None,
        }
    }

    /// Whether nothing was read into it.
    pub fn is_empty(&self) -> bool {
        self.batch.size() == 0 && self.rows == 0 && self.damage.is_none()
    }

    /// Reports the current row as damaged. That fails the run, unless it is salvaging.
    pub fn damaged(&mut self, cause: String) {
        let first = self.damage.get_or_insert(Damage {
            rows_before: self.rows,
            records_before: self.batch.len(),
            cause,
            count: 0,
        });
        first.count += 1;
    }
}
