//! Whatever takes the results, and what becomes of those that it does not take.

use crate::control::Control;
use crate::error::Error;

/// What a callback returns. An error stops all workers.
pub type Handled = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Why polling ended before it was asked to.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Stopped {
    /// The first error.
    pub error: Error,
    /// What the queue gave up and the callback did not take, including a result that it failed
    /// on and any part of a reply that is not JSON.
    pub unhandled: Vec<Vec<u8>>,
}

impl From<Error> for Stopped {
    fn from(error: Error) -> Self {
        let unhandled = Vec::new();
        Self { error, unhandled }
    }
}

/// Both methods may block, and several workers may call them at once.
pub(super) trait Consumer: Send + Sync {
    fn take(&self, result: &[u8], control: &Control) -> Handled;

    /// Returns when the results so far have left any buffer, so that the worker may ask for more.
    fn wait_until_taken(&self, _control: &Control) -> Result<(), Stopped> {
        Ok(())
    }
}

impl<F: Fn(&[u8]) -> Handled + Send + Sync> Consumer for F {
    fn take(&self, result: &[u8], _: &Control) -> Handled {
        self(result)
    }
}
