//! Lines and columns of figures, which text, Markdown, HTML and the charts all draw.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::rc::Rc;

use crate::model::{Measure, Row, Table};
use crate::number::{Amount, Change, Grouped, NO_FIGURE, Share};
use crate::phrase::Phrase;
use crate::point::{NEWEST, Point, change};
use crate::wording::{self, Entry};

/// Stands for a figure that the limit cut.
pub(crate) const UNKNOWN: &str = "…";

/// Cells are worked out on demand, since a table may have millions of rows.
pub(crate) struct Grid<'a> {
    pub shape: Shape,
    /// The heading of the lines' names.
    pub corner: Phrase<'a>,
    pub columns: Vec<Column<'a>>,
    pub lines: Vec<Line<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A line for each key, with its counts and shares.
    Keys,
    /// The same, for the bins of a histogram in their order.
    Bins,
    /// A line for each group, where all groups have the same single key.
    Groups,
    /// A line for each key, and a column of shares for each group.
    Wide,
    /// A line for each key, and a column of shares for each side.
    Trend,
    /// Sums and percentiles.
    Amounts,
}

#[derive(Clone)]
pub(crate) struct Line<'a> {
    pub table: &'a Table,
    pub row: &'a Row,
    pub side: usize,
    /// What the line is called, if not by its key.
    pub name: Option<Phrase<'a>>,
    /// Words that explain the key.
    pub meaning: Option<&'a str>,
}

#[derive(Clone)]
pub(crate) struct Column<'a> {
    pub heading: Phrase<'a>,
    pub statistic: Statistic,
    /// The side to read, if not the line's own.
    pub side: Option<usize>,
    /// The group to look the line's key up in, if not the line's own.
    pub group: Option<Rc<Group<'a>>>,
    /// The column is shown only while the reader counts by this measure.
    pub only: Option<Measure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statistic {
    Count(Measure),
    Denominator(Measure),
    Share(Measure),
    Change(Measure),
    Sum,
    SumShare,
    /// An index into `Percentiles::NAMES`.
    Percentile(usize),
}

/// A table with its rows indexed by key.
pub(crate) struct Group<'a> {
    pub table: &'a Table,
    pub rows: HashMap<&'a [u8], &'a Row>,
}

/// One cell.
#[derive(Clone, Copy)]
pub(crate) enum Figure<'a> {
    Count(u64),
    Share(Share),
    Change(Change),
    Amount(Amount<'a>),
    Missing,
    Unknown,
}

impl<'a> Group<'a> {
    pub fn new(table: &'a Table) -> Self {
        let rows = table.rows.iter().map(|row| (&row.key.0[..], row)).collect();
        Self { table, rows }
    }
}

impl<'a> Line<'a> {
    pub fn new(table: &'a Table, row: &'a Row) -> Self {
        Self {
            table,
            row,
            side: NEWEST,
            name: None,
            meaning: None,
        }
    }

    /// A key is cut at `key_chars` characters.
    pub fn name(&self, key_chars: usize) -> Phrase<'a> {
        let key = || Phrase::of_value(wording::shown(&self.row.key, key_chars));
        self.name.clone().unwrap_or_else(key)
    }

    /// What stands beside the key: its meaning and its labels.
    pub fn aside(&self) -> Phrase<'a> {
        match self.name {
            Some(_) => Phrase::default(),
            None => wording::aside(self.meaning, self.row),
        }
    }

    /// The name, with what stands beside it in brackets.
    pub fn explained(&self, key_chars: usize) -> Phrase<'a> {
        let mut name = self.name(key_chars);
        name.append_in_brackets(self.aside());
        name
    }

    pub fn point(&self) -> Point<'a> {
        Point::new(self.table, self.row, self.side)
    }

    /// What it is ranked by: its count or, in a comparison, the size of the change in its share.
    pub fn size(&self, measure: Measure) -> f64 {
        let count = measure.of(self.point().counts).unwrap_or(0) as f64;
        change(self.table, self.row, measure).map_or(count, |change| change.0.abs())
    }
}

impl<'a> Column<'a> {
    pub fn new(heading: impl Into<Phrase<'a>>, statistic: Statistic) -> Self {
        Self {
            heading: heading.into(),
            statistic,
            side: None,
            group: None,
            only: None,
        }
    }

    pub fn is_shown_under(&self, measure: Measure) -> bool {
        self.only.is_none_or(|only| only == measure)
    }

    /// `None` where the limit may have cut the line's key from this column's group.
    pub fn point(&self, line: &Line<'a>) -> Option<Point<'a>> {
        let side = self.side.unwrap_or(line.side);
        let Some(group) = &self.group else {
            return Some(Point::new(line.table, line.row, side));
        };
        match group.rows.get(&line.row.key.0[..]) {
            Some(row) => Some(Point::new(group.table, row, side)),
            None => (group.table.is_whole()).then(|| Point::zero(group.table, side)),
        }
    }

    pub fn figure(&self, line: &Line<'a>) -> Figure<'a> {
        let Some(point) = self.point(line) else {
            return Figure::Unknown;
        };
        let unit = line.table.unit.as_deref();
        let amount = |value| Figure::Amount(Amount { value, unit });
        match self.statistic {
            Statistic::Count(measure) => measure.of(point.counts).map(Figure::Count),
            Statistic::Denominator(measure) => measure.of(point.of).map(Figure::Count),
            Statistic::Share(measure) => point.share(measure).map(Figure::Share),
            Statistic::Change(measure) => change(line.table, line.row, measure).map(Figure::Change),
            Statistic::Sum => point.sum.map(amount),
            Statistic::SumShare => (point.sum_share())
                .and_then(Share::from_fraction)
                .map(Figure::Share),
            Statistic::Percentile(at) => point.percentiles.map(|all| amount(all.values()[at])),
        }
        .unwrap_or(Figure::Missing)
    }

    /// What the column's shares are of. `line` is any of the grid's.
    pub fn denominator(&self, line: &Line<'a>) -> Option<Figure<'a>> {
        let table = self.group.as_ref().map_or(line.table, |group| group.table);
        let point = Point::zero(table, self.side.unwrap_or(NEWEST));
        let unit = table.unit.as_deref();
        match self.statistic {
            Statistic::Share(measure) => measure.of(point.of).map(Figure::Count),
            Statistic::SumShare => {
                (point.of_sum).map(|value| Figure::Amount(Amount { value, unit }))
            }
            _ => None,
        }
    }
}

impl<'a> Grid<'a> {
    /// Whether each column has a denominator of its own, which a last line gives.
    pub fn has_footer(&self) -> bool {
        matches!(self.shape, Shape::Wide | Shape::Trend)
    }

    /// A line's top origins, and up to `most_samples` of its commonest values. They are the newest
    /// side's. A wide line stands for several rows, and has none.
    pub fn evidence(&self, line: &Line<'a>, most_samples: usize) -> Vec<Entry<'a>> {
        if matches!(self.shape, Shape::Wide | Shape::Amounts) {
            return Vec::new();
        }
        let mut entries = wording::evidence(line.table, line.row, most_samples);
        for (name, _) in entries.iter_mut().filter(|_| line.table.is_comparison()) {
            *name.to_mut() += " (newest input)";
        }
        entries
    }

    /// Whether the lines are ordered by size, and so differently under each measure.
    pub fn is_ranked(&self) -> bool {
        matches!(self.shape, Shape::Keys | Shape::Wide | Shape::Trend)
            && self.lines.iter().all(|line| line.table.bins.is_empty())
    }

    /// The indexes of the lines, largest first: by count, or in a comparison by the size of the
    /// change in share.
    pub fn ranking(&self, measure: Measure) -> Vec<usize> {
        let count = |point: Point| measure.of(point.counts).unwrap_or(0) as f64;
        let size = |line: &Line<'a>| match self.shape {
            Shape::Wide => (self.columns.iter())
                .filter(|column| column.is_shown_under(measure))
                .filter_map(|column| column.point(line).map(count))
                .sum(),
            _ => line.size(measure),
        };
        let sizes = Vec::from_iter(self.lines.iter().map(size));
        let key = |at: usize| &self.lines[at].row.key;
        let mut order = Vec::from_iter(0..sizes.len());
        order.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]).then(key(a).cmp(key(b))));
        order
    }

    /// Each line's bar, from 0 to 1 or down to -1 for a fall, if the grid has bars. A full bar is
    /// the whole denominator; in a histogram, the tallest bin; in a comparison, the largest
    /// change, or one point if all are smaller.
    pub fn bars(&self, measure: Measure) -> Option<Vec<f64>> {
        if !matches!(self.shape, Shape::Keys | Shape::Bins | Shape::Groups) {
            return None;
        }
        let is_comparison = self.lines.first()?.table.is_comparison();
        let size = |line: &Line| match is_comparison {
            true => change(line.table, line.row, measure).map(|change| change.0),
            false => line.point().share(measure).map(Share::fraction),
        };
        let sizes = self.lines.iter().map(|line| size(line).unwrap_or(0.0));
        let full = match (is_comparison, self.shape) {
            (true, _) => sizes.clone().map(f64::abs).fold(1.0, f64::max),
            (false, Shape::Bins) => sizes.clone().fold(f64::MIN_POSITIVE, f64::max),
            (false, _) => 1.0,
        };
        Some(sizes.map(|size| (size / full).clamp(-1.0, 1.0)).collect())
    }
}

impl Display for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => Grouped(*count).fmt(f),
            Self::Share(share) => share.fmt(f),
            Self::Change(change) => change.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
            Self::Missing => f.write_str(NO_FIGURE),
            Self::Unknown => f.write_str(UNKNOWN),
        }
    }
}
