use std::path::PathBuf;

use headcount_console::{Failure, release_stdin, tell};
use headcount_convert::{OutputKind, check_output};
use headcount_hammer::fetch::{self, Config, Existing, List, Sample};
use headcount_hammer::{Control, Error};

use crate::live::{self, HttpArgs};

const EXAMPLES: &str = "\
Examples:
  headcount fetch https://example.com/ one.gz
  headcount fetch urls.txt live.gz
  headcount fetch tranco.csv live.gz --sample 1000 --seed 7 --resume
  headcount report cache-control live.gz";

/// Record the response headers of a list of URLs in a header file
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("timeout", |arg| arg.default_value("10s")),
    mut_arg("retries", |arg| arg.default_value("1")),
)]
pub struct Args {
    /// A URL, or a file with one URL or host per line, or CSV or JSON with a field for it; - is
    /// standard input
    urls: PathBuf,
    /// The header file to write
    output: PathBuf,
    /// Keep what an earlier run fetched, and fetch the rest
    #[arg(long)]
    resume: bool,
    /// Start again, replacing an earlier run's header file and journal
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// Fetch only this many URLs, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// How many requests to have in flight
    #[arg(short = 'n', long, value_name = "N", default_value_t = Config::new("").concurrency)]
    concurrency: usize,
    /// How many of them may be to one host
    #[arg(long, value_name = "N", default_value_t = Config::new("").per_host)]
    per_host: usize,
    /// The most requests per second to one IP address
    #[arg(long, value_name = "N", default_value_t = Config::new("").address_rate)]
    address_rate: f64,
    /// Send an Authorization or Cookie header even if the list has several origins
    #[arg(long)]
    allow_credentials: bool,
    /// Keep the values of cookies
    #[arg(long)]
    keep_secrets: bool,
    /// Show no progress and no summary
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    http: HttpArgs,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        check_output(
            &self.output,
            OutputKind::HeaderFile,
            std::slice::from_ref(&self.urls),
        )?;
        let list = List::open(&self.urls).map_err(live::failure)?;
        // The list has its own descriptor, whose closing tells `poll` to save what it still holds.
        release_stdin();
        live::run(self.quiet, async |control| self.fetch(list, control).await)
    }

    async fn fetch(self, list: List, control: &Control) -> Result<(), Error> {
        let mut config = Config {
            existing: match (self.resume, self.force) {
                (true, _) => Existing::Resume,
                (_, true) => Existing::Replace,
                _ => Existing::Keep,
            },
            concurrency: self.concurrency,
            per_host: self.per_host,
            address_rate: self.address_rate,
            sample: self.sample.map(|size| Sample {
                size: size as usize,
                seed: self.seed,
            }),
            allow_credentials: self.allow_credentials,
            keep_secrets: self.keep_secrets,
            ..Config::new(&self.output)
        };
        self.http.apply(&mut config.http)?;
        let summary = fetch::run(config, list, control).await?;
        if !self.quiet || summary.responses == 0 {
            tell(format_args!("{}: {summary}", self.output.display()));
        }
        summary.notes().iter().for_each(tell);
        if control.is_stopped() {
            tell("stopped; the same command with --resume carries on");
            return Ok(());
        }
        summary.check(&self.output)
    }
}
