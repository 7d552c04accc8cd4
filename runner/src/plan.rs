//! A question and its query, ready to be run on any inputs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use headcount_report::Input;
use headcount_store::{Coverage, Entity, Metadata, Spool};

use crate::count::block::{CountedBlock, KeptEntities};
use crate::count::{Counted, ScannedBlock};
use crate::data::{Frame, Projection, Storage};
use crate::description::Description;
use crate::executor::{Executor, lock};
use crate::hints::Hints;
use crate::job::Job;
use crate::selection::{Narrow, Selection};
use crate::{Error, Query, Question};

pub(crate) struct Plan<'a> {
    pub description: Description,
    pub projection: Projection,
    pub jobs: Vec<Job<'a>>,
    pub with_failures: bool,
    query: &'a Query,
}

/// The counts of a plan over some inputs, and what a report says of those.
pub(crate) struct Scanned {
    pub counted: Counted,
    pub inputs: Vec<Input>,
    pub metadata: Metadata,
    /// Live fetches that got no response, and are not in the counts.
    pub failures: u64,
    pub hints: Hints,
}

impl<'a> Plan<'a> {
    pub fn new(question: Question<'a>, query: &'a Query) -> Result<Self, Error> {
        let jobs = question.0.into_iter().map(Job::new);
        let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
        let mut projection = query.projection();
        let needs = projection.required.clone();
        projection.add_counted();
        jobs.iter().for_each(|job| job.add_to(&mut projection));
        let (mut name, mut title) = ("all", "Survey of HTTP response headers");
        if let [job] = &jobs[..] {
            (name, title) = (&job.section.name, &job.section.title);
            projection
                .required
                .extend(job.section.needs.iter().cloned());
            // An analysis of one header is most often `top`, whose header was typed.
            if let [only] = &job.fields.named[..]
                && !job.section.reads_every_header
                && !only.name.starts_with(':')
            {
                projection.typed.insert(only.name.clone());
            }
        }
        let description = Description {
            name: name.into(),
            title: title.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            filters: query.filters.iter().map(|it| it.text.clone()).collect(),
            by: query.by.iter().map(|by| by.field().into()).collect(),
            needs,
            sections: jobs.iter().map(|job| job.section.clone()).collect(),
        };
        Ok(Self {
            description,
            projection,
            with_failures: jobs.iter().any(Job::reads_failures),
            jobs,
            query,
        })
    }

    pub fn selection<'b>(&'b self, narrow: Option<&'b Narrow<'b>>) -> Selection<'b> {
        Selection {
            filters: &self.query.filters,
            with_failures: self.with_failures,
            narrow,
        }
    }

    /// Counts the selected records, as if the inputs had captured only `coverage`.
    pub fn scan(
        &self,
        storage: &Storage,
        coverage: Coverage,
        narrow: Option<&Narrow<'_>>,
        executor: &Executor,
    ) -> Result<Scanned, Error> {
        // These counts may be merged with those of an input that shows a pooled field.
        let jobs = self.jobs.iter().enumerate();
        let jobs = jobs.filter(|(_, job)| job.section.lacks(coverage.at_most()).is_none());
        let jobs = Vec::from_iter(jobs.map(|(number, job)| {
            let ids = job.section.tables.iter().map(|table| table.id.as_bytes());
            (number, job, HashMap::from_iter(ids.zip(0..)))
        }));
        let (selection, spool) = (
            self.selection(narrow),
            Spool::new(executor.memory_for_blocks()),
        );
        let hints = Mutex::new(Hints::new(&self.projection.typed));
        let count =
            |(blocks, failures): &mut (Vec<ScannedBlock>, u64), number, frame: &mut Frame<'_>| {
                frame.coverage = coverage;
                Hints::observe(&hints, frame, selection)?;
                let selected = selection.apply(frame)?;
                *failures += selected.failures;
                let Some(marks) = selected.marks else {
                    return Ok(());
                };
                let mut counts = Vec::new();
                for (number, job, tables) in &jobs {
                    job.judge(
                        frame,
                        marks.clone(),
                        &self.query.by,
                        &mut |outcomes, groups, limit| {
                            let block = CountedBlock::new(outcomes, groups, tables, limit, &spool)?;
                            counts.push((*number, block));
                            Ok(())
                        },
                    )?;
                }
                let entities = KeptEntities::of_frame(frame, &spool)?;
                blocks.push(ScannedBlock {
                    number,
                    entities,
                    counts,
                });
                Ok(())
            };
        let states = storage.in_parallel(executor, Default::default, count)?;
        let failures = states.iter().map(|(_, failures)| failures).sum();
        let mut blocks = Vec::from_iter(states.into_iter().flat_map(|(blocks, _)| blocks));
        blocks.sort_by_key(|block| block.number);
        let inputs = storage.summary.inputs.iter().map(|summary| Input {
            path: summary.input.to_string(),
            records: summary.records,
        });
        Ok(Scanned {
            counted: Counted {
                names: storage.names.clone(),
                blocks,
            },
            inputs: inputs.collect(),
            metadata: Metadata {
                coverage,
                ..storage.summary.metadata.clone()
            },
            failures,
            hints: std::mem::take(&mut lock(&hints)),
        })
    }
}

/// By id: whether the origin or page has a selected record.
pub(crate) fn entities_selected(
    storage: &Storage,
    entity: Entity,
    selection: Selection<'_>,
    executor: &Executor,
) -> Result<Vec<bool>, Error> {
    let found: Vec<AtomicBool> = bytemuck::zeroed_vec(storage.names[entity as usize].len());
    let visit = |(): &mut (), _, frame: &mut Frame<'_>| {
        if let Some(marks) = selection.apply(frame)?.marks {
            let (ids, codes) = (frame.ids()?, frame.codes(entity.fact().name())?);
            for (&code, _) in codes
                .iter()
                .zip(marks)
                .filter(|&(&code, mark)| code * mark != 0)
            {
                found[ids[entity as usize][usize::from(code) - 1] as usize].store(true, Relaxed);
            }
        }
        Ok(())
    };
    storage.in_parallel(executor, || (), visit)?;
    Ok(found.into_iter().map(AtomicBool::into_inner).collect())
}

/// Clears the marks of the records whose origin or page is not `wanted`, which is by id.
pub(crate) fn keep_entities(
    frame: &mut Frame<'_>,
    marks: &mut [u16],
    entity: Entity,
    wanted: &[bool],
) -> Result<(), Error> {
    let (ids, codes) = (frame.ids()?, frame.codes(entity.fact().name())?);
    let passes = ids[entity as usize].iter().map(|&id| wanted[id as usize]);
    let passes = Vec::from_iter([false].into_iter().chain(passes).map(u16::from));
    crate::expression::keep_passing(marks, &codes, &passes);
    Ok(())
}
