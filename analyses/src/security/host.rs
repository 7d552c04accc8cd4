//! What a browser makes of the place that a response came from.

use std::net::Ipv4Addr;

use headcount_runner::Response;

/// Whether the origin is potentially trustworthy (Secure Contexts §3.1): HTTPS, or the browser's
/// own machine. Reads `:scheme` and `:host`.
pub fn is_trustworthy(response: &Response) -> bool {
    is_https(response) || response.raw(":host").is_some_and(is_local)
}

pub fn is_https(response: &Response) -> bool {
    response.raw(":scheme") == Some(b"https")
}

pub fn is_ip_address(host: &[u8]) -> bool {
    host.starts_with(b"[") || ipv4(host).is_some()
}

fn is_local(host: &[u8]) -> bool {
    let name = host.strip_suffix(b".").unwrap_or(host);
    name.rsplit(|&byte| byte == b'.').next() == Some(b"localhost")
        || host == b"[::1]"
        || ipv4(host).is_some_and(|address| address.is_loopback())
}

fn ipv4(host: &[u8]) -> Option<Ipv4Addr> {
    host.last().filter(|last| last.is_ascii_digit())?;
    str::from_utf8(host).ok()?.parse().ok()
}
