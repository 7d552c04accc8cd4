use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use headcount_console::Failure;
use headcount_convert::cli::split_output;
use headcount_convert::{OutputKind, create_output};
use headcount_runner::cli::{SelectArgs, failure_writing};
use headcount_runner::{Dataset, Inputs};

use crate::cat::{ColumnArgs, tell_notes};

/// Write records as Parquet, for DuckDB and other SQL engines
#[derive(clap::Args)]
#[command(
    override_usage = "headcount export [OPTIONS] <FILE>... <OUTPUT>",
    after_help = "Example:\n  headcount export feb.gz feb.parquet --where :main=true"
)]
pub struct Args {
    /// Each FILE is a header file, or anything that `convert` reads. The last path is OUTPUT, the
    /// Parquet file to write; - is standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Replace OUTPUT, unless it is a crawl, a capture or a header file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    columns: ColumnArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (files, path) = split_output(&self.paths)?;
        if path != Path::new("-") {
            let mut output = create_output(path, OutputKind::Export, files, self.force)?;
            self.write(
                Inputs::list_for(files, Some(path))?,
                &mut output,
                path.display(),
            )?;
            Ok(output.commit()?)
        } else if io::stdout().is_terminal() {
            Err(Failure::Usage(
                "Parquet is not for a terminal; name a file as the output".into(),
            ))
        } else {
            self.write(Inputs::list(files)?, io::stdout(), "standard output")
        }
    }

    fn write(
        &self,
        inputs: Inputs,
        out: impl Write + Send,
        name: impl Display,
    ) -> Result<(), Failure> {
        let dataset = Dataset::new(inputs, self.select.read.options());
        let streamed = dataset.export(&self.columns.query(&self.select)?, out);
        tell_notes(
            &streamed.map_err(|error| failure_writing(name, error))?,
            &self.select,
        );
        Ok(())
    }
}
