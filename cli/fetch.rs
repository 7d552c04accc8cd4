use std::path::{Path, PathBuf};

use headcount_console::{Failure, release_stdin, tell};
use headcount_convert::{OutputKind, check_output};
use headcount_hammer::fetch::{self, Config, Existing, List, Sample, Summary};
use headcount_hammer::{Cause, Control, Error};

use crate::live::{self, HttpArgs, counted};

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
    #[arg(short = 'n', long, value_name = "N", default_value_t = 64)]
    concurrency: usize,
    /// How many of them may be to one host
    #[arg(long, value_name = "N", default_value_t = 2)]
    per_host: usize,
    /// The most requests per second to one IP address
    #[arg(long, value_name = "N", default_value_t = 20.0)]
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
            tell(contents(&self.output, &summary));
        }
        if let Some(first) = &summary.skipped.first {
            tell(format_args!(
                "skipped {} with no URL; the first was {first}",
                counted(summary.skipped.lines, "line")
            ));
        }
        if summary.unreachable > 0 {
            tell(format_args!(
                "left out {} that this machine has no route to, or that its proxy forbids",
                counted(summary.unreachable, "URL")
            ));
        }
        if control.is_stopped() {
            tell("stopped; the same command with --resume carries on");
        } else if let Some(ambiguity) = &summary.ambiguity {
            return Err(Error::File {
                path: self.output,
                problem: format!("each line was fetched whole, which may be wrong: {ambiguity}"),
            });
        } else if summary.responses == 0 {
            return Err(Error::File {
                path: self.output,
                problem: format!("no URL gave a response{}", advice(&summary)),
            });
        }
        Ok(())
    }
}

fn contents(output: &Path, summary: &Summary) -> String {
    let (responses, urls) = (
        counted(summary.responses, "response"),
        counted(summary.urls, "URL"),
    );
    let errors: Vec<_> = summary
        .errors
        .iter()
        .map(|(word, count)| format!("{count} {word}"))
        .collect();
    let failures = if errors.is_empty() {
        String::new()
    } else {
        format!("; failures: {}", errors.join(", "))
    };
    format!("{}: {responses} from {urls}{failures}", output.display())
}

/// What to do about the commonest cause of failure.
pub fn advice(summary: &Summary) -> String {
    let Some((name, _)) = summary.causes.iter().max_by_key(|&(_, count)| count) else {
        return "; check the URLs and the network".into();
    };
    let advice = [
        (Cause::PRIVATE_ADDRESS, "--allow-private permits it"),
        (
            Cause::UNKNOWN_ISSUER,
            "--ca-file trusts a certificate of your own",
        ),
        (Cause::EXPIRED, "--insecure accepts any certificate"),
        (Cause::WRONG_NAME, "--insecure accepts any certificate"),
        (Cause::NOT_TLS, "plain HTTP needs http:// in the URL"),
        (
            Cause::NO_COMMON_CIPHER,
            "servers with only CBC or RSA key-exchange ciphers cannot be fetched",
        ),
    ];
    let known = advice.iter().find(|(cause, _)| cause.name == name);
    let advice = known.map_or("check the URLs and the network", |(_, advice)| advice);
    format!(": {name}; {advice}")
}
