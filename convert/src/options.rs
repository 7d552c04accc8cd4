use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use headcount_store::{Coverage, NoProgress, Progress};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Error;

/// How inputs are read.
#[derive(Clone)]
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
    /// Is told of the bytes read, and can cancel the reading.
    pub progress: Arc<dyn Progress>,
    /// Refuses an input before it is read, if its format cannot have what is needed.
    pub check: Option<CoverageCheck>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            other_headers: false,
            salvage: false,
            first: None,
            secrets: Secrets::default(),
            resources: Resources::default(),
            progress: Arc::new(NoProgress),
            check: None,
        }
    }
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
#[derive(Clone, Copy, Debug, Default)]
pub struct Resources {
    /// Worker threads. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// A bound in bytes on buffers and counts. The default is half of the memory that is available.
    pub memory: Option<usize>,
}

impl Resources {
    /// The bound on memory, in bytes.
    pub fn memory(self) -> usize {
        static AVAILABLE: LazyLock<u64> = LazyLock::new(|| available_memory().unwrap_or(2 << 30));
        self.memory
            .unwrap_or_else(|| usize::try_from(*AVAILABLE / 2).unwrap_or(usize::MAX))
    }

    /// The number of workers: as asked for, but no more than fit if each needs `each` bytes.
    pub fn workers(self, each: usize) -> usize {
        // Finding it out reads several files, and a question asks several times.
        static CORES: LazyLock<Option<NonZeroUsize>> =
            LazyLock::new(|| std::thread::available_parallelism().ok());
        let wanted = self.threads.or_else(|| *CORES).map_or(1, NonZeroUsize::get);
        wanted.min(self.memory() / each).max(1)
    }

    /// A pool of [`workers`](Self::workers) threads.
    pub fn pool(self, each: usize) -> Result<rayon::ThreadPool, Error> {
        thread_pool(self.workers(each))
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Threads(error.to_string()))
}

/// What the system can give without swapping, within the limit of the container if there is one.
fn available_memory() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    // A container's page cache is given up when it is needed, so only its processes count.
    let container = system.process(own).and_then(Process::cgroup_limits);
    let left_in_container = container.map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    Some(system.available_memory().min(left_in_container))
}
