//! The report as GitHub Flavored Markdown.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use crate::escape::prose;
use crate::findings::{footnotes, link};
use crate::grid::Grid;
use crate::layout::{Block, Layout};
use crate::model::{Finding, Report, Severity};
use crate::outline::{self, Topic};
use crate::phrase::{Part, Phrase};
use crate::style::{Out, Style};
use crate::summary::{Summary, summary};
use crate::wording;

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    writeln!(out, "# {}\n", Words(&wording::report_title(report)))?;
    for (name, phrase) in wording::provenance(report, wording::whole_path) {
        writeln!(out, "- {}: {}", Words(&name), marked(&phrase))?;
    }
    writeln!(out, "- Counted: {}", Words(&wording::totals(report)))?;
    for note in wording::notes(report) {
        writeln!(out, "- **Note:** {}", Words(&prose(&note)))?;
    }
    let sections = outline::sections(report);
    if sections.len() > 1
        && let Some(summary) = summary(report, &sections, report.sort)
    {
        write_summary(&summary, out)?;
    }
    for section in &sections {
        let mut level = "##";
        if let Some(title) = section.title {
            writeln!(out, "\n## {}", Words(&prose(title)))?;
            level = "###";
        }
        for topic in &section.topics {
            write_topic(Layout::fixed(report, style), topic, level, out)?;
        }
    }
    writeln!(out, "\n{}", Words(&wording::made_by(report)))
}

fn write_summary(summary: &Summary, out: &mut Out) -> io::Result<()> {
    writeln!(
        out,
        "\n## {}\n\n{}\n",
        summary.heading,
        Words(&summary.caption)
    )?;
    for item in &summary.items {
        let (figure, unit) = &item.headline;
        write!(out, "1. **{figure} {unit}:** {}", marked(&item.title))?;
        if let Some(finding) = item.finding {
            write_finding(finding, out)?;
        }
        writeln!(out)?;
        for share in &item.shares {
            writeln!(out, "   - {}", marked(share))?;
        }
        writeln!(out, "   - Table {}", marked(&item.place))?;
    }
    Ok(())
}

fn write_topic(layout: Layout, topic: &Topic, level: &str, out: &mut Out) -> io::Result<()> {
    let title = wording::table_title(topic.first());
    if let Some(none) = wording::empty_topic(layout.report, topic) {
        return writeln!(out, "\n**{}**: {}", Words(&title), Words(&none));
    }
    writeln!(out, "\n{level} {}", Words(&title))?;
    if let Some(about) = &topic.first().about {
        writeln!(out, "\n{}", Words(&prose(about)))?;
    }
    let blocks = layout.blocks(topic);
    for block in &blocks {
        match (
            block.group.as_ref().map(marked),
            block.counts.lines.is_empty(),
        ) {
            (Some(group), true) => writeln!(out, "\n{group}: {}", Words(&block.caption))?,
            (Some(group), false) => {
                writeln!(out, "\n{level}# {group}")?;
                write_block(block, out)?;
            }
            (None, true) => {}
            (None, false) => write_block(block, out)?,
        }
    }
    let mut gap = "\nFindings:\n\n";
    for footnote in footnotes(&blocks) {
        write!(out, "{gap}- {}", marked(&footnote.subject()))?;
        write_finding(footnote.finding, out)?;
        writeln!(out)?;
        gap = "";
    }
    Ok(())
}

fn write_block(block: &Block, out: &mut Out) -> io::Result<()> {
    writeln!(out, "\n{}", Words(&block.caption))?;
    write_grid(&block.counts, out)?;
    if let Some(cut) = &block.cut {
        writeln!(out, "\n{cut}")?;
    }
    if let Some(amounts) = &block.amounts {
        write_grid(amounts, out)?;
    }
    let mut gap = "\n";
    for (line, (name, phrase)) in block.evidence() {
        writeln!(
            out,
            "{gap}- {}, {} — {}",
            marked(&line),
            Words(&name),
            marked(&phrase)
        )?;
        gap = "";
    }
    Ok(())
}

fn write_grid(grid: &Grid, out: &mut Out) -> io::Result<()> {
    write!(out, "\n| {} |", Marked(&grid.corner, Within::Cell))?;
    for column in &grid.columns {
        write!(out, " {} |", Marked(&column.heading, Within::Cell))?;
    }
    writeln!(out, "\n|:--|{}", "--:|".repeat(grid.columns.len()))?;
    for line in &grid.lines {
        let name = line.explained(wording::KEY_CHARS);
        write!(out, "| {} |", Marked(&name, Within::Cell))?;
        for column in &grid.columns {
            write!(out, " {} |", column.figure(line))?;
        }
        writeln!(out)?;
    }
    if grid.has_footer() {
        write!(out, "| *{}* |", wording::FOOTER)?;
        for column in &grid.columns {
            match column.denominator(&grid.lines[0]) {
                Some(figure) => write!(out, " *{figure}* |")?,
                None => write!(out, " |")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Continues a line that has named what the finding is about.
fn write_finding(finding: &Finding, out: &mut Out) -> io::Result<()> {
    if finding.severity != Severity::Info {
        write!(out, " (**{}**)", finding.severity.name())?;
    }
    write!(out, ": ")?;
    write_explanation(finding, out)
}

/// A finding's sentence and its link.
pub(crate) fn write_explanation(finding: &Finding, out: &mut Out) -> io::Result<()> {
    write!(out, "{}", Words(&prose(&finding.sentence)))?;
    let label = prose(&finding.reference.label);
    match link(&finding.reference) {
        _ if label.is_empty() => Ok(()),
        Some(url) => write!(out, " [{}](<{url}>)", Words(&label)),
        None => write!(out, " {}", Words(&label)),
    }
}

fn marked<'a>(phrase: &'a Phrase) -> Marked<'a> {
    Marked(phrase, Within::Text)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Within {
    Text,
    Cell,
}

struct Marked<'a>(&'a Phrase<'a>, Within);

impl Display for Marked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.0.0.iter().enumerate();
        parts.try_for_each(|(at, part)| match part {
            // The first words may begin a line.
            Part::Words(words) if at == 0 && self.1 == Within::Text => {
                Words(words).fmt(f)?;
                f.write_str(&words[words.trim_end().len()..])
            }
            Part::Words(words) => write_words(f, words, self.1),
            Part::Value(value) => Code(value, self.1).fmt(f),
        })
    }
}

/// A code span, in which no markup, link or mention is recognised.
pub(crate) struct Code<'a>(pub &'a str, pub Within);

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
pub(crate) struct Words<'a>(pub &'a str);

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
