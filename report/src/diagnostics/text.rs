//! Findings for a terminal, laid out as a compiler's errors are.

use std::io;

use super::excerpt::USUAL_COLUMNS;
use super::{Diagnostic, Diagnostics};
use crate::escape::prose;
use crate::number::counted;
use crate::style::{Out, Style};
use crate::terminal::screen::{Ink, Screen, mark};

pub(super) fn render(all: &Diagnostics, style: Style, out: &mut Out) -> io::Result<()> {
    let screen = &mut Screen::new(style, out);
    for diagnostic in &all.findings {
        write_one(diagnostic, screen)?;
    }
    line(screen, "", &all.verdict(), Ink::Bold)
}

fn write_one(diagnostic: &Diagnostic, screen: &mut Screen) -> io::Result<()> {
    let finding = &diagnostic.finding;
    let (_, ink) = mark(Some(finding.severity));
    let label = format!("{}[{}]", finding.severity.name(), prose(&finding.id));
    screen.put(&label, ink)?;
    line(screen, ": ", &prose(&finding.title), Ink::Bold)?;
    if let Some(example) = diagnostic.examples.first() {
        line(screen, "  --> ", &example.short_url(), Ink::Plain)?;
        let columns = match screen.is_terminal {
            true => screen.width - "   | ".len(),
            false => USUAL_COLUMNS,
        };
        for excerpt in example.excerpts(columns) {
            line(screen, "   | ", &excerpt.text(), Ink::Plain)?;
            if let Some(underline) = excerpt.underline() {
                line(screen, "   | ", &underline, ink)?;
            }
        }
    }
    screen.paragraph("   = ", &prose(&finding.sentence), Ink::Plain)?;
    let reference = format!("{}: {}", finding.reference.label, finding.reference.url);
    line(screen, "   = ", &prose(&reference), Ink::Dim)?;
    if diagnostic.responses > 1 {
        let others = diagnostic.examples.get(1..).unwrap_or_default();
        let also = if others.is_empty() { "" } else { ", also at" };
        let responses = counted(diagnostic.responses, "response");
        line(
            screen,
            "   = ",
            &format!("In {responses}{also}"),
            Ink::Plain,
        )?;
        for example in others {
            line(screen, "       ", &example.short_url(), Ink::Plain)?;
        }
    }
    screen.put("\n", Ink::Plain)
}

/// It is not wrapped, so that a URL can be copied and carets stay under their text.
fn line(screen: &mut Screen, margin: &str, text: &str, ink: Ink) -> io::Result<()> {
    screen.put(margin, Ink::Plain)?;
    screen.put(text, ink)?;
    screen.put("\n", Ink::Plain)
}
