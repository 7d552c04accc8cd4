//! What a cache may store and reuse, against the headers beside Cache-Control.

use crate::freshness::{Cache, Declared, Lifetime, Source, first_age, is_judged};
use crate::headers::cache_control::Directive::{NoCache, NoStore};
use crate::headers::cache_control::{Directives, LARGEST_LIFETIME};
use crate::prelude::*;

/// How a cache matches a request against Vary.
pub const MATCHING: Reference = rfc(9111, "4.1");
/// That Set-Cookie does not keep a response out of a cache.
pub const SENSITIVE: Reference = rfc(9111, "7.3");

findings! {
    Warning OUTLIVED = "age/past-lifetime", rfc(9111, "4.2.3"),
        "Age past the response's lifetime",
        "Earlier caches used up the whole lifetime, so the next one cannot reuse the response without validation.";
    Warning VARY_COOKIE = "vary/cookie", MATCHING,
        "Vary: Cookie on a response that may be stored",
        "Users with different cookies share nothing, and a change in any cookie is a miss.";
    Warning VARY_REFERER = "vary/referer", MATCHING,
        "Vary: Referer on a response that may be stored",
        "A cache keeps a copy for each referrer.";
    Warning COOKIE_REUSED = "set-cookie/shared-cache-reuses", SENSITIVE,
        "Set-Cookie on a response that a shared cache reuses",
        "The response has a positive lifetime, so a shared cache may give one user's cookie to others.";
    Warning COOKIE_HEURISTIC = "set-cookie/shared-cache-guesses", SENSITIVE,
        "Set-Cookie on a response whose lifetime a shared cache guesses",
        "A shared cache may guess a lifetime from Last-Modified, and then give one user's cookie to others.";
    Warning COOKIE_NO_LIFETIME = "set-cookie/shared-cache-stores", SENSITIVE,
        "Set-Cookie on a response that a shared cache stores without a lifetime",
        "A shared cache may store the cookie, and give it to others if it applies a default lifetime of its own.";
    Warning COOKIE_VALIDATED = "set-cookie/shared-cache-validates", rfc(9111, "4.3.4"),
        "Set-Cookie on a response that a shared cache stores and validates",
        "A shared cache may store the cookie, and give it to another user after a 304 that does not replace it.";
    Warning PRAGMA_AGAINST_MAX_AGE = "pragma/no-cache-against-max-age", rfc(9111, "5.4"),
        "Pragma: no-cache beside a positive max-age",
        "A cache may reuse the response for its max-age, whatever Pragma says.";
}

const METHOD: Input = Input::text(":method").optional();
const TIME: Input = Input::integer(":time").optional();
const ON_COOKIE: i64 = 1;
const ON_REFERER: i64 = 2;

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            Input::number("age", first_age),
            Input::DIRECTIVES,
            Input::STATUS,
            METHOD,
            Input::first_date("expires"),
            Input::first_date("date"),
            TIME,
        ],
        findings: &[OUTLIVED],
        check: |values, faults| {
            if let [Number(age), directives, status, method, expires, date, time] = *values
                && let Some(declared) = declared(directives, status, method, expires)
            {
                let source = declared.source(Cache::Private);
                let lifetime = lifetime(source, &declared, expires, date, time);
                faults.raise_if(
                    lifetime.is_some_and(|it| it.is_outlived_at(age)),
                    OUTLIVED,
                    b"",
                );
            }
        },
    },
    Rule {
        inputs: &[
            Input::number("vary", |value| {
                let bit = |name, bit| if lists(value, name) { bit } else { 0 };
                Some(bit("cookie", ON_COOKIE) | bit("referer", ON_REFERER)).filter(|&it| it != 0)
            })
            .only_if_number(),
            Input::DIRECTIVES,
            Input::STATUS,
            METHOD,
            Input::presence("expires"),
        ],
        findings: &[VARY_COOKIE, VARY_REFERER],
        check: |values, faults| {
            if let [Number(on), directives, status, method, expires] = *values
                && declared(directives, status, method, expires).is_some_and(|it| it.is_stored())
            {
                faults.raise_if(on & ON_COOKIE != 0, VARY_COOKIE, b"");
                faults.raise_if(on & ON_REFERER != 0, VARY_REFERER, b"");
            }
        },
    },
    Rule {
        inputs: &[
            Input::presence("set-cookie"),
            Input::DIRECTIVES.only_if(may_be_shared),
            Input::STATUS,
            METHOD,
            Input::first_date("expires"),
            Input::presence("last-modified"),
            Input::first_date("date"),
            TIME,
            Input::number("vary", |value| lists(value, "*").then_some(1)),
        ],
        findings: &[
            COOKIE_REUSED,
            COOKIE_HEURISTIC,
            COOKIE_NO_LIFETIME,
            COOKIE_VALIDATED,
        ],
        check: check_cookie,
    },
    Rule {
        inputs: &[
            Input::number("pragma", |value| lists(value, "no-cache").then_some(1)),
            Input::DIRECTIVES,
            Input::STATUS.optional(),
            METHOD,
        ],
        findings: &[PRAGMA_AGAINST_MAX_AGE],
        check: |values, faults| {
            if let [Number(_), Value::Directives(directives), status, method] = *values
                && is_judged(method.text(), status.number().unwrap_or(200))
            {
                faults.raise_if(allows_reuse(directives), PRAGMA_AGAINST_MAX_AGE, b"");
            }
        },
    },
];

/// Whether the directives have a positive `max-age`, and nothing that cancels it.
pub fn allows_reuse(directives: &Directives) -> bool {
    matches!(directives.max_age(), Some(Some(1..)))
        && !directives.has(NoCache)
        && !directives.has(NoStore)
}

/// How a shared cache may hand one user's Set-Cookie to another, if it may (RFC 9111 §7.3).
/// `lifetime` is asked for that of the given source.
#[inline]
pub fn cookie_risk(
    declared: &Declared<'_>,
    has_vary_star: bool,
    lifetime: impl FnOnce(Source) -> Option<Lifetime>,
) -> Option<&'static Finding> {
    Some(match declared.source(Cache::Shared) {
        Source::NotStored(_) => return None,
        _ if declared.directives.withholds_cookies() => return None,
        // No request matches `Vary: *`, so each reuse needs validation (§4.1).
        _ if has_vary_star => COOKIE_VALIDATED,
        Source::Heuristic => COOKIE_HEURISTIC,
        Source::None => COOKIE_NO_LIFETIME,
        Source::NoCache => COOKIE_VALIDATED,
        source => match lifetime(source).map(Lifetime::seconds) {
            Some(0) => COOKIE_VALIDATED,
            _ => COOKIE_REUSED,
        },
    })
}

fn check_cookie(values: &[Value<'_>], faults: &mut Faults) {
    if let [
        _,
        directives,
        status,
        method,
        expires,
        modified,
        date,
        time,
        vary,
    ] = *values
        && let Some(mut declared) = declared(directives, status, method, expires)
    {
        declared.has_last_modified = modified != Absent;
        let lifetime = |source| lifetime(source, &declared, expires, date, time);
        if let Some(finding) = cookie_risk(&declared, vary.number().is_some(), lifetime) {
            faults.raise(finding, b"");
        }
    }
}

/// Whether the rule for [`OUTLIVED`] can find anything in a response whose Age is below `bound`.
pub fn may_be_outlived(bound: u64, directives: Option<&Directives>, has_expires: bool) -> bool {
    match directives.and_then(Directives::max_age) {
        Some(seconds) => seconds.is_some_and(|it| (1..bound).contains(&it.min(LARGEST_LIFETIME))),
        None => bound > 1 && has_expires,
    }
}

/// Whether a shared cache may store the response at status 200. If not, it may not at any status.
fn may_be_shared(directives: Value<'_>) -> bool {
    declared(directives, Number(200), Absent, Absent)
        .is_some_and(|declared| declared.source(Cache::Shared).is_stored())
}

/// What a response declares, if it is judged. It is taken to have no Last-Modified.
fn declared<'a>(
    directives: Value<'a>,
    status: Value<'_>,
    method: Value<'_>,
    expires: Value<'_>,
) -> Option<Declared<'a>> {
    Some(Declared {
        status: status.number().filter(|&it| is_judged(method.text(), it))?,
        directives: match directives {
            Value::Directives(directives) => directives,
            Absent => &Directives::NONE,
            _ => return None,
        },
        has_expires: expires != Absent,
        has_last_modified: false,
    })
}

/// The lifetime from a directive or from Expires.
fn lifetime(
    source: Source,
    declared: &Declared<'_>,
    expires: Value<'_>,
    date: Value<'_>,
    time: Value<'_>,
) -> Option<Lifetime> {
    let date = |name: &str| match name {
        "expires" => expires.number(),
        "date" => date.number(),
        _ => None,
    };
    Lifetime::of(source, declared.directives, date, || time.number())
}

#[test]
fn cases() {
    const EXPIRES: &str = "date: Sat, 01 Jan 2000 00:00:00 GMT\n\
        expires: Sat, 01 Jan 2000 00:01:00 GMT";
    let ok = |lines: &str| format!(":status: 200\n{lines}");
    let cookie = |lines: &str| ok(&format!("set-cookie: a=1\n{lines}"));
    assert_rules(
        RULES,
        &[
            (&ok("age: 59\ncache-control: max-age=60"), &[]),
            (&ok("age: 60, 1\ncache-control: max-age=60"), &[OUTLIVED]),
            (&ok("age: 60\ncache-control: max-age=0"), &[]),
            (&ok("age: 60\ncache-control: max-age=1, no-store"), &[]),
            (&ok(&format!("age: 59\n{EXPIRES}")), &[]),
            (&ok(&format!("age: 60\n{EXPIRES}")), &[OUTLIVED]),
            (&ok("vary: Referer, cookie"), &[VARY_COOKIE, VARY_REFERER]),
            (&ok("vary: cookie\ncache-control: no-store"), &[]),
            (&ok("vary: cookie\n:method: POST"), &[]),
            (":status: 302\nvary: cookie", &[]),
            (&cookie(""), &[COOKIE_NO_LIFETIME]),
            (&cookie("last-modified: x"), &[COOKIE_HEURISTIC]),
            (&cookie(EXPIRES), &[COOKIE_REUSED]),
            (&cookie("expires: 0"), &[COOKIE_VALIDATED]),
            (
                &cookie("cache-control: s-maxage=1\nvary: *"),
                &[COOKIE_VALIDATED],
            ),
            (&cookie("cache-control: private, max-age=60"), &[]),
            (&cookie("cache-control: no-cache=\"Set-Cookie\""), &[]),
            (
                "pragma: no-cache\ncache-control: max-age=1",
                &[PRAGMA_AGAINST_MAX_AGE],
            ),
            ("pragma: no-cache\ncache-control: max-age=1, no-cache", &[]),
            ("pragma: public\ncache-control: max-age=1", &[]),
        ],
    );
}
