//! Box plots of percentiles.

use super::canvas::{Anchor, COLOURS, Canvas, LINE, Tone, clip, round_step, text_width};
use crate::grid::{Grid, Line};
use crate::model::{Measure, Number};
use crate::number::{Amount, grouped};
use crate::wording::{self, SAMPLE_CHARS};

const MOST_BOXES: usize = 24;
const ROW: f64 = 24.0;
/// The scale is logarithmic where the largest value drawn is this many times the smallest that is
/// not zero, as lifetimes and sizes usually are.
const RANGE_FOR_LOGARITHM: f64 = 200.0;
const DURATIONS: [f64; 9] = [
    1.0,
    10.0,
    60.0,
    600.0,
    3_600.0,
    86_400.0,
    2_592_000.0,
    YEAR,
    10.0 * YEAR,
];
const YEAR: f64 = 31_536_000.0;

pub(super) fn percentiles<'a>(canvas: &mut Canvas, _: &Grid<'a>, lines: &[&Line<'a>], _: Measure) {
    let table = lines[0].table;
    let (unit, measure) = (table.unit.as_deref(), table.per.unwrap_or_default());
    let boxes = Vec::from_iter(lines.iter().filter_map(|line| {
        let all = line.point().percentiles?;
        let values = [all.p10, all.p25, all.p50, all.p75, all.p90].map(Number::to_f64);
        let median = Amount {
            value: all.p50,
            unit,
        };
        let count = grouped(measure.of(line.point().counts).unwrap_or(0));
        Some((
            line.name(SAMPLE_CHARS).plain(),
            values,
            [median.to_string(), count],
        ))
    }));
    let shown = &boxes[..boxes.len().min(MOST_BOXES)];
    let scale = Scale::new(shown.iter().flat_map(|(_, values, _)| *values));
    let mut caption = match wording::population(measure, &table.population) {
        all if all == measure.plural() => String::new(),
        population => format!("Among {population}. "),
    };
    caption +=
        "A box runs from the 25th to the 75th percentile, and a line from the 10th to the 90th.";
    caption += &wording::units(table);
    if scale.least.is_some() {
        caption += " The scale is logarithmic.";
    }
    if shown.len() < boxes.len() {
        caption += &format!(
            " The first {} of {} rows.",
            shown.len(),
            grouped(boxes.len() as u64)
        );
    }
    canvas.paragraph(&caption);

    let names = shown.iter().map(|(name, ..)| text_width(name));
    let left = names.fold(0.0, f64::max).min(canvas.width * 0.4) + 14.0;
    // The medians stand in a column on the right, and then the counts if there is room.
    let headings = ["median", measure.plural()];
    let headings = &headings[..if canvas.width > 500.0 { 2 } else { 1 }];
    let (mut right, mut edges) = (canvas.width, [0.0; 2]);
    for (at, heading) in headings.iter().enumerate().rev() {
        let widths = shown.iter().map(|(.., figures)| text_width(&figures[at]));
        edges[at] = right;
        canvas.text(
            right,
            canvas.y + LINE / 2.0,
            Anchor::End,
            Tone::Quiet,
            heading,
        );
        right -= widths.fold(text_width(heading), f64::max) + 16.0;
    }
    let x = |value| left + scale.position(value) * (right - left);
    let top = canvas.y + LINE;
    let base = top + shown.len() as f64 * ROW;
    let mut free = f64::MIN;
    for tick in scale.ticks(unit, (right - left) / 80.0) {
        let label = Amount {
            value: tick.into(),
            unit,
        }
        .to_string();
        if x(tick) - text_width(&label) / 2.0 >= free {
            canvas.rule((x(tick), top), (x(tick), base + 4.0), 0.15);
            canvas.text(x(tick), base + 14.0, Anchor::Middle, Tone::Quiet, &label);
            free = x(tick) + text_width(&label) / 2.0 + 6.0;
        }
    }
    for (at, (name, values, figures)) in shown.iter().enumerate() {
        let middle = top + (at as f64 + 0.5) * ROW;
        let [p10, p25, p50, p75, p90] = values.map(x);
        canvas.text(
            left - 14.0,
            middle,
            Anchor::End,
            Tone::Plain,
            &clip(name, left - 14.0),
        );
        canvas.polyline(&[(p10, middle), (p90, middle)], COLOURS[4]);
        canvas.rectangle((p25, middle - 7.0), (p75 - p25, 14.0), COLOURS[4]);
        canvas.rectangle((p50 - 1.5, middle - 9.0), (3.0, 18.0), "currentColor");
        for (edge, figure) in edges.iter().zip(figures).take(headings.len()) {
            canvas.text(*edge, middle, Anchor::End, Tone::Plain, figure);
        }
    }
    canvas.y = base + LINE + 6.0;
}

/// An axis that includes zero.
struct Scale {
    low: f64,
    high: f64,
    /// On a logarithmic scale, the smallest size that is not zero. The scale is linear below it,
    /// so that zero and negative values have a place.
    least: Option<f64>,
}

impl Scale {
    fn new(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = (
            values.clone().fold(0.0, f64::min),
            values.clone().fold(0.0, f64::max),
        );
        let least = values
            .map(f64::abs)
            .filter(|&size| size > 0.0)
            .reduce(f64::min);
        Self {
            low,
            high: if low == high { 1.0 } else { high },
            least: least.filter(|least| high.max(-low) >= least * RANGE_FOR_LOGARITHM),
        }
    }

    /// From 0 to 1.
    fn position(&self, value: f64) -> f64 {
        let stretch = |value: f64| self.least.map_or(value, |least| (value / least).asinh());
        (stretch(value) - stretch(self.low)) / (stretch(self.high) - stretch(self.low))
    }

    /// Round values on the axis, in order. A linear one has about `steps` steps.
    fn ticks(&self, unit: Option<&str>, steps: f64) -> Vec<f64> {
        let (is_time, span) = (unit == Some("seconds"), self.high - self.low);
        let mut ticks = match self.least {
            Some(least) => {
                let powers = (-12..=38).map(|power| 10_f64.powi(power));
                let sizes = if is_time {
                    DURATIONS.to_vec()
                } else {
                    powers.collect()
                };
                let sizes = sizes.into_iter().filter(|&size| size >= least / 2.0);
                Vec::from_iter(sizes.flat_map(|size| [-size, size]).chain([0.0]))
            }
            None => {
                // Durations are round in the unit that they are written in.
                let units = [YEAR, 86_400.0, 3_600.0, 60.0].into_iter();
                let base = units
                    .filter(|_| is_time)
                    .find(|&unit| span / steps >= unit)
                    .unwrap_or(1.0);
                let step = round_step(span / base, steps.max(2.0)) * base;
                let (first, last) = ((self.low / step).ceil(), (self.high / step).floor());
                Vec::from_iter((first as i64..=last as i64).map(|at| at as f64 * step))
            }
        };
        ticks.retain(|tick| (self.low..=self.high).contains(tick));
        ticks.sort_by(f64::total_cmp);
        ticks
    }
}
