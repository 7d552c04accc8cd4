//! How cookies are set, and which of them a browser would reject (RFC 6265bis).
//!
//! No row holds any text of a cookie: names and stray attributes can be secrets too.

mod tables;
#[cfg(test)]
mod tests;
mod verdict;

use headcount_fields::Faults;
use headcount_fields::freshness::first_date;
use headcount_fields::headers::set_cookie::Cookie;
use headcount_fields::rules::cookies::check_sender;
use headcount_fields::rules::dates::sent_at;
use headcount_runner::{Analyse, Field, Fields, Part, Response, Table, TableDef, Tally};
use headcount_store::Origin;

use self::tables::{ALL, LIFETIME_PERCENTILES, OUTCOME, SENDERS, SIZES};
use self::verdict::{Verdict, fault_rows, scopes};

const FIELD: &str = "set-cookie";

/// The `cookies` report.
#[derive(Clone, Copy, Debug)]
pub struct Cookies;

impl Analyse for Cookies {
    fn interesting(&self) -> Fields {
        Fields::default()
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {}

    fn parts(&self) -> Vec<Part<'_>> {
        let fields = Fields::from([FIELD, "date", ":origin", ":party"]);
        vec![Part::new(fields.optional([":time"]), count_cookies).only_with(FIELD)]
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

    fn is_evidence(&self, table: &str, key: &[u8], response: &Response, line: &[u8]) -> bool {
        if table == SENDERS.id() || response.field(FIELD).is_truncated() {
            return true;
        }
        let (party, mut faults) = (response.field(":party"), Faults::default());
        let line = Parsed::new(line);
        let judged = line.judge(response, origin(response), &mut faults);
        let mut is_in_row = judged.as_ref().is_some_and(|judged| {
            table == SIZES.id() || table == LIFETIME_PERCENTILES.id() && judged.lifetime > Some(0)
        });
        let mut row = |own: &TableDef, own_key: &str| {
            is_in_row |= own.id() == table && own_key.as_bytes() == key
        };
        if let Some(judged) = judged {
            judged.verdict.rows(party, &mut row);
        }
        (line.faults.findings().chain(faults.findings()))
            .for_each(|finding| fault_rows(finding, party, &mut row));
        is_in_row
    }
}

fn count_cookies(response: &Response, tally: &mut Tally) {
    let field = response.field(FIELD);
    let party = response.field(":party");
    if field.is_truncated() {
        tally.per_case(party, field.lines().count(), count_sender);
        tally.count(OUTCOME, "truncated").sum(1);
        return;
    }
    let (origin, mut cookies) = (origin(response), 0);
    let mut count = |line: &Parsed| {
        cookies += 1;
        let mut faults = Faults::default();
        if let Some(judged) = line.judge(response, origin, &mut faults) {
            tally.per_case(party, judged.verdict, count_verdict);
            tally.per_case(party, judged.size, count_size);
            if let Some(seconds @ 1..) = judged.lifetime {
                tally.per_case(party, seconds, count_seconds);
            }
        }
        for finding in line.faults.findings().chain(faults.findings()) {
            fault_rows(finding, party, |table, key| {
                _ = tally.count(table, key).sum(1)
            });
        }
    };
    match field.cached(parse_if_few) {
        Some(lines) => lines.iter().for_each(&mut count),
        None => field.lines().for_each(|line| count(&Parsed::new(line))),
    }
    tally.per_case(party, cookies, count_sender);
}

/// A parsed line can take many times the memory of its text, so those of a long value are not kept.
fn parse_if_few(field: Field<'_>) -> Option<Vec<Parsed>> {
    const FEW: usize = 12;
    let mut lines = field.lines();
    let parsed = Vec::from_iter(lines.by_ref().take(FEW).map(Parsed::new));
    lines.next().is_none().then_some(parsed)
}

struct Judged {
    verdict: Verdict,
    size: usize,
    lifetime: Option<i64>,
}

/// A line, which is parsed once for all the hosts and dates that it comes with.
struct Parsed {
    /// `None` if the line seems to hold several cookies.
    cookie: Option<Cookie<'static>>,
    domain: Option<Box<[u8]>>,
    faults: Faults,
}

impl Parsed {
    fn new(line: &[u8]) -> Self {
        let mut faults = Faults::default();
        let cookie = Cookie::parse(line, &mut faults);
        Self {
            cookie: cookie.map(Cookie::without_text),
            domain: cookie.and_then(|it| it.domain).map(Box::from),
            faults,
        }
    }

    /// Raises the further faults that the cookie has in this response.
    #[inline]
    fn judge(
        &self,
        response: &Response,
        origin: Option<Origin<'_>>,
        faults: &mut Faults,
    ) -> Option<Judged> {
        let mut cookie = self.cookie?;
        cookie.domain = self.domain.as_deref();
        if let Some(origin) = origin {
            check_sender(&cookie, origin.scheme().as_bytes(), origin.host(), faults);
        }
        let mut findings = self.faults.findings().chain(faults.findings());
        let is_rejected = findings.any(|finding| ALL.rejected.key_of(finding).is_some());
        let needs_clock = cookie.max_age.is_none() && cookie.expires.is_some();
        let lifetime = cookie.lifetime(needs_clock.then(|| now(response)).flatten());
        Some(Judged {
            verdict: Verdict::new(&cookie, lifetime, is_rejected),
            size: cookie.size,
            lifetime,
        })
    }
}

fn origin<'a>(response: &Response<'a>) -> Option<Origin<'a>> {
    Origin::of(response.raw(":origin")?)
}

/// When the response was sent. The server's own clock gives the lifetime that it meant.
fn now(response: &Response) -> Option<i64> {
    let date = response
        .field("date")
        .cached(|date| first_date(date.raw()?));
    sent_at(*date, response.field(":time").number())
}

fn count_sender(party: Field<'_>, cookies: usize, tally: &mut Tally) {
    for scope in scopes(party) {
        tally.among(scope.population);
        tally.count(SENDERS, scope.name).sum(cookies as u64);
    }
}

fn count_verdict(party: Field<'_>, verdict: Verdict, tally: &mut Tally) {
    verdict.rows(party, |table, key| _ = tally.count(table, key).sum(1));
}

fn count_size(party: Field<'_>, size: usize, tally: &mut Tally) {
    for scope in scopes(party) {
        tally.count(SIZES, scope.name).observe(size as i64);
    }
}

fn count_seconds(party: Field<'_>, seconds: i64, tally: &mut Tally) {
    for scope in scopes(party) {
        tally
            .count(LIFETIME_PERCENTILES, scope.name)
            .observe(seconds);
    }
}
