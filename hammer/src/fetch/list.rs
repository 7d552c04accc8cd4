//! Where the URLs come from.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::entry::{Entry, has_scheme};
use super::parser::IsReady;
use crate::engine::url_fault;
use crate::error::Error;
use crate::input::quoted;
use crate::os::{is_pipe, is_readable_within, is_regular};
use crate::stdio::open_input;

/// How long a line that can be read in two ways waits for the next, which may settle it.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A list of URLs: one URL or host on each line, or CSV or JSON with a field for it.
pub struct List {
    pub(super) name: String,
    pub(super) source: Source,
}

pub(super) enum Source {
    /// It can be read twice.
    File(File),
    /// What is read from it exists nowhere else. Unlike a terminal, a pipe has a writer that may
    /// hold more URLs when the run is stopped.
    Stream {
        reader: Box<dyn Read + Send>,
        is_pipe: bool,
        is_ready: IsReady,
    },
    Urls(Vec<Entry>),
}

impl List {
    /// The list at `path`, or on standard input if that is `-`. A `path` that begins with a scheme
    /// such as `https://` is a list of that one URL.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if let Some(url) = path.to_str().filter(|text| has_scheme(text)) {
            return Self::of_urls(&[url]);
        }
        let (name, file) = open_input(path).map_err(|error| match path.try_exists() {
            Ok(false) => Error::file(
                path,
                "cannot read: no such file; give a list, or one URL with its https://",
            ),
            _ => error,
        })?;
        let source = match is_regular(&file) {
            true => Source::File(file),
            false => {
                let file = Arc::new(file);
                Source::Stream {
                    reader: Box::new(file.clone()),
                    is_pipe: is_pipe(&file),
                    is_ready: Box::new(move || is_readable_within(&file, LONGEST_PAUSE)),
                }
            }
        };
        Ok(Self { name, source })
    }

    /// A list of these URLs or hosts. Each is taken whole, whatever commas it holds.
    pub fn of_urls(urls: &[impl AsRef<str>]) -> Result<Self, Error> {
        let parse = |text: &str| {
            let shown = quoted(text.as_bytes());
            let wrong = || Error::Usage(format!("{shown} {}", url_fault(text.as_bytes())));
            Entry::parse(text).ok_or_else(wrong)
        };
        let entries = urls.iter().map(|text| parse(text.as_ref()));
        Ok(Self {
            name: "URLs".into(),
            source: Source::Urls(entries.collect::<Result<_, _>>()?),
        })
    }

    /// A list that is read as a pipe is. `name` stands for it in messages.
    pub fn pipe(name: &str, reader: impl Read + Send + 'static) -> Self {
        Self {
            name: name.to_owned(),
            source: Source::Stream {
                reader: Box::new(reader),
                is_pipe: true,
                is_ready: Box::new(|| true),
            },
        }
    }
}
