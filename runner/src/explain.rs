//! The values, origins and URLs behind a row.

use std::ops::ControlFlow;
use std::path::PathBuf;

use headcount_convert::Options;
use headcount_report::{self as report, Counts, Report, Row, Text, TextRef};
use headcount_store::Fact;

use crate::data::{Behind, Dataset, Frame, Selection};
use crate::doubts::note_if_nothing_passes;
use crate::fields::Reading;
use crate::filter::Filter;
use crate::inquiry::Inquiry;
use crate::names::{self, Form};
use crate::{Analyse, Error, Fields, Response, Table, Tally};

const POPULATION: &str = "responses behind the row";
const ORIGINS_WITH_EXAMPLES: usize = 10;
const EXAMPLES_PER_ORIGIN: usize = 2;

pub(crate) fn explain(
    behind: &Behind<'_>,
    paths: &[PathBuf],
    filters: &[Filter],
    options: Options,
    limit: usize,
) -> Result<Report, Error> {
    let explained = Inquiry::new(&[behind.analysis], filters, None, options.clone())?;
    let section = &explained.question.sections[0];
    let table = section.tables.iter().find(|table| table.id == behind.table);
    if table.is_none() && !section.tables.is_empty() {
        let ids = section.tables.iter().map(|table| table.id.as_str());
        return Err(names::unknown("table", behind.table, ids));
    }
    let needs = table.map_or(&[][..], |table| &table.needs);

    let evidence = Evidence::of(behind, table);
    let mut inquiry = Inquiry::new(&[&evidence], filters, None, options)?;
    inquiry.wants.add(&behind.fields);
    inquiry.wants.near.clone_from(&explained.wants.near);
    inquiry.wants.require(Fact::Url.name());
    let required = section.needs.iter().chain(needs);
    inquiry.wants.required.extend(required.cloned());
    let dataset = inquiry.open(paths)?;
    let selection = Selection {
        behind: Some(behind),
        ..explained.selection()
    };
    let answer = inquiry.answer(&dataset, selection)?;
    let mut report = inquiry.question.report(answer, None, limit)?;

    let (name, key) = (&section.name, TextRef(behind.key));
    report.analysis.clone_from(name);
    report.title = format!("Behind “{key}” in {name}, table {}", behind.table);
    let passes =
        |frame: &mut Frame<'_>| Ok(!explained.selection().apply(frame)?.records.is_empty());
    if report.totals.responses > 0 {
        if let Some(finding) = table.and_then(|table| table.finding_for(behind.key)) {
            let note = format!("{} ({})", finding.sentence, finding.reference.label);
            report.notes.insert(0, note);
        }
    } else if filters.is_empty() || dataset.any(passes)? {
        report.notes.push(format!(
            "No response is in the row “{key}”; give the key exactly as the report shows it."
        ));
    } else {
        note_if_nothing_passes(&mut report);
    }
    let urls = examples(&dataset, selection, &report, limit)?;
    report.tables.push(urls);
    Ok(report)
}

/// Counts the values of some fields, and origins.
struct Evidence<'a> {
    behind: &'a Behind<'a>,
    /// Each field, and its table's id.
    fields: Vec<(String, String)>,
}

impl<'a> Evidence<'a> {
    fn of(behind: &'a Behind<'a>, table: Option<&Table>) -> Self {
        let mut fields = behind.analysis.evidence(behind.table, behind.key);
        if let Some(table) = table.filter(|_| fields.is_empty()) {
            fields.extend(table.evidence(behind.key).into_iter().map(String::from));
        }
        if fields.is_empty() {
            fields.extend(behind.fields.named.first().map(|field| field.name.clone()));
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
        Self { behind, fields }
    }
}

impl Analyse for Evidence<'_> {
    fn interesting(&self) -> Fields {
        let names = self.fields.iter().map(|(name, _)| name);
        // To pick out cookies, the analysis may read any of its fields.
        let is_cookies = |name: &String| Form::of(name.as_bytes()) == Form::Cookies;
        let fields = match names.clone().any(is_cookies) {
            true => self.behind.fields.clone(),
            false => Fields::default(),
        };
        fields.and([":origin"]).and(names)
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        tally.among(POPULATION);
        tally.count("origins", response.raw(":origin"));
        for (name, table) in &self.fields {
            let field = response.field(name);
            if Form::of(name.as_bytes()) == Form::Cookies {
                let row = self.behind;
                let is_evidence =
                    |line: &&[u8]| row.analysis.is_evidence(row.table, row.key, response, line);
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
    dataset: &Dataset,
    selection: Selection<'_>,
    report: &Report,
    limit: usize,
) -> Result<report::Table, Error> {
    let origins = report.tables.last().map_or(&[][..], |table| &table.rows);
    let origins = origins.iter().take(ORIGINS_WITH_EXAMPLES);
    let mut found = Vec::from_iter(origins.map(|row| (&row.key.0[..], Vec::<Text>::new())));
    dataset.in_order(|frame| {
        let origin = frame.field(Fact::Origin.name(), Reading::Value)?;
        let wanting = found.iter().filter(|(_, urls)| urls.is_empty());
        let wanting = Vec::from_iter(wanting.map(|&(origin, _)| Some(origin)));
        if wanting.is_empty() {
            return Ok(ControlFlow::Break(()));
        }
        let mut records = Vec::from_iter(0..frame.records as u16);
        origin.retain(&mut records, |origin| wanting.contains(&origin));
        for record in selection.narrow(frame, records)?.records {
            let url = frame.field(Fact::Url.name(), Reading::Value)?;
            let [origin, url] = [&origin, &url].map(|field| {
                let stored = field.stored(field.codes[usize::from(record)]);
                stored.unwrap_or_default()
            });
            let urls = found.iter_mut().find(|(other, _)| *other == origin);
            if let Some((_, urls)) = urls.filter(|(_, urls)| urls.len() < EXAMPLES_PER_ORIGIN)
                && urls.iter().all(|other| other.0 != url)
            {
                urls.push(url.into());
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
    rows.truncate(if limit == 0 { usize::MAX } else { limit });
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
