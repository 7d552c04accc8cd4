use std::path::PathBuf;
use std::time::Duration;

use headcount_store::Replace;

use crate::engine::HttpConfig;

/// Where to write, and how hard to ask.
#[derive(Clone)]
pub struct Config {
    /// How requests are made.
    pub http: HttpConfig,
    /// The header file. Its journal has the same name, with `.journal` added.
    pub output: PathBuf,
    /// What to do about an earlier run's output and journal.
    pub existing: Existing,
    /// How many requests may be in flight.
    pub concurrency: usize,
    /// How many of them may be to one host.
    pub per_host: usize,
    /// The most requests per second to one IP address.
    pub address_rate: f64,
    /// Fetch only a part of the list.
    pub sample: Option<Sample>,
    /// Send an Authorization or Cookie header even if the list has several origins.
    pub allow_credentials: bool,
    /// Keep the values of cookies.
    pub keep_secrets: bool,
}

impl Config {
    /// 64 requests at a time, 2 to a host and 20 a second to an address, each with 10 seconds
    /// and one more try.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            http: HttpConfig {
                timeout: Duration::from_secs(10),
                retries: 1,
                ..HttpConfig::default()
            },
            output: output.into(),
            existing: Existing::Keep,
            concurrency: 64,
            per_host: 2,
            address_rate: 20.0,
            sample: None,
            allow_credentials: false,
            keep_secrets: false,
        }
    }
}

/// What to do about an earlier run's output and journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail, and leave them alone.
    Keep,
    /// Start again. Nothing but a header file is replaced.
    Replace,
    /// Keep their records, and fetch the URLs that they lack.
    Resume,
}

impl Existing {
    pub(super) fn replaces(self) -> Replace {
        if self == Self::Keep {
            Replace::Nothing
        } else {
            Replace::HeaderFile
        }
    }
}

/// A random draw from a list.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// How many URLs to draw.
    pub size: usize,
    /// The same seed draws the same URLs.
    pub seed: u64,
}
