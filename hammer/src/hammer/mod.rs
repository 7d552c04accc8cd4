//! Bulk GETs: each record's URL is requested, and the record is written with the body added.
//!
//! ```no_run
//! use headcount_hammer::Control;
//! use headcount_hammer::hammer::{Config, Hammer};
//!
//! # async fn example() -> Result<(), headcount_hammer::Error> {
//! let config = Config { tasks: 16, ..Config::default() };
//! let hammer = Hammer::open(config, "items", &b"1,http://localhost:8080/items/1\n"[..]).await?;
//! let output = Box::new(std::io::stdout());
//! let summary = hammer.run(("standard output", output), None, &Control::new()).await?;
//! assert_eq!(summary.written, 1);
//! # Ok(())
//! # }
//! ```

mod config;
mod csv;
mod files;
mod formats;
mod json_lines;
mod record;
mod writer;

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::pin::pin;
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::JoinSet;

pub use self::config::{Config, Destination, Format, Summary};
use self::files::{OutputFile, identity};
use self::formats::{Codec, Records};
use self::record::{Outcome, Record};
use self::writer::{Done, Writer};
use crate::control::Control;
use crate::engine::{ACCEPT_ANY, Engine, shown};
use crate::error::Error;
use crate::input::{Lines, read_ahead};
use crate::stdio::open_input;
use crate::task::{acquire, blocking, joined};
use crate::write_queue::WriteQueue;

/// Runs from one file to another, where `-` is standard input or output. `failed` gets the records
/// without a response. No output is emptied before the settings and the header row are checked.
pub async fn run_files(
    config: Config,
    input: &Path,
    output: &Path,
    failed: Option<&Path>,
    control: &Control,
) -> Result<Summary, Error> {
    let (name, input) = open_input(input)?;
    let mut in_use = Vec::from_iter(identity(&input));
    let opening = control.unless_stopped(Hammer::open(config, &name, input));
    let Some(hammer) = opening.await.transpose()? else {
        return Ok(Summary::default());
    };
    let output = OutputFile::open(output, &mut in_use)?;
    let failed = failed.map(|path| OutputFile::open(path, &mut in_use));
    let failed = failed.transpose()?;
    drop(in_use);
    let failed = failed.as_ref().map(OutputFile::emptied).transpose()?;
    match hammer.run(output.emptied()?, failed, control).await {
        Err(Error::Io { source, path, .. })
            if source.kind() == ErrorKind::BrokenPipe && path == output.name =>
        {
            Err(Error::OutputClosed)
        }
        outcome => outcome,
    }
}

/// An input that is ready to be run.
pub struct Hammer {
    config: Config,
    engine: Engine,
    records: Records,
}

impl Hammer {
    /// Checks the settings and reads the input's header row, so that the caller can wait with
    /// overwriting its output. `name` stands for the input in messages.
    pub async fn open(
        config: Config,
        name: &str,
        input: impl Read + Send + 'static,
    ) -> Result<Self, Error> {
        if config.status_field.as_ref() == Some(&config.response_field) {
            return Err(Error::Usage(
                "the status field and the response field need different names".into(),
            ));
        }
        let mut engine = Engine::new(config.http.clone(), ACCEPT_ANY, config.tasks)?;
        if config.keep_cookies {
            engine.keep_cookies();
        }
        let name = name.to_owned();
        blocking(move || {
            let records = Records::new(Lines::new(&name, Box::new(input))?, &config)?;
            Ok(Self {
                config,
                engine,
                records,
            })
        })
        .await
    }

    /// Runs to the end of the input. `failed` gets the records without a response, in the
    /// input's form. On an error, what had finished is written first.
    pub async fn run(
        self,
        output: Destination<'_>,
        failed: Option<Destination<'_>>,
        control: &Control,
    ) -> Result<Summary, Error> {
        let Self {
            config,
            engine,
            records,
        } = self;
        let control = control.child();
        control.begin(None);
        let writer = Writer::new(output, failed, &records.head, config.ordered)?;
        let (write_queue, writing) = WriteQueue::new(writer, control.clone());
        let tasks = engine.concurrency;
        let shared = Arc::new(Shared {
            name: records.name().to_owned(),
            codec: records.codec.clone(),
            window: config
                .ordered
                .then(|| Arc::new(Semaphore::new(64 + 4 * tasks))),
            input: Mutex::new(read_ahead(records.enumerate(), |(_, record)| {
                record.as_ref().map_or(0, Record::size)
            })?),
            ignore_failures: config.ignore_failures,
            engine,
            write_queue,
            control,
        });
        let mut workers: JoinSet<_> = (0..tasks).map(|_| shared.clone().work()).collect();
        drop(shared);
        let mut read = Ok(());
        while let Some(worker) = workers.join_next().await {
            read = read.and(joined(worker));
        }
        let (writer, written) = joined(writing.await);
        written.and(read)?;
        let mut summary = writer.summary;
        summary
            .first_failure
            .take_if(|error| !config.ignore_failures || error.is_local())
            .map_or(Ok(summary), Err)
    }
}

type Numbered = (usize, Result<Record, Error>);

struct Shared {
    name: String,
    engine: Engine,
    codec: Codec,
    input: Mutex<mpsc::Receiver<Numbered>>,
    /// Bounds how far an ordered run gets ahead of its slowest record.
    window: Option<Arc<Semaphore>>,
    write_queue: WriteQueue<Done>,
    ignore_failures: bool,
    control: Control,
}

impl Shared {
    async fn work(self: Arc<Self>) -> Result<(), Error> {
        while let Some(((position, record), mut place)) = self
            .control
            .unless_stopped(pin!(self.next()))
            .await
            .flatten()
        {
            let outcome = self.answer(record?).await;
            if let Outcome::Failed { error, .. } = &outcome
                && (!self.ignore_failures || error.is_local())
            {
                self.control.stop();
            }
            self.control.advance();
            let size = outcome.size();
            if let Some(place) = &mut place {
                // A large record takes a place for each MiB, as far as there are any.
                let window = place.semaphore().clone();
                let more = (size >> 20).min(window.available_permits()) as u32;
                window
                    .try_acquire_many_owned(more)
                    .into_iter()
                    .for_each(|more| place.merge(more));
            }
            self.write_queue
                .send(
                    Done {
                        position,
                        outcome,
                        _place: place,
                    },
                    size,
                )
                .await;
        }
        Ok(())
    }

    /// The next record, once its request may begin. One worker at a time waits for that, so a
    /// stopped run has asked for the input up to some point, and for none of the rest.
    async fn next(&self) -> Option<(Numbered, Option<OwnedSemaphorePermit>)> {
        let place = match &self.window {
            Some(window) => Some(acquire(window.clone(), 1).await),
            None => None,
        };
        let mut input = self.input.lock().await;
        let record = input.recv().await?;
        self.engine.wait_for_rate().await;
        (!self.control.is_stopped()).then_some((record, place))
    }

    async fn answer(&self, record: Record) -> Outcome {
        let Record {
            line,
            url,
            start,
            original,
        } = record;
        let error = match url {
            Ok(url) => match self.engine.get(&url, &self.control).await {
                Ok(response) => return self.codec.finish(start, &response),
                Err(source) => Error::Request {
                    place: format!("{}, line {line}: {}", self.name, shown(&url)),
                    source,
                },
            },
            Err(problem) => Error::Input {
                name: self.name.clone(),
                line,
                problem,
            },
        };
        Outcome::Failed {
            original,
            error: Box::new(error),
        }
    }
}
