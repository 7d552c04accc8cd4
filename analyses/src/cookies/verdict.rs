//! The rows that one cookie is in.

use headcount_fields::headers::set_cookie::{Cookie, Prefix, SameSite};
use headcount_runner::{Field, Finding, TableDef};

use super::tables::*;

/// Each key of the table of attributes, and whether the cookie is in that row.
#[inline]
fn attributes(cookie: &Cookie<'_>) -> [(&'static str, bool); 15] {
    let (same_site, prefix) = (cookie.same_site, cookie.prefix);
    [
        ("samesite=strict", same_site == Some(SameSite::Strict)),
        ("samesite=lax", same_site == Some(SameSite::Lax)),
        ("samesite=none", same_site == Some(SameSite::None)),
        ("no samesite", same_site.is_none()),
        ("secure", cookie.secure),
        ("httponly", cookie.http_only),
        ("partitioned", cookie.partitioned),
        ("domain", cookie.domain.is_some()),
        ("path", cookie.path.is_some()),
        ("expires", cookie.expires.is_some()),
        ("max-age", cookie.max_age.is_some()),
        ("__Secure-", prefix == Some(Prefix::Secure)),
        (
            "__Host-",
            matches!(prefix, Some(Prefix::Host | Prefix::HostHttp)),
        ),
        ("__Http-", prefix == Some(Prefix::Http)),
        ("__Host-Http-", prefix == Some(Prefix::HostHttp)),
    ]
}

/// Cookies are nearly all different, but their verdicts are few, so each is counted only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Verdict {
    /// A bit for each of [`attributes`].
    attributes: u16,
    /// A place in [`LIFETIME_BINS`], or `None` if the lifetime is not known.
    bin: Option<u8>,
    same_site: Option<SameSite>,
    is_partitioned: bool,
    is_rejected: bool,
}

impl Verdict {
    #[inline]
    pub fn new(cookie: &Cookie<'_>, lifetime: Option<i64>, is_rejected: bool) -> Self {
        let bit = |(at, &(_, has)): (usize, &(_, bool))| u16::from(has) << at;
        let bin = match lifetime {
            None if cookie.expires.is_some() => None,
            Some(..=0) => Some(0),
            None => Some(1),
            Some(seconds) => {
                Some(1 + LIFETIME_LIMITS.partition_point(|&most| most < seconds) as u8)
            }
        };
        Self {
            attributes: attributes(cookie).iter().enumerate().map(bit).sum(),
            bin,
            same_site: cookie.same_site,
            is_partitioned: cookie.partitioned,
            is_rejected,
        }
    }

    /// Gives `row` the table and key of each row that the cookie is in, apart from its faults.
    pub fn rows(self, party: Field<'_>, mut row: impl FnMut(&TableDef, &str)) {
        let lifetime = self
            .bin
            .map_or("unknown", |bin| LIFETIME_BINS[usize::from(bin)]);
        for scope in scopes(party) {
            for (at, (key, _)) in attributes(&Cookie::default()).into_iter().enumerate() {
                if self.attributes >> at & 1 == 1 {
                    row(&scope.attributes, key);
                }
            }
            row(&scope.lifetimes, lifetime);
        }
        let outcome = match self.bin {
            _ if self.is_rejected => "rejected",
            Some(0) => "deletion",
            _ => "accepted",
        };
        row(OUTCOME, outcome);
        if outcome == "accepted" && party.raw() == Some(b"third") {
            let key = match blocked(self.same_site) {
                Some(finding) => finding.fault(),
                None if self.is_partitioned => "partitioned",
                None => "unpartitioned",
            };
            row(CROSS_SITE, key);
        }
    }
}

/// Gives `row` the table and key of each row for one of a cookie's faults.
pub(super) fn fault_rows(
    finding: &Finding,
    party: Field<'_>,
    mut row: impl FnMut(&TableDef, &str),
) {
    if let Some(key) = ALL.rejected.key_of(finding) {
        scopes(party).for_each(|scope| row(&scope.rejected, key));
    } else if let Some(key) = MISTAKES.key_of(finding) {
        row(MISTAKES, key);
    } else if let Some(key) = OUTCOME.key_of(finding) {
        row(OUTCOME, key);
    }
}

/// All responses, and those of this party if it is known.
pub(super) fn scopes(party: Field<'_>) -> impl Iterator<Item = &'static Scope> {
    std::iter::once(&ALL).chain(match party.raw() {
        Some(b"first") => Some(&FIRST_PARTY),
        Some(b"third") => Some(&THIRD_PARTY),
        _ => None,
    })
}
