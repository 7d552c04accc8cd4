//! The values, origins and URLs behind a row.

use std::ops::ControlFlow;

use headcount_report::{self as report, Counts, Report, Row, Text, TextRef};
use headcount_store::Fact;

use crate::combinations::marked;
use crate::count::outcomes::Layer;
use crate::data::{Frame, Storage};
use crate::executor::Executor;
use crate::expression::keep_passing;
use crate::hints::note_if_nothing_passes;
use crate::job::Job;
use crate::names::{self, Form};
use crate::plan::Plan;
use crate::question::Subject;
use crate::selection::Selection;
use crate::tally::Item;
use crate::{Analyse, Dataset, Error, Fields, Query, Question, Response, Table, Tally, rank};

const POPULATION: &str = "responses behind the row";
const ORIGINS_WITH_EXAMPLES: usize = 10;
const EXAMPLES_PER_ORIGIN: usize = 2;

impl Dataset {
    /// The values, origins and URLs of the responses in one row of a question's report. For several
    /// analyses, the table is `ANALYSIS/TABLE`, as in their report. The query's groups do not apply.
    pub fn explain<'a>(
        &self,
        question: impl Into<Question<'a>>,
        table: &str,
        key: impl AsRef<[u8]>,
        query: &Query,
    ) -> Result<Report, Error> {
        let query = &Query {
            by: Vec::new(),
            tables: Vec::new(),
            weight: None,
            ..query.clone()
        };
        let (subject, id) = subject_of(question.into(), table)?;
        let explained = Plan::new(Question(vec![subject]), query)?;
        let (job, key) = (&explained.jobs[0], key.as_ref());
        let tables = &job.section.tables;
        let table = tables.iter().find(|table| table.id == id);
        let table = table.or_else(|| tables.iter().find(|it| it.id.eq_ignore_ascii_case(id)));
        if table.is_none() && !tables.is_empty() {
            return Err(names::unknown("table", id, tables.iter().map(Table::id)));
        }
        let bin = table.and_then(|table| report::bin_shown_as(&table.bins, key));
        let key = bin.map_or(key, str::as_bytes);
        let row = ExplainedRow {
            job,
            table: table.map_or(id, Table::id),
            key,
        };

        let evidence = Evidence::of(&row, table);
        let mut plan = Plan::new((&evidence).into(), query)?;
        plan.with_failures = explained.with_failures;
        let projection = &mut plan.projection;
        job.add_to(projection);
        projection.typed.clone_from(&explained.projection.typed);
        projection.require(Fact::Url.name());
        let needs = table.iter().flat_map(|table| &table.needs);
        projection
            .required
            .extend(job.section.needs.iter().chain(needs).cloned());
        let (storage, executor) = (self.storage_for(&plan)?, self.executor());
        explained.find_pages(&storage, &executor)?;
        let narrow = |frame: &mut Frame<'_>, marks: &mut [u16]| row.narrow(frame, marks);
        let scanned = plan.scan(&storage, storage.coverage(), Some(&narrow), &executor)?;
        let mut report = rank::report(&plan.description, &[&scanned], query, &executor)?;

        let (name, shown_key) = (&job.section.name, TextRef(key));
        report.analysis.clone_from(name);
        report.title = format!("Behind “{shown_key}” in {name}, table {}", row.table);
        if report.totals.responses > 0 {
            if let Some(finding) = table.and_then(|table| table.finding_for(key)) {
                let note = format!("{} ({})", finding.sentence, finding.reference.label);
                report.notes.insert(0, note);
            }
        } else if query.filters.is_empty() || any_passes(&storage, plan.selection(None), &executor)?
        {
            report.notes.push(format!(
                "No response is in the row “{shown_key}”; give the key exactly as the report \
                 shows it."
            ));
        } else {
            note_if_nothing_passes(&mut report);
        }
        let urls = examples(
            &storage,
            plan.selection(None),
            &row,
            &report,
            query.limit,
            &executor,
        )?;
        report.tables.push(urls);
        Ok(report)
    }
}

/// The analysis that has a table, and the table's id within it.
fn subject_of<'a, 'b>(
    Question(mut subjects): Question<'a>,
    table: &'b str,
) -> Result<(Subject<'a>, &'b str), Error> {
    let (name, id) = table.split_once('/').unwrap_or_default();
    let is_named = |it: &Subject<'_>| matches!(it, Subject::Analysis(it) if it.name().eq_ignore_ascii_case(name));
    match subjects.iter().position(is_named) {
        Some(at) => Ok((subjects.swap_remove(at), id)),
        None if subjects.len() == 1 => Ok((subjects.remove(0), table)),
        None => Err(Error::Usage(
            "name the analysis that the table is in".into(),
        )),
    }
}

fn any_passes(
    storage: &Storage,
    selection: Selection<'_>,
    executor: &Executor,
) -> Result<bool, Error> {
    let mut any = false;
    storage.in_order(executor, |frame| {
        any = selection.apply(frame)?.marks.is_some();
        Ok(if any {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    Ok(any)
}

struct ExplainedRow<'a, 'q> {
    job: &'a Job<'q>,
    table: &'a str,
    key: &'a [u8],
}

impl ExplainedRow<'_, '_> {
    fn analysis(&self) -> Option<&dyn Analyse> {
        match self.job.subject {
            Subject::Analysis(analysis) => Some(analysis),
            Subject::Tabulation(_) => None,
        }
    }

    /// Clears the marks of the records that are not counted in the row.
    fn narrow(&self, frame: &mut Frame<'_>, marks: &mut [u16]) -> Result<(), Error> {
        let (table, key) = (self.table.as_bytes(), self.key);
        self.job
            .judge_ungrouped(frame, marks.to_vec(), |outcomes, groups| {
                let is_row = |&item: &u32| outcomes.item(item) == Item::Row { table, key };
                let records = marked(&groups.marks);
                records.iter().for_each(|&it| marks[usize::from(it)] = 0);
                for Layer { codes, lists } in &outcomes.layers {
                    let is_in = |outcome| u16::from(lists.get(outcome).iter().any(is_row));
                    let is_in = Vec::from_iter((0..lists.len()).map(is_in));
                    for record in records.iter().copied().map(usize::from) {
                        marks[record] |= is_in[usize::from(codes[record])];
                    }
                }
                Ok(())
            })
    }
}

/// Counts the values of some fields, and origins.
struct Evidence<'a, 'q> {
    row: &'a ExplainedRow<'a, 'q>,
    /// Each field, and its table's id.
    fields: Vec<(String, String)>,
}

impl<'a, 'q> Evidence<'a, 'q> {
    fn of(row: &'a ExplainedRow<'a, 'q>, table: Option<&Table>) -> Self {
        let declared = row.analysis().map(|it| it.evidence(row.table, row.key));
        let mut fields = declared.unwrap_or_default();
        if let Some(table) = table.filter(|_| fields.is_empty()) {
            fields.extend(table.evidence(row.key).into_iter().map(String::from));
        }
        if fields.is_empty() {
            fields.extend(row.job.fields.named.first().map(|field| field.name.clone()));
        }
        fields.retain(|name| names::field_name(name).is_ok());
        let with_id = |(number, name): (usize, String)| match number {
            0 => (name, "values".into()),
            _ => (
                name.clone(),
                format!("values-{}", name.trim_start_matches(':')),
            ),
        };
        let fields = fields.into_iter().enumerate().map(with_id).collect();
        Self { row, fields }
    }
}

impl Analyse for Evidence<'_, '_> {
    fn interesting(&self) -> Fields {
        let names = self.fields.iter().map(|(name, _)| name);
        // To pick out cookies, the analysis may read any of its fields.
        let is_cookies = |name: &String| Form::of(name.as_bytes()) == Form::Cookies;
        let mut fields = match names.clone().any(is_cookies) {
            true => Fields {
                every: None,
                ..self.row.job.fields.clone()
            },
            false => Fields::default(),
        };
        // Only the row's own table says which of those the source must have captured.
        fields.named.iter_mut().for_each(|it| it.optional = true);
        fields.and([":origin"]).and(names)
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        tally.among(POPULATION);
        tally.count("origins", response.raw(":origin"));
        for (name, table) in &self.fields {
            let field = response.field(name);
            if Form::of(name.as_bytes()) == Form::Cookies {
                let row = self.row;
                let is_evidence = |line: &&[u8]| {
                    row.analysis()
                        .is_none_or(|it| it.is_evidence(row.table, row.key, response, line))
                };
                for line in field.lines().filter(is_evidence) {
                    tally.count(table, line);
                }
            } else {
                tally.count(table, field.raw());
            }
        }
    }

    fn tables(&self) -> Vec<Table> {
        let values = |(name, id): &(String, String)| {
            Table::new(id, &format!("Values of {name}")).needs([name])
        };
        let origins = Table::new("origins", "Top origins");
        let tables = self.fields.iter().map(values).chain([origins]);
        tables.map(|table| table.of(POPULATION)).collect()
    }
}

/// The first URLs of each top origin. Counting every URL would take far longer, and tell less.
fn examples(
    storage: &Storage,
    selection: Selection<'_>,
    row: &ExplainedRow<'_, '_>,
    report: &Report,
    limit: usize,
    executor: &Executor,
) -> Result<report::Table, Error> {
    let origins = report.tables.last().map_or(&[][..], |table| &table.rows);
    let origins = origins.iter().take(ORIGINS_WITH_EXAMPLES);
    let mut found = Vec::from_iter(origins.map(|row| (&row.key.0[..], Vec::<Text>::new())));
    storage.in_order(executor, |frame| {
        let lacking = found.iter().filter(|(_, urls)| urls.is_empty());
        let lacking = Vec::from_iter(lacking.map(|&(origin, _)| origin));
        if lacking.is_empty() {
            return Ok(ControlFlow::Break(()));
        }
        let origins = frame.values(Fact::Origin.name())?;
        let is_lacking = origins
            .iter()
            .map(|origin| u16::from(lacking.contains(&origin)));
        let is_lacking = Vec::from_iter([0].into_iter().chain(is_lacking));
        let selected = is_lacking.contains(&1).then(|| selection.apply(frame));
        let Some(mut marks) = selected.transpose()?.and_then(|selected| selected.marks) else {
            return Ok(ControlFlow::Continue(()));
        };
        let origin_codes = frame.codes(Fact::Origin.name())?;
        keep_passing(&mut marks, &origin_codes, &is_lacking);
        row.narrow(frame, &mut marks)?;
        for record in marked(&marks).into_iter().map(usize::from) {
            let (urls, code) = (
                frame.values(Fact::Url.name())?,
                frame.codes(Fact::Url.name())?[record],
            );
            let origin = origins.get(origin_codes[record]);
            if let Some((_, shown)) = found.iter_mut().find(|(other, _)| *other == origin)
                && code != 0
                && shown.len() < EXAMPLES_PER_ORIGIN
                && shown.iter().all(|other| other.0 != urls.get(code))
            {
                shown.push(urls.get(code).into());
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let counts = Counts {
        responses: 1,
        origins: 1,
        pages: report.totals.pages.and(Some(1)),
    };
    let row = |key| Row {
        key,
        counts,
        ..Row::default()
    };
    let mut rows = Vec::from_iter(found.into_iter().flat_map(|(_, urls)| urls).map(row));
    let keys = rows.len() as u64;
    rows.truncate(limit);
    Ok(report::Table {
        id: "urls".into(),
        title: "Example URLs".into(),
        about: Some("Single responses from the top origins, not counts of each URL.".into()),
        keys,
        of: report.totals,
        population: POPULATION.into(),
        rows,
        ..report::Table::default()
    })
}
