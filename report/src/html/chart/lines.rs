//! A line chart of shares over the sides of a trend.

use super::canvas::{Anchor, COLOURS, Canvas, LINE, Tone, clip, round_step, text_width};
use crate::grid::{Column, Figure, Grid, Line, Statistic};
use crate::model::Measure;
use crate::number::grouped;
use crate::wording::{self, SAMPLE_CHARS};

const HEIGHT: f64 = 220.0;
/// The room for the percentages on the axis.
const LEFT: f64 = 50.0;

pub(super) fn trend<'a>(
    canvas: &mut Canvas,
    grid: &Grid<'a>,
    lines: &[&Line<'a>],
    measure: Measure,
) {
    let is_side = |column: &&Column| column.statistic == Statistic::Share(measure);
    let sides = Vec::from_iter(grid.columns.iter().filter(is_side));
    let shown = &lines[..lines.len().min(COLOURS.len())];
    let population = wording::population(measure, &lines[0].table.population);
    let mut caption =
        format!("Share of each input's {population}, whose number is below the axis.");
    if shown.len() < lines.len() {
        caption += &format!(
            " The first {} of {} rows.",
            shown.len(),
            grouped(lines.len() as u64)
        );
    }
    canvas.paragraph(&caption);

    let percent = |side: &Column<'a>, line| match side.figure(line) {
        Figure::Share(share) => Some(share.fraction() * 100.0),
        _ => None,
    };
    let all = shown
        .iter()
        .flat_map(|line| sides.iter().filter_map(|side| percent(side, line)));
    let largest = all.fold(0.01, f64::max);
    let step = round_step(largest, 5.0);
    let steps = (largest / step).ceil();
    let base = canvas.y + 6.0 + HEIGHT;
    let y = |percent: f64| base - percent / (steps * step) * HEIGHT;
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    for tick in (0..=steps as usize).map(|at| at as f64 * step) {
        canvas.rule(
            (LEFT, y(tick)),
            (canvas.width, y(tick)),
            if tick == 0.0 { 0.5 } else { 0.15 },
        );
        canvas.text(
            LEFT - 6.0,
            y(tick),
            Anchor::End,
            Tone::Quiet,
            &format!("{tick:.decimals$}%"),
        );
    }

    // Sides are evenly spaced. Where their names would collide, every few are named, back from the newest.
    let slot = (canvas.width - LEFT) / sides.len().max(1) as f64;
    let x = |at: usize| LEFT + (at as f64 + 0.5) * slot;
    let labels = Vec::from_iter(sides.iter().map(|side| {
        let of = side.denominator(lines[0]).unwrap_or(Figure::Missing);
        [clip(&side.heading.plain(), slot.max(100.0)), of.to_string()]
    }));
    let widest = labels
        .iter()
        .flatten()
        .map(|label| text_width(label))
        .fold(1.0, f64::max);
    for (at, [name, of]) in labels
        .iter()
        .enumerate()
        .rev()
        .step_by((widest / slot).ceil() as usize)
    {
        let middle = x(at).min(canvas.width - widest / 2.0);
        canvas.rule((x(at), base), (x(at), base + 4.0), 0.5);
        canvas.text(middle, base + 14.0, Anchor::Middle, Tone::Plain, name);
        canvas.text(middle, base + 14.0 + LINE, Anchor::Middle, Tone::Quiet, of);
    }

    canvas.y = base + 3.0 * LINE;
    let names = Vec::from_iter(
        shown
            .iter()
            .map(|line| line.explained(SAMPLE_CHARS).plain()),
    );
    let widest = names
        .iter()
        .map(|name| text_width(name))
        .fold(0.0, f64::max);
    // Where room is short, the legend gives whole names rather than the first and last shares.
    let has_ends = 38.0 + widest + text_width("99.99% → 99.99%") <= canvas.width;
    for (series, line) in shown.iter().enumerate() {
        let points = sides
            .iter()
            .enumerate()
            .map(|(at, side)| Some((x(at), y(percent(side, line)?))));
        let points = Vec::from_iter(points);
        // A side without a denominator has no share, and leaves a gap.
        for run in points.split(Option::is_none) {
            canvas.polyline(
                &Vec::from_iter(run.iter().flatten().copied()),
                COLOURS[series],
            );
        }
        points
            .iter()
            .flatten()
            .for_each(|&point| canvas.marker(point, series));

        let [first, last] = [sides.first(), sides.last()]
            .map(|side| side.map_or(Figure::Missing, |side| side.figure(line)));
        let ends = format!("{first} → {last}");
        let middle = canvas.y + LINE / 2.0;
        canvas.polyline(&[(0.0, middle), (20.0, middle)], COLOURS[series]);
        canvas.marker((10.0, middle), series);
        canvas.text(
            26.0,
            middle,
            Anchor::Start,
            Tone::Plain,
            &clip(&names[series], canvas.width - 26.0),
        );
        if has_ends {
            canvas.text(38.0 + widest, middle, Anchor::Start, Tone::Quiet, &ends);
        }
        canvas.y += LINE + 2.0;
    }
}
