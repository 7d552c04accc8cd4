//! A grid as aligned columns.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::screen::{Ink, Screen, mark, width_of};
use crate::grid::{Column, Grid, Line, Shape, Statistic};
use crate::model::Measure;
use crate::wording::{FOOTER, KEY_CHARS};

const MARGIN: usize = 2;
const GAP: usize = 2;
const BAR: usize = 10;
/// Keys get this much room, if they need it, before a bar or another column does.
const KEY_ROOM: usize = 20;
/// A longer heading takes several lines.
const HEADING_WIDTH: usize = 16;

/// A column with its heading's lines and its width.
struct Measured<'a> {
    column: &'a Column<'a>,
    heading: Vec<String>,
    width: usize,
}

/// The columns that are drawn side by side.
struct Strip<'a> {
    grid: &'a Grid<'a>,
    columns: &'a [Measured<'a>],
    key_width: usize,
    /// The room for a key's meaning and labels. At zero they go below their row.
    aside_width: usize,
    /// With the statistic that they follow.
    bars: Option<(Statistic, &'a [f64])>,
    /// Marks and asides are drawn once.
    is_first: bool,
}

/// Bars show `measure`. Where the screen is too narrow, they go first, then the other measures'
/// shares, and then the columns are split into several strips.
pub(super) fn draw(grid: &Grid, measure: Measure, screen: &mut Screen) -> io::Result<()> {
    let mut columns = Vec::from_iter(grid.columns.iter().map(|column| measured(grid, column)));
    let keys = grid
        .lines
        .iter()
        .map(|line| width_of(&line.name(KEY_CHARS).plain()));
    let key_width = keys
        .chain(grid.has_footer().then_some(FOOTER.len()))
        .max()
        .unwrap_or(0);
    let room = screen
        .width
        .saturating_sub(MARGIN + key_width.min(KEY_ROOM));
    let lengths = grid
        .bars(measure)
        .filter(|_| span(&columns) + GAP + BAR <= room);
    let follows = match grid.lines[0].table.is_comparison() {
        true => Statistic::Change(measure),
        false => Statistic::Share(measure),
    };
    for other in Measure::ALL
        .into_iter()
        .rev()
        .filter(|&other| other != measure)
    {
        if span(&columns) > room {
            let dispensable = [Statistic::Share(other), Statistic::Change(other)];
            columns.retain(|measured| !dispensable.contains(&measured.column.statistic));
        }
    }
    let mut rest = &columns[..];
    while !rest.is_empty() {
        let is_first = rest.len() == columns.len();
        let fitting = (2..=rest.len()).take_while(|&count| span(&rest[..count]) <= room);
        let (now, later) = rest.split_at(fitting.last().unwrap_or(1));
        let figures = span(now) + lengths.as_ref().map_or(0, |_| GAP + BAR);
        let spare = screen.width.saturating_sub(MARGIN + figures);
        let asides = grid
            .lines
            .iter()
            .map(Line::aside)
            .filter(|aside| is_first && !aside.is_empty());
        let aside_width = asides.map(|aside| GAP + width_of(&aside.plain())).max();
        if !is_first {
            writeln!(screen.out)?;
        }
        Strip {
            grid,
            columns: now,
            key_width: key_width.min(spare),
            aside_width: aside_width
                .filter(|width| key_width + width <= spare)
                .unwrap_or(0),
            bars: lengths.as_deref().map(|lengths| (follows, lengths)),
            is_first,
        }
        .draw(screen)?;
        rest = later;
    }
    Ok(())
}

fn span(columns: &[Measured]) -> usize {
    columns.iter().map(|column| GAP + column.width).sum()
}

fn measured<'a>(grid: &'a Grid, column: &'a Column) -> Measured<'a> {
    let heading = column.heading.plain();
    let heading = Vec::from_iter(
        textwrap::wrap(&heading, HEADING_WIDTH)
            .into_iter()
            .map(String::from),
    );
    let footer = column
        .denominator(&grid.lines[0])
        .filter(|_| grid.has_footer());
    let figures = grid
        .lines
        .iter()
        .map(|line| column.figure(line))
        .chain(footer);
    let mut cell = String::new();
    let widths = figures.map(|figure| fill(&mut cell, figure));
    let width = widths
        .chain(heading.iter().map(|line| width_of(line)))
        .max();
    Measured {
        column,
        heading,
        width: width.unwrap_or(0),
    }
}

impl Strip<'_> {
    fn draw(&self, screen: &mut Screen) -> io::Result<()> {
        let depth = self.columns.iter().map(|column| column.heading.len()).max();
        for from_bottom in (0..depth.unwrap_or(0)).rev() {
            let heading = |column: &Measured| column.heading.iter().nth_back(from_bottom).cloned();
            self.draw_dim("", heading, screen)?;
        }
        let mut cell = String::new();
        for (at, line) in self.grid.lines.iter().enumerate() {
            self.draw_line(at, line, &mut cell, screen)?;
        }
        if self.grid.has_footer() {
            let denominator = |measured: &Measured| {
                let figure = measured.column.denominator(&self.grid.lines[0]);
                figure.map(|figure| figure.to_string())
            };
            self.draw_dim(FOOTER, denominator, screen)?;
        }
        Ok(())
    }

    /// A line of the headings, or the footer.
    fn draw_dim(
        &self,
        name: &str,
        cell: impl Fn(&Measured) -> Option<String>,
        screen: &mut Screen,
    ) -> io::Result<()> {
        let mut line = format!("  {name:0$}", self.key_width + self.aside_width);
        for column in self.columns {
            let text = cell(column).unwrap_or_default();
            line += &" ".repeat(GAP + column.width - width_of(&text));
            line += &text;
            if self.bars_after(column).is_some() {
                line += &" ".repeat(GAP + BAR);
            }
        }
        screen.put(line.trim_end(), Ink::Dim)?;
        writeln!(screen.out)
    }

    fn bars_after(&self, measured: &Measured) -> Option<&[f64]> {
        let (follows, lengths) = self.bars?;
        (follows == measured.column.statistic).then_some(lengths)
    }

    fn draw_line(
        &self,
        at: usize,
        line: &Line,
        cell: &mut String,
        screen: &mut Screen,
    ) -> io::Result<()> {
        // Padding is owed until something follows it, so that no line ends in spaces.
        let mut owed = self.draw_key(line, screen)? + self.aside_width;
        let aside = Some(line.aside()).filter(|aside| self.is_first && !aside.is_empty());
        let mut aside = aside.map(|aside| aside.plain());
        if let Some(aside) = aside.take_if(|_| self.aside_width > 0) {
            screen.pad(owed - self.aside_width + GAP)?;
            screen.put(&aside, Ink::Dim)?;
            owed = self.aside_width - GAP - width_of(&aside);
        }
        for measured in self.columns {
            screen.pad(owed + GAP + measured.width - fill(cell, measured.column.figure(line)))?;
            screen.put(cell, Ink::Plain)?;
            owed = 0;
            if let Some(lengths) = self.bars_after(measured) {
                let indent = bar(cell, lengths[at], line.table.is_comparison());
                owed = GAP + BAR;
                if !cell.is_empty() {
                    screen.pad(GAP + indent)?;
                    screen.put(cell, Ink::Cyan)?;
                    owed = BAR - indent - cell.chars().count();
                }
            }
        }
        screen.out.write_all(b"\n")?;
        aside.map_or(Ok(()), |aside| screen.paragraph("      ", &aside, Ink::Dim))
    }

    /// Returns the padding up to the figures. Those of a long key go on the line below it.
    fn draw_key(&self, line: &Line, screen: &mut Screen) -> io::Result<usize> {
        let is_marked = self.is_first && self.grid.shape != Shape::Amounts;
        let finding = line.row.finding.as_ref().filter(|_| is_marked);
        let (mark, ink) = mark(finding.map(|finding| finding.severity));
        let key = line.name(KEY_CHARS).plain();
        let width = width_of(&key);
        if screen.is_terminal && MARGIN + width > screen.width {
            screen.hanging(mark, "    ", &key, Ink::Plain)?;
            return Ok(MARGIN + self.key_width);
        }
        screen.put(mark, ink)?;
        screen.put(&key, Ink::Plain)?;
        if width <= self.key_width {
            return Ok(self.key_width - width);
        }
        screen.out.write_all(b"\n")?;
        Ok(MARGIN + self.key_width)
    }
}

/// Writes a figure into `cell`, and returns its width.
fn fill(cell: &mut String, figure: impl std::fmt::Display) -> usize {
    cell.clear();
    let _ = write!(cell, "{figure}");
    width_of(cell)
}

/// Writes a bar into `cell`, and returns its indent. A change grows from the middle.
fn bar(cell: &mut String, length: f64, is_change: bool) -> usize {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let (room, start) = if is_change {
        (BAR / 2, BAR / 2)
    } else {
        (BAR, 0)
    };
    let eighths = ((length.abs() * (room * 8) as f64).round() as usize).max((length != 0.0).into());
    let blocks = std::iter::repeat_n('█', eighths / 8);
    cell.clear();
    if length >= 0.0 {
        cell.extend(blocks);
        cell.push_str(PARTS[eighths % 8]);
        return start;
    }
    // Only an eighth and a half exist as blocks that lean right.
    cell.push_str(["", "▕", "▕", "▐", "▐", "▐", "▐", "█"][eighths % 8]);
    cell.extend(blocks);
    start - eighths.div_ceil(8)
}
