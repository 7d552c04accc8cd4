//! How long a private cache keeps a response fresh.

use headcount_fields::freshness::{Cache, Lifetime, Source, first_age};
use headcount_fields::rules::caching::OUTLIVED;
use headcount_runner::{Field, Part, Response, Tally};

use super::bins::{bin, range};
use super::judged::Judged;
use super::tables::*;

/// The lifetimes that come from Expires or from a heuristic.
pub fn from_dates() -> Part<'static> {
    let needs_dates = |response: &Response<'_>| {
        let source = Judged::of(response).map(|judged| judged.source(Cache::Private));
        matches!(source, Ok(Source::Expires | Source::Heuristic))
    };
    let fields = Judged::fields_with_dates().and([":type", "age"]);
    Part::new(fields, count_from_dates).only_if(Judged::fields(), needs_dates)
}

fn count_from_dates(response: &Response, tally: &mut Tally) {
    let Ok(judged) = Judged::of(response) else {
        return;
    };
    let (source, kind) = (judged.source(Cache::Private), response.field(":type"));
    let Some(lifetime) = judged.lifetime(source, response) else {
        return;
    };
    if source == Source::Heuristic {
        return tally.per_name(kind, bin(lifetime.seconds()).1, |_, seconds, tally| {
            tally.among(WITH_HEURISTIC);
            tally.count(HEURISTIC_HISTOGRAM, bin(seconds).0);
        });
    }
    tally.per_case(kind, (lifetime, source), count_explicit);
    count_if_outlived(lifetime, response.field("age"), tally);
}

/// The responses whose Age has passed their `max-age`.
pub fn outlived() -> Part<'static> {
    // Most lifetimes are far longer than any age, which the size of the age alone can tell.
    let magnitude = |field: Field<'_>| {
        field
            .cached(age)
            .checked_ilog2()
            .map_or(0, |it| it as u8 + 1)
    };
    let may_be_outlived = move |response: &Response<'_>| {
        let bound = 1_u64 << magnitude(response.field("age"));
        max_age(response).is_some_and(|it| (1..bound).contains(&it.seconds().unsigned_abs()))
    };
    let count = |response: &Response<'_>, tally: &mut Tally| {
        max_age(response).inspect(|&it| count_if_outlived(it, response.field("age"), tally));
    };
    Part::new(Judged::fields().and(["age"]), count).only_if(
        Judged::fields().classified("age", magnitude),
        may_be_outlived,
    )
}

fn max_age(response: &Response) -> Option<Lifetime> {
    let judged = Judged::of(response).ok()?;
    let source = Some(judged.source(Cache::Private)).filter(|&it| it == Source::MaxAge)?;
    judged.lifetime(source, response)
}

fn count_if_outlived(lifetime: Lifetime, field: Field<'_>, tally: &mut Tally) {
    if lifetime.is_outlived_at(*field.cached(age)) {
        tally.per_name(field, (), |_, (), tally| {
            _ = tally.count_finding(STALE_ON_ARRIVAL, OUTLIVED)
        });
    }
}

pub fn count_explicit(kind: Field<'_>, (lifetime, source): (Lifetime, Source), tally: &mut Tally) {
    let (seconds, (bin, _)) = (lifetime.seconds(), bin(lifetime.seconds()));
    tally.among(WITH_LIFETIME);
    tally.count(LIFETIME_HISTOGRAM, bin);
    tally.count(LIFETIME_BY_TYPE, "(all)").observe(seconds);
    let row = tally.count(LIFETIME_BY_TYPE, kind.raw());
    row.observe(seconds).sample(range(seconds));
    let cause = match lifetime {
        Lifetime::Invalid if source == Source::Expires => "invalid expires",
        Lifetime::Invalid => "invalid max-age",
        Lifetime::Past => "expires before date",
        Lifetime::Seconds(0) => "zero lifetime",
        Lifetime::Seconds(_) => return,
    };
    tally.count(STALE_ON_ARRIVAL, cause);
}

/// The age, or 0 if there is none.
fn age(field: Field<'_>) -> i64 {
    let value = field.raw().filter(|_| !field.is_truncated());
    value.and_then(first_age).unwrap_or(0)
}
