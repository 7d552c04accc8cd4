//! Cookies against their sender, its clock and each other.

use super::dates::sent_at;
use crate::headers::set_cookie::*;
use crate::origin::{is_ip_address, is_trustworthy};
use crate::prelude::*;

/// A browser keeps no cookie for more seconds than these, which are 400 days.
pub const LONGEST_LIFETIME: i64 = 400 * 86_400;

findings! {
    Mistake DOMAIN_MISMATCH = "set-cookie/domain-mismatch", rfc6265bis!("5.7"),
        "Set-Cookie for another site's Domain",
        "Domain is neither the host nor a parent of it, so a browser ignores the cookie.";
    Mistake PUBLIC_SUFFIX = "set-cookie/public-suffix", rfc6265bis!("5.7"),
        "Set-Cookie for a public suffix",
        "Domain is a public suffix, so a browser ignores the cookie.";
    Mistake SECURE_OVER_HTTP = "set-cookie/secure-over-http", rfc6265bis!("5.7"),
        "Set-Cookie with Secure over HTTP",
        "A browser ignores a Secure cookie that comes over HTTP.";
    Warning LIFETIME_TOO_LONG = "set-cookie/lifetime-too-long", rfc6265bis!("5.5"),
        "Set-Cookie for more than 400 days",
        "A browser cuts the lifetime to 400 days.";
    Warning SET_TWICE = "set-cookie/set-twice", rfc6265bis!("4.1.1"),
        "Set-Cookie twice for one cookie",
        "The lines have the same name, domain and path, so the last replaces the others.";
    Warning BLOCKED_BY_SAMESITE = "set-cookie/blocked-by-samesite", rfc6265bis!("5.7"),
        "Set-Cookie from a third party with SameSite=Lax or Strict",
        "With Lax or Strict, a browser ignores the cookie unless the request was a top-level navigation.";
    Warning BLOCKED_BY_DEFAULT = "set-cookie/blocked-by-default", rfc6265bis!("5.7"),
        "Set-Cookie from a third party without SameSite=None",
        "Without SameSite=None, a browser that follows the specification ignores the cookie unless the request was a top-level navigation.";
}

/// The faults for which every browser ignores a cookie.
pub const REJECTIONS: [&Finding; 14] = [
    EMPTY,
    TOO_LARGE,
    CONTROL_CHARACTER,
    DOMAIN_MISMATCH,
    PUBLIC_SUFFIX,
    SECURE_OVER_HTTP,
    SAMESITE_NONE_WITHOUT_SECURE,
    PARTITIONED_WITHOUT_SECURE,
    SECURE_PREFIX_WITHOUT_SECURE,
    HOST_PREFIX_WITHOUT_SECURE,
    HOST_PREFIX_WITH_DOMAIN,
    HOST_PREFIX_WITHOUT_ROOT_PATH,
    HTTP_PREFIX_WITHOUT_SECURE,
    HTTP_PREFIX_WITHOUT_HTTPONLY,
];

const COOKIES: Input = Input::text("set-cookie");
const SCHEME: Input = Input::text(":scheme");
const HOST: Input = Input::text(":host");
const DATE: Input = Input::first_date("date");
const TIME: Input = Input::integer(":time").optional();

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[COOKIES, SCHEME, HOST, DATE, TIME],
        findings: &[
            DOMAIN_MISMATCH,
            PUBLIC_SUFFIX,
            SECURE_OVER_HTTP,
            LIFETIME_TOO_LONG,
            SET_TWICE,
        ],
        check,
    },
    Rule {
        inputs: &[
            COOKIES,
            SCHEME,
            HOST,
            DATE,
            TIME,
            Input::text(":party").only_if(|party| party == Text(b"third")),
        ],
        findings: &[BLOCKED_BY_DEFAULT, BLOCKED_BY_SAMESITE],
        check: check_third_party,
    },
];

/// Why a browser ignores a third party's cookie that is otherwise sound, if it does.
pub fn blocked(same_site: Option<SameSite>) -> Option<&'static Finding> {
    match same_site {
        Some(SameSite::None) => None,
        Some(SameSite::Lax | SameSite::Strict) => Some(BLOCKED_BY_SAMESITE),
        None => Some(BLOCKED_BY_DEFAULT),
    }
}

/// Raises the reasons for which a browser refuses the cookie from this origin. `host` is in lower
/// case.
#[inline]
pub fn check_sender(cookie: &Cookie<'_>, scheme: &[u8], host: &[u8], faults: &mut Faults) {
    let is_exposed = cookie.secure && !is_trustworthy(scheme, host);
    faults.raise_if(is_exposed, SECURE_OVER_HTTP, cookie.name);
    let Some(domain) = cookie.domain else { return };
    let split = host
        .len()
        .checked_sub(domain.len())
        .map(|at| host.split_at(at));
    match split.filter(|(_, end)| *end == domain || end.eq_ignore_ascii_case(domain)) {
        Some(([], _)) => {}
        Some(([.., b'.'], parent)) if !is_ip_address(host) => {
            let suffix = psl::suffix(parent);
            let is_public = suffix.is_some_and(|suffix| suffix.as_bytes().len() == parent.len());
            faults.raise_if(is_public, PUBLIC_SUFFIX, domain);
        }
        _ => faults.raise(DOMAIN_MISMATCH, domain),
    }
}

fn check_third_party(values: &[Value<'_>], faults: &mut Faults) {
    let &[Text(lines), Text(scheme), Text(host), date, time, _] = values else {
        return;
    };
    for line in split(lines, b'\n') {
        let mut own = Faults::default();
        if let Some(cookie) = Cookie::parse(line, &mut own)
            && let Some(finding) = blocked(cookie.same_site)
            && !faults.findings().any(|raised| raised == finding)
        {
            check_sender(&cookie, scheme, host, &mut own);
            let is_rejected = own.findings().any(|fault| REJECTIONS.contains(&fault));
            let is_deletion = matches!(
                cookie.lifetime(sent_at(date.number(), time.number())),
                Some(..=0)
            );
            faults.raise_if(!is_rejected && !is_deletion, finding, cookie.name);
        }
    }
}

fn check(values: &[Value<'_>], faults: &mut Faults) {
    let &[Text(lines), Text(scheme), Text(host), date, time] = values else {
        return;
    };
    let now = sent_at(date.number(), time.number());
    let has_several = lines.contains(&b'\n');
    let mut identities = foldhash::HashSet::default();
    for line in split(lines, b'\n') {
        let Some(cookie) = Cookie::parse(line, &mut Faults::default()) else {
            continue;
        };
        check_sender(&cookie, scheme, host, faults);
        let is_too_long = cookie.lifetime(now) > Some(LONGEST_LIFETIME);
        faults.raise_if(is_too_long, LIFETIME_TOO_LONG, cookie.name);
        let identity = (cookie.name, cookie.domain, cookie.path, cookie.partitioned);
        faults.raise_if(
            has_several && !identities.insert(identity),
            SET_TWICE,
            cookie.name,
        );
    }
}

#[test]
fn cases() {
    const DATE: &str = "date: Sat, 01 Jan 2000 00:00:00 GMT";
    let from = |scheme: &str, cookie: &str| {
        format!(":scheme: {scheme}\n:host: www.example.co.uk\n{DATE}\nset-cookie: {cookie}")
    };
    let third = |cookie: &str| from("https", &format!("{cookie}\n:party: third"));
    let undated = |time: u32| {
        let cookie = "set-cookie: a=1; Expires=4 Feb 2001 0:0:1";
        format!(":scheme: https\n:host: a.example\n:time: {time}\n{cookie}")
    };
    assert_rules(
        RULES,
        &[
            (&undated(946_684_800), &[LIFETIME_TOO_LONG]),
            (&undated(980_000_000), &[]),
            (&undated(0), &[]),
            (&third("a=1"), &[BLOCKED_BY_DEFAULT]),
            (&third("a=1; SameSite=Lax"), &[BLOCKED_BY_SAMESITE]),
            (&third("a=1; SameSite=None; Secure"), &[]),
            (&third("a=1; Max-Age=0"), &[]),
            (&third("a=1; Domain=co.uk"), &[PUBLIC_SUFFIX]),
            (&from("https", "a=1\n:party: first"), &[]),
            (
                &from(
                    "https",
                    "a=1; Secure; Domain=.Example.co.uk; Max-Age=34560000",
                ),
                &[],
            ),
            (
                &from("https", "a=1; Domain=ample.co.uk"),
                &[DOMAIN_MISMATCH],
            ),
            (&from("https", "a=1; Domain=co.uk"), &[PUBLIC_SUFFIX]),
            (&from("http", "a=1; Secure"), &[SECURE_OVER_HTTP]),
            (
                &from("https", "a=1; Expires=4 Feb 2001 0:0:1"),
                &[LIFETIME_TOO_LONG],
            ),
            (&from("https", "a=1\nset-cookie: a=2; Path=/b"), &[]),
            (&from("https", "a=1\nset-cookie: a=2"), &[SET_TWICE]),
        ],
    );
}
