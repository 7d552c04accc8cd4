//! Exact counting in bounded memory.
//!
//! For each block, the analysis gives its [`Verdicts`] on the distinct combinations of values.
//! [`BlockCounts`] weighs them and finds each row's origins and pages, and adds them to the
//! [`State`] that all threads share. When that outgrows its budget, it is written out as a sorted
//! run and begun afresh. A partial result is such a run too, so one merge serves both.

mod additions;
mod block;
mod combinations;
mod counted;
mod entities;
mod id_set;
mod key;
mod lists;
mod members;
mod merge;
mod recall;
mod run;
mod state;
mod verdicts;
mod weighted;
mod weights;

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use headcount_store::Fact;

use self::block::{BlockCounts, Target};
use self::entities::Entities;
use self::state::State;
use crate::data::{Dataset, Frame, Selection};
use crate::fields::Reading;
use crate::names::Form;
use crate::{Analyse, Error, Fields, Table};

pub(crate) use self::counted::{Counted, Distinct, Rows, offer};
pub(crate) use self::key::{Group, Kind, RowKey, identity};
pub(crate) use self::run::{Run, Spill};
pub(crate) use self::verdicts::Verdicts;

/// An analysis, with its declarations taken once.
pub(crate) struct Job<'a> {
    pub analysis: &'a dyn Analyse,
    pub fields: Fields,
    pub tables: Vec<Table>,
}

impl<'a> Job<'a> {
    pub fn new(analysis: &'a dyn Analyse) -> Self {
        Self {
            analysis,
            fields: analysis.interesting(),
            tables: analysis.tables(),
        }
    }
}

/// One pass over a dataset.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    /// Each with its number in the question.
    pub jobs: &'a [(u8, &'a Job<'a>)],
    pub selection: Selection<'a>,
    pub by: Option<&'a str>,
    /// The most memory that the counts may take.
    pub budget: usize,
}

/// Past this, a worker adds what it has counted to the shared state.
const WAITING_BYTES: usize = 8 << 20;

/// Shared among the analyses of a pass.
const GROUPS_AT_A_TIME: usize = 2048;

type Shared = (Box<State>, Spill);

struct Worker<'a> {
    shared: &'a RwLock<Shared>,
    /// Held while there are additions, since a spill would make their ids mean nothing.
    reading: Option<RwLockReadGuard<'a, Shared>>,
    counts: BlockCounts,
    /// By job.
    verdicts: Vec<Verdicts>,
    failures: u64,
}

impl Worker<'_> {
    /// Adds what waits, and spills the state if it is then too large.
    fn flush(&mut self, budget: usize) -> Result<(), Error> {
        let Some(reading) = self.reading.take() else {
            return Ok(());
        };
        reading.0.add(&mut self.counts.additions);
        let is_full = reading.0.memory() > budget;
        drop(reading);
        if is_full {
            let (state, spill) = &mut *self.shared.write().unwrap_or_else(PoisonError::into_inner);
            if state.memory() > budget {
                spill.add(Counted::Memory(std::mem::take(state)))?;
            }
        }
        Ok(())
    }
}

impl Pass<'_> {
    /// The counts, and the number of failed fetches that were left out of them.
    pub fn count(self, dataset: &Dataset) -> Result<(Counted, u64), Error> {
        let shared = RwLock::default();
        let failures = dataset.in_parallel(
            || Worker {
                shared: &shared,
                reading: None,
                counts: BlockCounts::default(),
                verdicts: self.jobs.iter().map(|_| Verdicts::default()).collect(),
                failures: 0,
            },
            |worker, frame| self.take_block(worker, frame),
            |mut worker| worker.flush(self.budget).map(|()| worker.failures),
        )?;
        let failures = failures.into_iter().sum();
        let (state, mut spill) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        if spill.is_empty() {
            return Ok((Counted::Memory(state), failures));
        }
        spill.add(Counted::Memory(state))?;
        Ok((spill.into_counted(self.budget), failures))
    }

    fn take_block(self, worker: &mut Worker<'_>, frame: &mut Frame<'_>) -> Result<(), Error> {
        let selected = self.selection.apply(frame)?;
        worker.failures += selected.failures;
        for records in self.slices(frame, selected.records)? {
            let read = || worker.shared.read().unwrap_or_else(PoisonError::into_inner);
            let state = &worker.reading.get_or_insert_with(read).0;
            if !records.is_empty() {
                let (counts, verdicts) = (&mut worker.counts, &mut worker.verdicts);
                self.count_block(frame, &records, state, counts, verdicts)?;
            }
            let waiting = worker.counts.additions.size();
            if waiting > WAITING_BYTES || waiting + state.memory() > self.budget {
                worker.flush(self.budget)?;
            }
        }
        Ok(())
    }

    /// The records in parts with few enough groups that their rows can wait in memory.
    fn slices(self, frame: &mut Frame<'_>, records: Vec<u16>) -> Result<Vec<Vec<u16>>, Error> {
        let Some(by) = self.by else {
            return Ok(vec![records]);
        };
        let by = frame.field(by, Reading::Value)?;
        let groups = (GROUPS_AT_A_TIME / self.jobs.len().max(1)).max(1);
        if by.range() <= groups {
            return Ok(vec![records]);
        }
        let mut slices = vec![Vec::new(); by.range().div_ceil(groups)];
        for record in records {
            slices[usize::from(by.codes[usize::from(record)]) / groups].push(record);
        }
        Ok(slices)
    }

    fn count_block(
        self,
        frame: &mut Frame<'_>,
        records: &[u16],
        state: &State,
        counts: &mut BlockCounts,
        verdicts: &mut [Verdicts],
    ) -> Result<(), Error> {
        let by = self.by.map(|by| frame.field(by, Reading::Value));
        let by = by.transpose()?;
        let mut entities = |fact: Fact, known| {
            let field = frame.field(fact.name(), Reading::Value)?;
            Ok::<_, Error>(Entities::new(&field, by.as_deref(), records, known))
        };
        let origins = entities(Fact::Origin, &state.origins)?;
        let pages = entities(Fact::Page, &state.pages)?.without_absent();

        let form = Form::of(self.by.unwrap_or_default().as_bytes());
        let value_of = |code| by.as_ref()?.stored(code).map(|stored| form.value(stored));
        let values = Vec::from_iter(origins.groups().map(|group| value_of(group.code)));
        let groups = values.iter().map(|value| match value {
            Some(value) => Group::Value(value),
            None if by.is_some() => Group::Absent,
            None => Group::All,
        });
        let groups = Vec::from_iter(groups.zip(origins.groups().zip(pages.groups())));

        for &(group, (origins, pages)) in &groups {
            counts.add_totals(Group::All, origins, pages);
            if group != Group::All {
                counts.add_totals(group, origins, pages);
            }
        }
        for (&(analysis, job), verdicts) in self.jobs.iter().zip(verdicts) {
            verdicts.judge(job.analysis, &job.fields, frame, records)?;
            counts.prepare(verdicts);
            let weighted = job.tables.iter().filter(|table| table.top_origins);
            let weighted = &Vec::from_iter(weighted.map(|table| table.id.as_bytes()));
            for &(group, (origins, pages)) in &groups {
                let target = Target {
                    analysis,
                    weighted,
                    group,
                };
                counts.add_group(verdicts, target, origins, pages);
            }
        }
        Ok(())
    }
}
