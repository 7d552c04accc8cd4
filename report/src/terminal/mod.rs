//! The report as text for a terminal.

mod grid;
mod screen;

use std::io::{self, Write};

use crate::column::{Column, in_drawing_order};
use crate::escape::prose;
use crate::format::Out;
use crate::remark::remarks;
use crate::{Report, Severity, Style, Table, wording};
use grid::Grid;
use screen::{Ink, Screen, width_of};

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    let screen = &mut Screen::new(style, out);
    screen.paragraph("", &wording::report_title(report), Ink::Bold)?;
    for (name, phrase) in wording::provenance(report, wording::whole_path) {
        screen.paragraph(&format!("{name:9}"), &phrase.plain(), Ink::Plain)?;
    }
    screen.paragraph("Counted  ", &wording::totals(report), Ink::Plain)?;
    for note in &report.notes {
        screen.paragraph("Note     ", &prose(note), Ink::Yellow)?;
    }
    for section in wording::sections(report) {
        if let Some(title) = &section[0].section {
            let title = prose(title);
            writeln!(screen.out, "\n")?;
            screen.paragraph("", &title, Ink::Bold)?;
            screen.paragraph(
                "",
                &"═".repeat(width_of(&title).min(screen.width)),
                Ink::Plain,
            )?;
        }
        for tables in wording::topics(section) {
            writeln!(screen.out)?;
            topic(report, tables, screen)?;
        }
    }
    writeln!(screen.out)?;
    screen.paragraph("", &wording::made_by(report), Ink::Dim)
}

fn topic(report: &Report, tables: &[Table], screen: &mut Screen) -> io::Result<()> {
    let first = &tables[0];
    let mut heading = wording::table_title(first).into_owned();
    if !first.id.is_empty() && heading != first.id {
        heading += &format!(" [{}]", prose(&first.id));
    }
    if let Some(none) = wording::empty_topic(report, tables) {
        return screen.paragraph("", &format!("{heading}: {none}"), Ink::Dim);
    }
    screen.paragraph("", &heading, Ink::Bold)?;
    if let Some(about) = &first.about {
        screen.paragraph("", &prose(about), Ink::Dim)?;
    }
    let mut after_empty = false;
    for table in tables {
        let group = wording::group(report, table).map(|group| group.plain());
        if group.is_some() && !(after_empty && table.rows.is_empty()) {
            writeln!(screen.out)?;
        }
        after_empty = table.rows.is_empty();
        if table.rows.is_empty() {
            let name = group.as_ref().unwrap_or(&heading);
            screen.paragraph("", &format!("{name}: {}", wording::none(table)), Ink::Dim)?;
            continue;
        }
        if let Some(group) = group {
            screen.paragraph("", &group, Ink::Cyan)?;
        }
        figures(report, table, screen)?;
    }
    findings(tables, screen)
}

fn figures(report: &Report, table: &Table, screen: &mut Screen) -> io::Result<()> {
    screen.paragraph("", &wording::denominator(report, table), Ink::Dim)?;
    let ordered = &*in_drawing_order(table);
    Grid::counts(ordered, screen.width).draw(screen)?;
    if let Some(cut) = wording::cut_rows(table) {
        screen.paragraph("  ", &format!("{cut} --limit 0 shows all."), Ink::Dim)?;
    }
    // A narrow terminal gets the percentiles in two halves.
    let percentiles = Column::percentiles(ordered);
    for columns in percentiles.chunks(if screen.width < 80 { 4 } else { 8 }) {
        writeln!(screen.out)?;
        Grid::percentiles(ordered, columns, screen.width).draw(screen)?;
    }
    evidence(ordered, screen)
}

/// Top origins and examples come after the figures, which can then be read down the column.
fn evidence(table: &Table, screen: &mut Screen) -> io::Result<()> {
    let mut first = true;
    for row in &table.rows {
        for (name, phrase) in wording::evidence(row, wording::UNFOLDED_SAMPLES) {
            if std::mem::take(&mut first) {
                writeln!(screen.out)?;
            }
            let about = format!("{}, {name}", wording::brief(&row.key));
            screen.hanging("  ", "    ", &about, Ink::Plain)?;
            screen.paragraph("      ", &phrase.plain(), Ink::Dim)?;
        }
    }
    Ok(())
}

fn findings(tables: &[Table], screen: &mut Screen) -> io::Result<()> {
    for (index, remark) in remarks(tables).iter().enumerate() {
        if index == 0 {
            writeln!(screen.out)?;
        }
        let finding = remark.finding;
        let mut line = remark.keys().plain();
        if finding.severity != Severity::Info {
            line += &format!(" ({})", finding.severity.name());
        }
        line += &format!(": {}", prose(&finding.sentence));
        if !finding.reference.label.is_empty() {
            line += &format!(" [{}]", prose(&finding.reference.label));
        }
        screen.hanging(mark(Some(finding.severity)).0, "      ", &line, Ink::Dim)?;
    }
    Ok(())
}

/// What stands in the margin beside a row and its finding.
fn mark(severity: Option<Severity>) -> (&'static str, Ink) {
    match severity {
        Some(Severity::Mistake) => ("! ", Ink::Red),
        Some(Severity::Warning) => ("? ", Ink::Yellow),
        Some(Severity::Info) | None => ("  ", Ink::Plain),
    }
}
