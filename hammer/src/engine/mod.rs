//! The HTTP client under `hammer`, `fetch` and `poll`: connections, limits, redirects and retries.

mod address;
mod body;
mod client;
mod config;
mod connect;
mod connection;
mod cookies;
mod deadline;
mod dial;
mod head;
mod hpack;
mod http1;
mod http2;
mod huffman;
mod pool;
mod proxy;
mod rate_limit;
mod redirect;
#[cfg(any(test, feature = "replay"))]
pub(crate) mod replay;
mod request;
mod tls;
mod transport;

pub(crate) use address::AddressPolicy;
pub(crate) use body::Response;
pub(crate) use client::Engine;
pub use config::{Header, HttpConfig, Resolve, Resolving};
pub(crate) use connect::Route;
pub(crate) use head::Head;
pub(crate) use rate_limit::{RateLimiter, backoff, interval, retry_after};
pub(crate) use request::{
    ACCEPT_ANY, ACCEPT_PAGE, URL_LIMIT, parse_url, same_origin, shown, url_fault,
};
