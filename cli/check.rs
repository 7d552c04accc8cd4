use std::path::PathBuf;

use headcount_analyses::Check;
use headcount_console::{Failure, tell};
use headcount_hammer::fetch::{self, Summary};
use headcount_runner::cli::{Destination, SelectArgs};
use headcount_runner::report::{Format, Severity};

use crate::live::{self, HttpArgs};
use crate::site::{Site, SiteError};

const EXAMPLES: &str = "\
Exits with 3 if there is a finding as severe as --fail-on.

Examples:
  headcount check https://example.com/
  headcount check site.har --where :party=first --fail-on warning --ignore etag/unquoted
  headcount check site.har --baseline last-release.har";

/// Say what to fix in a site's headers, and fail if there is a mistake
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("timeout", |arg| arg.default_value("10s")),
    mut_arg("retries", |arg| arg.default_value("1")),
)]
pub struct Args {
    /// http or https URLs, header files, or anything that `convert` reads
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The least severe finding that fails the check
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value = "mistake",
        value_name = "SEVERITY"
    )]
    fail_on: FailOn,
    /// Leave out this finding; `headcount findings` lists the ids. May be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Make it a mistake for a response to lack this header. May be repeated
    #[arg(long, value_name = "HEADER", value_delimiter = ',')]
    require: Vec<String>,
    /// Leave out the findings that the same origin had in this file or folder
    #[arg(long, value_name = "OLD")]
    baseline: Option<PathBuf>,
    /// How to draw the findings [default: by the extension of --output, else text]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Output")]
    format: Option<Format>,
    /// Write the findings to a file
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Replace an existing output
    #[arg(long, help_heading = "Output")]
    force: bool,
    /// Send an Authorization or Cookie header even if the URLs have several origins
    #[arg(long)]
    allow_credentials: bool,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    http: HttpArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Mistake,
    Warning,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let (ignored, required) = (self.ignore.iter(), self.require.iter());
        let check = ignored
            .map(String::as_str)
            .try_fold(Check::new(), Check::ignore)?;
        let check = required
            .map(String::as_str)
            .try_fold(check, Check::require)?;
        let (select, query) = (&self.select, self.select.query()?);
        let site = Site::new(self.inputs)?;
        let read = Vec::from_iter(site.files.iter().chain(&self.baseline).cloned());
        let destination = Destination::new(self.output.as_deref(), self.format, &read, self.force)?;

        let baseline = self.baseline.map(|old| select.open(&[old])).transpose()?;
        let site = site.open(&select.read.options(), |mut config, list| {
            let mut summary = Summary::default();
            config.allow_credentials = self.allow_credentials;
            live::run(select.read.quiet, async |control| {
                self.http.apply(&mut config.http)?;
                summary = fetch::run(config, list, control).await?;
                Ok(())
            })
            .map(|()| summary)
        })?;
        let diagnostics = check.run(&site.datasets(), baseline.as_ref(), &query)?;

        let mut draws_notes = true;
        let written = destination.draw(|format, style, out| {
            draws_notes = !matches!(format, Format::Text | Format::Csv);
            diagnostics.render(format, style, out)
        });
        if !draws_notes && !select.read.quiet {
            diagnostics.notes.iter().for_each(tell);
        }
        let severity = match self.fail_on {
            FailOn::Mistake => Severity::Mistake,
            FailOn::Warning => Severity::Warning,
        };
        match written {
            // A gate must not open because its output went to `head`.
            Ok(()) | Err(Failure::ClosedPipe) if diagnostics.has(severity) => {
                Err(Failure::Findings)
            }
            other => other,
        }
    }
}

impl From<SiteError> for Failure {
    fn from(error: SiteError) -> Self {
        match error {
            SiteError::Read(error) => error.into(),
            SiteError::Url(error) => live::failure(error),
            SiteError::NoResponse(_) => Self::Failed(error.to_string()),
        }
    }
}
