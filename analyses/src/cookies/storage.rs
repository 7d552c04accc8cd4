//! Why a browser would not store a cookie (RFC 6265bis §5.7).

use super::cookie::{Cookie, Prefix, SameSite};
use crate::security::host::is_ip_address;
use crate::text::applying;

const LARGEST_SIZE: usize = 4096;

/// Every reason that applies, as keys of the table `rejected`. `host` is in lower case.
pub(super) fn rejections(
    cookie: &Cookie<'_>,
    host: &[u8],
    is_trustworthy: bool,
) -> impl Iterator<Item = &'static str> + use<> {
    let is_insecure = !cookie.secure;
    let is_host_prefixed = cookie.prefix == Some(Prefix::Host);
    let reasons = [
        ("empty", cookie.size == 0),
        ("too-large", cookie.size > LARGEST_SIZE),
        ("control-character", cookie.has_control),
        ("secure-over-http", cookie.secure && !is_trustworthy),
        (
            "samesite-none-without-secure",
            cookie.same_site == Some(SameSite::None) && is_insecure,
        ),
        (
            "partitioned-without-secure",
            cookie.partitioned && is_insecure,
        ),
        (
            "secure-prefix-without-secure",
            cookie.prefix == Some(Prefix::Secure) && is_insecure,
        ),
        (
            "host-prefix-without-secure",
            is_host_prefixed && is_insecure,
        ),
        (
            "host-prefix-with-domain",
            is_host_prefixed && cookie.domain.is_some(),
        ),
        (
            "host-prefix-without-root-path",
            is_host_prefixed && cookie.path != Some(b"/"),
        ),
    ];
    let of_domain = cookie.domain.and_then(|domain| domain_fault(domain, host));
    applying(reasons).chain(of_domain)
}

fn domain_fault(domain: &[u8], host: &[u8]) -> Option<&'static str> {
    let split = host
        .len()
        .checked_sub(domain.len())
        .map(|at| host.split_at(at));
    match split.filter(|(_, end)| end.eq_ignore_ascii_case(domain)) {
        Some(([], _)) => None,
        Some(([.., b'.'], parent)) if !is_ip_address(host) => {
            let is_public =
                psl::suffix(parent).is_some_and(|suffix| suffix.as_bytes().len() == parent.len());
            is_public.then_some("public-suffix")
        }
        _ => Some("domain-mismatch"),
    }
}
