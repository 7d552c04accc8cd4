//! Reports and findings: drawn, saved, or laid out as Arrow columns.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use headcount_convert::{OutputKind, create_output};
use headcount_runner::report::{self, Diagnostics, Format, Severity, Style};
use headcount_store::OutputError;
use pyo3::prelude::*;

use crate::arguments::choice;
use crate::arrow::Frame;
use crate::error::{Error, Result};

#[pyclass(frozen, module = "_headcount.native")]
pub struct Report {
    report: report::Report,
    style: Style,
}

impl Report {
    pub fn new(report: report::Report, wide: bool) -> Self {
        let style = Style {
            wide,
            ..Style::default()
        };
        Self { report, style }
    }
}

#[pymethods]
impl Report {
    #[getter]
    fn title(&self) -> &str {
        &self.report.title
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        report::notes(&self.report)
    }

    /// Responses, origins and pages.
    #[getter]
    fn totals(&self) -> (u64, u64, Option<u64>) {
        let totals = self.report.totals;
        (totals.responses, totals.origins, totals.pages)
    }

    /// The id and the title of each table, once for each group.
    #[getter]
    fn tables(&self) -> Vec<(&str, &str)> {
        let tables = self.report.tables.iter();
        tables.map(|it| (&*it.id, &*it.title)).collect()
    }

    /// Whether the limit left out any row.
    #[getter]
    fn is_cut(&self) -> bool {
        !self
            .report
            .tables
            .iter()
            .all(|it| it.keys <= it.rows.len() as u64)
    }

    /// A report of one table or all, which shows no more than `rows` rows of each.
    fn excerpt(&self, py: Python<'_>, table: Option<&str>, rows: Option<usize>) -> Self {
        let report = py.detach(|| self.report.excerpt(table, rows));
        Self { report, ..*self }
    }

    fn frame(&self, py: Python<'_>, table: Option<&str>) -> Result<Frame> {
        py.detach(|| Frame::of_sheet(|sheet| self.report.fill(table, self.style, sheet)))
    }

    fn render(&self, py: Python<'_>, format: &str) -> Result<String> {
        py.detach(|| render(format, |it, out| self.report.render(it, self.style, out)))
    }

    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: &str,
        inputs: Vec<PathBuf>,
        force: bool,
    ) -> Result<()> {
        let draw = |format, out: &mut dyn Write| self.report.render(format, self.style, out);
        py.detach(|| save(&path, format, &inputs, force, draw))
    }
}

#[pyclass(frozen, module = "_headcount.native")]
pub struct Findings(pub Diagnostics);

#[pymethods]
impl Findings {
    #[getter]
    fn responses(&self) -> u64 {
        self.0.responses
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    #[getter]
    fn has_mistake(&self) -> bool {
        self.0.has(Severity::Mistake)
    }

    fn frame(&self) -> Result<Frame> {
        Frame::of_sheet(|sheet| self.0.fill(sheet))
    }

    fn render(&self, format: &str) -> Result<String> {
        render(format, |it, out| self.0.render(it, Style::default(), out))
    }

    fn save(&self, path: PathBuf, format: &str, inputs: Vec<PathBuf>, force: bool) -> Result<()> {
        save(&path, format, &inputs, force, |format, out| {
            self.0.render(format, Style::default(), out)
        })
    }
}

/// The name of the format that is asked for, or else that of the path's extension, or else `text`.
/// Any other extension is refused, so that `table.parquet` does not come out as text.
#[pyfunction]
pub fn format_of(format: Option<&str>, path: Option<PathBuf>) -> Result<String> {
    let format = format.map(|word| choice("format", word)).transpose()?;
    let format = match (format, path) {
        (None, Some(path)) if path.extension().is_some() => {
            let advice = "use .txt, .json, .csv, .md or .html, or give `format`";
            let unknown = || format!("{}: no format has this extension; {advice}", path.display());
            Some(Format::from_path(&path).ok_or_else(|| Error::usage(unknown()))?)
        }
        _ => format,
    };
    let value = format.unwrap_or_default().to_possible_value();
    Ok(value.expect("no format is hidden").get_name().into())
}

fn render(
    format: &str,
    draw: impl FnOnce(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<String> {
    let mut out = Vec::new();
    draw(choice("format", format)?, &mut out).map_err(Error::runtime)?;
    String::from_utf8(out).map_err(Error::runtime)
}

fn save(
    path: &Path,
    format: &str,
    inputs: &[PathBuf],
    force: bool,
    draw: impl FnOnce(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let format = choice("format", format)?;
    let mut output = create_output(path, OutputKind::Other, inputs, force)?;
    draw(format, &mut output).map_err(|error| OutputError::Io(path.into(), error))?;
    Ok(output.commit()?)
}
