//! The report as one tidy table: a line for each row, a column for each variable.

pub(crate) mod cell;
mod columns;

use std::collections::{HashMap, HashSet};
use std::io;

use crate::grid::Group;
use crate::model::{Report, Row, Table};
use crate::outline::{is_same_topic, top_rows};
use crate::point::NEWEST;
use crate::style::{Out, Style};
use crate::wording;
use columns::{Column, Source};

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    // The csv crate's own conversion would hide the kind of an I/O error.
    write(report, style, out).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

fn write(report: &Report, style: Style, out: &mut Out) -> csv::Result<()> {
    let is_wide = style.wide && !report.by.is_empty();
    let columns = columns::of(report, is_wide);
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    let mut line = Line::new(&columns);
    // A note such as "only the first 1,000 records" must not vanish with the rows.
    let has_rows = report.tables.iter().any(|table| !table.rows.is_empty());
    if !has_rows && !wording::notes(report).is_empty() {
        writer.write_byte_record(line.record())?;
    }
    let topics = report
        .tables
        .chunk_by(|a, b| is_wide && is_same_topic(a, b));
    for tables in topics {
        let sides = match report.trend.len() {
            0 => vec![NEWEST],
            sides => Vec::from_iter(0..sides),
        };
        let groups = tables.iter().filter(|_| is_wide);
        let groups = groups.map(|table| (&table.group[..], Group::new(table)));
        let groups: HashMap<_, _> = groups.collect();
        for side in sides {
            let mut seen = HashSet::new();
            for table in tables {
                line.set_table(table, side);
                let rows = top_rows(report, table).iter();
                for row in rows.filter(|row| !is_wide || seen.insert(&row.key)) {
                    line.set_row(table, row, side, |group| groups.get(group));
                    writer.write_byte_record(line.record())?;
                }
            }
        }
    }
    Ok(writer.flush()?)
}

/// The cells of the line being written. Each is filled again only when its source changes.
struct Line<'a> {
    columns: &'a [Column<'a>],
    cells: Vec<String>,
    record: csv::ByteRecord,
}

impl<'a> Line<'a> {
    fn new(columns: &'a [Column<'a>]) -> Self {
        let mut cells = vec![String::new(); columns.len()];
        for (column, cell) in columns.iter().zip(&mut cells) {
            if let Source::Report(value) = &*column.source {
                value.write(cell);
            }
        }
        Self {
            columns,
            cells,
            record: csv::ByteRecord::new(),
        }
    }

    /// The csv crate writes a whole record faster than its cells one by one.
    fn record(&mut self) -> &csv::ByteRecord {
        self.record.clear();
        self.record.extend(&self.cells);
        &self.record
    }

    fn set_table(&mut self, table: &Table, side: usize) {
        for (column, cell) in self.columns.iter().zip(&mut self.cells) {
            if let (Source::Table(value), None) = (&*column.source, column.group) {
                value(table, side).write(cell);
            }
        }
    }

    fn set_row<'g>(
        &mut self,
        table: &Table,
        row: &Row,
        side: usize,
        find: impl Fn(&'a columns::GroupValues) -> Option<&'g Group<'g>>,
    ) {
        let key = &row.key.0[..];
        for (column, cell) in self.columns.iter().zip(&mut self.cells) {
            match (&*column.source, column.group.map(&find)) {
                (Source::Row(value), None) => value(table, row, side).write(cell),
                (Source::Table(value), Some(Some(group))) => value(group.table, side).write(cell),
                (Source::Row(value), Some(Some(Group { table, rows }))) => match rows.get(key) {
                    Some(row) => value(table, row, side).write(cell),
                    None if table.is_whole() => {
                        value(table, &table.empty_row(key), side).write(cell)
                    }
                    None => cell.clear(),
                },
                (_, Some(_)) => cell.clear(),
                (_, None) => {}
            }
        }
    }
}
