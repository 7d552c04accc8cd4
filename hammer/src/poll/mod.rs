//! A consumer for a queue that gives up a few results on each GET.
//!
//! ```no_run
//! use headcount_hammer::{Control, poll};
//!
//! # async fn example() -> Result<(), poll::Stopped> {
//! let config = poll::Config::new("queue.example", "/jobs?limit={max}");
//! poll::run(config, &Control::new(), |result: &[u8]| {
//!     println!("{}", str::from_utf8(result)?);
//!     Ok(())
//! })
//! .await
//! # }
//! ```

mod config;
mod consumer;
mod lines;
mod reply;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use url::Url;

pub use self::config::{Config, OnBackoff};
use self::consumer::Consumer;
pub use self::consumer::{Handled, Stopped};
use self::lines::LineWriter;
use self::reply::Reply;
use crate::control::Control;
use crate::engine::{Engine, Response, backoff, retry_after, shown};
use crate::error::Error;
use crate::failure::{Cause, Failure};
use crate::stdio::open_output;
use crate::task::{blocking, joined, lock};

const SEQUENTIAL_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);

/// Appends each result to `output` as a line, where `-` is standard output. A string is written
/// as its text unless it holds a line break, and anything else as JSON. If the output is a pipe, a
/// worker asks for more only when that has been read.
pub async fn write_lines(config: Config, output: &Path, control: &Control) -> Result<(), Stopped> {
    let (name, file) = open_output(output)?;
    consume(config, control, Box::new(LineWriter::new(name, file))).await
}

/// Calls `callback` with the JSON text of each result, until `control` is stopped or something
/// fails. The callback may block, and several workers may call it at once unless
/// [`Config::sequential`] is set. Every result is given to it or returned in the error.
pub async fn run(
    config: Config,
    control: &Control,
    callback: impl Fn(&[u8]) -> Handled + Send + Sync + 'static,
) -> Result<(), Stopped> {
    consume(config, control, Box::new(callback)).await
}

async fn consume(
    config: Config,
    control: &Control,
    consumer: Box<dyn Consumer>,
) -> Result<(), Stopped> {
    let (url, engine) = config.prepare()?;
    let poller = Arc::new(Poller {
        config,
        url,
        engine,
        consumer,
        control: control.child(),
        delivering: tokio::sync::Mutex::new(()),
        failed: Mutex::default(),
    });
    let workers = (0..poller.engine.concurrency).map(|_| poller.clone().work());
    let mut workers: JoinSet<_> = workers.collect();
    while let Some(worker) = workers.join_next().await {
        joined(worker);
    }
    let Failures {
        error, unhandled, ..
    } = std::mem::take(&mut *lock(&poller.failed));
    error.map_or(Ok(()), |error| Err(Stopped { error, unhandled }))
}

struct Poller {
    config: Config,
    url: Url,
    engine: Engine,
    consumer: Box<dyn Consumer>,
    control: Control,
    /// Held over a whole reply in a sequential run. Workers get it in the order they asked.
    delivering: tokio::sync::Mutex<()>,
    failed: Mutex<Failures>,
}

/// What has gone wrong in any worker.
#[derive(Default)]
struct Failures {
    error: Option<Error>,
    callback_failed: bool,
    unhandled: Vec<Vec<u8>>,
}

/// The outcome of one request.
enum Answer {
    Reply(Reply),
    /// A failure that may pass, with the wait that the queue asked for.
    Retry(Error, Duration),
    Fatal(Error),
}

impl Poller {
    async fn work(self: Arc<Self>) {
        let mut failures = 0;
        while self
            .control
            .unless_stopped(self.engine.wait_for_rate())
            .await
            .is_some()
        {
            let answer = self.ask().await;
            let answered = Instant::now();
            let wait = match answer {
                Answer::Reply(reply) => {
                    failures = 0;
                    let wait = if reply.results.is_empty() {
                        self.config.sleep_when_empty
                    } else {
                        Duration::ZERO
                    };
                    self.clone().deliver(reply).await;
                    wait
                }
                Answer::Retry(error, asked) if failures < self.config.http.retries => {
                    let wait = asked.min(LONGEST_RETRY_AFTER) + backoff(failures);
                    failures += 1;
                    self.config
                        .on_backoff
                        .iter()
                        .for_each(|notify| notify(&error, wait));
                    wait
                }
                Answer::Retry(error, _) | Answer::Fatal(error) => {
                    return self.fail(error, Vec::new());
                }
            };
            self.control
                .sleep(
                    wait.max(self.config.rate_limit)
                        .saturating_sub(answered.elapsed()),
                )
                .await;
        }
    }

    async fn ask(&self) -> Answer {
        let Response { head, body } = match self.engine.get(&self.url, &self.control).await {
            Ok(response) => response,
            Err(source) => {
                let (place, cause) = (shown(&self.url), source.cause);
                let is_fatal = cause == Cause::PROXY_LOGIN
                    || matches!(
                        cause.failure,
                        Failure::TooLarge | Failure::Redirects | Failure::Private
                    );
                let was_sent = cause == Cause::RESPONSE_TIMEOUT
                    || matches!(cause.failure, Failure::Protocol | Failure::TooLarge);
                let error = match was_sent {
                    true => Error::ReplyLost { place, source },
                    false => Error::Request { place, source },
                };
                return if is_fatal {
                    Answer::Fatal(error)
                } else {
                    Answer::Retry(error, Duration::ZERO)
                };
            }
        };
        let error = || Error::Status {
            url: shown(&self.url),
            status: head.status,
        };
        match head.status {
            404 => Answer::Reply(Reply::default()),
            200..300 => {
                let media_type =
                    String::from_utf8_lossy(head.first("content-type").unwrap_or_default())
                        .to_lowercase();
                let is_lines = media_type.contains("ndjson") || media_type.contains("jsonl");
                Answer::Reply(Reply::parse(
                    &body,
                    self.config.results_member.as_deref(),
                    is_lines,
                ))
            }
            408 | 429 | 500..600 => Answer::Retry(error(), retry_after(&head)),
            _ => Answer::Fatal(error()),
        }
    }

    async fn deliver(self: Arc<Self>, reply: Reply) {
        if let Some(problem) = reply.problem {
            self.fail(Error::Reply(problem), reply.unreadable);
        }
        let _turn = match self.config.sequential {
            true => Some(self.delivering.lock().await),
            false => None,
        };
        let poller = self.clone();
        blocking(move || {
            reply
                .results
                .iter()
                .for_each(|result| poller.hand_over(result));
            if let Err(Stopped { error, unhandled }) =
                poller.consumer.wait_until_taken(&poller.control)
            {
                poller.fail(error, unhandled);
            }
        })
        .await;
    }

    fn hand_over(&self, result: &[u8]) {
        if let failed @ Failures {
            callback_failed: true,
            ..
        } = &mut *lock(&self.failed)
        {
            return failed.unhandled.push(result.into());
        }
        if let Err(error) = self.consumer.take(result, &self.control) {
            lock(&self.failed).callback_failed = true;
            self.fail(Error::Callback(error), vec![result.into()]);
        } else if self.config.sequential {
            std::thread::sleep(SEQUENTIAL_PAUSE);
        }
    }

    fn fail(&self, error: Error, unhandled: Vec<Vec<u8>>) {
        self.control.stop();
        let mut failed = lock(&self.failed);
        failed.error.get_or_insert(error);
        failed.unhandled.extend(unhandled);
    }
}
