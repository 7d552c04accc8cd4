//! What a browser does with a cookie (RFC 6265bis §5.7).

use super::cookie::{Cookie, Prefix, SameSite};
use crate::security::host::is_ip_address;
use crate::text::applying;

const LARGEST_SIZE: usize = 4096;

/// All that decides a cookie's rows. Cookies are nearly all different, but their cases are few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Case {
    /// The key in the table `lifetimes`.
    pub lifetime: &'static str,
    prefix: Option<Prefix>,
    same_site: Option<SameSite>,
    domain_fault: Option<&'static str>,
    secure: bool,
    http_only: bool,
    partitioned: bool,
    has_domain: bool,
    has_path: bool,
    has_root_path: bool,
    has_expires: bool,
    has_max_age: bool,
    has_control: bool,
    is_empty: bool,
    is_too_large: bool,
    is_trustworthy: bool,
}

impl Case {
    /// `host` is the sender's, in lower case.
    pub fn new(
        cookie: &Cookie<'_>,
        lifetime: &'static str,
        host: &[u8],
        is_trustworthy: bool,
    ) -> Self {
        Self {
            lifetime,
            prefix: cookie.prefix,
            same_site: cookie.same_site,
            domain_fault: cookie.domain.and_then(|domain| domain_fault(domain, host)),
            secure: cookie.secure,
            http_only: cookie.http_only,
            partitioned: cookie.partitioned,
            has_domain: cookie.domain.is_some(),
            has_path: cookie.path.is_some(),
            has_root_path: cookie.path == Some(b"/"),
            has_expires: cookie.expires.is_some(),
            has_max_age: cookie.max_age.is_some(),
            has_control: cookie.has_control,
            is_empty: cookie.size == 0,
            is_too_large: cookie.size > LARGEST_SIZE,
            is_trustworthy,
        }
    }

    pub fn attributes(self) -> impl Iterator<Item = &'static str> {
        applying([
            ("samesite=strict", self.same_site == Some(SameSite::Strict)),
            ("samesite=lax", self.same_site == Some(SameSite::Lax)),
            ("samesite=none", self.same_site == Some(SameSite::None)),
            ("no samesite", self.same_site.is_none()),
            ("secure", self.secure),
            ("httponly", self.http_only),
            ("partitioned", self.partitioned),
            ("domain", self.has_domain),
            ("path", self.has_path),
            ("expires", self.has_expires),
            ("max-age", self.has_max_age),
            ("__Secure-", self.prefix == Some(Prefix::Secure)),
            ("__Host-", self.prefix == Some(Prefix::Host)),
        ])
    }

    /// Every reason for which a browser would not store the cookie.
    pub fn rejections(self) -> impl Iterator<Item = &'static str> {
        let insecure = !self.secure;
        let is_cross_site = self.same_site == Some(SameSite::None);
        let secure_prefix = self.prefix == Some(Prefix::Secure);
        let host_prefix = self.prefix == Some(Prefix::Host);
        let reasons = applying([
            ("empty", self.is_empty),
            ("too-large", self.is_too_large),
            ("control-character", self.has_control),
            ("secure-over-http", self.secure && !self.is_trustworthy),
            ("samesite-none-without-secure", is_cross_site && insecure),
            ("partitioned-without-secure", self.partitioned && insecure),
            ("secure-prefix-without-secure", secure_prefix && insecure),
            ("host-prefix-without-secure", host_prefix && insecure),
            ("host-prefix-with-domain", host_prefix && self.has_domain),
            (
                "host-prefix-without-root-path",
                host_prefix && !self.has_root_path,
            ),
        ]);
        reasons.chain(self.domain_fault)
    }

    pub fn outcome(self) -> &'static str {
        match (self.rejections().next(), self.lifetime) {
            (Some(_), _) => "rejected",
            (None, "expired") => "deletion",
            (None, _) => "accepted",
        }
    }

    /// What becomes of an accepted cookie if it is from another site.
    pub fn cross_site(self) -> &'static str {
        match self.same_site {
            Some(SameSite::None) if self.partitioned => "partitioned",
            Some(SameSite::None) => "unpartitioned",
            Some(_) => "blocked-by-samesite",
            None => "blocked-by-default",
        }
    }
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
