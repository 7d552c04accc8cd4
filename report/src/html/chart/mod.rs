//! Charts as inline SVG. Each has its own title, denominators and source and needs no style sheet,
//! so that it can be saved and put in an article.

mod bars;
mod boxes;
mod canvas;
mod lines;

use maud::{Markup, html};

use super::markup::class;
use crate::grid::{Grid, Line, Shape};
use crate::layout::{Block, Layout};
use crate::model::{Measure, Report};
use crate::wording;
use canvas::Canvas;

/// A chart is laid out once for a page and once for a phone, where scaled text would be too small.
const WIDTHS: [(&str, f64); 2] = [("large", 800.0), ("small", 320.0)];

/// `None` for a grid that its table shows well enough.
pub(super) fn chart(layout: Layout, block: &Block, grid: &Grid) -> Option<Markup> {
    let table = grid.lines.first()?.table;
    let draw = match grid.shape {
        Shape::Bins if !table.is_comparison() => bars::histogram,
        Shape::Wide => bars::panels,
        Shape::Trend => lines::trend,
        Shape::Amounts
            if grid
                .lines
                .iter()
                .any(|line| line.point().percentiles.is_some()) =>
        {
            boxes::percentiles
        }
        _ => return None,
    };
    let mut title = wording::table_title(table).into_owned();
    if let Some(group) = block
        .group
        .as_ref()
        .filter(|_| block.counts.shape != Shape::Groups)
    {
        title += &format!(" where {}", group.plain());
    } else if !layout.report.by.is_empty() {
        title += &format!(", by {}", wording::by(layout.report).plain());
    }
    let measures = match table.per.is_some() || grid.shape == Shape::Amounts {
        true => vec![(None, block.measure)],
        false => Vec::from_iter(
            layout
                .measures()
                .into_iter()
                .map(|by| (Some(class(by)), by)),
        ),
    };
    let source = source(layout.report);
    Some(html! {
        @for (class, measure) in measures {
            figure class=[class] {
                @for (size, width) in WIDTHS {
                    @let mut canvas = Canvas::new(width, &title);
                    @let () = draw(&mut canvas, grid, &ranked(block, grid, measure), measure);
                    (canvas.finish(size, &source))
                }
            }
        }
    })
}

/// The lines that the table shows under `measure`, in its order.
fn ranked<'g, 'a>(block: &Block, grid: &'g Grid<'a>, measure: Measure) -> Vec<&'g Line<'a>> {
    let order = match grid.is_ranked() && measure != block.measure {
        true => grid.ranking(measure),
        false => Vec::from_iter(0..grid.lines.len()),
    };
    let limit = if grid.is_ranked() {
        block.limit
    } else {
        usize::MAX
    };
    order
        .into_iter()
        .take(limit)
        .map(|at| &grid.lines[at])
        .collect()
}

fn source(report: &Report) -> String {
    let sources = wording::sources(report).into_iter();
    let inputs = sources.map(|source| {
        let names = wording::file_names(source.inputs, wording::file_name).plain();
        match wording::was_filtered(source.skipped) {
            true => format!("{names} (filtered)"),
            false => names,
        }
    });
    let mut source = format!("Data: {}", Vec::from_iter(inputs).join("; "));
    if !report.filters.is_empty() {
        source += &format!(", where {}", wording::filters(report).plain());
    }
    format!("{source}. {}", wording::made_by(report))
}
