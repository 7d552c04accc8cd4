//! What caches make of a response, as far as that depends on no date.

use headcount_fields::freshness::{Cache, Refusal, Source};
use headcount_runner::{Response, Tally};

use super::judged::Judged;
use super::lifetimes::count_explicit;
use super::tables::*;

pub fn count(judged: Judged<'_>, response: &Response, tally: &mut Tally) {
    let sources = [Cache::Private, Cache::Shared].map(|cache| judged.source(cache));
    let declared = (
        judged.directives().max_age().is_some(),
        judged.0.has_expires,
    );
    let kind = response.field(":type");
    tally.per_name(
        kind,
        (sources, declared),
        |_, (sources, declared), tally| {
            count_sources(sources, declared, tally);
        },
    );
    if sources[0] == Source::MaxAge
        && let Some(lifetime) = judged.lifetime(Source::MaxAge, response)
    {
        tally.per_case(kind, (lifetime, Source::MaxAge), count_explicit);
    }
}

fn count_sources(
    [private, shared]: [Source; 2],
    (has_max_age, has_expires): (bool, bool),
    tally: &mut Tally,
) {
    tally.among(JUDGED);
    tally.count(LIFETIME_SOURCE, source_key(private));
    tally.count(SHARED_LIFETIME_SOURCE, source_key(shared));
    let declaration = match (has_max_age, has_expires) {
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
