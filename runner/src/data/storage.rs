//! Any inputs, as header files that can be scanned any number of times.

use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};
use std::time::SystemTime;
use std::{panic, thread};

use headcount_convert::{self as convert, Input, InputSummary, Inputs, Options, Summary};
use headcount_store::{Coverage, Entity, FORMAT_VERSION, HeaderFile, Metadata, Numbered, Unit};

use super::place::{BlockPlace, FileIds};
use super::{Frame, Names, PageSets, Projection};
use crate::Error;
use crate::executor::Executor;

pub(crate) struct Storage {
    pub inputs: Vec<InputSummary>,
    /// It lists every source, so results share it.
    pub metadata: Arc<Metadata>,
    /// What the inputs were converted for, unless they were header files already.
    pub projection: Option<Projection>,
    /// By [`Entity`].
    pub names: [Names; 2],
    pub page_sets: PageSets,
    files: Files,
    /// One for each input, from when it was first opened. A temporary file needs none.
    stamps: Vec<Option<Stamp>>,
    records: u64,
    bytes: u64,
}

/// A file's size and the time of its last change.
type Stamp = (u64, SystemTime);

enum Files {
    One(Arc<HeaderFile>),
    /// One for each input. They are opened in turn, since there may be thousands. By [`Entity`],
    /// the numberings give the dataset's id for each of a file's own.
    Several([Numbered; 2]),
}

type Task<'a> = (&'a Input, BlockPlace);

impl Storage {
    /// `None` unless every input is a header file that can be scanned where it lies.
    pub fn of_header_files(
        inputs: &Inputs,
        options: &Options,
        executor: &Executor,
    ) -> Result<Option<Self>, Error> {
        let Some(summary) = convert::plan_header_files(inputs, options)? else {
            return Ok(None);
        };
        let stamps = Vec::from_iter(summary.inputs.iter().map(|it| stamp(&it.input)));
        let (mut bytes, mut last) = (0, None);
        for planned in &summary.inputs {
            let file = open(&planned.input)?;
            if file.version() < FORMAT_VERSION {
                return Ok(None);
            }
            bytes += file.size() / file.records().max(1) * planned.records;
            last = Some(file);
        }
        if let ([_], Some(file)) = (&summary.inputs[..], last) {
            let one = Self::of_one(file, summary, None);
            return Ok(Some(Self { stamps, ..one }));
        }
        let table = |number: usize, entity| {
            let input = &summary.inputs[number].input;
            Ok(names_of(&open(input)?, input, entity))
        };
        let (names, numbered) = Names::join_both(summary.inputs.len(), table, executor)?;
        Ok(Some(Self {
            records: summary.records(),
            inputs: summary.inputs,
            metadata: Arc::new(summary.metadata),
            projection: None,
            names,
            page_sets: PageSets::default(),
            files: Files::Several(numbered),
            stamps,
            bytes,
        }))
    }

    /// Converts the inputs to one temporary header file.
    pub fn convert(
        inputs: &Inputs,
        options: &Options,
        projection: Projection,
    ) -> Result<Self, Error> {
        let mut options = options.clone();
        options.other_headers = projection.other_headers();
        projection.check_formats(&mut options);
        let keep = |name: &[u8]| projection.keeps(name);
        let (file, summary) = match convert::convert(inputs, &options, tempfile::tempfile()?, &keep)
        {
            Err(convert::Error::Output(error)) => return Err(Error::Temporary(error)),
            other => other?,
        };
        let file = HeaderFile::new(file).map_err(Error::temporary)?;
        Ok(Self::of_one(file, summary, Some(projection)))
    }

    fn of_one(file: HeaderFile, summary: Summary, projection: Option<Projection>) -> Self {
        Self {
            names: Entity::ALL.map(|entity| names_of(&file, &summary.inputs[0].input, entity)),
            bytes: file.size() / file.records().max(1) * summary.records(),
            page_sets: PageSets::default(),
            files: Files::One(Arc::new(file)),
            stamps: Vec::new(),
            records: summary.records(),
            inputs: summary.inputs,
            metadata: Arc::new(summary.metadata),
            projection,
        }
    }

    /// Fails if a header file has been replaced. Its origins and pages were numbered when it was first
    /// opened, so new records would be counted under the old names.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        (0..self.stamps.len()).try_for_each(|number| self.check_input_unchanged(number))
    }

    fn check_input_unchanged(&self, number: usize) -> Result<(), Error> {
        let input = &self.inputs[number].input;
        // A file that has been removed is either still open, or fails when it is opened.
        if stamp(input).is_some_and(|now| Some(now) != self.stamps[number]) {
            let cause = "the file has changed since it was first read; open it again";
            return Err(input.error(cause).into());
        }
        Ok(())
    }

    pub fn summary(&self) -> Summary {
        Summary {
            metadata: Metadata::clone(&self.metadata),
            inputs: self.inputs.clone(),
        }
    }

    pub fn coverage(&self) -> Coverage {
        self.metadata.coverage
    }

    /// Visits the blocks in order, on this thread, until `visit` breaks.
    pub fn in_order(
        &self,
        executor: &Executor,
        mut visit: impl FnMut(&mut Frame<'_>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        for task in self.tasks() {
            executor.check_cancelled()?;
            if visit(&mut self.frame(task?)?)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the blocks on all cores, each with its number, and returns each thread's state.
    pub fn in_parallel<S: Send>(
        &self,
        executor: &Executor,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, usize, &mut Frame<'_>) -> Result<(), Error> + Sync,
    ) -> Result<Vec<S>, Error> {
        let advance = self.begin(executor, "Counting");
        executor.run(self.tasks().enumerate(), start, |state, (number, task)| {
            let mut frame = self.frame(task?)?;
            advance(&frame);
            visit(state, number, &mut frame)
        })
    }

    /// Maps the blocks on all cores, and visits the results in order on this thread, until `visit`
    /// breaks. The workers get only a few blocks ahead of it.
    pub fn map_in_order<T: Send>(
        &self,
        executor: &Executor,
        map: impl Fn(&mut Frame<'_>) -> Result<T, Error> + Sync,
        visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Error> {
        let advance = self.begin(executor, "Reading");
        // Each task gets a channel for its result, and those queue up in the order of the tasks.
        let (queue, results) = mpsc::sync_channel(2 * executor.workers);
        let tasks = self.tasks().map_while(move |task| {
            let (sender, result) = mpsc::sync_channel(1);
            queue.send(result).ok().map(|()| (task, sender))
        });
        let work = |(): &mut (), (task, sender): (Result<Task<'_>, Error>, mpsc::SyncSender<T>)| {
            let mut frame = self.frame(task?)?;
            advance(&frame);
            // It has no receiver once `visit` has broken.
            let _ = sender.send(map(&mut frame)?);
            Ok(())
        };
        thread::scope(|scope| {
            let workers = scope.spawn(|| executor.run(tasks, || (), work));
            // A task that fails sends nothing, which ends the results.
            let end = (results.into_iter().map_while(|it| it.recv().ok())).try_for_each(visit);
            let done = workers.join();
            done.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
            Ok(end)
        })
    }

    /// Begins a step of progress, and gives what advances it by a block.
    fn begin(&self, executor: &Executor, step: &'static str) -> impl Fn(&Frame<'_>) {
        let progress = &executor.progress;
        progress.begin(step, Unit::Bytes, Some(self.bytes));
        let bytes_per_record = self.bytes as f64 / self.records as f64;
        move |frame| progress.advance((frame.records as f64 * bytes_per_record) as u64)
    }

    fn frame<'a>(&self, (input, place): Task<'a>) -> Result<Frame<'a>, Error> {
        let block = place.file.file.block(place.number);
        let block = block.map_err(|error| input.error(error))?;
        let mut frame = Frame::new(input, block, place.records, self.coverage());
        frame.page_sets = self.page_sets.clone();
        frame.place = Some(place);
        Ok(frame)
    }

    fn tasks(&self) -> impl Iterator<Item = Result<Task<'_>, Error>> + Send {
        let (files, most_blocks) = match &self.files {
            Files::One(file) => (1, file.block_records().len()),
            Files::Several(_) => (self.inputs.len(), usize::MAX),
        };
        let tasks = (0..files).flat_map(|number| match self.tasks_of(number) {
            Ok(tasks) => tasks.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        // With this bound, the executor starts no more threads than there are blocks.
        tasks.take(most_blocks)
    }

    fn tasks_of(&self, number: usize) -> Result<Vec<Task<'_>>, Error> {
        let planned = &self.inputs[number];
        let (file, maps, mut wanted) = match &self.files {
            Files::One(file) => (Arc::clone(file), None, self.records),
            Files::Several(numbered) => {
                let [origins, pages] = numbered.each_ref().map(|it| it.ids(number));
                let maps = [
                    origins.map_err(Error::temporary)?,
                    pages.map_err(Error::temporary)?,
                ];
                let file = open(&planned.input)?;
                self.check_input_unchanged(number)?;
                (Arc::new(file), Some(maps), planned.records)
            }
        };
        let file = Arc::new(FileIds { file, maps });
        let task = |(number, records): (usize, usize)| {
            let records = wanted.min(records as u64) as usize;
            wanted -= records as u64;
            let file = Arc::clone(&file);
            (records > 0).then_some((
                &planned.input,
                BlockPlace {
                    file,
                    number,
                    records,
                },
            ))
        };
        let blocks = file.file.block_records().enumerate();
        Ok(blocks.map_while(task).collect())
    }
}

fn open(input: &Input) -> Result<HeaderFile, Error> {
    let path = input
        .regular_file()
        .expect("it was planned as a header file");
    Ok(HeaderFile::open(path).map_err(|error| input.error(error))?)
}

fn stamp(input: &Input) -> Option<Stamp> {
    let metadata = input.regular_file()?.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn names_of(file: &HeaderFile, input: &Input, entity: Entity) -> Names {
    Names {
        table: file.names(entity).clone(),
        source: input.to_string(),
    }
}
