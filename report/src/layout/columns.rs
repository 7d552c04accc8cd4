//! Which columns a grid has.

use super::Layout;
use crate::grid::{Column, Grid, Line, Shape, Statistic};
use crate::model::{Measure, Percentiles, Table};
use crate::phrase::Phrase;
use crate::wording;

impl<'a> Layout<'a> {
    /// The columns that `columns` makes for each measure on offer.
    pub(super) fn for_each_measure(
        self,
        table: &Table,
        columns: impl Fn(Measure) -> Vec<Column<'a>>,
    ) -> Vec<Column<'a>> {
        if let Some(per) = table.per {
            return columns(per);
        }
        let tagged = self.measures().into_iter().flat_map(|measure| {
            let only = Some(measure);
            let columns = columns(measure).into_iter();
            columns.map(move |column| Column { only, ..column })
        });
        tagged.collect()
    }

    pub(super) fn counts(
        self,
        shape: Shape,
        table: &'a Table,
        corner: Phrase<'a>,
        lines: Vec<Line<'a>>,
    ) -> Grid<'a> {
        let is_counted = |measure: &Measure| {
            measure.of(table.of).is_some() && table.per.is_none_or(|per| per == *measure)
        };
        let counted = Measure::ALL.into_iter().filter(is_counted);
        let count = |measure: Measure| Column::new(measure.plural(), Statistic::Count(measure));
        let share = |measure| Column::new("share", Statistic::Share(measure));
        let mut columns = Vec::new();
        if shape == Shape::Trend || table.is_comparison() {
            columns = self.for_each_measure(table, |measure| self.sides(shape, table, measure));
            if !self.is_interactive && matches!(shape, Shape::Keys | Shape::Bins) {
                let lead = table.per.unwrap_or(self.report.sort);
                columns.extend(counted.filter(|&other| other != lead).map(|other| {
                    Column::new(format!("by {}", other.plural()), Statistic::Change(other))
                }));
            }
        } else if shape == Shape::Groups {
            columns = self.for_each_measure(table, |measure| {
                let of = Column::new("out of", Statistic::Denominator(measure));
                vec![count(measure), of, share(measure)]
            });
        } else if self.is_interactive {
            columns = self.for_each_measure(table, |measure| vec![share(measure)]);
            columns.extend(counted.map(count));
        } else {
            columns.extend(counted.flat_map(|measure| [count(measure), share(measure)]));
        }
        if shape != Shape::Trend && !table.is_comparison() {
            columns.extend(sums(&lines));
        }
        Grid {
            shape,
            corner,
            columns,
            lines,
        }
    }

    /// One measure's columns in a comparison.
    fn sides(self, shape: Shape, table: &'a Table, measure: Measure) -> Vec<Column<'a>> {
        let mut columns = Vec::new();
        for side in table.sides() {
            let name = wording::side(self.report, table, side);
            let mut add = |before: &str, statistic| {
                let mut heading = Phrase::from(before.to_owned());
                heading.append(name.clone());
                let side = Some(side);
                columns.push(Column {
                    side,
                    ..Column::new(heading, statistic)
                });
            };
            if self.report.trend.is_empty() {
                // Text has no room to name responses, which are what a reader assumes.
                match self.is_interactive || measure != Measure::Responses {
                    true => add(&format!("{} ", measure.plural()), Statistic::Count(measure)),
                    false => add("", Statistic::Count(measure)),
                }
            }
            if shape == Shape::Groups {
                add("out of ", Statistic::Denominator(measure));
            }
            let percent = if shape == Shape::Trend { "" } else { "% " };
            add(percent, Statistic::Share(measure));
        }
        if table.is_comparison() {
            columns.push(Column::new("change", Statistic::Change(measure)));
        }
        columns
    }

    /// The percentiles of `lines` on each side, and the sums that the counts have no room for.
    pub(super) fn amounts(self, lines: &[Line<'a>], names_groups: bool) -> Option<Grid<'a>> {
        let (report, first) = (self.report, lines.first()?);
        let has_sums = first.table.is_comparison() || self.wide || !report.trend.is_empty();
        let names_keys = !names_groups || lines.iter().any(|line| line.row.key != first.row.key);
        let mut sides = Vec::new();
        for line in lines {
            let each = line.table.sides().map(|side| Line {
                side,
                ..Line::new(line.table, line.row)
            });
            let has_amounts = |line: Line| {
                line.point().percentiles.is_some() || has_sums && line.point().sum.is_some()
            };
            if !each.clone().any(has_amounts) {
                continue;
            }
            sides.extend(each.map(|line| {
                let key = names_keys.then(|| line.name(wording::KEY_CHARS));
                let group = names_groups.then(|| wording::group_values(report, line.table));
                let mut name = Phrase::list(key.into_iter().chain(group), " · ", Phrase::append);
                name.append_in_brackets(wording::side(report, line.table, line.side));
                let name = Some(name);
                Line { name, ..line }
            }));
        }
        let mut columns = if has_sums { sums(&sides) } else { Vec::new() };
        if sides.iter().any(|line| line.point().percentiles.is_some()) {
            columns.extend(Percentiles::NAMES.iter().enumerate().map(|(at, &name)| {
                let heading = if name == "p50" { "median" } else { name };
                Column::new(heading, Statistic::Percentile(at))
            }));
        }
        (!sides.is_empty()).then(|| Grid {
            shape: Shape::Amounts,
            corner: match names_keys {
                true => "key".into(),
                false => wording::by(report),
            },
            columns,
            lines: sides,
        })
    }
}

/// The columns for a sum and its share, where there are any.
fn sums<'a>(lines: &[Line]) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    if lines.iter().any(|line| line.point().sum.is_some()) {
        columns.push(Column::new("total", Statistic::Sum));
    }
    if lines.iter().any(|line| line.table.of_sum.is_some()) {
        columns.push(Column::new("% of total", Statistic::SumShare));
    }
    columns
}
