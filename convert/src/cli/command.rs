use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use headcount_console::{Failure, tell};
use headcount_report::{counted, grouped};
use headcount_store::{FORMAT_VERSION, HeaderFile};

use super::args::ReadArgs;
use super::failure::failure_writing;
use crate::{Inputs, Options, OutputKind, Summary, convert, create_output, notes};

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
        self.run_with(|inputs, options, out, name| {
            let written = convert(&inputs, &options, out, &|_| true);
            Ok(written.map_err(|error| failure_writing(name, error))?.1)
        })
    }

    /// Like [`run`](Self::run), with a function that writes the inputs to an output of some name.
    pub fn run_with(
        &self,
        write: impl FnOnce(Inputs, Options, &mut dyn io::Write, &str) -> Result<Summary, Failure>,
    ) -> Result<(), Failure> {
        headcount_console::share_arenas();
        let started = Instant::now();
        let (inputs, path) = split_output(&self.paths)?;
        self.refuse_output_first()?;
        let options = self.read.options_to_store(self.other_headers);
        let listed = Inputs::list_for(inputs, Some(path))?;
        let summary = if path != Path::new("-") {
            let mut output = create_output(path, OutputKind::HeaderFile, inputs, self.force)?;
            let summary = write(listed, options, &mut output, &path.to_string_lossy())?;
            output.commit().map(|()| summary)?
        } else if io::IsTerminal::is_terminal(&io::stdout()) {
            return Err(Failure::Usage(
                "a header file is not for a terminal; name a file as the output".into(),
            ));
        } else {
            write(listed, options, &mut io::stdout().lock(), "standard output")?
        };
        if !self.read.quiet {
            tell(format_args!(
                "Wrote {} to {} in {:.1} s.",
                counted(
                    summary.metadata.sources.iter().map(|it| it.records).sum(),
                    "record"
                ),
                path.display(),
                started.elapsed().as_secs_f64(),
            ));
            note_on_upgrade(&summary).iter().for_each(tell);
        }
        if !self.read.quiet || !summary.metadata.losses.is_empty() {
            notes(&summary.metadata).iter().for_each(tell);
        }
        Ok(())
    }

    /// Newcomers take `-o` for "output", and type `convert -o OUTPUT INPUT`.
    fn refuse_output_first(&self) -> Result<(), Failure> {
        let [first, inputs @ ..] = &self.paths[..] else {
            return Ok(());
        };
        let Some(last) = inputs.last().filter(|_| self.other_headers) else {
            return Ok(());
        };
        let is_stdin = |path: &Path| path == Path::new("-");
        let is_new = !first.exists() && !is_stdin(first);
        let could_be_output =
            is_new || HeaderFile::is_at(first) && !is_stdin(last) && !HeaderFile::is_at(last);
        if !could_be_output || !inputs.iter().all(|input| input.exists() || is_stdin(input)) {
            return Ok(());
        }
        // An existing header file as the last path may be what is to be replaced.
        if (self.force || inputs.len() == 1) && HeaderFile::is_at(last) {
            return Ok(());
        }
        let paths = inputs
            .iter()
            .chain([first])
            .map(|path| path.to_string_lossy());
        let quoted = paths
            .map(|path| shlex::try_quote(&path).map_or_else(|_| path.to_string(), String::from));
        Err(Failure::Usage(format!(
            "-o means --other-headers, and the output comes last; try: headcount convert {}",
            Vec::from_iter(quoted).join(" ")
        )))
    }
}

/// Says which inputs had an earlier format version, if any did.
fn note_on_upgrade(summary: &Summary) -> Option<String> {
    let files = summary
        .inputs
        .iter()
        .filter_map(|it| it.input.regular_file());
    let is_old = |path: &&Path| HeaderFile::version_at(path).is_some_and(|it| it < FORMAT_VERSION);
    let which = match Vec::from_iter(files.filter(is_old))[..] {
        [] => return None,
        [only] => only.display().to_string(),
        ref all => format!("{} header files", grouped(all.len() as u64)),
    };
    Some(format!(
        "Upgraded {which} to format version {FORMAT_VERSION}, which headcount 0.1.0 cannot read."
    ))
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
