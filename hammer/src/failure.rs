//! Why a request got no response.

use std::io;

/// The stage at which a request failed, and whose fault it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The host name has no address.
    Dns,
    /// No address took the connection.
    Connect,
    /// The TLS handshake failed, or the certificate is not trusted.
    Tls,
    /// The response was not complete in time.
    Timeout,
    /// The response is not HTTP, or ends early.
    Protocol,
    /// The body is past its limit.
    TooLarge,
    /// There were too many redirects, or one to something that is not an HTTP URL.
    Redirects,
    /// The address is private, and the request may not go there.
    Private,
    /// This machine has no route to the host, as with IPv6 on many networks.
    NoRoute,
    /// This machine cannot make requests: it is out of descriptors, or its proxy is unusable.
    Local,
}

impl Failure {
    /// Whether the same request may well succeed a moment later.
    pub(crate) fn is_transient(self) -> bool {
        matches!(
            self,
            Self::Dns | Self::Connect | Self::Timeout | Self::Protocol
        )
    }
}

/// A request that got no whole response. The text never holds a credential.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct RequestError {
    /// What kind of failure it was.
    pub failure: Failure,
    detail: String,
}

impl Failure {
    pub(crate) fn because(self, detail: impl Into<String>) -> RequestError {
        RequestError {
            failure: self,
            detail: detail.into(),
        }
    }

    /// An I/O error at this stage, unless it shows that our own machine is at fault.
    pub(crate) fn io(self, doing: &str, error: &io::Error) -> RequestError {
        let failure = if is_exhaustion(error) {
            Self::Local
        } else {
            self
        };
        failure.because(format!("{doing}: {error}"))
    }
}

/// Whether this machine ran out of descriptors, buffers or memory.
pub(crate) fn is_exhaustion(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::EMFILE | libc::ENFILE | libc::ENOBUFS | libc::ENOMEM)
    )
}
