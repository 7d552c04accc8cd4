use std::pin::Pin;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use crate::failure::{Cause, RequestError};

/// Longer times would overflow the clock.
const FOREVER: Duration = Duration::from_secs(30 * 365 * 24 * 3600);

/// When a request's time is up. Each stage checks it separately, so that a timeout names its stage.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self(Instant::now() + time.min(FOREVER))
    }

    pub fn remaining(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }

    /// The work is pinned by the caller, since moving it here would copy it on every request.
    pub async fn limit<T>(
        self,
        cause: Cause,
        work: Pin<&mut impl Future<Output = Result<T, RequestError>>>,
    ) -> Result<T, RequestError> {
        let late = |_| Err(cause.because(format!("{}; --timeout allows more time", cause.name)));
        timeout_at(self.0, work).await.unwrap_or_else(late)
    }
}
