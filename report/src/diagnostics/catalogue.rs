//! A list of all the findings that there are.

use std::io::{self, Write};

use super::write_json;
use crate::markdown::{Words, write_explanation};
use crate::model::Finding;
use crate::style::Out;

const INTRODUCTION: &str = "\
# Findings

`headcount findings --format markdown` writes this page. A *mistake* breaks a MUST, or makes a
recipient ignore or misread the field. A *warning* is legal but likely unmeant. The rest is *info*,
which reports count and [`check`](check.md) does not show.";

/// Findings, in the order of their ids.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Catalogue {
    /// The findings.
    pub findings: Vec<Finding>,
}

/// What a [`Catalogue`] is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum CatalogueFormat {
    /// One line for each
    #[default]
    Text,
    /// One object
    Json,
    /// The page of the manual
    #[cfg_attr(feature = "clap", value(alias = "md"))]
    Markdown,
}

impl Catalogue {
    /// Writes the list and flushes `out`.
    ///
    /// # Errors
    ///
    /// Only those of `out`, with their kind unchanged.
    pub fn render(&self, format: CatalogueFormat, out: &mut dyn Write) -> io::Result<()> {
        let mut out = Out::new(out);
        match format {
            CatalogueFormat::Text => self.write_text(&mut out),
            CatalogueFormat::Json => write_json(self, &mut out),
            CatalogueFormat::Markdown => self.write_markdown(&mut out),
        }?;
        out.flush()
    }

    fn write_text(&self, out: &mut Out) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| {
            let severity = finding.severity.name();
            writeln!(out, "{severity:7}  {:48}  {}", finding.id, finding.title)
        })
    }

    fn write_markdown(&self, out: &mut Out) -> io::Result<()> {
        writeln!(out, "{INTRODUCTION}")?;
        for findings in self.findings.chunk_by(|a, b| header(a) == header(b)) {
            writeln!(out, "\n## {}\n", header(&findings[0]))?;
            for finding in findings {
                let (id, severity) = (&finding.id, finding.severity.name());
                write!(
                    out,
                    "- `{id}` ({severity}): **{}**. ",
                    Words(&finding.title)
                )?;
                write_explanation(finding, out)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

fn header(finding: &Finding) -> &str {
    finding.id.split('/').next().unwrap_or_default()
}
