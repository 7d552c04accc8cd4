use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use headcount_console::{Failure, tell};
use headcount_hammer::poll::{self, Config, Stopped};
use headcount_hammer::{Control, Error, Header};
use headcount_runner::report::counted;

use crate::live::{self, BodyArgs, HttpArgs, duration};

const EXAMPLES: &str = "\
The bearer token comes from HEADCOUNT_TOKEN or --token-file.

Example:
  headcount poll --host queue.example --path '/urls?limit={max}' | headcount fetch - live.gz";

/// Take results from an HTTP queue, and print one on each line
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("timeout", |arg| arg.help("The time allowed for one request [default: 5m, of which 3s to connect]")),
    mut_arg("retries", |arg| arg.help("Give up after this many further failures in a row [default: never]")),
)]
pub struct Args {
    /// The queue's host; https unless it has a scheme
    #[arg(long)]
    host: String,
    /// The path and query; {max} in it becomes --max-results
    #[arg(long)]
    path: Option<String>,
    /// How many results to ask for; all that come are printed
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_results: u64,
    /// The member of the reply that holds the array of results
    #[arg(long, value_name = "NAME")]
    results: Option<String>,
    /// The number of workers
    #[arg(long, value_name = "N", default_value_t = 1)]
    concurrency: usize,
    /// The least time between one worker's requests
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration)]
    rate_limit: Duration,
    /// How long to sleep after a 404, a 204 or an empty array
    #[arg(long = "sleep-404", value_name = "DURATION", default_value = "30s", value_parser = duration)]
    sleep_when_empty: Duration,
    /// A name for this consumer, sent in --id-header
    #[arg(long)]
    id: Option<String>,
    /// The header that carries --id
    #[arg(
        long,
        value_name = "NAME",
        default_value = "Worker-Id",
        requires = "id"
    )]
    id_header: String,
    /// Print one result at a time, in order, with a short pause between them
    #[arg(long)]
    sequential: bool,
    /// Read the bearer token from this file
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Send the token over plain HTTP even beyond loopback
    #[arg(long)]
    allow_http_token: bool,
    #[command(flatten)]
    http: HttpArgs,
    #[command(flatten)]
    body: BodyArgs,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        live::run(true, async |control| self.poll(control).await)
    }

    async fn poll(self, control: &Control) -> Result<(), Error> {
        let mut config = Config {
            max_results: self.max_results,
            concurrency: self.concurrency,
            rate_limit: self.rate_limit,
            sleep_when_empty: self.sleep_when_empty,
            sequential: self.sequential,
            results_member: self.results,
            token: token(self.token_file.as_deref())?,
            allow_http_token: self.allow_http_token,
            on_backoff: Some(Arc::new(|error, wait| {
                tell(format_args!("{error}; trying again in {wait:.1?}"))
            })),
            ..Config::new(self.host, self.path.unwrap_or_default())
        };
        self.http.apply(&mut config.http)?;
        self.body.apply(&mut config.http);
        config.http.headers.extend(
            self.id
                .map(|id| Header::new(&self.id_header, &id))
                .transpose()?,
        );
        let outcome = poll::write_lines(config, Path::new("-"), control).await;
        let Err(stopped) = outcome else {
            return Ok(());
        };
        rescue(&stopped);
        match stopped.error {
            // The signal that stopped this has most likely stopped the reader too.
            error @ Error::Io { .. } if control.is_stopped() => tell(error),
            error => return Err(error),
        }
        Ok(())
    }
}

fn token(file: Option<&Path>) -> Result<Option<String>, Error> {
    let wrong = |path: &Path, problem| Error::File {
        path: path.into(),
        problem,
    };
    let text = match file {
        Some(path) => std::fs::read_to_string(path)
            .map_err(|error| wrong(path, format!("cannot read: {error}")))?,
        None => env::var("HEADCOUNT_TOKEN").unwrap_or_default(),
    };
    match (text.trim_start_matches('\u{feff}').trim(), file) {
        ("", Some(path)) => Err(wrong(path, "holds no token".into())),
        ("", None) => Ok(None),
        (token, _) => Ok(Some(token.to_owned())),
    }
}

/// Keeps results that exist nowhere else: in a new file, or failing that on standard error.
fn rescue(stopped: &Stopped) {
    if stopped.unhandled.is_empty() {
        return;
    }
    let results = counted(stopped.unhandled.len() as u64, "unhandled result");
    let saved = env::current_dir().and_then(|folder| stopped.save(&folder));
    match saved.or_else(|_| stopped.save(&env::temp_dir())) {
        Ok(path) => tell(format_args!("saved {results} in {}", path.display())),
        Err(error) => {
            tell(format_args!("cannot save {results} ({error}):"));
            for line in stopped.lines() {
                tell(String::from_utf8_lossy(line.trim_ascii_end()));
            }
        }
    }
}
