//! Why a request got no response.

use std::io;

use rustix::io::Errno;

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
    /// This machine has no route to the host, as with IPv6 on many networks, or its proxy forbids
    /// the host.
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

/// What exactly went wrong. There are few causes, so that they can be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The stage that the cause belongs to.
    pub failure: Failure,
    /// A few words, which `fetch` stores as `:cause`.
    pub name: &'static str,
}

/// Declares a constant for each cause, whose name is also its documentation.
macro_rules! causes {
    ($($constant:ident = $failure:ident, $name:literal;)*) => {
        impl Cause {
            $(
                #[doc = $name]
                pub const $constant: Self = Self { failure: Failure::$failure, name: $name };
            )*
        }
    };
}

causes! {
    LOOKUP_FAILED = Dns, "lookup failed";
    LOOKUP_TIMEOUT = Dns, "lookup timed out";
    REFUSED = Connect, "connection refused";
    UNREACHABLE = Connect, "host unreachable";
    TUNNEL_FAILED = Connect, "proxy could not connect";
    CONNECT_TIMEOUT = Timeout, "connection timed out";
    HANDSHAKE_TIMEOUT = Timeout, "handshake timed out";
    RESPONSE_TIMEOUT = Timeout, "response timed out";
    EXPIRED = Tls, "certificate expired";
    WRONG_NAME = Tls, "certificate for another name";
    UNKNOWN_ISSUER = Tls, "certificate from an unknown issuer";
    BAD_CERTIFICATE = Tls, "certificate not valid";
    NO_COMMON_CIPHER = Tls, "no cipher in common";
    NO_COMMON_VERSION = Tls, "no TLS version in common";
    NOT_TLS = Tls, "not TLS";
    HANDSHAKE_CLOSED = Tls, "closed during the handshake";
    TLS_ERROR = Tls, "other TLS error";
    NOT_HTTP = Protocol, "not HTTP";
    NO_STATUS = Protocol, "no valid status";
    CLOSED = Protocol, "closed before the response was whole";
    HEAD_TOO_LONG = Protocol, "head too long";
    BAD_FRAMING = Protocol, "body framed wrongly";
    BAD_CODING = Protocol, "body cannot be decompressed";
    HTTP2_ERROR = Protocol, "HTTP/2 error";
    HTTP1_REQUIRED = Protocol, "HTTP/1.1 required";
    STREAM_REFUSED = Protocol, "HTTP/2 stream refused";
    BODY_TOO_LARGE = TooLarge, "body too large";
    TOO_MANY_REDIRECTS = Redirects, "too many redirects";
    BAD_LOCATION = Redirects, "redirect to no HTTP URL";
    PRIVATE_ADDRESS = Private, "private address";
    NO_ROUTE = NoRoute, "no route";
    PROXY_FORBIDS = NoRoute, "forbidden by the proxy";
    EXHAUSTED = Local, "out of descriptors, ports or memory";
    NO_ROOTS = Local, "no root certificates";
    PROXY_UNUSABLE = Local, "proxy unusable";
    PROXY_LOGIN = Local, "login refused by the proxy";
}

/// A request that got no whole response. The text never holds a credential.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct RequestError {
    /// What went wrong.
    pub cause: Cause,
    detail: String,
}

impl Cause {
    pub(crate) fn because(self, detail: impl Into<String>) -> RequestError {
        RequestError {
            cause: self,
            detail: detail.into(),
        }
    }

    /// An I/O error with this cause, unless it shows that our own machine is at fault.
    pub(crate) fn io(self, doing: &str, error: &io::Error) -> RequestError {
        let cause = match is_exhaustion(error) {
            true => Self::EXHAUSTED,
            false => self,
        };
        cause.because(format!("{doing}: {error}"))
    }
}

/// Whether this machine ran out of descriptors, buffers or memory.
pub(crate) fn is_exhaustion(error: &io::Error) -> bool {
    match Errno::from_io_error(error) {
        Some(Errno::MFILE | Errno::NOBUFS) => true,
        #[cfg(unix)]
        Some(Errno::NFILE) => true,
        _ => error.kind() == io::ErrorKind::OutOfMemory && error.raw_os_error().is_some(),
    }
}
