//! What caches make of one response. Dates and tags differ for nearly every response, but verdicts
//! repeat, so each is counted only once.

use headcount_fields::freshness::{Cache, Declared, Lifetime, Refusal, Source, first_date};
use headcount_fields::headers::cache_control::Directives;
use headcount_fields::headers::etag::EntityTag;
use headcount_fields::syntax::digits;
use headcount_runner::{Field, Response, Tally};

use super::bins::bin;
use super::fields::lists;
use super::tables::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Verdict {
    private: Source,
    shared: Source,
    has_max_age: bool,
    has_expires: bool,
    /// In a private cache.
    lifetime: Option<Lifetime>,
    is_outlived: bool,
    validator: Validator,
    cookie: Option<Cookie>,
}

impl Verdict {
    pub fn of(status: i64, directives: &Directives, response: &Response) -> Self {
        let declared = Declared {
            status,
            directives,
            has_expires: response.has("expires"),
            has_last_modified: response.has("last-modified"),
        };
        let (private, shared) = (
            declared.source(Cache::Private),
            declared.source(Cache::Shared),
        );
        let lifetime = lifetime_of(private, directives, response);
        let is_outlived =
            |lifetime: Lifetime| *response.field("age").cached(age) >= lifetime.seconds();
        let cookie = || Cookie::of(shared, directives, response);
        let (lifetime, is_outlived) = match private {
            // Only the bin of a guess is reported.
            Source::Heuristic => (
                lifetime.map(|guess| Lifetime::Seconds(bin(guess.seconds()).1)),
                false,
            ),
            _ => (lifetime, lifetime.is_some_and(is_outlived)),
        };
        Self {
            private,
            shared,
            has_max_age: directives.max_age().is_some(),
            has_expires: declared.has_expires,
            lifetime,
            is_outlived,
            validator: Validator::of(response),
            cookie: response.has("set-cookie").then(cookie),
        }
    }

    /// Whether any cache may store the response.
    pub fn is_stored(self) -> bool {
        self.private.is_stored() || self.shared.is_stored()
    }
}

pub fn count(kind: Field<'_>, verdict: Verdict, tally: &mut Tally) {
    let Verdict {
        private, shared, ..
    } = verdict;
    tally.among(JUDGED);
    tally.count(LIFETIME_SOURCE, source_key(private));
    tally.count(SHARED_LIFETIME_SOURCE, source_key(shared));
    let declaration = match (verdict.has_max_age, verdict.has_expires) {
        (true, true) => "max-age and expires",
        (true, false) => "max-age",
        (false, true) => "expires",
        (false, false) => "neither",
    };
    tally
        .count(DECLARED, declaration)
        .sample(source_key(private));
    if private.is_stored() {
        tally.count(STORABLE, "private");
    }
    if let Source::NotStored(refusal) = shared {
        tally.among(UNSTORABLE);
        tally.count(NOT_STORED, refusal_key(refusal));
    } else {
        tally.count(STORABLE, "shared");
    }
    tally.count(VALIDATORS, verdict.validator.key());
    if let Some(cookie) = verdict.cookie {
        tally.among(WITH_COOKIE);
        cookie.count(tally);
    }
    match verdict.lifetime {
        Some(lifetime) if private == Source::Heuristic => {
            tally.among(WITH_HEURISTIC);
            tally.count(HEURISTIC_HISTOGRAM, bin(lifetime.seconds()).0);
        }
        Some(lifetime) => count_explicit(kind, lifetime, verdict, tally),
        None => {}
    }
}

fn count_explicit(kind: Field<'_>, lifetime: Lifetime, verdict: Verdict, tally: &mut Tally) {
    let (seconds, (bin, _)) = (lifetime.seconds(), bin(lifetime.seconds()));
    tally.among(WITH_LIFETIME);
    tally.count(LIFETIME_HISTOGRAM, bin);
    tally.count(LIFETIME_BY_TYPE, "(all)").observe(seconds);
    let row = tally.count(LIFETIME_BY_TYPE, kind.raw());
    row.observe(seconds).sample(bin);
    let cause = match lifetime {
        Lifetime::Invalid if verdict.private == Source::Expires => "invalid expires",
        Lifetime::Invalid => "invalid max-age",
        Lifetime::Past => "expires before date",
        Lifetime::Seconds(0) => "zero lifetime",
        Lifetime::Seconds(_) => {
            if verdict.is_outlived {
                tally.count_finding(STALE_ON_ARRIVAL, OUTLIVED);
            }
            return;
        }
    };
    tally.count(STALE_ON_ARRIVAL, cause);
}

fn lifetime_of(source: Source, directives: &Directives, response: &Response) -> Option<Lifetime> {
    let date = |name: &str| *response.field(name).cached(date);
    Lifetime::of(source, directives, date, || {
        response.field(":time").number()
    })
}

fn date(field: Field<'_>) -> Option<i64> {
    first_date(field.raw()?)
}

/// The first member, or 0 if it is not a number (RFC 9111 §5.1).
fn age(field: Field<'_>) -> i64 {
    let seconds = field
        .members()
        .next()
        .and_then(|first| digits(first.text()));
    seconds.map_or(0, |seconds| seconds.try_into().unwrap_or(i64::MAX))
}

fn source_key(source: Source) -> &'static str {
    match source {
        Source::NotStored(_) => "not stored",
        Source::NoCache => "no-cache",
        Source::SMaxage => "s-maxage",
        Source::MaxAge => "max-age",
        Source::Expires => "expires",
        Source::Heuristic => "heuristic",
        Source::None => "none",
    }
}

fn refusal_key(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Status => "status",
        Refusal::NotUnderstood => "must-understand",
        Refusal::NoStore => "no-store",
        Refusal::Private => "private",
        Refusal::NoPermission => "no permission",
    }
}

/// The best validator that a cache can send.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Validator {
    Strong,
    Weak,
    InvalidTag,
    Truncated,
    Date,
    None,
}

impl Validator {
    fn of(response: &Response) -> Self {
        // Nearly every tag is different, so remembering each would cost more than reading it.
        let field = response.field("etag");
        match field.lines().next().map(EntityTag::parse) {
            Some(_) if field.is_truncated() => Self::Truncated,
            Some(Some(EntityTag::Strong)) => Self::Strong,
            Some(Some(EntityTag::Weak)) => Self::Weak,
            Some(None) => Self::InvalidTag,
            None if response.field("last-modified").cached(date).is_some() => Self::Date,
            None => Self::None,
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::Strong => "strong",
            Self::Weak => "weak",
            Self::InvalidTag => "invalid etag",
            Self::Truncated => "truncated",
            Self::Date => "date only",
            Self::None => "none",
        }
    }
}

/// Whether a shared cache may hand one user's Set-Cookie to another (RFC 9111 §7.3).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cookie {
    NotStored,
    Withheld,
    Heuristic,
    NoLifetime,
    Validated,
    Reused,
}

impl Cookie {
    fn of(shared: Source, directives: &Directives, response: &Response) -> Self {
        let lifetime = lifetime_of(shared, directives, response);
        match shared {
            Source::NotStored(_) => Self::NotStored,
            _ if directives.withholds_cookies() => Self::Withheld,
            // No request matches `Vary: *`, so each reuse needs validation (§4.1).
            _ if *response.field("vary").cached(|vary| lists(vary, "*")) => Self::Validated,
            Source::Heuristic => Self::Heuristic,
            Source::None => Self::NoLifetime,
            Source::NoCache => Self::Validated,
            _ if lifetime.is_some_and(|lifetime| lifetime.seconds() == 0) => Self::Validated,
            _ => Self::Reused,
        }
    }

    fn count(self, tally: &mut Tally) {
        match self {
            Self::NotStored => tally.count(SET_COOKIE, "not stored"),
            Self::Withheld => tally.count(SET_COOKIE, "withheld"),
            Self::Heuristic => tally.count_finding(SET_COOKIE, COOKIE_HEURISTIC),
            Self::NoLifetime => tally.count_finding(SET_COOKIE, COOKIE_NO_LIFETIME),
            Self::Validated => tally.count_finding(SET_COOKIE, COOKIE_VALIDATED),
            Self::Reused => tally.count_finding(SET_COOKIE, COOKIE_REUSED),
        };
    }
}
