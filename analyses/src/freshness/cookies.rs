//! Responses that set a cookie and that a shared cache may store.

use headcount_fields::freshness::{Cache, Source};
use headcount_runner::{Part, Response, Tally};

use super::fields::lists;
use super::judged::Judged;
use super::tables::*;

pub fn part() -> Part<'static> {
    let count = |response: &Response<'_>, tally: &mut Tally| {
        if let Ok(judged) = Judged::of(response) {
            let cookie = Cookie::of(judged, response);
            tally.per_name(response.field("vary"), cookie, |_, cookie, tally| {
                cookie.count(tally)
            });
        }
    };
    Part::new(Judged::fields_with_dates().and(["vary"]), count).only_with("set-cookie")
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
    fn of(judged: Judged<'_>, response: &Response) -> Self {
        let (shared, directives) = (judged.source(Cache::Shared), judged.directives());
        let lifetime = || judged.lifetime(shared, response);
        match shared {
            Source::NotStored(_) => Self::NotStored,
            _ if directives.withholds_cookies() => Self::Withheld,
            // No request matches `Vary: *`, so each reuse needs validation (§4.1).
            _ if *response.field("vary").cached(|vary| lists(vary, "*")) => Self::Validated,
            Source::Heuristic => Self::Heuristic,
            Source::None => Self::NoLifetime,
            Source::NoCache => Self::Validated,
            _ if lifetime().is_some_and(|lifetime| lifetime.seconds() == 0) => Self::Validated,
            _ => Self::Reused,
        }
    }

    fn count(self, tally: &mut Tally) {
        tally.among(WITH_COOKIE);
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
