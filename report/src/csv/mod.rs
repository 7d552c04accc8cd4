//! The report as one tidy table: a line for each row, a column for each variable.

pub(crate) mod cell;
mod columns;

use std::io;

use crate::column::bin_positions;
use crate::format::Out;
use crate::{Report, Row, Table};
use columns::{Column, Source};

pub(crate) fn render(report: &Report, out: &mut Out) -> io::Result<()> {
    // The csv crate's own conversion would hide the kind of an I/O error.
    write(report, &mut csv::Writer::from_writer(out)).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

fn write(report: &Report, writer: &mut csv::Writer<&mut Out>) -> csv::Result<()> {
    let columns = columns::of(report);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    let mut record = csv::ByteRecord::new();
    let mut cells = vec![String::new(); columns.len()];
    let mut write_line = |cells: &[String]| {
        record.clear();
        cells
            .iter()
            .for_each(|cell| record.push_field(cell.as_bytes()));
        writer.write_byte_record(&record)
    };
    for (column, cell) in columns.iter().zip(&mut cells) {
        if let Source::Report(value) = &column.source {
            value.write(cell);
        }
    }
    // A note such as "only the first 1,000 records" must not vanish with the rows.
    if !report.notes.is_empty() && report.tables.iter().all(|table| table.rows.is_empty()) {
        write_line(&cells)?;
    }
    for table in &report.tables {
        fill_table(&columns, table, &mut cells);
        let bins = bin_positions(table);
        for row in &table.rows {
            fill_row(
                &columns,
                table,
                row,
                bins.get(&row.key.0[..]).copied(),
                &mut cells,
            );
            write_line(&cells)?;
        }
    }
    Ok(writer.flush()?)
}

fn fill_table<'a>(columns: &[Column<'a>], table: &'a Table, cells: &mut [String]) {
    for (column, cell) in columns.iter().zip(cells) {
        if let Source::Table(value) = &column.source {
            value(table).write(cell);
        }
    }
}

fn fill_row<'a>(
    columns: &[Column<'a>],
    table: &'a Table,
    row: &'a Row,
    bin: Option<usize>,
    cells: &mut [String],
) {
    for (column, cell) in columns.iter().zip(cells) {
        match &column.source {
            Source::Row(value) => value(table, row).write(cell),
            Source::Bin => cell::Cell::count(bin.map(|bin| bin as u64 + 1)).write(cell),
            Source::Report(_) | Source::Table(_) => {}
        }
    }
}
