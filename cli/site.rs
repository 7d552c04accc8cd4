//! The inputs of `check`, which may be URLs as well as files.

use std::path::{Path, PathBuf};

use headcount_hammer::fetch::{Config, List, Summary};
use headcount_runner::{Dataset, Error, Inputs, Options, Query, Secrets};
use tempfile::TempDir;

use crate::paths::is_missing;

/// URLs, and files or folders.
pub struct Site {
    urls: Vec<String>,
    /// The inputs that are not URLs.
    pub files: Vec<PathBuf>,
}

/// A site's responses. Those that were fetched are in a temporary file until this is dropped.
pub struct OpenSite {
    datasets: Vec<Dataset>,
    _folder: Option<TempDir>,
}

/// Why a site's responses cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    /// A file cannot be read.
    #[error(transparent)]
    Read(#[from] Error),
    /// A URL is mistyped.
    #[error(transparent)]
    Url(#[from] headcount_hammer::Error),
    /// Some URLs gave no response.
    #[error("no response from {0}")]
    NoResponse(String),
}

impl Site {
    /// Tells URLs from files, and fails on an input that is neither.
    pub fn new(inputs: Vec<PathBuf>) -> Result<Self, Error> {
        let (urls, files): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|it| is_url(it));
        if let Some(missing) = files.iter().find(|file| is_missing(file)) {
            return Err(Error::Input(headcount_convert::Error::Input {
                path: missing.display().to_string(),
                cause: "no such file, and a URL must start with https:// or http://".into(),
            }));
        }
        let urls = urls.iter().map(|url| url.display().to_string()).collect();
        Ok(Self { urls, files })
    }

    /// Opens the files, and has `fetch` get the URLs. It fails unless each leads to a response.
    pub fn open<E: From<SiteError>>(
        &self,
        options: &Options,
        fetch: impl FnOnce(Config, List) -> Result<Summary, E>,
    ) -> Result<OpenSite, E> {
        let (mut datasets, mut folder) = (Vec::new(), None);
        if !self.files.is_empty() {
            datasets.push(open(&self.files, options.clone()).map_err(SiteError::Read)?);
        }
        if !self.urls.is_empty() {
            let list = List::of_urls(&self.urls).map_err(SiteError::Url)?;
            let made = TempDir::new().map_err(|error| SiteError::Read(error.into()))?;
            let path = folder.insert(made).path().join("fetched.gz");
            let config = Config {
                keep_secrets: options.secrets == Secrets::Keep,
                ..Config::new(&path)
            };
            datasets.insert(0, fetched(path, &fetch(config, list)?, options)?);
        }
        Ok(OpenSite {
            datasets,
            _folder: folder,
        })
    }
}

impl OpenSite {
    /// One for the URLs and one for the files, where there are any.
    pub fn datasets(&self) -> Vec<&Dataset> {
        self.datasets.iter().collect()
    }
}

/// A URL of another scheme counts too, so that the error says what is wrong with it.
fn is_url(input: &Path) -> bool {
    input.to_str().is_some_and(|text| text.contains("://")) && !input.exists()
}

fn open(paths: &[PathBuf], options: Options) -> Result<Dataset, Error> {
    Ok(Dataset::new(Inputs::list(paths)?, options))
}

/// The file that a fetch wrote, if it has a response for every URL.
fn fetched(path: PathBuf, summary: &Summary, options: &Options) -> Result<Dataset, SiteError> {
    if let Some(urls) = summary.unreachable_urls() {
        return Err(SiteError::NoResponse(urls));
    }
    let options = Options {
        first: None,
        ..options.clone()
    };
    let dataset = open(&[path], options)?;
    if summary.errors.is_empty() {
        return Ok(dataset);
    }
    let causes = dataset.top(":cause", &Query::new().filter(":error")?.by(":url")?)?;
    let urls = causes.tables.iter().flat_map(|table| &table.group);
    // A query may hold a token, and this message may reach a public log.
    let shown = |url: String| url.split(['?', '#']).take(1).collect::<String>();
    let urls = Vec::from_iter(urls.flatten().map(ToString::to_string).map(shown)).join(", ");
    Err(SiteError::NoResponse(urls + &summary.advice()))
}
