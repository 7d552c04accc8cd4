use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::http::{BodyArgs, HttpArgs, duration};
use super::process::{counted, tell};
use crate::poll::{self, Config, Handled};
use crate::{Control, Error, Header, json};

const EXAMPLES: &str = "\
The bearer token comes from HEADCOUNT_TOKEN or --token-file.

Example:
  headcount poll --host queue.example --path '/urls?limit={max}' | headcount fetch - live.gz";

/// Take results from an HTTP queue, and print one on each line
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("timeout", |arg| arg.default_value("3s")),
    mut_arg("retries", |arg| arg.help("Give up after this many further failures in a row [default: never]")),
)]
pub struct PollArgs {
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

impl PollArgs {
    pub(super) async fn run(self, control: &Control) -> Result<(), Error> {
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
        poll::run(config, control, print).await.map_err(|stopped| {
            rescue(&stopped.unhandled);
            stopped.error
        })
    }
}

fn token(file: Option<&Path>) -> Result<Option<String>, Error> {
    let text = match file {
        Some(path) => std::fs::read_to_string(path).map_err(Error::io("read", path))?,
        None => env::var("HEADCOUNT_TOKEN").unwrap_or_default(),
    };
    match (text.trim_start_matches('\u{feff}').trim(), file) {
        ("", Some(path)) => Err(Error::file(path, "holds no token")),
        ("", None) => Ok(None),
        (token, _) => Ok(Some(token.to_owned())),
    }
}

fn print(result: &[u8]) -> Handled {
    Ok(io::stdout()
        .write_all(&line(result))
        .map_err(Error::io("write", "standard output"))?)
}

/// A string as its text, unless that would take several lines. Anything else as JSON.
fn line(result: &[u8]) -> Vec<u8> {
    let text = str::from_utf8(result)
        .ok()
        .and_then(json::string)
        .filter(|text| !text.contains(['\n', '\r']));
    let mut line = Vec::with_capacity(result.len() + 1);
    json::write_on_one_line(&mut line, text.as_deref().map_or(result, str::as_bytes));
    line.push(b'\n');
    line
}

/// Keeps results that exist nowhere else: in a new file, or failing that on standard error.
fn rescue(results: &[Vec<u8>]) {
    if results.is_empty() {
        return;
    }
    let lines: Vec<u8> = results.iter().flat_map(|result| line(result)).collect();
    let save = |folder: PathBuf| {
        let mut file = tempfile::Builder::new()
            .prefix("headcount-unhandled-")
            .suffix(".txt")
            .tempfile_in(folder)?;
        file.write_all(&lines)?;
        file.as_file().sync_all()?;
        io::Result::Ok(file.keep()?.1)
    };
    let results = counted(results.len() as u64, "unhandled result");
    match env::current_dir()
        .and_then(save)
        .or_else(|_| save(env::temp_dir()))
    {
        Ok(path) => tell(format_args!("saved {results} in {}", path.display())),
        Err(error) => tell(format_args!(
            "cannot save {results} ({error}):\n{}",
            String::from_utf8_lossy(&lines)
        )),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_result_is_one_line() {
        for (result, line) in [
            (r#""http:\/\/a.example/\u00e9""#, "http://a.example/é\n"),
            (r#""two\nlines""#, "\"two\\nlines\"\n"),
            ("{\r\n  \"a b\": 1.10\n}", "{\"a b\": 1.10}\n"),
        ] {
            assert_eq!(super::line(result.as_bytes()), line.as_bytes());
        }
    }
}
