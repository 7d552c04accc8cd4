//! URLs as the inputs of a command.

use std::path::{Path, PathBuf};

use headcount_console::Failure;
use headcount_convert::cli::ReadArgs;
use headcount_hammer::fetch::{self, Config, List, Summary};
use headcount_runner::{Dataset, Error, Inputs, Options, Query};
use tempfile::TempDir;

use crate::fetch::advice;
use crate::live::{self, HttpArgs, counted};

/// The responses, which are in a temporary file until this is dropped.
pub struct Fetched {
    pub dataset: Dataset,
    _folder: TempDir,
}

/// A URL of another scheme counts too, so that the error says what is wrong with it.
pub fn is_url(input: &Path) -> bool {
    input.to_str().is_some_and(|text| text.contains("://")) && !input.exists()
}

/// Fetches as `fetch` does, but fails unless every URL leads to a response.
pub fn fetch_all(urls: &[PathBuf], http: HttpArgs, read: &ReadArgs) -> Result<Fetched, Failure> {
    let urls = Vec::from_iter(urls.iter().map(|url| url.to_string_lossy()));
    let list = List::of_urls(&urls).map_err(live::failure)?;
    let folder = TempDir::new().map_err(Error::Temporary)?;
    let path = folder.path().join("fetched.gz");
    let mut summary = Summary::default();
    live::run(read.quiet, async |control| {
        let mut config = Config::new(&path);
        config.keep_secrets = read.keep_secrets;
        http.apply(&mut config.http)?;
        summary = fetch::run(config, list, control).await?;
        Ok(())
    })?;
    if summary.unreachable > 0 {
        return Err(Failure::Failed(format!(
            "no response from {} that this machine has no route to, or that its proxy forbids",
            counted(summary.unreachable, "URL")
        )));
    }
    let options = Options {
        first: None,
        ..read.options()
    };
    let dataset = Dataset::new(Inputs::list([path]).map_err(Error::from)?, options);
    if !summary.errors.is_empty() {
        let causes = dataset.top(":cause", &Query::new().filter(":error")?.by(":url")?)?;
        let urls = causes.tables.iter().flat_map(|table| &table.group);
        let urls = Vec::from_iter(urls.flatten().map(ToString::to_string)).join(", ");
        let message = format!("no response from {urls}{}", advice(&summary));
        return Err(Failure::Failed(message));
    }
    Ok(Fetched {
        dataset,
        _folder: folder,
    })
}
