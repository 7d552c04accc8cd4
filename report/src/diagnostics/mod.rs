//! Findings to be fixed, each with the header lines that show it.

mod catalogue;
mod excerpt;
mod html;
mod markdown;
mod text;

use std::io::{self, Write};
use std::ops::Range;

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use self::catalogue::{Catalogue, CatalogueFormat};
use crate::Format;
use crate::csv::cell::{Cell, CellType};
use crate::csv::sheet::{Csv, Sheet};
use crate::escape::{prose, value};
use crate::model::{Finding, Severity, Text};
use crate::number::counted;
use crate::style::{Out, Style};

/// The mistakes and warnings in some responses.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Diagnostics {
    /// Mistakes first, and then by responses.
    pub findings: Vec<Diagnostic>,
    /// How many responses were checked.
    pub responses: u64,
    /// With a baseline: how many findings are not listed, since it has them on the same origins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_baseline: Option<u64>,
    /// What could not be checked. Text and CSV do not draw these.
    pub notes: Vec<String>,
}

/// One finding, and where it was seen.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Diagnostic {
    /// What is wrong.
    #[serde(flatten)]
    pub finding: Finding,
    /// The headers that it concerns, in lower case.
    pub fields: Vec<String>,
    /// How many responses have it.
    pub responses: u64,
    /// A few of them.
    pub examples: Vec<Example>,
}

/// A response that has a finding. It serializes as its `url` and its [`value`](Self::value).
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Its URL.
    pub url: Text,
    /// The lines that show the finding, those of the faulty field first.
    pub lines: Vec<FieldLine>,
}

/// One line of a header, or a pseudo-field.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldLine {
    /// In lower case.
    pub name: Text,
    /// The whole value.
    pub value: Text,
    /// The faulty bytes of the value, if they are known.
    pub fault: Option<Range<usize>>,
}

impl Example {
    /// The lines of the faulty field, joined by `, `. `None` if the fault is a missing header and
    /// no other field shows it.
    pub fn value(&self) -> Option<Text> {
        let name = &self.lines.first()?.name;
        let own = self.lines.iter().take_while(|line| line.name == *name);
        let values = Vec::from_iter(own.map(|line| &line.value.0[..]));
        Some(Text(values.join(&b", "[..])))
    }
}

impl Serialize for Example {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut example = serializer.serialize_struct("Example", 2)?;
        example.serialize_field("url", &self.url)?;
        example.serialize_field("value", &self.value())?;
        example.end()
    }
}

impl Diagnostics {
    /// Whether any finding is this severe, or worse.
    pub fn has(&self, severity: Severity) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|it| it.finding.severity <= severity)
    }

    /// Writes the findings and flushes `out`, which needs no buffer of its own.
    ///
    /// # Errors
    ///
    /// Only those of `out`, with their kind unchanged.
    pub fn render(&self, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let mut out = Out::new(out);
        match format {
            Format::Text => text::render(self, style, &mut out),
            Format::Json => write_json(self, &mut out),
            Format::Csv => Csv::write(&mut out, |sheet| self.fill(sheet)),
            Format::Markdown => markdown::render(self, &mut out),
            Format::Html => html::render(self, &mut out),
        }?;
        out.flush()
    }

    /// Such as "2 mistakes and 1 warning in 14 responses."
    fn verdict(&self) -> String {
        let new = self.in_baseline.map_or("", |_| "new ");
        let kinds = [Severity::Mistake, Severity::Warning].map(|severity| {
            let findings = self.findings.iter();
            let count = findings
                .filter(|it| it.finding.severity == severity)
                .count();
            (count > 0).then(|| counted(count as u64, &format!("{new}{}", severity.name())))
        });
        let found = match Vec::from_iter(kinds.into_iter().flatten()).join(" and ") {
            none if none.is_empty() => format!("No {new}mistakes or warnings"),
            found => found,
        };
        let known = self.in_baseline.filter(|&known| known > 0);
        let known = known.map(|it| format!("; {} already in the baseline", counted(it, "finding")));
        let responses = counted(self.responses, "response");
        format!("{found} in {responses}{}.", known.unwrap_or_default())
    }

    /// Gives `sheet` the CSV's columns, and a line for each finding with its first example.
    pub fn fill(&self, sheet: &mut impl Sheet) -> io::Result<()> {
        let names = "id severity title sentence reference fields responses url value".split(' ');
        let columns = names.map(|name| match name {
            "responses" => (name, CellType::Count),
            _ => (name, CellType::Text),
        });
        sheet.begin(&Vec::from_iter(columns))?;
        for diagnostic in &self.findings {
            let (finding, example) = (&diagnostic.finding, diagnostic.examples.first());
            let shown = example.and_then(Example::value).unwrap_or_default();
            let fields = diagnostic.fields.join(" ");
            let cells = [
                Cell::Text(prose(&finding.id)),
                Cell::Text(finding.severity.name().into()),
                Cell::Text(prose(&finding.title)),
                Cell::Text(prose(&finding.sentence)),
                Cell::Text(prose(&finding.reference.url)),
                Cell::Text(prose(&fields)),
                Cell::Count(diagnostic.responses),
                Cell::Text(value(example.map_or(&[], |example| &example.url.0))),
                Cell::Text(value(&shown.0)),
            ];
            (cells.into_iter().enumerate()).for_each(|(at, cell)| sheet.set(at, cell));
            sheet.end_line()?;
        }
        Ok(())
    }
}

fn write_json(value: &impl Serialize, out: &mut Out) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
