use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use headcount_convert::{create_export, export};
use headcount_runner::cli::{Failure, Records, SelectArgs};

/// Write records as Parquet, for DuckDB and other SQL engines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount export feb.gz feb.parquet --where :main=true")]
pub struct Args {
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The Parquet file to write; - is standard output
    output: PathBuf,
    /// Replace OUTPUT, unless it is a crawl, a capture or a header file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    select: SelectArgs,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        if self.output != Path::new("-") {
            let records = Records::new(&self.files, &self.select, Some(&self.output))?;
            let mut output = create_export(&self.output, self.force)?;
            write(&records, &mut output, &self.output.display().to_string())?;
            Ok(output.commit()?)
        } else if io::stdout().is_terminal() {
            Err(Failure::Usage(
                "Parquet is not for a terminal; name a file as the output".into(),
            ))
        } else {
            let records = Records::new(&self.files, &self.select, None)?;
            write(&records, io::stdout(), "standard output")
        }
    }
}

fn write(records: &Records, out: impl Write + Send, name: &str) -> Result<(), Failure> {
    let written = export(&records.inputs, &records.options, out, &|record| {
        records.keeps(record)
    });
    let summary = written.map_err(|error| Failure::reading_into(name, error))?;
    records.finish(&summary)
}
