//! The report as GitHub Flavored Markdown.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use crate::column::{Column, in_drawing_order};
use crate::escape::prose;
use crate::format::Out;
use crate::phrase::{Part, Phrase};
use crate::remark::{link, remarks};
use crate::wording;
use crate::{Report, Row, Severity, Table};

pub(crate) fn render(report: &Report, out: &mut Out) -> io::Result<()> {
    writeln!(out, "# {}\n", Words(&wording::report_title(report)))?;
    for (name, phrase) in wording::provenance(report, wording::whole_path) {
        writeln!(out, "- **{name}:** {}", Marked(&phrase, Within::Text))?;
    }
    writeln!(out, "- **Counted:** {}", wording::totals(report))?;
    for note in &report.notes {
        writeln!(out, "- **Note:** {}", Words(&prose(note)))?;
    }
    for section in wording::sections(report) {
        let mut level = "##";
        if let Some(title) = &section[0].section {
            writeln!(out, "\n## {}", Words(&prose(title)))?;
            level = "###";
        }
        for tables in wording::topics(section) {
            topic(report, tables, level, out)?;
        }
    }
    writeln!(out, "\n{}", Words(&wording::made_by(report)))
}

fn topic(report: &Report, tables: &[Table], level: &str, out: &mut Out) -> io::Result<()> {
    let first = &tables[0];
    let title = wording::table_title(first);
    if let Some(none) = wording::empty_topic(report, tables) {
        return writeln!(out, "\n**{}**: {}", Words(&title), Words(&none));
    }
    writeln!(out, "\n{level} {}", Words(&title))?;
    if let Some(about) = &first.about {
        writeln!(out, "\n{}", Words(&prose(about)))?;
    }
    for table in tables {
        let group = wording::group(report, table);
        let group = group.as_ref().map(|group| Marked(group, Within::Text));
        match (group, table.rows.is_empty()) {
            (Some(group), true) => writeln!(out, "\n{group}: {}", Words(&wording::none(table)))?,
            (Some(group), false) => {
                writeln!(out, "\n{level}# {group}")?;
                figures(report, table, out)?;
            }
            (None, _) => figures(report, table, out)?,
        }
    }
    findings(tables, out)
}

fn figures(report: &Report, table: &Table, out: &mut Out) -> io::Result<()> {
    writeln!(out, "\n{}", Words(&wording::denominator(report, table)))?;
    let ordered = &*in_drawing_order(table);
    grid(
        ordered,
        &Column::overview(ordered),
        ordered.rows.iter(),
        out,
    )?;
    if let Some(cut) = wording::cut_rows(table) {
        writeln!(out, "\n{cut}")?;
    }
    let percentiles = Column::percentiles(ordered);
    if !percentiles.is_empty() {
        let rows = ordered.rows.iter().filter(|row| row.percentiles.is_some());
        grid(ordered, &percentiles, rows, out)?;
    }
    let mut gap = "\n";
    for row in &ordered.rows {
        for (name, phrase) in wording::evidence(row, wording::UNFOLDED_SAMPLES) {
            let key = Code(&wording::brief(&row.key), Within::Text);
            writeln!(
                out,
                "{gap}- {key}, {} — {}",
                Words(&name),
                Marked(&phrase, Within::Text)
            )?;
            gap = "";
        }
    }
    Ok(())
}

fn grid<'a>(
    table: &Table,
    columns: &[Column],
    rows: impl Iterator<Item = &'a Row>,
    out: &mut Out,
) -> io::Result<()> {
    write!(out, "\n| key |")?;
    for column in columns {
        write!(out, " {} |", column.heading(table))?;
    }
    writeln!(out, "\n|:--|{}", "--:|".repeat(columns.len()))?;
    let mut line = String::new();
    for row in rows {
        line.clear();
        let _ = write!(line, "| {}", Code(&wording::key(&row.key), Within::Cell));
        if !row.labels.is_empty() {
            let _ = write!(line, " ({})", Marked(&wording::labels(row), Within::Cell));
        }
        for column in columns {
            let _ = write!(line, " | {}", column.figure(table, row));
        }
        writeln!(out, "{line} |")?;
    }
    Ok(())
}

fn findings(tables: &[Table], out: &mut Out) -> io::Result<()> {
    let mut gap = "\nFindings:\n\n";
    for remark in remarks(tables) {
        let finding = remark.finding;
        write!(out, "{gap}- {}", Marked(&remark.keys(), Within::Text))?;
        gap = "";
        if finding.severity != Severity::Info {
            write!(out, " (**{}**)", finding.severity.name())?;
        }
        write!(out, ": {}", Words(&prose(&finding.sentence)))?;
        let label = prose(&finding.reference.label);
        match link(&finding.reference) {
            _ if label.is_empty() => writeln!(out)?,
            Some(url) => writeln!(out, " [{}](<{url}>)", Words(&label))?,
            None => writeln!(out, " {}", Words(&label))?,
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Text,
    Cell,
}

struct Marked<'a>(&'a Phrase<'a>, Within);

impl Display for Marked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.iter().try_for_each(|part| match part {
            Part::Words(words) => write_words(f, words, self.1),
            Part::Value(value) => Code(value, self.1).fmt(f),
        })
    }
}

/// A code span, in which no markup, link or mention is recognised.
struct Code<'a>(&'a str, Within);

impl Display for Code<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(text, within) = *self;
        if text.trim().is_empty() {
            return f.write_str("` `");
        }
        if !text.bytes().any(|byte| matches!(byte, b'`' | b'|')) {
            return write!(f, "`{text}`");
        }
        let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run + 1);
        let pad = if longest_run > 0 { " " } else { "" };
        // Parsers disagree on whether `\\|` ends a cell, so no backslash is left before a pipe.
        let text = match within {
            Within::Cell => text.replace("\\|", "\\x5c|").replace('|', "\\|"),
            Within::Text => text.to_owned(),
        };
        write!(f, "{fence}{pad}{text}{pad}{fence}")
    }
}

/// Prose that may begin a line.
struct Words<'a>(&'a str);

impl Display for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.trim();
        // A list item, or a rule.
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let markers: &[char] = if digits.is_empty() {
            &['-', '+']
        } else {
            &['.', ')']
        };
        if rest.starts_with(markers) && !is_link_or_mention(text.split(' ').next().unwrap_or("")) {
            write!(f, "{digits}\\")?;
            return write_words(f, rest, Within::Text);
        }
        write_words(f, text, Within::Text)
    }
}

/// GitHub links these even when they are escaped with backslashes.
fn is_link_or_mention(word: &str) -> bool {
    word.contains('@') || word.contains("://") || word.to_ascii_lowercase().contains("www.")
}

fn write_words(f: &mut fmt::Formatter<'_>, text: &str, within: Within) -> fmt::Result {
    for (index, word) in text.split(' ').enumerate() {
        if index > 0 {
            f.write_char(' ')?;
        }
        if is_link_or_mention(word) {
            Code(word, within).fmt(f)?;
            continue;
        }
        for c in word.chars() {
            if "\\`*_[]<>&|~#${}".contains(c) {
                f.write_char('\\')?;
            }
            f.write_char(c)?;
        }
    }
    Ok(())
}
