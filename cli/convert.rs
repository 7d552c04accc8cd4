use headcount_console::{Failure, tell};
use headcount_convert::cli::ConvertArgs;
use headcount_runner::cli::failure_writing;
use headcount_runner::{Dataset, Query};

/// Convert crawls and captures into one compact header file
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    convert: ConvertArgs,
    /// Keep only the responses that meet a condition; may be repeated
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Reading")]
    filters: Vec<String>,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let query =
            (self.filters.iter().map(String::as_str)).try_fold(Query::new(), Query::filter)?;
        self.convert.run_with(|inputs, options, out, name| {
            let streamed = Dataset::new(inputs, options).convert(&query, out);
            let streamed = streamed.map_err(|error| failure_writing(name, error))?;
            streamed.hints.iter().for_each(tell);
            Ok(streamed.summary)
        })
    }
}
