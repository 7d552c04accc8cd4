//! A question and its query, ready to be run on any inputs.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use headcount_report::Input;
use headcount_store::{Coverage, Metadata, Spool};

use crate::count::block::{CountedBlock, KeptEntities};
use crate::count::groups::Grouping;
use crate::count::sums::Sums;
use crate::count::{Counted, ScannedBlock};
use crate::data::{Frame, Projection, Storage};
use crate::description::Description;
use crate::executor::{Executor, lock};
use crate::hints::Hints;
use crate::job::Job;
use crate::question::Subject;
use crate::selection::{Narrow, Selection};
use crate::{Error, Query, Question, pages};

pub(crate) struct Plan<'a> {
    pub description: Description,
    pub projection: Projection,
    pub jobs: Vec<Job<'a>>,
    pub with_failures: bool,
    query: &'a Query,
    pub grouping: Grouping,
}

/// The counts of a plan over some inputs, and what a report says of those.
pub(crate) struct Scanned {
    pub counted: Counted,
    pub inputs: Vec<Input>,
    pub metadata: Arc<Metadata>,
    /// Live fetches that got no response, and are not in the counts.
    pub failures: u64,
    pub hints: Hints,
}

impl<'a> Plan<'a> {
    pub fn new(question: Question<'a>, query: &'a Query) -> Result<Self, Error> {
        let jobs = question
            .weighted(query.weight.as_ref())?
            .0
            .into_iter()
            .map(Job::new);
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
            // The header of an analysis that reads only one may be mistyped, as that of `top` may.
            if let (Subject::Analysis(_), [only]) = (&job.subject, &job.fields.named[..])
                && !job.section.reads_every_header
                && !only.name.starts_with(':')
            {
                projection.typed.insert(only.name.clone());
            }
        }
        let expressions = query
            .expressions()
            .chain(jobs.iter().flat_map(Job::expressions));
        let description = Description {
            name: name.into(),
            title: title.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            filters: query.filters.iter().map(|it| it.text.clone()).collect(),
            by: query.by.iter().map(|by| by.text.clone()).collect(),
            cumulative: query.cumulative,
            tables: query.tables.clone(),
            reads_whole_pages: !pages::conditions(expressions).is_empty(),
            needs,
            sections: jobs.iter().map(|job| job.section.clone()).collect(),
        };
        projection
            .required
            .extend(description.needs_of_chosen_tables()?);
        let by = query
            .by
            .iter()
            .map(|by| by.expression.clone().into_groups(query.cumulative));
        Ok(Self {
            grouping: Grouping {
                by: by.collect(),
                shown: None,
            },
            description,
            projection,
            with_failures: jobs.iter().any(Job::reads_failures),
            jobs,
            query,
        })
    }

    /// Works out each `page()` of the plan, which must be done before its records are selected.
    pub fn find_pages(&self, storage: &Storage, executor: &Executor) -> Result<(), Error> {
        let expressions = self
            .query
            .expressions()
            .chain(self.jobs.iter().flat_map(Job::expressions));
        pages::find(&pages::conditions(expressions), storage, executor)
    }

    pub fn selection<'b>(&'b self, narrow: Option<&'b Narrow<'b>>) -> Selection<'b> {
        Selection {
            filters: &self.query.filters,
            with_failures: self.with_failures,
            narrow,
        }
    }

    /// The number of groups in the first block. It is 0 where all groups must be counted anyway.
    pub fn sample_groups(&self, storage: &Storage, executor: &Executor) -> Result<usize, Error> {
        let mut groups = 0;
        if self.query.limit < usize::MAX && !self.query.cumulative && !self.query.by.is_empty() {
            storage.in_order(executor, |frame| {
                if let Some(marks) = self.selection(None).apply(frame)?.marks {
                    groups = self.grouping.apply(frame, marks)?.keys.len();
                }
                Ok(ControlFlow::Break(()))
            })?;
        }
        Ok(groups)
    }

    /// Like [`scan`](Self::scan), for only the responses of each group.
    pub fn scan_groups(
        &self,
        storage: &Storage,
        coverage: Coverage,
        narrow: Option<&Narrow<'_>>,
        executor: &Executor,
    ) -> Result<Vec<Sums>, Error> {
        let spool = Spool::new(executor.memory_for_blocks());
        let count = |totals: &mut Vec<_>, _, frame: &mut Frame<'_>| {
            frame.coverage = coverage;
            if let Some(marks) = self.selection(narrow).apply(frame)?.marks {
                totals.push(self.grouping.apply(frame, marks)?.totals(&spool)?);
            }
            Ok(())
        };
        let totals = storage.in_parallel(executor, Vec::new, count)?;
        Ok(totals.into_iter().flatten().collect())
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
        let jobs = jobs.filter(|(_, job)| self.description.wants_any_of(&job.section));
        let jobs = Vec::from_iter(jobs.map(|(number, job)| {
            let ids = job.section.tables.iter().map(|table| table.id.as_bytes());
            (number, job, HashMap::from_iter(ids.zip(0..)))
        }));
        let (selection, spool) = (
            self.selection(narrow),
            Spool::new(executor.memory_for_blocks()),
        );
        let conditions = Vec::from_iter(self.jobs.iter().flat_map(Job::conditions).cloned());
        let hints = Mutex::new(Hints::new(&self.projection));
        let count =
            |(blocks, failures): &mut (Vec<ScannedBlock>, u64), number, frame: &mut Frame<'_>| {
                frame.coverage = coverage;
                Hints::observe(&hints, frame, selection, &conditions)?;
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
                        &self.grouping,
                        &mut |outcomes, groups, limit| {
                            let count = |layer| {
                                CountedBlock::new(outcomes, layer, groups, tables, limit, &spool)
                            };
                            let layers = (0..outcomes.layers.len()).map(count);
                            for block in layers.collect::<Result<Vec<_>, _>>()? {
                                counts.push((*number, block));
                            }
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
        let inputs = storage.inputs.iter().map(|summary| Input {
            path: summary.input.to_string(),
            records: summary.records,
        });
        let mut metadata = Arc::clone(&storage.metadata);
        if metadata.coverage != coverage {
            Arc::make_mut(&mut metadata).coverage = coverage;
        }
        Ok(Scanned {
            counted: Counted {
                names: storage.names.clone(),
                blocks,
            },
            inputs: inputs.collect(),
            metadata,
            failures,
            hints: std::mem::take(&mut lock(&hints)),
        })
    }
}
