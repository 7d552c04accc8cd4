use std::num::NonZeroUsize;
use std::sync::Arc;

use headcount_store::Coverage;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Error;

/// How inputs are read.
#[derive(Clone, Default)]
pub struct Options {
    /// Read a dump's "other" headers too.
    pub other_headers: bool,
    /// Keep what is whole of damaged inputs, instead of failing.
    pub salvage: bool,
    /// Stop after this many records.
    pub first: Option<u64>,
    /// What becomes of cookie values.
    pub secrets: Secrets,
    /// Threads and memory.
    pub resources: Resources,
    /// Advanced by the bytes read.
    pub progress: Progress,
    /// Refuses an input before it is read, if its format cannot have what is needed.
    pub check: Option<CoverageCheck>,
}

/// Takes the most that a format can capture, and says what is missing from it.
pub type CoverageCheck = Arc<dyn Fn(Coverage) -> Result<(), String> + Send + Sync>;

/// What becomes of cookie values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    /// They are redacted.
    #[default]
    Redact,
    /// They are redacted, except in a header file that was made to keep them.
    KeepStored,
    /// They are kept.
    Keep,
}

/// How much of the machine to use.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Resources {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    pub threads: Option<NonZeroUsize>,
    /// Bound on buffers and counts; past it, counts go to temporary files
    #[arg(long, value_name = "SIZE", default_value = "1GB", value_parser = memory_size)]
    pub memory: usize,
}

impl Default for Resources {
    fn default() -> Self {
        Self {
            threads: None,
            memory: 1_000_000_000,
        }
    }
}

impl Resources {
    /// The number of workers: as asked for, but no more than fit if each needs `each` bytes.
    pub fn workers(self, each: usize) -> usize {
        let cores = || std::thread::available_parallelism().ok();
        let wanted = self.threads.or_else(cores).map_or(1, NonZeroUsize::get);
        wanted.min(self.memory / each).max(1)
    }

    /// A pool of [`workers`](Self::workers) threads.
    pub fn pool(self, each: usize) -> Result<rayon::ThreadPool, Error> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(self.workers(each));
        builder
            .build()
            .map_err(|error| Error::Threads(error.to_string()))
    }
}

fn thread_count(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse::<NonZeroUsize>().ok();
    count
        .filter(|count| count.get() <= 1024)
        .ok_or("give a number from 1 to 1024")
}

fn memory_size(text: &str) -> Result<usize, &'static str> {
    match parse_size::parse_size(text).map(usize::try_from) {
        Ok(Ok(bytes)) if bytes >= 1000 => Ok(bytes),
        _ => Err("give a size with its unit, such as 200MB or 4GB"),
    }
}

/// A progress bar that counts bytes. The default draws nothing.
#[derive(Clone, Debug)]
pub struct Progress(ProgressBar);

impl Default for Progress {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

impl Progress {
    /// A bar on standard error, if that is a terminal and `quiet` is not set. It is wiped when
    /// its last clone is dropped.
    pub fn on_terminal(quiet: bool) -> Self {
        if quiet {
            return Self::default();
        }
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    /// Starts a step of this many bytes, if that is known.
    pub fn begin(&self, step: &'static str, bytes: Option<u64>) {
        let template = match bytes {
            Some(_) => {
                "{msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, \
                 {decimal_bytes_per_sec}, {eta} left"
            }
            None => "{msg} {decimal_bytes}, {decimal_bytes_per_sec}",
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        self.0.set_style(style);
        self.0.set_message(step);
        self.0.set_length(bytes.unwrap_or(0));
        self.0.reset();
    }

    /// Counts bytes as done.
    pub fn advance(&self, bytes: u64) {
        self.0.inc(bytes);
    }

    /// Wipes the bar, before something else is printed.
    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}
