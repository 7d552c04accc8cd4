//! Puts analyses to inputs.

use std::path::PathBuf;

use headcount_convert::{Inputs, Options};
use headcount_report::{Input, Report, grouped};

use crate::count::{Job, Pass};
use crate::data::{Dataset, OriginSet, Selection, Wants};
use crate::doubts::{Doubts, note_if_nothing_passes};
use crate::filter::Filter;
use crate::names::{self, Need};
use crate::tables::{Answer, Question, Section};
use crate::{Analyse, Error};

/// Analyses with their filters and grouping, ready for any inputs.
pub(crate) struct Inquiry<'a> {
    pub question: Question,
    pub wants: Wants,
    jobs: Vec<Job<'a>>,
    filters: &'a [Filter],
    options: Options,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        analyses: &[&'a dyn Analyse],
        filters: &'a [Filter],
        by: Option<&str>,
        options: Options,
    ) -> Result<Self, Error> {
        let jobs = Vec::from_iter(analyses.iter().map(|&analysis| Job::new(analysis)));
        let by = by.map(names::field_name).transpose()?;
        let mut wants = Wants::default();
        wants.filter(filters);
        by.iter().for_each(|by| wants.require(by));
        for job in &jobs {
            for field in &job.fields.named {
                names::field_name(&field.name)?;
            }
            wants.add(&job.fields);
        }
        wants.near.extend(
            filters
                .iter()
                .map(|filter| filter.field.clone())
                .chain(by.clone()),
        );
        if let [job] = &jobs[..]
            && let [only] = &job.fields.named[..]
            && job.fields.every.is_none()
        {
            wants.near.push(only.name.clone());
        }
        wants.near.retain(|name| !name.starts_with(':'));
        let sections = Vec::from_iter(jobs.iter().map(section));
        let (name, title) = match &sections[..] {
            [only] => {
                wants.required.extend(only.needs.iter().cloned());
                (only.name.clone(), only.title.clone())
            }
            _ => ("all".into(), "Survey of HTTP response headers".into()),
        };
        let question = Question {
            name,
            title,
            version: env!("CARGO_PKG_VERSION").into(),
            filters: filters.iter().map(|filter| filter.text.clone()).collect(),
            by,
            sections,
        };
        Ok(Self {
            question,
            wants,
            jobs,
            filters,
            options,
        })
    }

    /// Opens inputs, and fails unless they can answer at least part of the question.
    pub fn open(&self, paths: &[PathBuf]) -> Result<Dataset, Error> {
        let dataset = Dataset::open(&Inputs::list(paths)?, &self.options, &self.wants)?;
        let is_met = |need: &Need| need.is_met(dataset.coverage());
        let sections = self.question.sections.iter();
        let lacks: Option<Vec<_>> = sections.map(|section| section.lacks(is_met)).collect();
        if let Some(need) = lacks.as_ref().and_then(|lacks| lacks.first()) {
            dataset.require(need)?;
        }
        Ok(dataset)
    }

    pub fn selection(&self) -> Selection<'a> {
        let is_error = |job: &Job<'_>| {
            job.fields
                .named
                .iter()
                .any(|field| matches!(&field.name[..], ":error" | ":cause"))
        };
        Selection {
            filters: self.filters,
            with_failures: self.jobs.iter().any(is_error),
            ..Selection::default()
        }
    }

    pub fn answer(&self, dataset: &Dataset, selection: Selection<'_>) -> Result<Answer, Error> {
        self.answer_within(dataset, selection, self.budget())
    }

    /// How the answer for `new` differs from that for `old`.
    pub fn compare(
        &self,
        [mut old, mut new]: [Dataset; 2],
        same_origins: bool,
        limit: usize,
    ) -> Result<Report, Error> {
        Dataset::narrow_to_common_headers([&mut old, &mut new]);
        let budget = self.budget() / 2;
        let origins_of = |dataset| {
            let totals_only = Pass {
                jobs: &[],
                selection: self.selection(),
                by: None,
                budget,
            };
            totals_only.count(dataset).map(|(counted, _)| counted)
        };
        let mut origins = None;
        if same_origins {
            origins = Some(OriginSet::in_both(origins_of(&old)?, origins_of(&new)?)?);
        }
        if origins.as_ref().is_some_and(|origins| origins.len() == 0) {
            let filtered = !self.filters.is_empty();
            return Err(Error::NoCommonOrigin { filtered });
        }
        let selection = Selection {
            origins: origins.as_ref(),
            ..self.selection()
        };
        let old = self.answer_within(&old, selection, budget)?;
        let new = self.answer_within(&new, selection, budget)?;
        let mut report = self.question.report(new, Some(old), limit)?;
        note_if_nothing_passes(&mut report);
        report.notes.extend(origins.map(|origins| {
            let which = match origins.len() as u64 {
                1 => "one origin that is in both is".into(),
                many => format!("{} origins that are in both are", grouped(many)),
            };
            format!("Only the {which} compared (--same-origins).")
        }));
        Ok(report)
    }

    fn budget(&self) -> usize {
        crate::data::memory_for_counts(self.options.resources)
    }

    fn answer_within(
        &self,
        dataset: &Dataset,
        selection: Selection<'_>,
        budget: usize,
    ) -> Result<Answer, Error> {
        // These counts may be merged with those of an input that shows a pooled field.
        let is_met = |need: &Need| need.is_met(dataset.coverage().at_most());
        let sections = self.question.sections.iter();
        let jobs = self.jobs.iter().zip(sections).enumerate();
        let possible = jobs.filter(|(_, (_, section))| section.lacks(is_met).is_none());
        let pass = Pass {
            jobs: &Vec::from_iter(possible.map(|(number, (job, _))| (number as u8, job))),
            selection,
            by: self.question.by.as_deref(),
            budget,
        };
        let (counted, failures) = pass.count(dataset)?;
        let inputs = dataset.summary.inputs.iter().map(|summary| Input {
            path: summary.input.to_string(),
            records: summary.records,
        });
        Ok(Answer {
            counted,
            inputs: inputs.collect(),
            metadata: dataset.metadata().clone(),
            failures,
            doubts: Doubts::find(dataset, &self.wants.near, selection)?,
        })
    }
}

fn section(job: &Job<'_>) -> Section {
    let required = job.fields.named.iter().filter(|field| !field.optional);
    let needs = required.map(|field| Need::Field(field.name.clone()));
    let is_tables_own = |need: &Need| job.tables.iter().any(|table| table.needs.contains(need));
    Section {
        name: job.analysis.name(),
        title: job.analysis.title(),
        revision: job.analysis.revision(),
        needs: needs.filter(|need| !is_tables_own(need)).collect(),
        reads_every_header: job.fields.every.is_some(),
        tables: job.tables.clone(),
    }
}
