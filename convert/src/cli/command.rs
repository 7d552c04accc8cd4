use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use headcount_console::{Failure, tell};
use headcount_report::grouped;
use headcount_store::{Output, OutputError, Replace};

use super::args::ReadArgs;
use super::failure::failure_writing;
use crate::{Inputs, Options, Secrets, Summary, convert, notes};

/// Convert crawls and captures into one compact header file
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "headcount convert [OPTIONS] <INPUT>... <OUTPUT>",
    after_help = "Example:\n  headcount convert -o httparchive_Feb_1_2020_requests.csv.gz feb.gz"
)]
pub struct ConvertArgs {
    /// Each INPUT is a file or folder in any format that headcount reads; - is standard input. The
    /// last path is OUTPUT, the header file to write
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Keep a dump's other headers, beyond the 21 with a column of their own
    #[arg(short, long, alias = "other_headers")]
    other_headers: bool,
    /// Replace OUTPUT if it is a header file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    read: ReadArgs,
}

impl ConvertArgs {
    /// Converts, and says on standard error what was kept and what was not.
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let (inputs, path) = split_output(&self.paths)?;
        let inputs = Inputs::list_for(inputs, Some(path))?;
        let mut options = self.read.options();
        options.other_headers = self.other_headers;
        if !self.read.keep_secrets {
            options.secrets = Secrets::Redact;
        }
        let summary = self.write(&inputs, &options, path)?;
        if !self.read.quiet {
            tell(format_args!(
                "Wrote {} records to {} in {:.1} s.",
                grouped(summary.records()),
                path.display(),
                started.elapsed().as_secs_f64(),
            ));
        }
        if !self.read.quiet || !summary.metadata.losses.is_empty() {
            notes(&summary.metadata).iter().for_each(tell);
        }
        Ok(())
    }

    fn write(&self, inputs: &Inputs, options: &Options, path: &Path) -> Result<Summary, Failure> {
        if path == Path::new("-") {
            return match io::IsTerminal::is_terminal(&io::stdout()) {
                true => Err(Failure::Usage(
                    "a header file is not for a terminal; name a file as the output".into(),
                )),
                false => convert(inputs, options, io::stdout().lock(), &|_| true)
                    .map(|(_, summary)| summary)
                    .map_err(|error| failure_writing("standard output", error)),
            };
        }
        let (output, summary) = convert(inputs, options, self.create(path)?, &|_| true)
            .map_err(|error| failure_writing(path.display(), error))?;
        output.commit()?;
        Ok(summary)
    }

    fn create(&self, path: &Path) -> Result<Output, OutputError> {
        // Checked first, so that --force is never suggested where it would not help.
        Output::check(path, Replace::HeaderFile)?;
        let replace = if self.force {
            Replace::HeaderFile
        } else {
            Replace::Nothing
        };
        Output::create(path, replace)
    }
}

/// The inputs, and the output that follows them. As two arguments, clap would take a lone path for
/// the output, and allow no option between them.
pub fn split_output(paths: &[PathBuf]) -> Result<(&[PathBuf], &Path), Failure> {
    match paths {
        [inputs @ .., output] if !inputs.is_empty() => Ok((inputs, output)),
        _ => Err(Failure::Usage(
            "OUTPUT is missing; name the file to write after the inputs".into(),
        )),
    }
}
