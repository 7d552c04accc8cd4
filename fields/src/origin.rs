//! What a browser makes of origins.

use std::net::Ipv4Addr;

/// The origins that are allowed something, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Audience {
    /// Every origin.
    Any,
    /// Some that are named.
    Listed,
    /// The document's own.
    SameOrigin,
    /// None at all.
    Nobody,
}

/// Whether an origin is potentially trustworthy (Secure Contexts §3.1): it has HTTPS, or is the
/// browser's own machine.
#[inline]
pub fn is_trustworthy(scheme: &[u8], host: &[u8]) -> bool {
    scheme == b"https" || is_local(host)
}

/// Whether a URL's host is an address and not a name.
pub fn is_ip_address(host: &[u8]) -> bool {
    host.starts_with(b"[") || ipv4(host).is_some()
}

pub(crate) fn is_local(host: &[u8]) -> bool {
    let name = host.strip_suffix(b".").unwrap_or(host);
    name.rsplit(|&byte| byte == b'.').next() == Some(b"localhost")
        || host == b"[::1]"
        || ipv4(host).is_some_and(|address| address.is_loopback())
}

fn ipv4(host: &[u8]) -> Option<Ipv4Addr> {
    host.last().filter(|last| last.is_ascii_digit())?;
    str::from_utf8(host).ok()?.parse().ok()
}
