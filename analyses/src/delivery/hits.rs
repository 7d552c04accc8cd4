//! What caches say that they did: in Cache-Status (RFC 9211), and in the fields before it.

use headcount_runner::sfv::{BareItem, Item, ListEntry};
use headcount_runner::{Field, Parsed, Tally};

use super::tables::{self, CACHE_STATUS, WITH_CACHE_STATUS, WITH_CF_CACHE_STATUS, WITH_X_CACHE};
use crate::text::whole;

pub const INFORMAL: [&str; 2] = ["x-cache", "cf-cache-status"];

/// The reasons of §2.2.
const REASONS: [&str; 8] = [
    "bypass",
    "method",
    "uri-miss",
    "vary-miss",
    "miss",
    "request",
    "stale",
    "partial",
];

pub fn count_cache_status(field: Field<'_>, tally: &mut Tally) {
    if whole(field).is_none() {
        return;
    }
    tally.among(WITH_CACHE_STATUS);
    let caches = match field.parsed() {
        Parsed::List(members) => members.iter().map(cache).collect(),
        _ => None,
    };
    let Some::<Vec<_>>(caches) = caches else {
        tally.count_finding(CACHE_STATUS, tables::INVALID_CACHE_STATUS);
        return;
    };
    let is_hit = |cache: &&Item| cache.params.get("hit") == Some(&BareItem::Boolean(true));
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

/// A cache is named by a String or a Token (§2).
fn cache(member: &ListEntry) -> Option<&Item> {
    let ListEntry::Item(item) = member else {
        return None;
    };
    matches!(item.bare_item, BareItem::String(_) | BareItem::Token(_)).then_some(item)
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
    let says = |word: &&str| {
        let mut words = value.split(|byte| !byte.is_ascii_alphabetic());
        words.any(|sent| sent.eq_ignore_ascii_case(word.as_bytes()))
    };
    tally.among(population);
    tally.count(
        table,
        ["hit", "miss"].into_iter().find(says).unwrap_or("other"),
    );
}
