//! What caches make of one response. Dates and tags differ for nearly every response, but verdicts
//! repeat, so each is counted only once.

use headcount_runner::{Field, Response, Tally};

use super::lifetime::{Lifetime, age, first_date};
use super::policy::{Cache, Declared, Source};
use super::tables::{JUDGED, NOT_STORED, WITH_COOKIE, WITH_HEURISTIC, WITH_LIFETIME};
use crate::cache_control::directives::Directives;
use headcount_fields::headers::etag::EntityTag;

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
        let lifetime = Lifetime::of(private, directives, response);
        let is_outlived =
            |lifetime: Lifetime| *response.field("age").cached(age) >= lifetime.seconds();
        let cookie = || Cookie::of(shared, directives, response);
        let (lifetime, is_outlived) = match private {
            // Only the bin of a guess is reported.
            Source::Heuristic => (lifetime.map(Lifetime::rounded_up), false),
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
    tally.count("lifetime-source", private.key());
    tally.count("shared-lifetime-source", shared.key());
    let declaration = match (verdict.has_max_age, verdict.has_expires) {
        (true, true) => "max-age and expires",
        (true, false) => "max-age",
        (false, true) => "expires",
        (false, false) => "neither",
    };
    tally.count("declared", declaration).sample(private.key());
    if private.is_stored() {
        tally.count("storable", "private");
    }
    if let Source::NotStored(refusal) = shared {
        tally.among(NOT_STORED);
        tally.count("not-stored", refusal.key());
    } else {
        tally.count("storable", "shared");
    }
    tally.count("validators", verdict.validator.key());
    if let Some(cookie) = verdict.cookie {
        tally.among(WITH_COOKIE);
        tally.count("set-cookie", cookie.key());
    }
    match verdict.lifetime {
        Some(lifetime) if private == Source::Heuristic => {
            tally.among(WITH_HEURISTIC);
            tally.count("heuristic-histogram", lifetime.bin().0);
        }
        Some(lifetime) => count_explicit(kind, lifetime, verdict, tally),
        None => {}
    }
}

fn count_explicit(kind: Field<'_>, lifetime: Lifetime, verdict: Verdict, tally: &mut Tally) {
    let (seconds, (bin, _)) = (lifetime.seconds(), lifetime.bin());
    tally.among(WITH_LIFETIME);
    tally.count("lifetime-histogram", bin);
    tally.count("lifetime-by-type", "(all)").observe(seconds);
    let row = tally.count("lifetime-by-type", kind.raw());
    row.observe(seconds).sample(bin);
    let cause = match lifetime {
        Lifetime::Invalid if verdict.private == Source::Expires => "invalid expires",
        Lifetime::Invalid => "invalid max-age",
        Lifetime::Past => "expires before date",
        Lifetime::Seconds(0) => "zero lifetime",
        Lifetime::Seconds(_) if verdict.is_outlived => "age",
        Lifetime::Seconds(_) => return,
    };
    tally.count("stale-on-arrival", cause);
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
        let of_tag = |field: Field<'_>| {
            Some(match EntityTag::parse(field.lines().next()?) {
                _ if field.is_truncated() => Self::Truncated,
                Some(EntityTag::Strong) => Self::Strong,
                Some(EntityTag::Weak) => Self::Weak,
                None => Self::InvalidTag,
            })
        };
        let of_date = || match response.field("last-modified").cached(first_date) {
            Some(_) => Self::Date,
            None => Self::None,
        };
        response
            .field("etag")
            .cached(of_tag)
            .unwrap_or_else(of_date)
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
        let lifetime = Lifetime::of(shared, directives, response);
        match shared {
            Source::NotStored(_) => Self::NotStored,
            _ if directives.withholds_cookies() => Self::Withheld,
            Source::Heuristic => Self::Heuristic,
            Source::None => Self::NoLifetime,
            Source::NoCache => Self::Validated,
            _ if lifetime.is_some_and(|lifetime| lifetime.seconds() == 0) => Self::Validated,
            _ => Self::Reused,
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::NotStored => "not stored",
            Self::Withheld => "withheld",
            Self::Heuristic => "heuristic",
            Self::NoLifetime => "no lifetime",
            Self::Validated => "validated",
            Self::Reused => "reused",
        }
    }
}
