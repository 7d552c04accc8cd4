//! The fields beside Cache-Control that speak to caches.

use headcount_fields::headers::cache_control::{Directive, Directives};
use headcount_fields::headers::{cdn_cache_control, pragma, vary};
use headcount_fields::rules::caching::{PRAGMA_AGAINST_MAX_AGE, allows_reuse};
use headcount_fields::syntax::lists;
use headcount_runner::sfv::{BareItem, ListEntry};
use headcount_runner::{Field, Member, Parsed, Tally, is_token};

use super::tables::*;
use crate::text::whole;

/// Members of Vary under which few requests match a stored response.
const DEFEATING: [&str; 5] = ["*", "cookie", "user-agent", "referer", "authorization"];

pub fn count_vary(field: Field<'_>, tally: &mut Tally) {
    if whole(field).is_none() {
        return;
    }
    tally.among(WITH_VARY);
    for member in field.members().map(Member::text) {
        match is_token(member) {
            true => tally.count(VARY, member.to_ascii_lowercase()),
            false => tally.count_finding(VARY, vary::INVALID),
        };
    }
}

pub fn count_vary_of_stored(field: Field<'_>, tally: &mut Tally) {
    count_vary(field, tally);
    let Some(value) = whole(field) else { return };
    tally.among(STORED_WITH_VARY);
    for name in DEFEATING {
        if lists(value, name) {
            tally.count(VARY_DEFEATS, name);
        }
    }
}

pub fn count_pragma(field: Field<'_>, directives: &Directives, tally: &mut Tally) {
    let says_no_cache = |field: Field<'_>| whole(field).map(|value| lists(value, "no-cache"));
    let Some(says_no_cache) = *field.cached(says_no_cache) else {
        return;
    };
    let forbids_reuse = directives.has(Directive::NoCache) || directives.has(Directive::NoStore);
    tally.among(WITH_PRAGMA);
    match directives.max_age() {
        _ if !says_no_cache => tally.count_finding(PRAGMA, pragma::UNKNOWN),
        _ if allows_reuse(directives) => tally.count_finding(PRAGMA, PRAGMA_AGAINST_MAX_AGE),
        None if !forbids_reuse => tally.count(PRAGMA, "no-cache alone"),
        _ => tally.count(PRAGMA, "no-cache repeated"),
    };
}

/// Unlike Cache-Control, this must be read as a Structured Field (RFC 9213 §2.1).
pub fn count_cdn_cache_control(field: Field<'_>, tally: &mut Tally) {
    if whole(field).is_none() {
        return;
    }
    tally.among(WITH_CDN_CACHE_CONTROL);
    let Parsed::Dictionary(directives) = field.parsed() else {
        tally.count_finding(CDN_CACHE_CONTROL, cdn_cache_control::INVALID);
        return;
    };
    let value = |name: &str| match directives.get(name)? {
        ListEntry::Item(item) => Some(&item.bare_item),
        ListEntry::InnerList(_) => None,
    };
    let has = |name| value(name) == Some(&BareItem::Boolean(true));
    let lifetime = ["s-maxage", "max-age"]
        .into_iter()
        .find(|&name| directives.contains_key(name));
    let seconds = lifetime.and_then(|name| value(name)?.as_integer());
    match seconds.map(i64::from) {
        _ if has("no-store") || has("private") => tally.count(CDN_CACHE_CONTROL, "not stored"),
        _ if has("no-cache") => tally.count(CDN_CACHE_CONTROL, "no-cache"),
        Some(seconds @ 0..) => tally.count(CDN_CACHE_CONTROL, "lifetime").observe(seconds),
        _ if lifetime.is_some() => {
            tally.count_finding(CDN_CACHE_CONTROL, cdn_cache_control::BAD_ARGUMENT)
        }
        _ => tally.count(CDN_CACHE_CONTROL, "no lifetime"),
    };
}

pub fn count_surrogate_control(field: Field<'_>, tally: &mut Tally) {
    if whole(field).is_none() {
        return;
    }
    tally.among(WITH_SURROGATE_CONTROL);
    for member in field.members() {
        // A semicolon begins the name of the surrogate that the directive is for.
        let directive = member.text().split(|&byte| byte == b';').next();
        let name = directive.and_then(|text| Member::new(text).name());
        tally.count(SURROGATE_CONTROL, name.as_deref().unwrap_or(b"(invalid)"));
    }
}
