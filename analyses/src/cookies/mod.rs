//! How cookies are set, and which of them a browser would reject (RFC 6265bis).
//!
//! No row holds any text of a cookie: names and stray attributes can be secrets too.

mod cookie;
mod date;
mod storage;
mod tables;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use headcount_runner::{Analyse, Fields, Response, Table, Tally};

use self::cookie::{Cookie, Prefix, SameSite};
use self::tables::{ALL, FIRST_PARTY, LIFETIMES, Scope, THIRD_PARTY};
use crate::date::HttpDate;
use crate::security::host;
use crate::text::applying;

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
        let party = match response.raw(":party") {
            Some(b"first") => Some(&FIRST_PARTY),
            Some(b"third") => Some(&THIRD_PARTY),
            _ => None,
        };
        let mut counter = Counter {
            tally,
            party,
            host: response.raw(":host").unwrap_or_default(),
            is_trustworthy: host::is_trustworthy(response),
            now: now(response),
        };
        for scope in counter.scopes() {
            counter.tally.among(scope.population);
            counter
                .tally
                .count("senders", scope.name)
                .sum(field.lines().count() as u64);
        }
        if field.is_truncated() {
            return counter.count_outcome("truncated");
        }
        for line in field.lines() {
            match Cookie::parse(line) {
                Some(cookie) => counter.count(&cookie),
                None => counter.count_outcome("comma-joined"),
            }
        }
    }

    fn title(&self) -> String {
        "Cookies: attributes, lifetimes and rejections".into()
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

/// Counts the cookies of one response.
struct Counter<'a> {
    tally: &'a mut Tally,
    party: Option<&'static Scope>,
    host: &'a [u8],
    is_trustworthy: bool,
    now: Option<i64>,
}

impl Counter<'_> {
    fn scopes(&self) -> impl Iterator<Item = &'static Scope> + use<> {
        std::iter::once(&ALL).chain(self.party)
    }

    /// Adds one cookie to a row of a table, and of its twin for the party.
    fn add(&mut self, table: fn(&Scope) -> &'static str, key: &str) {
        for scope in self.scopes() {
            self.tally.count(table(scope), key).sum(1);
        }
    }

    fn observe(&mut self, table: &str, value: i64) {
        for scope in self.scopes() {
            self.tally.count(table, scope.name).observe(value);
        }
    }

    fn count_outcome(&mut self, key: &str) {
        self.tally.count("outcome", key).sum(1);
    }

    fn count(&mut self, cookie: &Cookie<'_>) {
        for key in attributes(cookie) {
            self.add(|scope| scope.attributes, key);
        }
        for key in &cookie.mistakes {
            self.tally.count("mistakes", key).sum(1);
        }
        self.observe("sizes", cookie.size as i64);
        let lifetime = self.count_lifetime(cookie);
        let mut outcome = match lifetime {
            "expired" => "deletion",
            _ => "accepted",
        };
        for key in storage::rejections(cookie, self.host, self.is_trustworthy) {
            self.add(|scope| scope.rejected, key);
            outcome = "rejected";
        }
        self.count_outcome(outcome);
        if outcome == "accepted"
            && self
                .party
                .is_some_and(|party| party.name == THIRD_PARTY.name)
        {
            self.tally.count("cross-site", cross_site(cookie)).sum(1);
        }
    }

    /// Gives the row that the cookie is counted in.
    fn count_lifetime(&mut self, cookie: &Cookie<'_>) -> &'static str {
        let until_expiry = cookie.expires.zip(self.now);
        let until_expiry = until_expiry.map(|(expires, now)| expires.saturating_sub(now));
        let key = match cookie.max_age.or(until_expiry) {
            None if cookie.expires.is_some() => "unknown",
            None => "session",
            Some(..=0) => "expired",
            Some(seconds) => {
                self.observe("lifetime-percentiles", seconds);
                LIFETIMES[LIFETIMES.partition_point(|&(_, most)| most < seconds)].0
            }
        };
        self.add(|scope| scope.lifetimes, key);
        key
    }
}

fn attributes(cookie: &Cookie<'_>) -> impl Iterator<Item = &'static str> + use<> {
    let same_site = match cookie.same_site {
        Some(SameSite::Strict) => "samesite=strict",
        Some(SameSite::Lax) => "samesite=lax",
        Some(SameSite::None) => "samesite=none",
        None => "no samesite",
    };
    applying([
        (same_site, true),
        ("secure", cookie.secure),
        ("httponly", cookie.http_only),
        ("partitioned", cookie.partitioned),
        ("domain", cookie.domain.is_some()),
        ("path", cookie.path.is_some()),
        ("expires", cookie.expires.is_some()),
        ("max-age", cookie.max_age.is_some()),
        ("__Secure-", cookie.prefix == Some(Prefix::Secure)),
        ("__Host-", cookie.prefix == Some(Prefix::Host)),
    ])
}

fn cross_site(cookie: &Cookie<'_>) -> &'static str {
    match cookie.same_site {
        Some(SameSite::None) if cookie.partitioned => "partitioned",
        Some(SameSite::None) => "unpartitioned",
        Some(_) => "blocked-by-samesite",
        None => "blocked-by-default",
    }
}
