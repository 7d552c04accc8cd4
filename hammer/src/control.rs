//! Stopping a run, watching its progress, and running it from code that is not async.

use std::sync::Arc;
use std::time::Duration;

use headcount_store::{NoProgress, Progress, Unit};
use tokio_util::sync::CancellationToken;

use crate::error::Error;

/// Each lookup by the system's resolver takes a thread. None should wait for one, since that
/// would count against its timeout.
const LOOKUP_THREADS: usize = 8192;
/// How often [`Progress::is_cancelled`] is asked.
const CANCEL_CHECK: Duration = Duration::from_millis(50);

/// A handle on a run. Clones control the same run.
#[derive(Clone)]
pub struct Control {
    token: CancellationToken,
    progress: Arc<dyn Progress>,
}

impl Default for Control {
    fn default() -> Self {
        Self::with_progress(Arc::new(NoProgress))
    }
}

impl Control {
    /// A handle for a run that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle whose run reports each finished URL to `progress`.
    pub fn with_progress(progress: Arc<dyn Progress>) -> Self {
        let token = CancellationToken::new();
        Self { token, progress }
    }

    /// Starts no more requests. Those in flight are finished, and everything is written.
    pub fn stop(&self) {
        self.token.cancel();
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.token.is_cancelled()
    }

    /// Runs `work` on the calling thread, which must not be inside a Tokio runtime. If the
    /// [`Progress`] asks to cancel, the run is stopped and the result is [`Error::Cancelled`].
    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(LOOKUP_THREADS)
            .build()
            .map_err(Error::io("start", "headcount"))?;
        let control = self.clone();
        let cancelled = runtime.spawn(async move {
            while !control.progress.is_cancelled() {
                tokio::time::sleep(CANCEL_CHECK).await;
            }
            control.stop();
        });
        let outcome = runtime.block_on(work);
        let is_cancelled = cancelled.is_finished();
        // A lookup or a read of the terminal may still be blocked.
        runtime.shutdown_background();
        match is_cancelled {
            true => Err(Error::Cancelled),
            false => Ok(outcome),
        }
    }

    pub(crate) fn begin(&self, urls: Option<u64>) {
        self.progress.begin("Fetching", Unit::Urls, urls);
    }

    pub(crate) fn advance(&self) {
        self.progress.advance(1);
    }

    /// A handle that stops when this one does, and can also be stopped alone.
    pub(crate) fn child(&self) -> Self {
        Self {
            token: self.token.child_token(),
            progress: self.progress.clone(),
        }
    }

    /// The result of `work`, unless the run is stopped first.
    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.token.run_until_cancelled(work).await
    }

    /// Waits for `time`, and tells whether the run goes on.
    pub(crate) async fn sleep(&self, time: Duration) -> bool {
        if !time.is_zero() {
            self.unless_stopped(tokio::time::sleep(time)).await;
        }
        !self.is_stopped()
    }
}
