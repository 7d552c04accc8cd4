//! The report as text for a terminal.

mod columns;
pub(crate) mod screen;

use std::io::{self, Write};

use crate::escape::prose;
use crate::findings::footnotes;
use crate::layout::{Block, Layout};
use crate::model::{Report, Severity};
use crate::number::counted;
use crate::outline::{self, Topic};
use crate::style::{Out, Style};
use crate::summary::{Summary, summary};
use crate::wording;
use screen::{Ink, Screen, mark, width_of};

/// In a survey, more tables of findings than this are drawn as one list.
const MOST_TABLES_OF_FINDINGS: usize = 10;
/// In a terminal, a survey of more tables than this has only their figures.
const MOST_TABLES_IN_DETAIL: usize = 20;
/// `lint` has a table for every header, and a line for each empty one would bury the others.
const MOST_EMPTY_TABLES: usize = 20;

/// How much is said after a table's figures.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Top origins, examples, and what each row means.
    Full,
    /// Only what the mistakes and warnings mean.
    Brief,
}

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    let screen = &mut Screen::new(style, out);
    screen.paragraph("", &wording::report_title(report), Ink::Bold)?;
    head(report, screen)?;
    let sections = outline::sections(report);
    // Several analyses fill many screens, so they open with a summary and omit empty tables.
    let is_survey = sections.len() > 1;
    if is_survey && let Some(summary) = summary(report, &sections, report.sort) {
        write_summary(&summary, screen)?;
    }
    let layout = Layout::fixed(report, style);
    let topics = || sections.iter().flat_map(|section| &section.topics);
    let empty = topics().filter(|it| it.is_empty()).count();
    let omits_empty = is_survey || empty > MOST_EMPTY_TABLES;
    let is_long = is_survey && topics().count() - empty > MOST_TABLES_IN_DETAIL;
    let detail = match is_long && screen.is_terminal {
        true => Detail::Brief,
        false => Detail::Full,
    };
    for section in &sections {
        let shown = section.topics.iter();
        let shown = Vec::from_iter(shown.filter(|it| !(omits_empty && it.is_empty())));
        if let Some(title) = section.title.filter(|_| !shown.is_empty()) {
            heading(&prose(title), screen)?;
        }
        let is_listed = is_survey && report.by.is_empty() && shown.len() > MOST_TABLES_OF_FINDINGS;
        if let Some(tables) = is_listed.then(|| section.tables_of_findings()).flatten() {
            writeln!(screen.out)?;
            write_block(&layout.findings(&tables), Detail::Brief, screen)?;
            let note =
                "The analysis's own report has each table, with its examples and top origins.";
            screen.paragraph("  ", note, Ink::Dim)?;
            continue;
        }
        for topic in shown {
            writeln!(screen.out)?;
            write_topic(layout, topic, detail, screen)?;
        }
    }
    writeln!(screen.out)?;
    if omits_empty && empty > 0 {
        let tables = counted(empty as u64, "table");
        screen.paragraph("", &format!("Left out {tables} without rows."), Ink::Dim)?;
    }
    if detail == Detail::Brief {
        let advice = "The summary is at the top. For top origins and examples, add --table with an \
                      id in brackets, or --output with a file.";
        screen.paragraph("", advice, Ink::Dim)?;
    }
    screen.paragraph("", &wording::made_by(report), Ink::Dim)
}

fn head(report: &Report, screen: &mut Screen) -> io::Result<()> {
    let entries = wording::provenance(report, wording::whole_path);
    let longest = entries.iter().map(|(name, _)| width_of(name)).max();
    let indent = longest.unwrap_or(0).clamp("Counted".len(), 16) + 2;
    let mut entry = |name: &str, text: &str, ink| match indent.checked_sub(width_of(name) + 2) {
        Some(spare) => screen.paragraph(&format!("{name}{:1$}", "", spare + 2), text, ink),
        None => screen.hanging("", &" ".repeat(indent), &format!("{name}  {text}"), ink),
    };
    for (name, phrase) in &entries {
        entry(name, &phrase.plain(), Ink::Plain)?;
    }
    entry("Counted", &wording::totals(report), Ink::Plain)?;
    (wording::notes(report).iter()).try_for_each(|note| entry("Note", &prose(note), Ink::Yellow))
}

fn heading(title: &str, screen: &mut Screen) -> io::Result<()> {
    writeln!(screen.out, "\n")?;
    screen.paragraph("", title, Ink::Bold)?;
    screen.paragraph(
        "",
        &"═".repeat(width_of(title).min(screen.width)),
        Ink::Plain,
    )
}

fn write_summary(summary: &Summary, screen: &mut Screen) -> io::Result<()> {
    heading(summary.heading, screen)?;
    screen.paragraph("", &summary.caption, Ink::Dim)?;
    for item in &summary.items {
        let (figure, unit) = &item.headline;
        let (mark, _) = mark(item.finding.map(|finding| finding.severity));
        let title = format!("{}: {figure} {unit}", item.title.plain());
        writeln!(screen.out)?;
        screen.hanging(mark, "    ", &title, Ink::Bold)?;
        if let Some(finding) = item.finding {
            screen.paragraph("    ", &prose(&finding.sentence), Ink::Plain)?;
        }
        for share in &item.shares {
            screen.paragraph("    ", &share.plain(), Ink::Dim)?;
        }
        screen.paragraph("    ", &format!("Table {}", item.place.plain()), Ink::Dim)?;
    }
    Ok(())
}

fn write_topic(
    layout: Layout,
    topic: &Topic,
    detail: Detail,
    screen: &mut Screen,
) -> io::Result<()> {
    let first = topic.first();
    let mut heading = wording::table_title(first).into_owned();
    if !first.id.is_empty() && heading != first.id {
        heading += &format!(" [{}]", prose(&first.id));
    }
    if let Some(none) = wording::empty_topic(layout.report, topic) {
        return screen.paragraph("", &format!("{heading}: {none}"), Ink::Dim);
    }
    screen.paragraph("", &heading, Ink::Bold)?;
    if let Some(about) = &first.about {
        screen.paragraph("", &prose(about), Ink::Dim)?;
    }
    let (blocks, mut after_empty) = (layout.blocks(topic), false);
    for block in &blocks {
        let is_empty = block.counts.lines.is_empty();
        if let Some(group) = &block.group {
            if !(after_empty && is_empty) {
                writeln!(screen.out)?;
            }
            match is_empty {
                true => screen.paragraph(
                    "",
                    &format!("{}: {}", group.plain(), block.caption),
                    Ink::Dim,
                )?,
                false => screen.paragraph("", &group.plain(), Ink::Cyan)?,
            }
        }
        after_empty = is_empty;
        if !is_empty {
            write_block(block, detail, screen)?;
        }
    }
    write_findings(&blocks, detail, screen)
}

fn write_block(block: &Block, detail: Detail, screen: &mut Screen) -> io::Result<()> {
    screen.paragraph("", &block.caption, Ink::Dim)?;
    columns::draw(&block.counts, block.measure, screen)?;
    if let Some(cut) = &block.cut {
        // Text that is saved may be published, and its readers cannot pass a flag.
        let advice = if screen.is_terminal {
            " --limit 0 shows all."
        } else {
            ""
        };
        screen.paragraph("  ", &format!("{cut}{advice}"), Ink::Dim)?;
    }
    if let Some(amounts) = &block.amounts {
        writeln!(screen.out)?;
        columns::draw(amounts, block.measure, screen)?;
    }
    if detail == Detail::Brief {
        return Ok(());
    }
    // Top origins and examples come after the figures, which can then be read down the column.
    for (at, (line, (name, phrase))) in block.evidence().enumerate() {
        if at == 0 {
            writeln!(screen.out)?;
        }
        screen.hanging(
            "  ",
            "    ",
            &format!("{}, {name}", line.plain()),
            Ink::Plain,
        )?;
        screen.paragraph("      ", &phrase.plain(), Ink::Dim)?;
    }
    Ok(())
}

fn write_findings(blocks: &[Block], detail: Detail, screen: &mut Screen) -> io::Result<()> {
    let mut footnotes = footnotes(blocks);
    footnotes.retain(|it| detail == Detail::Full || it.finding.severity != Severity::Info);
    for (at, footnote) in footnotes.iter().enumerate() {
        if at == 0 {
            writeln!(screen.out)?;
        }
        let finding = footnote.finding;
        let mut line = footnote.subject().plain();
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
