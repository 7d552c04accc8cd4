//! A grid as a table, with the figures of every measure. The style sheet shows those of one.

use std::collections::HashSet;

use maud::{Markup, html};

use super::markup::{badge, class, sentence};
use crate::escape::prose;
use crate::grid::{Column, Figure, Grid, Line, Shape, Statistic};
use crate::layout::{Block, Layout};
use crate::model::{Finding, Measure, Number};
use crate::number::grouped;
use crate::phrase::Phrase;
use crate::wording;

/// A longer key is cut in its column, and unfolds across the table.
const KEY_CHARS: usize = 100;
/// More columns than this would not fit on paper, and go into a further table.
const MOST_COLUMNS: usize = 10;

/// The findings that several rows have. They are said once, below the topic.
pub(super) type Shared<'a> = HashSet<&'a Finding>;

/// How the lines look under one measure.
struct View {
    class: &'static str,
    /// Each line's place, if the measure decides it.
    ranks: Option<Vec<usize>>,
    bars: Option<Vec<f64>>,
}

pub(super) fn table<'a>(layout: Layout, block: &Block, grid: &Grid<'a>, shared: &Shared) -> Markup {
    let per = grid.lines[0].table.per;
    let measures = layout.measures();
    let views = Vec::from_iter(measures.iter().map(|&chosen| {
        let measure = per.unwrap_or(chosen);
        let ranks = grid.is_ranked().then(|| {
            let mut ranks = Vec::from_iter(0..grid.lines.len());
            if measure != block.measure {
                let ranking = grid.ranking(measure).into_iter().enumerate();
                ranking.for_each(|(rank, line)| ranks[line] = rank);
            }
            ranks
        });
        View {
            class: class(chosen),
            ranks,
            bars: grid.bars(measure),
        }
    }));
    // Each column's place among those that are shown with it.
    let mut places = [0; 3];
    let columns = Vec::from_iter(grid.columns.iter().map(|column| {
        let shown = Measure::ALL.map(|measure| column.is_shown_under(measure));
        let place = places[column.only.unwrap_or(block.measure) as usize];
        (places.iter_mut().zip(shown)).for_each(|(place, shown)| *place += usize::from(shown));
        (column, place)
    }));
    let widest = places.into_iter().max().unwrap_or(0).max(1);
    let per_table = widest.div_ceil(widest.div_ceil(MOST_COLUMNS));
    html! {
        @for strip in 0..widest.div_ceil(per_table) {
            @let columns = columns.iter().filter(|(_, place)| place / per_table == strip);
            @let columns = Vec::from_iter(columns.map(|&(column, _)| (column, classes(grid, column))));
            @let shared = (strip == 0).then_some(shared);
            (Strip { grid, columns, views: &views, limit: block.limit, shared }.render())
        }
    }
}

/// The columns that are drawn as one table.
struct Strip<'s, 'a> {
    grid: &'s Grid<'a>,
    columns: Vec<(&'s Column<'a>, String)>,
    views: &'s [View],
    limit: usize,
    /// Only the first strip explains its rows.
    shared: Option<&'s Shared<'s>>,
}

impl<'a> Strip<'_, 'a> {
    fn render(&self) -> Markup {
        let grid = self.grid;
        let first = &grid.lines[0];
        let is_counts = self.views[0].bars.is_some();
        html! {
            div.scroll {
                table.counts[is_counts].compared[first.table.is_comparison()].ordered[!grid.is_ranked()] {
                    thead { tr {
                        th { (grid.corner) }
                        @if is_counts { td.bar {} }
                        @for (column, class) in &self.columns {
                            // A date would otherwise break at its hyphens.
                            @let heading = column.heading.plain();
                            th.(class).word[heading.len() <= 12 && heading.contains('-')] { (column.heading) }
                        }
                    } }
                    @for (at, line) in grid.lines.iter().enumerate() { (self.line(at, line)) "\n" }
                    @if grid.has_footer() {
                        tfoot { tr {
                            th { (wording::FOOTER) }
                            @for (column, class) in &self.columns {
                                td class=(class) { @if let Some(of) = column.denominator(first) { (of.to_string()) } }
                            }
                        } }
                    }
                }
            }
        }
    }

    /// A row and what is said about it share a body, and so are sorted together.
    fn line(&self, at: usize, line: &Line<'a>) -> Markup {
        let ranks = self
            .views
            .iter()
            .filter_map(|view| Some((view.class, view.ranks.as_ref()?[at])));
        let cut = ranks.clone().filter(|(_, rank)| *rank >= self.limit);
        let cut = spaced(cut.map(|(class, _)| format!("not-{class}")));
        let moved = ranks.filter(|(_, rank)| *rank != at);
        let moved = spaced(moved.map(|(class, rank)| format!("{class}{rank}")));
        // In thousandths. A bar that is not zero never vanishes.
        let bars = spaced(self.views.iter().filter_map(|view| {
            let length = view.bars.as_ref()?[at] * 1000.0;
            Some(format!(
                "--{}:{};",
                view.class,
                length.abs().ceil().copysign(length) as i32
            ))
        }));
        let finding = line
            .row
            .finding
            .as_ref()
            .filter(|_| self.grid.shape != Shape::Amounts);
        let aside = line.aside();
        html! {
            tbody class=[cut] data-ranks=[moved] {
                tr {
                    th {
                        (line.name(KEY_CHARS))
                        @if self.shared.is_some() {
                            (badge(finding))
                            @if !aside.is_empty() { " " small { (aside) } }
                        }
                    }
                    @if let Some(bars) = bars { td.bar style=(bars) {} }
                    @for (column, class) in &self.columns { (self.cell(column, class, line)) }
                }
                @if let Some(shared) = self.shared {
                    (self.explanation(line, finding.filter(|finding| !shared.contains(finding))))
                }
            }
        }
    }

    /// A rounded figure carries an exact one to sort by, and to show on hover.
    fn cell(&self, column: &Column<'a>, class: &str, line: &Line<'a>) -> Markup {
        let figure = column.figure(line);
        let (exact, title) = match figure {
            Figure::Share(share) => {
                let has_no_count =
                    self.grid.has_footer() && column.statistic != Statistic::SumShare;
                let title = has_no_count
                    .then(|| format!("{} of {}", grouped(share.part), grouped(share.whole)));
                let exact = match self.grid.shape {
                    Shape::Groups | Shape::Amounts => share.fraction().to_string(),
                    _ => share.part.to_string(),
                };
                (Some(exact), title)
            }
            Figure::Change(change) => (Some(change.0.to_string()), None),
            Figure::Amount(amount) => {
                let exact = match amount.value {
                    Number::Integer(integer) => integer.to_string(),
                    Number::Real(real) => real.to_string(),
                };
                let title = format!("{exact} {}", prose(amount.unit.unwrap_or("")));
                (Some(exact), Some(title))
            }
            Figure::Count(_) | Figure::Missing | Figure::Unknown => (None, None),
        };
        html! { td class=(class) data-v=[exact] title=[title] { (figure.to_string()) } }
    }

    fn explanation(&self, line: &Line<'a>, finding: Option<&Finding>) -> Markup {
        let mut evidence = self.grid.evidence(line, usize::MAX);
        let key = wording::key(&line.row.key);
        if line.name.is_none() && key.chars().count() > KEY_CHARS {
            evidence.insert(0, ("more of the key".into(), Phrase::of_value(key)));
        }
        html! {
            @if finding.is_some() || !evidence.is_empty() {
                tr.more { td colspan=(self.columns.len() + 2) {
                    @if let Some(finding) = finding { p { (sentence(finding)) } }
                    @for (name, phrase) in evidence { details { summary { (name) } (phrase) } }
                } }
            }
        }
    }
}

/// Under which measure a column is shown, and how much it stands out.
fn classes(grid: &Grid, column: &Column) -> String {
    let is_comparison = grid.lines[0].table.is_comparison();
    let role = match (column.statistic, column.only) {
        (Statistic::Change(_), _) => "lead".into(),
        (Statistic::Share(_), _) if !is_comparison && !grid.has_footer() => "lead".into(),
        (Statistic::Count(_) | Statistic::Denominator(_), _) if is_comparison => "detail".into(),
        (Statistic::Count(measure), None) if grid.lines[0].table.per.is_none() => {
            format!("n{}", class(measure))
        }
        (Statistic::Sum, _) => "sum".into(),
        _ => String::new(),
    };
    let only = column.only.map_or("", class);
    format!("{only} {role}").trim().into()
}

/// `None` for no items, so that the attribute is left out.
fn spaced(items: impl Iterator<Item = String>) -> Option<String> {
    items.reduce(|all, item| all + " " + &item)
}
