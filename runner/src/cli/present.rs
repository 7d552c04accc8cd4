//! Where a result goes, and in which format.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use headcount_convert::{OutputKind, create_output};
use headcount_report::{Format, Report, Style};
use headcount_store::Output;

use super::{Failure, print};
use crate::doubts::note_if_nothing_passes;
use crate::tables::{Answer, Question};
use crate::{Error, partial};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct PresentArgs {
    /// How to draw the report [default: by the extension of --output, else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Rows shown in each table, or 0 for all; a histogram shows all of its bins
    #[arg(long, value_name = "N", default_value_t = 25)]
    pub limit: usize,
    /// Replace an existing output
    #[arg(long)]
    force: bool,
}

/// A destination that is known to be free before any time is spent on counting.
pub(super) struct Destination {
    file: Option<(Output, PathBuf)>,
    format: Format,
    limit: usize,
    is_partial: bool,
}

impl PresentArgs {
    /// With `partial`, the counts go there and no report is drawn.
    pub fn open(&self, partial: Option<&Path>, inputs: &[PathBuf]) -> Result<Destination, Failure> {
        let path = partial.or(self.output.as_deref());
        let path = path.filter(|&path| path != Path::new("-"));
        if partial.is_some() && path.is_none() && io::stdout().is_terminal() {
            return Err(Failure::Usage("a partial is not for a terminal".into()));
        }
        let create = |path: &Path| {
            let output = create_output(path, OutputKind::Other, inputs, self.force)?;
            Ok::<_, Failure>((output, path.to_owned()))
        };
        let by_extension = || path.and_then(Format::from_path);
        Ok(Destination {
            file: path.map(create).transpose()?,
            format: self.format.or_else(by_extension).unwrap_or(Format::Text),
            limit: self.limit,
            is_partial: partial.is_some(),
        })
    }
}

impl Destination {
    /// Writes an answer as a partial, or as a report.
    pub fn answer(self, question: Question, answer: Answer) -> Result<(), Failure> {
        if self.is_partial {
            return self.write(|out| partial::write(question, answer, out));
        }
        let mut report = question
            .report(answer, None, self.limit)
            .map_err(Error::from)?;
        note_if_nothing_passes(&mut report);
        self.report(&report)
    }

    pub fn report(self, report: &Report) -> Result<(), Failure> {
        let mut style = Style::default();
        if self.file.is_none() && io::stdout().is_terminal() {
            style.colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            style.width = terminal_size::terminal_size().map(|(width, _)| width.0.into());
        }
        let format = self.format;
        self.write(|out| report.render(format, style, out))
    }

    fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let Some((mut output, path)) = self.file else {
            return print(write);
        };
        write(&mut output).map_err(|error| Failure::writing(path.display(), &error))?;
        Ok(output.commit()?)
    }
}
