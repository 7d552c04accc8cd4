//! Any inputs, as header files that can be scanned any number of times.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::thread;

use headcount_convert::{self as convert, Input, Inputs, Options, Resources, Summary};
use headcount_store::{Coverage, Fact, HeaderFile, Metadata};

use super::Frame;
use super::wants::{Wants, require};
use crate::Error;
use crate::lock::lock;
use crate::names::Need;

/// One block's columns and verdicts, and the counts that wait.
const MEMORY_PER_WORKER: usize = 80 << 20;

/// Workers get at most three fifths of the memory.
fn workers(resources: Resources) -> usize {
    resources.workers(MEMORY_PER_WORKER / 3 * 5)
}

/// The memory that the workers leave for counts, less what the allocator is likely to waste.
pub(crate) fn memory_for_counts(resources: Resources) -> usize {
    let memory = resources.memory.unwrap_or(Resources::DEFAULT_MEMORY);
    let left = memory.saturating_sub(workers(resources) * MEMORY_PER_WORKER);
    left.max(memory / 2) / 5 * 4
}

pub(crate) struct Dataset {
    pub summary: Summary,
    /// All the inputs, converted. `None` if they are header files already, which are opened one
    /// at a time, since there may be thousands.
    converted: Option<Arc<HeaderFile>>,
    options: Options,
    bytes: u64,
    blocks: usize,
}

/// One block, and how many of its records are wanted.
struct Task<'a> {
    input: &'a Input,
    file: Arc<HeaderFile>,
    block: usize,
    records: usize,
}

impl Dataset {
    pub fn open(inputs: &Inputs, options: &Options, wants: &Wants) -> Result<Self, Error> {
        let dataset = match Self::of_header_files(inputs, options)? {
            Some(dataset) => dataset,
            None => Self::convert(inputs, options, wants)?,
        };
        wants.check(&dataset.summary.inputs)?;
        Ok(dataset)
    }

    /// `None` unless every input is a header file that can be read where it lies.
    pub fn of_header_files(inputs: &Inputs, options: &Options) -> Result<Option<Self>, Error> {
        let Some(summary) = convert::plan_header_files(inputs, options)? else {
            return Ok(None);
        };
        let (mut bytes, mut blocks) = (0, 0);
        for planned in &summary.inputs {
            let file = open(&planned.input)?;
            bytes += file.size() / file.records().max(1) * planned.records;
            blocks += file.block_records().len();
        }
        Ok(Some(Self {
            summary,
            converted: None,
            options: options.clone(),
            bytes,
            blocks,
        }))
    }

    fn convert(inputs: &Inputs, options: &Options, wants: &Wants) -> Result<Self, Error> {
        let mut options = options.clone();
        options.other_headers = wants.other_headers();
        wants.apply(&mut options);
        let keep = |name: &[u8]| wants.keeps(name);
        let (file, summary) = match convert::convert(inputs, &options, tempfile::tempfile()?, &keep)
        {
            Err(convert::Error::Output(error)) => return Err(Error::Temporary(error)),
            other => other?,
        };
        let file = HeaderFile::new(file).map_err(std::io::Error::other)?;
        let blocks = file.block_records().len();
        Ok(Self {
            summary,
            options,
            bytes: file.size(),
            blocks,
            converted: Some(Arc::new(file)),
        })
    }

    /// Hides from each the headers that the other could not capture.
    pub fn narrow_to_common_headers(both: [&mut Self; 2]) {
        let common = both[0].coverage().and(both[1].coverage());
        for dataset in both {
            let coverage = &mut dataset.summary.metadata.coverage;
            *coverage = coverage.and(common.with(Fact::ALL));
        }
    }

    pub fn metadata(&self) -> &Metadata {
        &self.summary.metadata
    }

    pub fn coverage(&self) -> Coverage {
        self.summary.metadata.coverage
    }

    /// Fails, naming the file, if one did not capture this.
    pub fn require(&self, need: &Need) -> Result<(), Error> {
        require(&self.summary.inputs, need)
    }

    /// The stored names that `keep` accepts. Only the blocks' directories are read.
    pub fn names(&self, keep: impl Fn(&str) -> bool) -> Result<BTreeSet<String>, Error> {
        let mut names = BTreeSet::new();
        self.in_order(|frame| {
            let all = frame.names().map(String::from_utf8_lossy);
            names.extend(all.filter(|name| keep(name)).map(String::from));
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(names)
    }

    /// Whether `test` holds for any block. Those after the first such are not read.
    pub fn any(&self, test: impl Fn(&mut Frame<'_>) -> Result<bool, Error>) -> Result<bool, Error> {
        for task in self.tasks() {
            if test(&mut self.frame(&task?)?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Visits the blocks in order, on this thread.
    pub fn in_order(
        &self,
        mut visit: impl FnMut(&mut Frame<'_>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        for task in self.tasks() {
            if visit(&mut self.frame(&task?)?)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the blocks on all cores, and returns what `finish` makes of each worker's state.
    pub fn in_parallel<S, T: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &mut Frame<'_>) -> Result<(), Error> + Sync,
        finish: impl Fn(S) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let progress = &self.options.progress;
        progress.begin("Counting", headcount_store::Unit::Bytes, Some(self.bytes));
        let bytes_per_record = self.bytes as f64 / self.summary.records() as f64;
        let queue = Mutex::new(Some(self.tasks()));
        let queue = || lock(&queue);
        let next = || queue().as_mut()?.next();
        let work = || {
            let mut state = start();
            while let Some(task) = next() {
                let visited = task.and_then(|task| {
                    progress.advance((task.records as f64 * bytes_per_record) as u64);
                    visit(&mut state, &mut self.frame(&task)?)
                });
                visited.inspect_err(|_| *queue() = None)?;
            }
            finish(state)
        };
        let workers = workers(self.options.resources);
        thread::scope(|scope| {
            // If the system gives fewer threads, the ones that it gives do all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers = Vec::from_iter((1..workers.min(self.blocks)).map_while(spawn));
            let own = work();
            let joined = helpers.into_iter().map(|helper| {
                let state = helper.join();
                state.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            std::iter::once(own).chain(joined).collect()
        })
    }

    fn frame<'a>(&self, task: &'a Task<'_>) -> Result<Frame<'a>, Error> {
        let block = task.file.block(task.block);
        let block = block.map_err(|error| task.input.error(error))?;
        Ok(Frame::new(task.input, block, task.records, self.coverage()))
    }

    fn tasks(&self) -> impl Iterator<Item = Result<Task<'_>, Error>> + Send {
        let files = if self.converted.is_some() {
            1
        } else {
            usize::MAX
        };
        self.summary.inputs.iter().take(files).flat_map(|summary| {
            let input = &summary.input;
            let (file, mut wanted) = match &self.converted {
                Some(file) => (Arc::clone(file), u64::MAX),
                None => match open(input) {
                    Ok(file) => (Arc::new(file), summary.records),
                    Err(error) => return vec![Err(error)],
                },
            };
            let task = |(block, records): (usize, usize)| {
                let records = wanted.min(records as u64) as usize;
                wanted -= records as u64;
                let file = Arc::clone(&file);
                (records > 0).then_some(Ok(Task {
                    input,
                    file,
                    block,
                    records,
                }))
            };
            file.block_records().enumerate().map_while(task).collect()
        })
    }
}

fn open(input: &Input) -> Result<HeaderFile, Error> {
    let path = input.regular_file().expect("checked when listed");
    Ok(HeaderFile::open(path).map_err(|error| input.error(error))?)
}
