//! How cookies are set, and which of them a browser would reject (RFC 6265bis).
//!
//! No row holds any text of a cookie: names and stray attributes can be secrets too.

mod case;
mod cookie;
mod date;
mod tables;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::case::Case;
use self::cookie::Cookie;
use self::tables::{ALL, FIRST_PARTY, LIFETIMES, Scope, THIRD_PARTY};
use crate::security::host;
use headcount_fields::syntax::HttpDate;

const FIELD: &str = "set-cookie";

/// The `cookies` report.
#[derive(Clone, Copy, Debug)]
pub struct Cookies;

impl Analyse for Cookies {
    fn interesting(&self) -> Fields {
        Fields::from([FIELD, "date", ":scheme", ":host", ":party"]).optional([":time"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let field = response.field(FIELD);
        if !field.is_present() {
            return;
        }
        let party = response.field(":party");
        tally.per_case(party, field.lines().count(), count_sender);
        if field.is_truncated() {
            tally.count("outcome", "truncated").sum(1);
            return;
        }
        let host = response.raw(":host").unwrap_or_default();
        let (is_trustworthy, now) = (host::is_trustworthy(response), now(response));
        for line in field.lines() {
            let Some(cookie) = Cookie::parse(line) else {
                tally.count("outcome", "comma-joined").sum(1);
                continue;
            };
            for key in &cookie.mistakes {
                tally.count("mistakes", key).sum(1);
            }
            let (lifetime, seconds) = lifetime(&cookie, now);
            let case = Case::new(&cookie, lifetime, host, is_trustworthy);
            tally.per_case(party, case, count_case);
            tally.per_case(party, cookie.size, count_size);
            if let Some(seconds) = seconds {
                tally.per_case(party, seconds, count_seconds);
            }
        }
    }

    fn title(&self) -> String {
        "Cookies: attributes, lifetimes and rejections".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        2
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }

    fn evidence(&self, _: &str, _: &[u8]) -> Vec<String> {
        vec![FIELD.into()]
    }
}

/// When the response was sent. The server's own clock gives the lifetime that it meant.
fn now(response: &Response) -> Option<i64> {
    let date = response.field("date").lines().next();
    let date = date.and_then(HttpDate::parse_in_any_case);
    date.map(|date| date.seconds)
        .or_else(|| response.field(":time").number())
}

/// The key in the table `lifetimes`, and the seconds of a persistent cookie.
fn lifetime(cookie: &Cookie<'_>, now: Option<i64>) -> (&'static str, Option<i64>) {
    let until_expiry = cookie.expires.zip(now);
    let until_expiry = until_expiry.map(|(expires, now)| expires.saturating_sub(now));
    match cookie.max_age.or(until_expiry) {
        None if cookie.expires.is_some() => ("unknown", None),
        None => ("session", None),
        Some(..=0) => ("expired", None),
        Some(seconds) => {
            let bin = LIFETIMES.partition_point(|&(_, most)| most < seconds);
            (LIFETIMES[bin].0, Some(seconds))
        }
    }
}

/// All responses, and those of this party if it is known.
fn scopes(party: Field<'_>) -> impl Iterator<Item = &'static Scope> {
    std::iter::once(&ALL).chain(match party.raw() {
        Some(b"first") => Some(&FIRST_PARTY),
        Some(b"third") => Some(&THIRD_PARTY),
        _ => None,
    })
}

fn count_sender(party: Field<'_>, cookies: usize, tally: &mut Tally) {
    for scope in scopes(party) {
        tally.among(scope.population);
        tally.count("senders", scope.name).sum(cookies as u64);
    }
}

fn count_case(party: Field<'_>, case: Case, tally: &mut Tally) {
    for scope in scopes(party) {
        for key in case.attributes() {
            tally.count(scope.attributes, key).sum(1);
        }
        for key in case.rejections() {
            tally.count(scope.rejected, key).sum(1);
        }
        tally.count(scope.lifetimes, case.lifetime).sum(1);
    }
    tally.count("outcome", case.outcome()).sum(1);
    if case.outcome() == "accepted" && party.raw() == Some(b"third") {
        tally.count("cross-site", case.cross_site()).sum(1);
    }
}

fn count_size(party: Field<'_>, size: usize, tally: &mut Tally) {
    for scope in scopes(party) {
        tally.count("sizes", scope.name).observe(size as i64);
    }
}

fn count_seconds(party: Field<'_>, seconds: i64, tally: &mut Tally) {
    for scope in scopes(party) {
        tally
            .count("lifetime-percentiles", scope.name)
            .observe(seconds);
    }
}
