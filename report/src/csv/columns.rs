//! Which columns a report has, and what fills them.

use std::collections::BTreeSet;

use super::cell::{Cell, defuse};
use crate::escape::{self, prose};
use crate::measure::{Measure, Side};
use crate::number::Share;
use crate::{Counts, Finding, Input, Percentiles, Report, Row, Sample, Table, wording};

type FromTable<'a> = Box<dyn Fn(&'a Table) -> Cell<'a> + 'a>;
type FromRow<'a> = Box<dyn Fn(&'a Table, &'a Row) -> Cell<'a> + 'a>;

/// What a column varies with.
pub(super) enum Source<'a> {
    Report(Cell<'a>),
    Table(FromTable<'a>),
    Row(FromRow<'a>),
    /// The row's place in its histogram.
    Bin,
}

pub(super) struct Column<'a> {
    pub name: String,
    pub source: Source<'a>,
}

pub(super) fn of(report: &Report) -> Vec<Column<'_>> {
    let mut list = List {
        report,
        columns: Vec::new(),
    };
    list.identity();
    list.counts(Side::After, "");
    if report.earlier.first().is_some() {
        list.counts(Side::Before, "before_");
        for measure in Measure::ALL {
            list.row(format!("change_{}", measure.plural()), move |table, row| {
                Cell::real(measure.change(table, row).map(|change| change.0))
            });
        }
    }
    list.amounts();
    list.remarks();
    let labels_at = list.columns.len();
    list.provenance();
    // Labels are named last, when all that they could clash with is known.
    let fixed = list.columns.len();
    list.labels();
    list.columns[labels_at..].rotate_left(fixed - labels_at);
    list.columns
}

struct List<'a> {
    report: &'a Report,
    columns: Vec<Column<'a>>,
}

impl<'a> List<'a> {
    fn push(&mut self, name: impl Into<String>, source: Source<'a>) {
        self.columns.push(Column {
            name: name.into(),
            source,
        });
    }

    fn table(&mut self, name: impl Into<String>, cell: impl Fn(&'a Table) -> Cell<'a> + 'a) {
        self.push(name, Source::Table(Box::new(cell)));
    }

    fn row(&mut self, name: impl Into<String>, cell: impl Fn(&'a Table, &'a Row) -> Cell<'a> + 'a) {
        self.push(name, Source::Row(Box::new(cell)));
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.report.tables.iter().flat_map(|table| &table.rows)
    }

    fn identity(&mut self) {
        let report = self.report;
        self.push(
            "analysis",
            Source::Report(Cell::prose(Some(&report.analysis))),
        );
        if report.tables.iter().any(|table| table.section.is_some()) {
            self.table("section", |table| Cell::prose(table.section.as_deref()));
        }
        self.table("table", |table| Cell::prose(Some(&table.id)));
        self.table("group", |table| {
            match (
                table.group.first().and_then(Option::as_ref),
                report.by.first(),
            ) {
                (Some(group), _) if group.0.is_empty() => Cell::Text(wording::EMPTY.into()),
                (Some(group), _) => Cell::Text(wording::unlike_stand_ins(group)),
                (None, Some(_)) => Cell::Text(wording::ABSENT.into()),
                (None, None) => Cell::Missing,
            }
        });
        self.row("key", |_, row| Cell::Text(escape::value(&row.key.0)));
    }

    fn counts(&mut self, side: Side, prefix: &str) {
        for measure in Measure::ALL {
            self.row(format!("{prefix}{}", measure.plural()), move |_, row| {
                Cell::count(measure.count(side, row))
            });
        }
        for measure in Measure::ALL {
            self.table(format!("{prefix}of_{}", measure.plural()), move |table| {
                Cell::count(side.denominator(table).and_then(|of| measure.of(of)))
            });
        }
        for measure in Measure::ALL {
            self.row(
                format!("{prefix}share_{}", measure.plural()),
                move |table, row| Cell::real(measure.share(side, table, row).map(Share::fraction)),
            );
        }
    }

    fn amounts(&mut self) {
        let tables = &self.report.tables;
        if tables.iter().any(|table| !table.bins.is_empty()) {
            self.push("bin", Source::Bin);
        }
        if tables.iter().any(|table| table.unit.is_some()) {
            self.table("unit", |table| Cell::prose(table.unit.as_deref()));
        }
        if self.rows().any(|row| row.sum.is_some()) {
            self.row("sum", |_, row| row.sum.map_or(Cell::Missing, Cell::Number));
        }
        if self.rows().any(|row| row.percentiles.is_some()) {
            for (index, name) in Percentiles::NAMES.into_iter().enumerate() {
                self.row(name, move |_, row| {
                    row.percentiles
                        .as_ref()
                        .map_or(Cell::Missing, |all| Cell::Number(all.values()[index]))
                });
            }
        }
    }

    fn remarks(&mut self) {
        if self.rows().any(|row| row.finding.is_some()) {
            let mut add = |name, part: fn(&Finding) -> &str| {
                self.row(name, move |_, row| {
                    Cell::prose(row.finding.as_ref().map(part))
                });
            };
            add("severity", |finding| finding.severity.name());
            add("finding", |finding| &finding.sentence);
            add("reference", |finding| &finding.reference.label);
            add("reference_url", |finding| &finding.reference.url);
        }
        if self.rows().any(|row| !row.top_origins.is_empty()) {
            self.row("top_origins", |_, row| samples(&row.top_origins));
            self.row("top_origins_share", |_, row| {
                let share = Share::new(row.top_origin_responses(), row.counts.responses);
                Cell::real(
                    share
                        .filter(|_| !row.top_origins.is_empty())
                        .map(Share::fraction),
                )
            });
        }
        if self.rows().any(|row| !row.samples.is_empty()) {
            self.row("samples", |_, row| samples(&row.samples));
        }
    }

    fn labels(&mut self) {
        let labels = self.rows().flat_map(|row| &row.labels);
        for label in labels.map(|(name, _)| name).collect::<BTreeSet<_>>() {
            let mut name = String::new();
            defuse(&prose(label), &mut name);
            while name.is_empty() || self.columns.iter().any(|column| column.name == name) {
                name.insert_str(0, "label_");
            }
            self.row(name, move |_, row| {
                let named = row.labels.iter().filter(|(name, _)| name == label);
                Cell::joined(named.map(|(_, value)| escape::value(&value.0)), " | ")
            });
        }
    }

    /// Repeated on every line, so that it survives filtering and concatenation.
    fn provenance(&mut self) {
        let report = self.report;
        self.table("population", |table| Cell::prose(Some(&table.population)));
        self.table("keys", |table| Cell::Count(table.keys));
        self.side("", &report.inputs, report.totals);
        if let Some(before) = report.earlier.first() {
            self.side("before_", &before.inputs, before.totals);
        }
        let filters = wording::filters(report).plain();
        self.push("where", Source::Report(Cell::Text(filters.into())));
        self.push(
            "by",
            Source::Report(Cell::prose(report.by.first().map(String::as_str))),
        );
        let notes = report.notes.iter().map(|note| prose(note));
        self.push("notes", Source::Report(Cell::joined(notes, " | ")));
        self.push(
            "version",
            Source::Report(Cell::prose(Some(&report.version))),
        );
    }

    fn side(&mut self, prefix: &str, inputs: &[Input], totals: Counts) {
        self.push(
            format!("{prefix}total_responses"),
            Source::Report(Cell::Count(totals.responses)),
        );
        let inputs = wording::inputs(inputs, wording::whole_path).plain();
        self.push(
            format!("{prefix}inputs"),
            Source::Report(Cell::Text(inputs.into())),
        );
    }
}

fn samples(samples: &[Sample]) -> Cell<'_> {
    let each = samples
        .iter()
        .map(|sample| format!("{} ({})", sample.value, sample.responses));
    Cell::joined(each, " | ")
}
