//! What `fetch`, `hammer` and `poll` share: their options, and how they are run and stopped.

use std::path::PathBuf;
use std::time::Duration;

use headcount_console::{Failure, on_first_signal, progress_bar, tell};
use headcount_hammer::{Control, Error, HttpConfig};

/// Fewer than this do not hold the runtime, the files and one connection.
const FEWEST_DESCRIPTORS: u64 = 20;

/// Runs `job` with a control that the first signal stops.
pub fn run(
    quiet: bool,
    job: impl AsyncFnOnce(&Control) -> Result<(), Error>,
) -> Result<(), Failure> {
    if let Ok(limit @ ..FEWEST_DESCRIPTORS) = rlimit::increase_nofile_limit(u64::MAX) {
        return Err(Failure::Failed(format!(
            "only {limit} files may be open, and {FEWEST_DESCRIPTORS} are needed; raise `ulimit -n`"
        )));
    }
    let control = Control::with_progress(progress_bar(quiet));
    let stopper = control.clone();
    let stop = move || {
        stopper.stop();
        tell("finishing the work in hand; interrupt again to exit at once");
    };
    on_first_signal(stop, || control.block_on(job(&control)))
        .flatten()
        .map_err(failure)?;
    match control.is_stopped() {
        true => Err(Failure::Interrupted),
        false => Ok(()),
    }
}

pub fn failure(error: Error) -> Failure {
    match error {
        Error::Usage(message) => Failure::Usage(message),
        Error::OutputClosed => Failure::ClosedPipe,
        other => Failure::Failed(other.to_string()),
    }
}

/// Each command sets the defaults of `timeout` and `retries`.
#[derive(clap::Args)]
#[command(next_help_heading = "Requests")]
pub struct HttpArgs {
    // A string, because clap would repeat a value that it cannot parse, with any secret in it.
    /// Send this header, but never after a redirect to another origin. May be repeated
    #[arg(short = 'H', long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// The time allowed for one request, such as 500ms, 1.5s or 1m30s
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    /// Further tries after a transport error, 408, 429, 500, 502, 503 or 504
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
    /// The most requests per second, over all hosts
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Also trust the certificates in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Accept any certificate
    #[arg(long)]
    insecure: bool,
    /// How many redirects to follow
    #[arg(long, value_name = "N", default_value_t = 20)]
    max_redirects: u32,
    /// Offer HTTP/2 to https servers (the default)
    #[arg(long, overrides_with = "http1")]
    http2: bool,
    /// Offer only HTTP/1.1; fetch then records no :version
    #[arg(long = "http1.1")]
    http1: bool,
    /// Let redirects, and names in fetch's list, lead to private addresses
    #[arg(long)]
    allow_private: bool,
}

impl HttpArgs {
    pub fn apply(self, config: &mut HttpConfig) -> Result<(), Error> {
        config.headers = self
            .header
            .iter()
            .map(|line| line.parse())
            .collect::<Result<_, _>>()?;
        if let Some(timeout) = self.timeout {
            (config.timeout, config.connect_timeout) = (timeout, None);
        }
        config.retries = self.retries.unwrap_or(config.retries);
        config.rate = self.rate;
        config.ca_file = self.ca_file;
        config.insecure = self.insecure;
        config.http2 = !self.http1;
        config.max_redirects = self.max_redirects;
        config.allow_private = self.allow_private;
        Ok(())
    }
}

/// The option of the commands that read bodies.
#[derive(clap::Args)]
pub struct BodyArgs {
    /// The largest body in MiB, both as sent and decompressed
    #[arg(long, value_name = "MIB", default_value_t = 32)]
    max_body: u16,
}

impl BodyArgs {
    pub fn apply(self, config: &mut HttpConfig) {
        config.max_body = usize::from(self.max_body).saturating_mul(1 << 20);
    }
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .map_err(|_| "write a duration with its unit, as in 500ms, 1.5s or 1m30s")
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations_need_a_unit() {
        for (text, milliseconds) in [
            ("500ms", Some(500)),
            ("1.5s", Some(1500)),
            ("1m30s", Some(90_000)),
            ("0", Some(0)),
            ("5", None),
            ("-1s", None),
        ] {
            assert_eq!(
                super::duration(text).ok().map(|time| time.as_millis()),
                milliseconds,
                "{text}"
            );
        }
    }
}
