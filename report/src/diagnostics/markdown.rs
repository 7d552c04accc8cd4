//! Findings for an issue or a pull request.

use std::io::{self, Write};

use super::Diagnostics;
use super::excerpt::USUAL_COLUMNS;
use crate::escape::prose;
use crate::markdown::{Code, Within, Words, write_explanation};
use crate::number::counted;
use crate::style::Out;
use crate::wording::without_folder;

pub(super) fn render(all: &Diagnostics, out: &mut Out) -> io::Result<()> {
    writeln!(out, "# Header check\n\n{}", Words(&all.verdict()))?;
    for note in &all.notes {
        writeln!(out, "\n**Note:** {}", Words(&prose(&without_folder(note))))?;
    }
    for diagnostic in &all.findings {
        let finding = &diagnostic.finding;
        write!(
            out,
            "\n## {}\n\n**{}** {} in {}: ",
            Words(&prose(&finding.title)),
            finding.severity.name(),
            Code(&prose(&finding.id), Within::Text),
            counted(diagnostic.responses, "response"),
        )?;
        write_explanation(finding, out)?;
        // Unlike a fence, an indent is not ended by anything that a line can hold.
        let mut gap = "\n";
        writeln!(out)?;
        for excerpt in diagnostic
            .examples
            .iter()
            .take(1)
            .flat_map(|it| it.excerpts(USUAL_COLUMNS))
        {
            writeln!(out, "{}    {}", std::mem::take(&mut gap), excerpt.text())?;
            if let Some(underline) = excerpt.underline() {
                writeln!(out, "    {underline}")?;
            }
        }
        writeln!(out)?;
        for example in &diagnostic.examples {
            writeln!(out, "- {}", Code(&example.short_url(), Within::Text))?;
        }
    }
    Ok(())
}
