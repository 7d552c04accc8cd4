//! The report as one tidy table: a line for each row, a column for each variable.

pub(crate) mod cell;
mod columns;
pub(crate) mod sheet;

use std::collections::{HashMap, HashSet};
use std::io;

use crate::grid::Group;
use crate::model::{Report, Row, Table};
use crate::outline::{is_same_topic, top_rows};
use crate::point::NEWEST;
use crate::style::{Out, Style};
use crate::wording;
use cell::Cell;
use columns::{Column, Source};
use sheet::{Csv, Sheet};

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    Csv::write(out, |sheet| {
        report.fill(None, style, sheet)?;
        // A note such as "only the first 1,000 records" must not vanish with the rows.
        let has_rows = report.tables.iter().any(|table| !table.rows.is_empty());
        match has_rows || wording::notes(report).is_empty() {
            true => Ok(()),
            false => sheet.end_line(),
        }
    })
}

impl Report {
    /// Gives `sheet` the CSV's columns, and a line for each row of the tables
    /// [with an id](Self::tables_with).
    pub fn fill(&self, id: Option<&str>, style: Style, sheet: &mut impl Sheet) -> io::Result<()> {
        let (tables, is_wide) = (self.tables_with(id), style.wide && !self.by.is_empty());
        let columns = columns::of(self, tables, is_wide);
        sheet.begin(&Vec::from_iter(
            columns.iter().map(|it| (&*it.name, it.cell_type)),
        ))?;
        for (at, column) in columns.iter().enumerate() {
            if let Source::Report(cell) = &*column.source {
                sheet.set(at, cell.clone());
            }
        }
        for tables in tables.chunk_by(|a, b| is_wide && is_same_topic(a, b)) {
            let sides = match self.trend.len() {
                0 => vec![NEWEST],
                sides => Vec::from_iter(0..sides),
            };
            let groups = tables.iter().filter(|_| is_wide);
            let groups = groups.map(|table| (&table.group[..], Group::new(table)));
            let groups: HashMap<_, _> = groups.collect();
            for side in sides {
                let mut seen = HashSet::new();
                for table in tables {
                    set_table(sheet, &columns, table, side);
                    let rows = top_rows(self, table).iter();
                    for row in rows.filter(|row| !is_wide || seen.insert(&row.key)) {
                        set_row(sheet, &columns, (table, row), side, |it| groups.get(it));
                        sheet.end_line()?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn set_table(sheet: &mut impl Sheet, columns: &[Column<'_>], table: &Table, side: usize) {
    for (at, column) in columns.iter().enumerate() {
        if let (Source::Table(value), None) = (&*column.source, column.group) {
            sheet.set(at, value(table, side));
        }
    }
}

fn set_row<'a, 'g>(
    sheet: &mut impl Sheet,
    columns: &[Column<'a>],
    (table, row): (&Table, &Row),
    side: usize,
    find: impl Fn(&'a columns::GroupValues) -> Option<&'g Group<'g>>,
) {
    let key = &row.key.0[..];
    for (at, column) in columns.iter().enumerate() {
        match (&*column.source, column.group.map(&find)) {
            (Source::Row(value), None) => sheet.set(at, value(table, row, side)),
            (Source::Table(value), Some(Some(group))) => sheet.set(at, value(group.table, side)),
            (Source::Row(value), Some(Some(Group { table, rows }))) => match rows.get(key) {
                Some(row) => sheet.set(at, value(table, row, side)),
                None if table.is_whole() => {
                    sheet.set(at, value(table, &table.empty_row(key), side))
                }
                None => sheet.set(at, Cell::Missing),
            },
            (_, Some(_)) => sheet.set(at, Cell::Missing),
            (_, None) => {}
        }
    }
}
