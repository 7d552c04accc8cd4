//! A list's entries, checked and sampled.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use url::Url;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::config::{Config, Sample};
use super::entry::Entry;
use super::parser::{Parser, Skipped};
use crate::engine::Header;
use crate::engine::same_origin;
use crate::error::Error;
use crate::input::{Lines, quoted};
use crate::stdio::{is_pipe, open_input};

/// A list of URLs: one URL or host on each line, or CSV or JSON Lines with a field for it.
pub struct List {
    pub(super) name: String,
    is_pipe: bool,
    source: Source,
}

enum Source {
    /// It can be read twice.
    File(File),
    Stream(Box<dyn Read + Send>),
    Urls(Vec<Entry>),
}

pub(super) type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;

impl List {
    /// The list at `path`, or on standard input if that is `-`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (name, file) = open_input(path)?;
        let kind = file
            .metadata()
            .map_err(Error::io("read", &name))?
            .file_type();
        let is_pipe = is_pipe(&file);
        let source = if kind.is_file() {
            Source::File(file)
        } else {
            Source::Stream(Box::new(file))
        };
        Ok(Self {
            name,
            is_pipe,
            source,
        })
    }

    /// A list of these URLs or hosts. Each is taken whole, whatever commas it holds.
    pub fn of_urls(urls: &[impl AsRef<str>]) -> Result<Self, Error> {
        let parse = |text: &str| {
            let text_shown = quoted(text.as_bytes());
            let wrong = || Error::Usage(format!("{text_shown} is not an http or https URL"));
            Entry::parse(text).ok_or_else(wrong)
        };
        let entries = urls.iter().map(|text| parse(text.as_ref()));
        Ok(Self {
            name: "URLs".into(),
            is_pipe: false,
            source: Source::Urls(entries.collect::<Result<_, _>>()?),
        })
    }

    /// A list that is read as a pipe is. `name` stands for it in messages.
    pub fn pipe(name: &str, reader: impl Read + Send + 'static) -> Self {
        Self {
            name: name.to_owned(),
            is_pipe: true,
            source: Source::Stream(Box::new(reader)),
        }
    }

    /// A pipe is read to its end even after the run is stopped, since its writer may hold work
    /// that exists nowhere else.
    pub fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// The entries to fetch, and their number if it is known. A file is read through first, so
    /// that a fault in it shows before any request is made.
    pub(super) fn entries(
        self,
        config: &Config,
        skipped: Arc<Mutex<Skipped>>,
    ) -> Result<(Entries, Option<u64>), Error> {
        let name = &self.name;
        let one_origin =
            !config.allow_credentials && config.http.headers.iter().any(Header::is_credential);
        let read = |source, skipped| {
            Ok::<_, Error>(checked(
                Parser::new(Lines::new(name, source)?, skipped),
                one_origin,
            ))
        };
        let mut total = None;
        let source: Box<dyn Read + Send> = match self.source {
            Source::Urls(urls) => {
                let total = urls.len() as u64;
                return Ok((Box::new(urls.into_iter().map(Ok)), Some(total)));
            }
            Source::Stream(stream) => stream,
            Source::File(file) if config.sample.is_some() => Box::new(file),
            Source::File(mut file) => {
                let failed = Error::io("read", name);
                let start = file.stream_position().map_err(&failed)?;
                let copy: Box<dyn Read + Send> = Box::new(file.try_clone().map_err(&failed)?);
                total = Some(
                    read(copy, Arc::default())?
                        .try_fold(0, |count, entry| entry.map(|_| count + 1))?,
                );
                file.seek(SeekFrom::Start(start)).map_err(&failed)?;
                Box::new(file)
            }
        };
        let entries = read(source, skipped)?;
        let Some(sample) = config.sample else {
            return Ok((entries, total));
        };
        let drawn = draw(entries, sample)?;
        let total = drawn.len() as u64;
        Ok((Box::new(drawn.into_iter().map(Ok)), Some(total)))
    }
}

/// The parser's entries. With `one_origin`, a second origin is an error.
fn checked(mut parser: Parser, one_origin: bool) -> Entries {
    let mut first: Option<Url> = None;
    Box::new(std::iter::from_fn(move || {
        match parser.next().transpose()? {
            Ok(entry)
                if one_origin
                    && !same_origin(first.get_or_insert_with(|| entry.url.clone()), &entry.url) =>
            {
                let problem = "the list has several origins, and all would get the Authorization or \
                           Cookie header; --allow-credentials permits that";
                Some(Err(Error::Usage(problem.into())))
            }
            entry => Some(entry),
        }
    }))
}

/// The entries whose URLs hash lowest, in the list's order. So a seed draws the same sites from a
/// list in any order, and mostly the same from next month's.
fn draw(entries: Entries, sample: Sample) -> Result<Vec<Entry>, Error> {
    let mut lowest = BTreeMap::new();
    for (position, entry) in entries.enumerate() {
        let entry = entry?;
        lowest.insert(
            (
                xxh3_64_with_seed(entry.url.as_str().as_bytes(), sample.seed),
                position,
            ),
            entry,
        );
        if lowest.len() > sample.size {
            lowest.pop_last();
        }
    }
    let mut drawn: Vec<_> = lowest.into_iter().collect();
    drawn.sort_unstable_by_key(|&((_, position), _)| position);
    Ok(drawn.into_iter().map(|(_, entry)| entry).collect())
}
