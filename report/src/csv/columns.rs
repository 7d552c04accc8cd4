//! Which columns a report has, and what fills them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::cell::{Cell, CellType, defuse};
use crate::escape::{self, prose};
use crate::model::{Finding, Measure, Percentiles, Report, Row, Sample, Table, Text};
use crate::number::Share;
use crate::point::{Point, change};
use crate::wording;

/// A value for each `--by`.
pub(super) type GroupValues = [Option<Text>];
// The last argument of both is the side that the line is about.
type FromTable<'a> = Box<dyn Fn(&Table, usize) -> Cell<'_> + 'a>;
type FromRow<'a> = Box<dyn for<'r> Fn(&'r Table, &'r Row, usize) -> Cell<'r> + 'a>;

/// What a column varies with.
pub(super) enum Source<'a> {
    Report(Cell<'a>),
    Table(FromTable<'a>),
    Row(FromRow<'a>),
}

pub(super) struct Column<'a> {
    pub name: String,
    pub cell_type: CellType,
    pub source: Rc<Source<'a>>,
    /// Under `--wide`, the group that the column is about.
    pub group: Option<&'a GroupValues>,
}

pub(super) fn of<'a>(report: &'a Report, tables: &'a [Table], is_wide: bool) -> Vec<Column<'a>> {
    let mut list = List {
        report,
        tables,
        is_wide,
        columns: Vec::new(),
    };
    // A trend has a line for each side, where `diff` has columns for the older one.
    let is_diff = !report.earlier.is_empty() && report.trend.is_empty();
    list.identity();
    list.for_each_group(|list| {
        list.counts("", None);
        if is_diff {
            list.counts("before_", Some(0));
            list.changes();
        }
    });
    list.scale();
    list.for_each_group(|list| {
        list.amounts("", None);
        if is_diff {
            list.amounts("before_", Some(0));
        }
    });
    list.findings();
    list.for_each_group(List::evidence);
    let labels_at = list.columns.len();
    list.table(CellType::Text, "population", |table, _| {
        Cell::prose(Some(&table.population))
    });
    list.for_each_group(|list| {
        list.table(CellType::Count, "keys", |table, _| Cell::Count(table.keys))
    });
    list.provenance(is_diff);
    // Labels are named last, when all that they could clash with is known.
    let fixed = list.columns.len();
    list.labels();
    list.columns[labels_at..].rotate_left(fixed - labels_at);
    list.columns
}

struct List<'a> {
    report: &'a Report,
    tables: &'a [Table],
    is_wide: bool,
    columns: Vec<Column<'a>>,
}

impl<'a> List<'a> {
    fn push(&mut self, cell_type: CellType, name: impl Into<String>, source: Source<'a>) {
        self.columns.push(Column {
            name: name.into(),
            cell_type,
            source: Rc::new(source),
            group: None,
        });
    }

    fn table(
        &mut self,
        cell_type: CellType,
        name: impl Into<String>,
        cell: impl Fn(&Table, usize) -> Cell<'_> + 'a,
    ) {
        self.push(cell_type, name, Source::Table(Box::new(cell)));
    }

    fn row(
        &mut self,
        cell_type: CellType,
        name: impl Into<String>,
        cell: impl for<'r> Fn(&'r Table, &'r Row, usize) -> Cell<'r> + 'a,
    ) {
        self.push(cell_type, name, Source::Row(Box::new(cell)));
    }

    /// A column about the line's own side, or about `fixed`.
    fn point(
        &mut self,
        cell_type: CellType,
        name: String,
        fixed: Option<usize>,
        cell: impl Fn(Point) -> Cell<'static> + 'a,
    ) {
        self.row(cell_type, name, move |table, row, side| {
            cell(Point::new(table, row, fixed.unwrap_or(side)))
        });
    }

    fn rows(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.tables.iter().flat_map(|table| &table.rows)
    }

    fn any_table(&self, test: impl Fn(&Table) -> bool) -> bool {
        self.tables.iter().any(test)
    }

    /// Under `--wide`, repeats the columns that `add` adds for each group, as `name:group`.
    fn for_each_group(&mut self, add: impl FnOnce(&mut Self)) {
        let first = self.columns.len();
        add(self);
        if !self.is_wide {
            return;
        }
        let mut seen = HashSet::new();
        let groups = self.tables.iter().map(|table| &table.group[..]);
        let groups = Vec::from_iter(groups.filter(|&group| seen.insert(group)));
        for column in self.columns.split_off(first) {
            for &group in &groups {
                let values = Vec::from_iter(group.iter().map(group_value)).join(" | ");
                let mut name = String::new();
                defuse(&format!("{}:{values}", column.name), &mut name);
                self.columns.push(Column {
                    name,
                    cell_type: column.cell_type,
                    source: Rc::clone(&column.source),
                    group: Some(group),
                });
            }
        }
    }

    fn identity(&mut self) {
        let report = self.report;
        self.push(
            CellType::Text,
            "analysis",
            Source::Report(Cell::prose(Some(&report.analysis))),
        );
        if self.any_table(|table| table.section.is_some()) {
            self.table(CellType::Text, "section", |table, _| {
                Cell::prose(table.section.as_deref())
            });
        }
        self.table(CellType::Text, "table", |table, _| {
            Cell::prose(Some(&table.id))
        });
        if !report.trend.is_empty() {
            self.table(CellType::Text, "side", |_, side| {
                Cell::Text(prose(&report.trend[side]).into_owned().into())
            });
        }
        if !self.is_wide {
            self.table(CellType::Text, "group", |table, _| {
                Cell::joined(table.group.iter().map(group_value), " | ")
            });
            for at in (0..report.by.len()).filter(|_| report.by.len() > 1) {
                self.table(
                    CellType::Text,
                    format!("group_{}", at + 1),
                    move |table, _| {
                        Cell::joined(table.group.get(at).into_iter().map(group_value), "")
                    },
                );
            }
        }
        self.row(CellType::Text, "key", |_, row, _| {
            Cell::Text(escape::value(&row.key.0))
        });
    }

    fn counts(&mut self, prefix: &str, fixed: Option<usize>) {
        for measure in Measure::ALL {
            let name = format!("{prefix}{}", measure.plural());
            self.point(CellType::Count, name, fixed, move |point| {
                Cell::count(measure.of(point.counts))
            });
        }
        for measure in Measure::ALL {
            self.table(
                CellType::Count,
                format!("{prefix}of_{}", measure.plural()),
                move |table, side| {
                    Cell::count(measure.of(Point::zero(table, fixed.unwrap_or(side)).of))
                },
            );
        }
        for measure in Measure::ALL {
            let name = format!("{prefix}share_{}", measure.plural());
            self.point(CellType::Real, name, fixed, move |point| {
                Cell::real(point.share(measure).map(Share::fraction))
            });
        }
    }

    fn changes(&mut self) {
        for measure in Measure::ALL {
            self.row(
                CellType::Real,
                format!("change_{}", measure.plural()),
                move |table, row, _| Cell::real(change(table, row, measure).map(|change| change.0)),
            );
        }
    }

    fn scale(&mut self) {
        if self.any_table(|table| !table.bins.is_empty()) {
            self.row(CellType::Count, "bin", |table, row, _| {
                let position = table
                    .bins
                    .iter()
                    .position(|bin| bin.as_bytes() == row.key.0);
                Cell::count(position.map(|at| at as u64 + 1))
            });
        }
        if self.any_table(|table| table.unit.is_some()) {
            self.table(CellType::Text, "unit", |table, _| {
                Cell::prose(table.unit.as_deref())
            });
        }
        if self.any_table(|table| table.per.is_some()) {
            self.table(CellType::Text, "per", |table, _| {
                Cell::prose(table.per.map(Measure::singular))
            });
        }
    }

    fn amounts(&mut self, prefix: &str, fixed: Option<usize>) {
        let earlier = || self.rows().flat_map(|row| &row.earlier);
        let has_sums =
            self.rows().any(|row| row.sum.is_some()) || earlier().any(|old| old.sum.is_some());
        let has_percentiles = self.rows().any(|row| row.percentiles.is_some())
            || earlier().any(|old| old.percentiles.is_some());
        if has_sums {
            self.point(CellType::Number, format!("{prefix}sum"), fixed, |point| {
                Cell::number(point.sum)
            });
        }
        if self.any_table(|table| table.of_sum.is_some()) {
            self.point(
                CellType::Number,
                format!("{prefix}of_sum"),
                fixed,
                |point| Cell::number(point.of_sum),
            );
            self.point(
                CellType::Real,
                format!("{prefix}share_sum"),
                fixed,
                |point| Cell::real(point.sum_share()),
            );
        }
        for (at, name) in Percentiles::NAMES
            .iter()
            .enumerate()
            .filter(|_| has_percentiles)
        {
            self.point(
                CellType::Number,
                format!("{prefix}{name}"),
                fixed,
                move |point| Cell::number(point.percentiles.map(|all| all.values()[at])),
            );
        }
    }

    fn findings(&mut self) {
        if self.rows().any(|row| row.meaning.is_some()) {
            self.row(CellType::Text, "meaning", |_, row, _| {
                Cell::prose(row.meaning.as_deref())
            });
        }
        let findings = Vec::from_iter(self.rows().filter_map(|row| row.finding.as_ref()));
        let mut add = |name, is_optional: bool, part: fn(&Finding) -> &str| {
            if findings
                .iter()
                .any(|finding| !is_optional || !part(finding).is_empty())
            {
                self.row(CellType::Text, name, move |_, row, _| {
                    Cell::prose(row.finding.as_ref().map(part))
                });
            }
        };
        add("severity", false, |finding| finding.severity.name());
        add("finding", false, |finding| &finding.sentence);
        add("reference", false, |finding| &finding.reference.label);
        add("reference_url", false, |finding| &finding.reference.url);
        add("finding_id", true, |finding| &finding.id);
        add("finding_title", true, |finding| &finding.title);
    }

    /// Only the newest side has top origins and samples.
    fn evidence(&mut self) {
        let is_older = |row: &Row, side| side < row.earlier.len();
        if self.rows().any(|row| !row.top_origins.is_empty()) {
            self.row(CellType::Text, "top_origins", move |_, row, side| {
                samples(&row.top_origins, is_older(row, side))
            });
            self.row(CellType::Real, "top_origins_share", move |_, row, side| {
                let share = Share::new(row.top_origin_responses(), row.counts.responses);
                let share = share.filter(|_| !row.top_origins.is_empty() && !is_older(row, side));
                Cell::real(share.map(Share::fraction))
            });
        }
        if self.rows().any(|row| !row.samples.is_empty()) {
            self.row(CellType::Text, "samples", move |_, row, side| {
                samples(&row.samples, is_older(row, side))
            });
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
            self.row(CellType::Text, name, move |_, row, _| {
                let named = row.labels.iter().filter(|(name, _)| name == label);
                Cell::joined(named.map(|(_, value)| escape::value(&value.0)), " | ")
            });
        }
    }

    /// Repeated on every line, so that it survives filtering and concatenation.
    fn provenance(&mut self, is_diff: bool) {
        let report = self.report;
        self.inputs("", report.earlier.len());
        if is_diff {
            self.inputs("before_", 0);
        }
        let list = |items: &[String]| {
            Source::Report(Cell::joined(items.iter().map(|item| prose(item)), " | "))
        };
        let filters = wording::filters(report).plain();
        self.push(
            CellType::Text,
            "where",
            Source::Report(Cell::Text(filters.into())),
        );
        self.push(CellType::Text, "by", list(&report.by));
        if !report.cumulative.is_empty() {
            self.push(CellType::Text, "cumulative", list(&report.cumulative));
        }
        self.push(CellType::Text, "notes", list(&wording::notes(report)));
        self.push(
            CellType::Text,
            "version",
            Source::Report(Cell::prose(Some(&report.version))),
        );
    }

    /// What `side` was counted from, or in a trend what the line's own side was.
    fn inputs(&mut self, prefix: &str, side: usize) {
        let sources = wording::sources(self.report);
        let total = |at: usize| Cell::Count(sources[at].totals.responses);
        let files = |at: usize| {
            Cell::Text(
                wording::inputs(sources[at].inputs, wording::whole_path)
                    .plain()
                    .into(),
            )
        };
        for (name, cell_type, cell) in [
            (
                "total_responses",
                CellType::Count,
                &total as &dyn Fn(_) -> _,
            ),
            ("inputs", CellType::Text, &files),
        ] {
            let name = format!("{prefix}{name}");
            if self.report.trend.is_empty() {
                self.push(cell_type, name, Source::Report(cell(side)));
            } else {
                let cells: Vec<Cell<'static>> = (0..sources.len()).map(cell).collect();
                self.table(cell_type, name, move |_, side| {
                    cells.get(side).cloned().unwrap_or(Cell::Missing)
                });
            }
        }
    }
}

fn group_value(value: &Option<Text>) -> Cow<'_, str> {
    match value {
        Some(value) if value.0.is_empty() => wording::EMPTY.into(),
        Some(value) => wording::unlike_stand_ins(value),
        None => wording::ABSENT.into(),
    }
}

fn samples(samples: &[Sample], is_hidden: bool) -> Cell<'_> {
    let shown = samples.iter().filter(|_| !is_hidden);
    Cell::joined(
        shown.map(|sample| format!("{} ({})", sample.value, sample.responses)),
        " | ",
    )
}
