//! Keys and figures in aligned columns.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::mark;
use super::screen::{Ink, Screen, width_of};
use crate::column::{Bars, Column};
use crate::measure::{Measure, Side};
use crate::{Row, Table, wording};

const MARGIN: usize = 2;
const GAP: usize = 2;
const BAR: usize = 10;
/// Keys get this much room, if they need it, before a bar does.
const KEY_ROOM: usize = 20;
/// What a narrow terminal gives up once the bar is gone, in order.
const DISPENSABLE: [Column; 4] = [
    Column::Share(Measure::Pages, Side::After),
    Column::Share(Measure::Origins, Side::After),
    Column::Change(Measure::Pages),
    Column::Change(Measure::Origins),
];

pub(super) struct Grid<'a> {
    table: &'a Table,
    columns: Vec<(Column, usize)>,
    key_width: usize,
    /// The room for labels beside the keys. At zero they go below their row.
    label_width: usize,
    /// With the column that they follow.
    bars: Option<(Column, Bars<'a>)>,
    is_percentiles: bool,
}

impl<'a> Grid<'a> {
    pub fn counts(table: &'a Table, width: usize) -> Self {
        let mut grid = Self::measured(table, &Column::overview(table));
        let key_room = grid.key_width.min(KEY_ROOM);
        if grid.figures_width() + GAP + BAR + key_room <= width {
            let follows = match table.of_before() {
                Some(_) => Column::Change(Measure::Responses),
                None => Column::Share(Measure::Responses, Side::After),
            };
            grid.bars = Some((follows, Bars::new(table, Measure::Responses)));
        }
        for dispensable in DISPENSABLE {
            if grid.figures_width() + key_room > width {
                grid.columns.retain(|(column, _)| *column != dispensable);
            }
        }
        let labelled = table.rows.iter().filter(|row| !row.labels.is_empty());
        let labels = labelled.map(|row| GAP + width_of(&wording::labels(row).plain()));
        let spare = width.saturating_sub(grid.figures_width() + grid.key_width);
        grid.label_width = labels.max().filter(|&needed| needed <= spare).unwrap_or(0);
        grid.fitted(width)
    }

    pub fn percentiles(table: &'a Table, columns: &[Column], width: usize) -> Self {
        Self {
            is_percentiles: true,
            ..Self::measured(table, columns)
        }
        .fitted(width)
    }

    fn measured(table: &'a Table, columns: &[Column]) -> Self {
        let headed = |&column: &Column| (column, column.heading(table).len());
        let mut columns: Vec<_> = columns.iter().map(headed).collect();
        let (mut key_width, mut cell) = (0, String::new());
        for row in &table.rows {
            key_width = key_width.max(width_of(&wording::key(&row.key)));
            for (column, width) in &mut columns {
                *width = (*width).max(fill(&mut cell, *column, table, row));
            }
        }
        Self {
            table,
            columns,
            key_width,
            label_width: 0,
            bars: None,
            is_percentiles: false,
        }
    }

    fn fitted(mut self, width: usize) -> Self {
        self.key_width = self
            .key_width
            .min(width.saturating_sub(self.figures_width()));
        self
    }

    /// The width of everything but the keys.
    fn figures_width(&self) -> usize {
        let columns: usize = self.columns.iter().map(|(_, width)| GAP + width).sum();
        MARGIN + columns + self.bars.as_ref().map_or(0, |_| GAP + BAR)
    }

    pub fn draw(&self, screen: &mut Screen) -> io::Result<()> {
        let mut heading = " ".repeat(MARGIN + self.key_width + self.label_width);
        for &(column, width) in &self.columns {
            let _ = write!(heading, "{:>1$}", column.heading(self.table), GAP + width);
            if self.bars_after(column).is_some() {
                heading += &" ".repeat(GAP + BAR);
            }
        }
        screen.put(heading.trim_end(), Ink::Dim)?;
        writeln!(screen.out)?;
        let mut cell = String::new();
        for row in &self.table.rows {
            if !self.is_percentiles || row.percentiles.is_some() {
                self.draw_row(row, &mut cell, screen)?;
            }
        }
        Ok(())
    }

    fn bars_after(&self, column: Column) -> Option<&Bars<'a>> {
        self.bars
            .as_ref()
            .filter(|(follows, _)| *follows == column)
            .map(|(_, bars)| bars)
    }

    fn draw_row(&self, row: &Row, cell: &mut String, screen: &mut Screen) -> io::Result<()> {
        // Padding is owed until something follows it, so that no line ends in spaces.
        let mut owed = self.draw_key(row, screen)? + self.label_width;
        let has_labels = !self.is_percentiles && !row.labels.is_empty();
        let mut labels = has_labels.then(|| wording::labels(row).plain());
        if let Some(labels) = labels.take_if(|_| self.label_width > 0) {
            screen.pad(owed - self.label_width + GAP)?;
            screen.put(&labels, Ink::Dim)?;
            owed = self.label_width - GAP - width_of(&labels);
        }
        for &(column, width) in &self.columns {
            screen.pad(owed + GAP + width - fill(cell, column, self.table, row))?;
            screen.put(cell, Ink::Plain)?;
            owed = 0;
            if let Some(bars) = self.bars_after(column) {
                let indent = bar(cell, bars.length(row), self.table.of_before().is_some());
                owed = GAP + BAR;
                if !cell.is_empty() {
                    screen.pad(GAP + indent)?;
                    screen.put(cell, Ink::Cyan)?;
                    owed = BAR - indent - cell.chars().count();
                }
            }
        }
        screen.out.write_all(b"\n")?;
        labels.map_or(Ok(()), |labels| {
            screen.paragraph("      ", &labels, Ink::Dim)
        })
    }

    /// Returns the padding up to the figures. Those of a long key go on the line below it.
    fn draw_key(&self, row: &Row, screen: &mut Screen) -> io::Result<usize> {
        let finding = row.finding.as_ref().filter(|_| !self.is_percentiles);
        let (mark, ink) = mark(finding.map(|finding| finding.severity));
        let key = wording::key(&row.key);
        let width = width_of(&key);
        if screen.wraps_keys && MARGIN + width > screen.width {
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
fn fill(cell: &mut String, column: Column, table: &Table, row: &Row) -> usize {
    cell.clear();
    let _ = write!(cell, "{}", column.figure(table, row));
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
