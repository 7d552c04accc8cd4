//! What all users of the engine can set.

use std::fmt;
use std::io;
use std::net::IpAddr;
use std::path::PathBuf;
use std::pin::Pin;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use http::{HeaderName, HeaderValue};

use crate::error::Error;

/// How requests are made.
#[derive(Clone)]
pub struct HttpConfig {
    /// Sent to each URL's own origin, and never after a redirect to another.
    pub headers: Vec<Header>,
    /// The time allowed for one request, from looking up the host to the last byte.
    pub timeout: Duration,
    /// The part of that time which the lookup, the connection and the TLS handshake may take.
    pub connect_timeout: Option<Duration>,
    /// How many redirects are followed, up to 100. One more is a failure.
    pub max_redirects: u32,
    /// How many more tries a request gets after a transport error, 408, 429, 500 or 502 to 504.
    pub retries: u32,
    /// The most requests per second, over all hosts.
    pub rate: Option<f64>,
    /// The most bytes of a body, both as sent and decompressed.
    pub max_body: usize,
    /// A PEM file of certificates to trust beside the system's.
    pub ca_file: Option<PathBuf>,
    /// Accept any certificate.
    pub insecure: bool,
    /// Offer HTTP/2 in the TLS handshake.
    pub http2: bool,
    /// Let redirects and listed names lead to private addresses.
    pub allow_private: bool,
    /// Use the proxy that `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY` give.
    pub proxy_from_env: bool,
    /// Looks up host names in place of the system's resolver.
    pub resolver: Option<Arc<dyn Resolve>>,
}

impl Default for HttpConfig {
    fn default() -> Self {
        Self {
            headers: Vec::new(),
            timeout: Duration::from_secs(60),
            connect_timeout: None,
            max_redirects: 20,
            retries: 0,
            rate: None,
            max_body: 32 << 20,
            ca_file: None,
            insecure: false,
            http2: true,
            allow_private: false,
            proxy_from_env: true,
            resolver: None,
        }
    }
}

/// The answer of a [`Resolve`].
pub type Resolving<'a> = Pin<Box<dyn Future<Output = io::Result<Vec<IpAddr>>> + Send + 'a>>;

/// A source of addresses for host names.
pub trait Resolve: Send + Sync {
    /// The addresses of `host`, best first.
    fn resolve<'a>(&'a self, host: &'a str) -> Resolving<'a>;
}

/// A request header, parsed from `Name: value`. Its value shows in no message.
#[derive(Clone)]
pub struct Header {
    pub(crate) name: HeaderName,
    pub(crate) value: HeaderValue,
}

impl Header {
    /// Checks that `name` and `value` can stand in a request.
    pub fn new(name: &str, value: &str) -> Result<Self, Error> {
        let name = HeaderName::from_str(name.trim()).map_err(|_| malformed())?;
        let value = HeaderValue::from_str(value.trim()).map_err(|_| {
            Error::Usage(format!(
                "the value of the {name} header has a control character"
            ))
        })?;
        Ok(Self { name, value })
    }

    pub(crate) fn is_credential(&self) -> bool {
        matches!(
            self.name.as_str(),
            "authorization" | "cookie" | "proxy-authorization"
        )
    }
}

fn malformed() -> Error {
    Error::Usage("a header must be written 'Name: value', with no space in the name".into())
}

impl FromStr for Header {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self, Error> {
        let (name, value) = line.split_once(':').ok_or_else(malformed)?;
        Self::new(name, value)
    }
}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: (hidden)", self.name)
    }
}
