//! Library calls that run on a thread of their own.
//!
//! The caller's thread waits without the GIL, and is the only one that ever enters the interpreter.
//! It hears Ctrl-C, draws the progress and runs Python analyses, so those behave as any other Python
//! code does, and no thread of ours is left inside the interpreter when that shuts down.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use headcount_runner::{Progress, Unit};
use pyo3::prelude::*;

use crate::error::{Error, Result};

/// How often a waiting thread looks for signals and shows progress.
const TICK: Duration = Duration::from_millis(50);

/// A `headcount._progress.Watcher`.
pub type Watcher = Py<PyAny>;

type Call = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Event<T> {
    Item(T),
    Call(Call),
    /// With advice for the user.
    End(Result<Vec<String>>),
}

/// The work's side of a [`Task`].
pub struct Link<T> {
    events: SyncSender<Event<T>>,
    status: Arc<Status>,
}

impl<T> Link<T> {
    pub fn progress(&self) -> Arc<dyn Progress> {
        self.status.clone()
    }

    /// Hands over a result, and says whether more are wanted.
    pub fn send(&self, item: T) -> bool {
        self.events.send(Event::Item(item)).is_ok()
    }

    /// Has the caller's thread run `call`. `None` if that raised, which cancels the task.
    pub fn in_python<R: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<R> + Send + 'static,
    ) -> Option<R> {
        let (sender, reply) = mpsc::sync_channel(1);
        let call = move |py: Python<'_>| call(py).map(|result| drop(sender.send(result)));
        self.events.send(Event::Call(Box::new(call))).ok()?;
        reply.recv().ok()
    }
}

/// Work that gives any number of results. Dropping it cancels the work.
pub struct Task<T> {
    events: Receiver<Event<T>>,
    status: Arc<Status>,
    watcher: Watcher,
    shown: Instant,
    has_ended: bool,
    process: u32,
}

/// Runs work that gives one result, and advice.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    watcher: Watcher,
    work: impl FnOnce(&Link<T>) -> Result<(T, Vec<String>)> + Send + 'static,
) -> PyResult<T> {
    let mut task = Task::start(watcher, |link| {
        let (result, advice) = work(link)?;
        link.send(result);
        Ok(advice)
    })?;
    let result = task.next(py)?;
    task.next(py)?;
    Ok(result.expect("work that succeeds has sent its result"))
}

impl<T: Send + 'static> Task<T> {
    pub fn start(
        watcher: Watcher,
        work: impl FnOnce(&Link<T>) -> Result<Vec<String>> + Send + 'static,
    ) -> Result<Self> {
        keep_freed_blocks();
        let ((sender, events), status) = (mpsc::sync_channel(1), Arc::<Status>::default());
        let link = Link {
            events: sender,
            status: Arc::clone(&status),
        };
        let thread = thread::Builder::new().name("headcount".into());
        let started = thread.spawn(move || drop(link.events.send(Event::End(work(&link)))));
        started.map_err(|error| Error::runtime(format!("cannot start a thread: {error}")))?;
        Ok(Self {
            events,
            status,
            watcher,
            shown: Instant::now(),
            has_ended: false,
            process: process::id(),
        })
    }

    /// The next result, or `None` after the last. After an exception the work has stopped.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        if self.has_ended {
            return Ok(None);
        }
        self.check_process()?;
        let next = self.serve(py);
        if !matches!(next, Ok(Some(_))) {
            self.has_ended = true;
            let stopped = self.stop(py);
            self.watcher.call_method0(py, "close")?;
            stopped?;
        }
        next
    }

    /// Like [`next`](Self::next), on a thread that must not enter the interpreter.
    pub fn next_unwatched(&mut self) -> Result<Option<T>> {
        self.check_process()?;
        while !self.has_ended {
            match self.events.recv().map_err(|_| panicked())? {
                Event::Item(item) => return Ok(Some(item)),
                Event::Call(_) => {}
                Event::End(end) => {
                    self.has_ended = true;
                    end?;
                }
            }
        }
        Ok(None)
    }

    fn serve(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        loop {
            let event = self.wait(py)?;
            if self.shown.elapsed() >= TICK || matches!(event, Ok(Event::End(Ok(_)))) {
                self.show(py)?;
            }
            match event {
                Ok(Event::Item(item)) => return Ok(Some(item)),
                Ok(Event::Call(call)) => call(py)?,
                Ok(Event::End(advice)) => {
                    self.watcher.call_method1(py, "advise", (advice?,))?;
                    return Ok(None);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(panicked().into()),
            }
        }
    }

    /// Waits until the work has cleaned up after itself, unless another Ctrl-C comes.
    fn stop(&mut self, py: Python<'_>) -> PyResult<()> {
        self.status.is_cancelled.store(true, Relaxed);
        while !matches!(self.wait(py)?, Err(RecvTimeoutError::Disconnected)) {}
        Ok(())
    }

    fn wait(
        &mut self,
        py: Python<'_>,
    ) -> PyResult<std::result::Result<Event<T>, RecvTimeoutError>> {
        let events = &mut self.events;
        let event = py.detach(move || events.recv_timeout(TICK));
        py.check_signals().map(|()| event)
    }

    fn show(&mut self, py: Python<'_>) -> PyResult<()> {
        self.shown = Instant::now();
        let Some((step, unit, total)) = *lock(&self.status.step) else {
            return Ok(());
        };
        let unit = if unit == Unit::Urls { "URLs" } else { "bytes" };
        let figures = (step, self.status.done.load(Relaxed), total, unit);
        self.watcher.call_method1(py, "show", figures).map(drop)
    }

    /// A forked process has none of its parent's threads, and would wait for ever.
    fn check_process(&self) -> Result<()> {
        match self.process == process::id() {
            true => Ok(()),
            false => Err(Error::runtime(
                "this scan began before the process was forked; start another",
            )),
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.status.is_cancelled.store(true, Relaxed);
    }
}

/// Buffers of megabytes are allocated and freed for every block, and glibc at first hands them back to
/// the system so soon that page faults take a tenth of a scan. A program calls `mallopt`, which a
/// library must not. But glibc keeps more by itself once a large allocation has been freed.
fn keep_freed_blocks() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| drop(black_box(Vec::<u8>::with_capacity(12 << 20))));
}

fn panicked() -> Error {
    Error::runtime("headcount has a bug, whose place is on standard error")
}

#[derive(Default)]
struct Status {
    step: Mutex<Option<(&'static str, Unit, Option<u64>)>>,
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress for Status {
    fn begin(&self, step: &'static str, unit: Unit, total: Option<u64>) {
        self.done.store(0, Relaxed);
        *lock(&self.step) = Some((step, unit, total));
    }

    fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// Locks a mutex. A panic in another thread ends the task anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
