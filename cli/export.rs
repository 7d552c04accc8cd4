use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use headcount_convert::cli::{failure_writing, split_output};
use headcount_convert::{OutputKind, create_output, export};
use headcount_runner::cli::{Failure, Records, SelectArgs};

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
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let (files, path) = split_output(&self.paths)?;
        if path != Path::new("-") {
            let records = Records::new(files, &self.select, Some(path))?;
            let mut output = create_output(path, OutputKind::Export, files, self.force)?;
            write(&records, &mut output, &path.display().to_string())?;
            Ok(output.commit()?)
        } else if io::stdout().is_terminal() {
            Err(Failure::Usage(
                "Parquet is not for a terminal; name a file as the output".into(),
            ))
        } else {
            let records = Records::new(files, &self.select, None)?;
            write(&records, io::stdout(), "standard output")
        }
    }
}

fn write(records: &Records, out: impl Write + Send, name: &str) -> Result<(), Failure> {
    let written = export(&records.inputs, &records.options, out, &|record| {
        records.keeps(record)
    });
    let summary = written.map_err(|error| failure_writing(name, error))?;
    records.finish(&summary)
}
