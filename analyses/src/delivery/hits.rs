//! What caches say that they did: in Cache-Status (RFC 9211), and in the fields before it.

use headcount_fields::headers::cache_status::{self, REASONS, is_hit};
use headcount_fields::headers::x_cache;
use headcount_runner::{Field, Tally};

use super::tables::{self, CACHE_STATUS, WITH_CACHE_STATUS, WITH_CF_CACHE_STATUS, WITH_X_CACHE};
use crate::text::whole;

pub const INFORMAL: [&str; 2] = ["x-cache", "cf-cache-status"];

pub fn count_cache_status(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = whole(field) else { return };
    tally.among(WITH_CACHE_STATUS);
    let Some(caches) = cache_status::caches(value) else {
        tally.count_finding(CACHE_STATUS, cache_status::INVALID);
        return;
    };
    // The first cache is the nearest to the origin, so its reason is why the origin was asked.
    let reason = caches
        .iter()
        .find_map(|cache| cache.params.get("fwd")?.as_token());
    match reason.map(|reason| reason.as_str()) {
        _ if caches.iter().any(is_hit) => tally.count(CACHE_STATUS, "hit"),
        Some(reason) if REASONS.contains(&reason) => tally.count(CACHE_STATUS, ("fwd=", reason)),
        Some(_) => tally.count(CACHE_STATUS, "fwd=(other)"),
        None => tally.count(CACHE_STATUS, "unstated"),
    };
}

/// These have no specification, so only the words that all their senders share are read.
pub fn count_informal(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = whole(field) else {
        return;
    };
    let (table, population) = match field.name() {
        b"x-cache" => (tables::X_CACHE, WITH_X_CACHE),
        _ => (tables::CF_CACHE_STATUS, WITH_CF_CACHE_STATUS),
    };
    tally.among(population);
    tally.count(table, x_cache::outcome(value).unwrap_or("other"));
}
