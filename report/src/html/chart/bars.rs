//! Bar charts of shares: a histogram, and a panel for each group.

use super::canvas::{Anchor, COLOURS, Canvas, LINE, Tone, clip, text_width, wrap};
use crate::grid::{Column, Figure, Grid, Line, Statistic};
use crate::model::Measure;
use crate::number::{counted, grouped};
use crate::wording::{self, SAMPLE_CHARS};

const MOST_KEYS: usize = 12;
const MOST_BINS: usize = 40;
const MOST_PANELS: usize = 12;
const LEAST_PANEL_WIDTH: f64 = 110.0;
const COLUMN_HEIGHT: f64 = 170.0;
const ROW: f64 = 20.0;
/// The room for a share after its bar.
const FIGURE: f64 = 58.0;

/// Bars that share a denominator.
struct Panel<'a> {
    heading: Vec<(String, Tone)>,
    shares: Vec<Figure<'a>>,
}

fn fraction(figure: &Figure) -> f64 {
    match figure {
        Figure::Share(share) => share.fraction(),
        _ => 0.0,
    }
}

/// The length of a bar on a scale that ends at `largest`. One that is not zero never vanishes.
fn length(figure: &Figure, largest: f64, room: f64) -> f64 {
    match fraction(figure) {
        0.0 => 0.0,
        fraction => (fraction / largest * room).max(1.0),
    }
}

fn name(line: &Line) -> String {
    line.explained(SAMPLE_CHARS).plain()
}

/// Says so if the chart has fewer of something than the table.
fn omitted(shown: usize, all: usize, what: &str) -> String {
    match shown < all {
        true => format!(" The first {shown} of {} {what}.", grouped(all as u64)),
        false => String::new(),
    }
}

/// Upright columns where the bins' names fit below them, and otherwise bars.
pub(super) fn histogram<'a>(
    canvas: &mut Canvas,
    _: &Grid<'a>,
    lines: &[&Line<'a>],
    measure: Measure,
) {
    let table = lines[0].table;
    let of = wording::sized_population(
        measure.of(table.of).unwrap_or(0),
        measure,
        &table.population,
    );
    let shown = &lines[..lines.len().min(MOST_BINS)];
    canvas.paragraph(&format!(
        "Share of {of}.{}",
        omitted(shown.len(), lines.len(), "bins")
    ));
    let column = Column::new("", Statistic::Share(measure));
    let shares = Vec::from_iter(shown.iter().map(|line| column.figure(line)));
    let names = Vec::from_iter(shown.iter().map(|line| name(line)));
    let step = canvas.width / shown.len() as f64;
    // A range breaks between its bounds.
    let labels = names.iter().map(|name| {
        let bounds = name.split(", ");
        Vec::from_iter(bounds.flat_map(|bound| wrap(bound, step + 4.0)))
    });
    let labels = Vec::from_iter(labels);
    let depth = labels.iter().map(Vec::len).max().unwrap_or(0);
    if step < FIGURE
        || depth > 4
        || names
            .iter()
            .flat_map(|name| name.split(' '))
            .any(|word| text_width(word) > step)
    {
        let heading = Vec::new();
        return bars(canvas, &names, &[Panel { heading, shares }]);
    }
    let largest = shares.iter().map(fraction).fold(0.0, f64::max);
    let base = canvas.y + LINE + COLUMN_HEIGHT;
    for (at, (share, label)) in shares.iter().zip(&labels).enumerate() {
        let (middle, height) = (
            (at as f64 + 0.5) * step,
            length(share, largest, COLUMN_HEIGHT),
        );
        let width = (step * 0.8).min(90.0);
        canvas.rectangle(
            (middle - width / 2.0, base - height),
            (width, height),
            COLOURS[0],
        );
        canvas.text(
            middle,
            base - height - 9.0,
            Anchor::Middle,
            Tone::Plain,
            &share.to_string(),
        );
        for (row, text) in label.iter().enumerate() {
            canvas.text(
                middle,
                base + 12.0 + row as f64 * 14.0,
                Anchor::Middle,
                Tone::Plain,
                text,
            );
        }
    }
    canvas.rule((0.0, base), (canvas.width, base), 0.5);
    canvas.y = base + 8.0 + depth as f64 * 14.0;
}

/// A panel for each of the grid's columns, or one panel of them if there is a single key.
pub(super) fn panels<'a>(
    canvas: &mut Canvas,
    grid: &Grid<'a>,
    lines: &[&Line<'a>],
    measure: Measure,
) {
    let table = lines[0].table;
    let columns = Vec::from_iter(
        grid.columns
            .iter()
            .filter(|column| column.is_shown_under(measure)),
    );
    let whole = match table.of_sum {
        Some(_) => "total".into(),
        None => wording::population(measure, &table.population),
    };
    let of = |column: &Column<'a>| column.denominator(lines[0]).unwrap_or(Figure::Missing);
    if let [line] = lines {
        let shown = &columns[..columns.len().min(MOST_BINS)];
        let omitted = omitted(shown.len(), columns.len(), "groups");
        canvas.paragraph(&format!(
            "{}: share of each group's {whole}, whose number is in brackets.{omitted}",
            name(line)
        ));
        let names = shown
            .iter()
            .map(|column| format!("{} ({})", column.heading.plain(), of(column)));
        let shares = shown.iter().map(|column| column.figure(line)).collect();
        let heading = Vec::new();
        return bars(canvas, &Vec::from_iter(names), &[Panel { heading, shares }]);
    }
    let most = if table.bins.is_empty() {
        MOST_KEYS
    } else {
        MOST_BINS
    };
    let shown = &lines[..lines.len().min(most)];
    let size = |column| match of(column) {
        Figure::Count(count) => counted(count, measure.singular()),
        total => total.to_string(),
    };
    let panels = Vec::from_iter(columns.iter().take(MOST_PANELS).map(|column| Panel {
        heading: vec![
            (column.heading.plain(), Tone::Strong),
            (size(column), Tone::Quiet),
        ],
        shares: shown.iter().map(|line| column.figure(line)).collect(),
    }));
    canvas.paragraph(&format!(
        "Share of each group's {whole}.{}{}",
        omitted(shown.len(), lines.len(), "rows"),
        omitted(panels.len(), columns.len(), "groups")
    ));
    bars(
        canvas,
        &Vec::from_iter(shown.iter().map(|line| name(line))),
        &panels,
    );
}

/// Panels side by side on one scale, in as many rows as they need.
fn bars(canvas: &mut Canvas, names: &[String], panels: &[Panel]) {
    let most = canvas.width
        * if panels.len() > 1 && canvas.width > 500.0 {
            0.3
        } else {
            0.6
        };
    let left = names
        .iter()
        .map(|name| text_width(name))
        .fold(0.0, f64::max)
        .min(most)
        + 8.0;
    let fitting = ((canvas.width - left) / LEAST_PANEL_WIDTH).max(1.0) as usize;
    let across = panels
        .len()
        .div_ceil(panels.len().div_ceil(fitting).max(1))
        .max(1);
    let width = (canvas.width - left) / across as f64;
    let largest = panels
        .iter()
        .flat_map(|panel| &panel.shares)
        .map(fraction)
        .fold(0.0, f64::max);
    for row in panels.chunks(across) {
        let headings = Vec::from_iter(row.iter().map(|panel| {
            // Bold letters are about a tenth broader.
            let lines = panel.heading.iter().flat_map(|(text, tone)| {
                let room = if *tone == Tone::Strong {
                    (width - 6.0) / 1.1
                } else {
                    width
                };
                wrap(text, room).into_iter().map(move |line| (line, *tone))
            });
            Vec::from_iter(lines)
        }));
        let top = canvas.y + 4.0 + headings.iter().map(Vec::len).max().unwrap_or(0) as f64 * LINE;
        let middle = |at: usize| top + (at as f64 + 0.5) * ROW;
        for (at, name) in names.iter().enumerate() {
            canvas.text(
                left - 8.0,
                middle(at),
                Anchor::End,
                Tone::Plain,
                &clip(name, left - 8.0),
            );
        }
        for (place, (panel, heading)) in row.iter().zip(&headings).enumerate() {
            let x = left + place as f64 * width;
            for (up, (text, tone)) in heading.iter().rev().enumerate() {
                canvas.text(
                    x,
                    top - 4.0 - (up as f64 + 0.5) * LINE,
                    Anchor::Start,
                    *tone,
                    text,
                );
            }
            for (at, share) in panel.shares.iter().enumerate() {
                let length = length(share, largest, width - FIGURE);
                canvas.rectangle((x, middle(at) - 7.0), (length, 14.0), COLOURS[0]);
                let tone = if length > 0.0 {
                    Tone::Plain
                } else {
                    Tone::Quiet
                };
                canvas.text(
                    x + length + 4.0,
                    middle(at),
                    Anchor::Start,
                    tone,
                    &share.to_string(),
                );
            }
            canvas.rule((x, top), (x, top + names.len() as f64 * ROW), 0.5);
        }
        canvas.y = top + names.len() as f64 * ROW + 10.0;
    }
    canvas.y -= 10.0;
}
