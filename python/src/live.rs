//! The calls that make requests: `fetch` and `check`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use headcount::Site;
use headcount_analyses::Check;
use headcount_convert::{OutputKind, check_output};
use headcount_hammer::fetch::{Config, Existing, List, Sample, Summary};
use headcount_hammer::{Control, Header};
use pyo3::prelude::*;

use crate::arguments::{Reading, add_each, filtered, number};
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::results::Findings;
use crate::task::{self, Link, Watcher};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Requests {
    headers: Vec<(String, String)>,
    timeout: f64,
    retries: i64,
    rate: Option<f64>,
    ca_file: Option<PathBuf>,
    insecure: bool,
    max_redirects: i64,
    http2: bool,
    allow_private: bool,
}

impl Requests {
    fn fetch<T>(self, mut config: Config, list: List, link: &Link<T>) -> Result<Summary> {
        let http = &mut config.http;
        for (name, value) in &self.headers {
            http.headers.push(Header::new(name, value)?);
        }
        http.timeout = Duration::try_from_secs_f64(self.timeout)
            .map_err(|_| Error::usage(format!("timeout={}: give seconds", self.timeout)))?;
        http.retries = number("retries", self.retries)?;
        http.max_redirects = number("max_redirects", self.max_redirects)?;
        (http.rate, http.ca_file, http.insecure) = (self.rate, self.ca_file, self.insecure);
        (http.http2, http.allow_private) = (self.http2, self.allow_private);

        let control = Control::with_progress(link.progress());
        Ok(control.block_on(headcount_hammer::fetch::run(config, list, &control))??)
    }
}

#[derive(FromPyObject)]
enum Urls {
    Listed(Vec<String>),
    /// One URL, or a file of them.
    Path(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Fetch {
    urls: Urls,
    output: PathBuf,
    resume: bool,
    force: bool,
    sample: Option<i64>,
    seed: i64,
    concurrency: i64,
    per_host: i64,
    address_rate: f64,
    allow_credentials: bool,
    keep_secrets: bool,
    requests: Requests,
}

impl Fetch {
    fn config(&self) -> Result<Config> {
        let seed = number("seed", self.seed)?;
        let sample = |size| match number("sample", size)? {
            0 => Err(Error::usage("sample=0: give 1 or more")),
            size => Ok(Sample { size, seed }),
        };
        Ok(Config {
            existing: match (self.resume, self.force) {
                (true, true) => return Err(Error::usage("give resume or force, and not both")),
                (true, _) => Existing::Resume,
                (_, true) => Existing::Replace,
                _ => Existing::Keep,
            },
            concurrency: number("concurrency", self.concurrency)?,
            per_host: number("per_host", self.per_host)?,
            address_rate: self.address_rate,
            sample: self.sample.map(sample).transpose()?,
            allow_credentials: self.allow_credentials,
            keep_secrets: self.keep_secrets,
            ..Config::new(&self.output)
        })
    }
}

/// Gives the numbers of URLs and responses, and the failures by their `:error`.
#[pyfunction]
pub fn fetch(
    py: Python<'_>,
    job: Fetch,
    watcher: Watcher,
) -> PyResult<(u64, u64, BTreeMap<String, u64>)> {
    task::run(py, watcher, move |link| {
        let (list, read) = match &job.urls {
            Urls::Listed(urls) => (List::of_urls(urls)?, None),
            Urls::Path(path) => (List::open(path)?, Some(path.clone())),
        };
        check_output(&job.output, OutputKind::HeaderFile, read.as_slice())?;
        let config = job.config()?;
        let summary = job.requests.fetch(config, list, link)?;
        summary.check(&job.output)?;
        let notes = summary.notes();
        Ok(((summary.urls, summary.responses, summary.errors), notes))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Checking {
    /// URLs and paths.
    inputs: Vec<PathBuf>,
    datasets: Vec<Py<Dataset>>,
    baseline: Option<Py<Dataset>>,
    filters: Vec<String>,
    ignore: Vec<String>,
    require: Vec<String>,
    allow_credentials: bool,
    reading: Reading,
    requests: Requests,
}

#[pyfunction]
pub fn check(py: Python<'_>, job: Checking, watcher: Watcher) -> PyResult<Findings> {
    let check = add_each(Check::new(), &job.ignore, Check::ignore)?;
    let check = add_each(check, &job.require, Check::require)?;
    let (query, mut options) = (filtered(&job.filters)?, job.reading.args()?.options());
    task::run(py, watcher, move |link| {
        options.progress = link.progress();
        let fetch = |mut config: Config, list| {
            config.allow_credentials = job.allow_credentials;
            job.requests.fetch(config, list, link)
        };
        let site = Site::new(job.inputs)?.open(&options, fetch)?;
        let open = Vec::from_iter(job.datasets.iter().map(|it| it.get().for_task(link)));
        let datasets = Vec::from_iter(site.datasets().into_iter().chain(&open));
        let baseline = job.baseline.map(|it| it.get().for_task(link));
        let diagnostics = check.run(&datasets, baseline.as_ref(), &query)?;
        Ok((Findings(diagnostics), Vec::new()))
    })
}
