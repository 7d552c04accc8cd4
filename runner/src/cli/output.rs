//! Where a result goes, and in which format.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use headcount_console::{Failure, clear_progress, tell};
use headcount_convert::{OutputKind, create_output};
use headcount_report::{Format, Measure, Report, Style};
use headcount_store::Output;

use crate::{Error, Partial, Query};

/// The options of any command that draws a report.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct OutputArgs {
    /// How to draw the report [default: by the extension of --output, else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to a file, such as report.html, .json, .csv, .md or .txt
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Rows shown in each table, or 0 for all; a histogram shows all of its bins
    #[arg(long, value_name = "N", default_value_t = Query::DEFAULT_LIMIT)]
    limit: usize,
    /// Keep the rows that lead in this measure, and sort by it
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value_t,
        value_name = "MEASURE"
    )]
    sort: Measure,
    /// Draw the groups of --by as the columns of one table
    #[arg(long)]
    wide: bool,
    /// Replace an existing output
    #[arg(long)]
    force: bool,
}

/// A destination that is known to be free before any time is spent on counting.
pub struct Destination {
    file: Option<(Output, PathBuf)>,
    format: Format,
    wide: bool,
}

impl OutputArgs {
    /// Adds the choice of rows to a query.
    pub fn choose_rows(&self, query: Query) -> Query {
        let query = query.limit(self.limit).sort(self.sort);
        let query = if self.wide { query.wide() } else { query };
        match format_of(self.format, self.output.as_deref()) {
            Format::Html => query.for_every_sort(),
            _ => query,
        }
    }

    /// With `partial`, that is the destination. It is never one of `inputs`.
    pub fn open(&self, partial: Option<&Path>, inputs: &[PathBuf]) -> Result<Destination, Failure> {
        if partial == Some(Path::new("-")) && io::stdout().is_terminal() {
            return Err(Failure::Usage("a partial is not for a terminal".into()));
        }
        let path = partial.or(self.output.as_deref());
        // A partial has one format, whatever its name.
        let format = self.format.or(partial.map(|_| Format::default()));
        let destination = Destination::new(path, format, inputs, self.force)?;
        Ok(Destination {
            wide: self.wide,
            ..destination
        })
    }
}

/// The format that was asked for, or else that of the output's extension.
fn format_of(format: Option<Format>, path: Option<&Path>) -> Format {
    let by_extension = || path.and_then(Format::from_path);
    format.or_else(by_extension).unwrap_or(Format::Text)
}

/// Refuses a name that promises a format in which no report is drawn. The program that opens such
/// files would call the text in it damaged.
fn refuse_other_format(path: &Path) -> Result<(), Failure> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let remedy = match extension.to_ascii_lowercase().as_str() {
        "pdf" => "write .html, and print that from a browser",
        "png" | "svg" => "write .html, where each chart has \"Save as SVG\"",
        "ods" | "xls" | "xlsx" => "write .csv, which a spreadsheet opens",
        "parquet" => "write .csv, or use `headcount export` for the responses themselves",
        _ => return Ok(()),
    };
    Err(Failure::Usage(format!(
        "{}: a report cannot be written as .{extension}; {remedy}",
        path.display()
    )))
}

impl Destination {
    /// A file that is not one of `inputs`, or standard output for `-` or no path.
    pub fn new(
        path: Option<&Path>,
        format: Option<Format>,
        inputs: &[PathBuf],
        force: bool,
    ) -> Result<Self, Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let create = |path: &Path| {
            let output = create_output(path, OutputKind::Other, inputs, force)?;
            if format.is_none() {
                refuse_other_format(path)?;
            }
            Ok::<_, Failure>((output, path.to_owned()))
        };
        Ok(Self {
            file: path.map(create).transpose()?,
            format: format_of(format, path),
            wide: false,
        })
    }

    /// Draws a report, and prints its advice on standard error.
    pub fn report(self, report: &Report) -> Result<(), Failure> {
        self.draw(|format, style, out| report.render(format, style, out))?;
        report.advice.iter().for_each(tell);
        Ok(())
    }

    /// Calls `render` with the format and the style that suit the destination.
    pub fn draw(
        self,
        render: impl FnOnce(Format, Style, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut style = Style {
            wide: self.wide,
            ..Style::default()
        };
        if self.file.is_none() && io::stdout().is_terminal() {
            style.colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            style.width = terminal_size::terminal_size().map(|(width, _)| width.0.into());
        }
        let format = self.format;
        self.write(|out| render(format, style, out).map_err(Error::Output))
    }

    /// Writes a partial.
    pub fn partial(self, partial: &Partial) -> Result<(), Failure> {
        self.write(|out| partial.write(out))
    }

    fn write(self, write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Result<(), Failure> {
        clear_progress();
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            write(&mut out)?;
            out.flush().map_err(Error::Output)
        };
        let Some((mut output, path)) = self.file else {
            return buffered(&mut io::stdout().lock())
                .map_err(|it| failure_writing("standard output", it));
        };
        buffered(&mut output).map_err(|error| failure_writing(path.display(), error))?;
        Ok(output.commit()?)
    }
}

/// The failure of a call that was writing to `destination`.
pub fn failure_writing(destination: impl Display, error: Error) -> Failure {
    match error {
        Error::Output(error) => Failure::writing(destination, &error),
        other => other.into(),
    }
}
