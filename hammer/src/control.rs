//! Stopping a run, and watching its progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// A handle on a run. Clones control the same run.
#[derive(Clone, Debug, Default)]
pub struct Control {
    token: CancellationToken,
    progress: Arc<Progress>,
}

#[derive(Debug, Default)]
struct Progress {
    done: AtomicU64,
    total: AtomicU64,
}

impl Control {
    /// A handle for a run that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts no more requests. Those in flight are finished, and everything is written.
    pub fn stop(&self) {
        self.token.cancel();
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.token.is_cancelled()
    }

    /// How many URLs are done, and how many there are, if that is known.
    pub fn progress(&self) -> (u64, Option<u64>) {
        let total = self.progress.total.load(Relaxed);
        (
            self.progress.done.load(Relaxed),
            (total > 0).then_some(total),
        )
    }

    pub(crate) fn advance(&self) {
        self.progress.done.fetch_add(1, Relaxed);
    }

    pub(crate) fn set_total(&self, total: u64) {
        self.progress.total.store(total, Relaxed);
    }

    /// A handle that stops when this one does, and can also be stopped alone.
    pub(crate) fn child(&self) -> Self {
        Self {
            token: self.token.child_token(),
            progress: self.progress.clone(),
        }
    }

    /// A handle that shares only the progress.
    pub(crate) fn detached(&self) -> Self {
        Self {
            token: CancellationToken::new(),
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
