//! Cache-Status (RFC 9211).

use sfv::{BareItem, Item, ListEntry};

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("cache-status")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "cache-status/invalid", rfc(9211, "2"),
        "Cache-Status that is not a list of caches' names",
        "A recipient ignores the field, with what every other cache added to it.";
    Mistake BAD_PARAMETER = "cache-status/bad-parameter", rfc(9211, "2"),
        "Cache-Status with a parameter of the wrong type",
        "A recipient cannot tell what the cache did.";
    Warning UNKNOWN_REASON = "cache-status/unknown-reason", rfc(9211, "2.2"),
        "Cache-Status with an unknown reason in fwd",
        "A recipient cannot tell why the request went on to the origin.";
    Warning HIT_AND_FORWARD = "cache-status/hit-and-fwd", rfc(9211, "2.1"),
        "Cache-Status with both hit and fwd",
        "The two exclude each other, so a recipient cannot tell whether the origin was asked.";
}

/// The values of `fwd` (§2.2).
pub const REASONS: [&str; 8] = [
    "bypass",
    "method",
    "uri-miss",
    "vary-miss",
    "miss",
    "request",
    "stale",
    "partial",
];

/// The caches, from the origin outwards, if the value is valid.
pub fn caches(value: &[u8]) -> Option<Vec<Item>> {
    let cache = |member| match member {
        ListEntry::Item(item) if is_name(&item.bare_item) => Some(item),
        _ => None,
    };
    let list = sfv::Parser::new(value).parse::<sfv::List>().ok()?;
    list.into_iter().map(cache).collect()
}

/// Whether a cache says that it answered without asking the origin.
pub fn is_hit(cache: &Item) -> bool {
    cache.params.get("hit") == Some(&BareItem::Boolean(true))
}

pub(super) fn is_name(item: &BareItem) -> bool {
    matches!(item, BareItem::String(_) | BareItem::Token(_))
}

fn check(value: &[u8], faults: &mut Faults) {
    let Some(caches) = caches(value) else {
        return check_items(value, is_name, INVALID, faults);
    };
    for cache in caches {
        for (key, argument) in &cache.params {
            match (key.as_str(), argument) {
                ("fwd", BareItem::Token(reason)) => {
                    faults.raise_if(!REASONS.contains(&reason.as_str()), UNKNOWN_REASON, value);
                    faults.raise_if(is_hit(&cache), HIT_AND_FORWARD, value);
                }
                ("hit" | "stored" | "collapsed", BareItem::Boolean(_))
                | ("fwd-status" | "ttl", BareItem::Integer(_))
                | ("key" | "detail", BareItem::String(_))
                | ("detail", BareItem::Token(_)) => {}
                (
                    "fwd" | "hit" | "stored" | "collapsed" | "fwd-status" | "ttl" | "key"
                    | "detail",
                    _,
                ) => {
                    faults.raise(BAD_PARAMETER, value);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"Origin; hit; ttl=-4, "CDN Co"; fwd=uri-miss; stored; own=1"#,
                &[],
            ),
            ("CDN Co; hit", &[INVALID]),
            ("1; hit", &[INVALID]),
            ("CDN; hit=true", &[BAD_PARAMETER]),
            ("CDN; fwd=expired", &[UNKNOWN_REASON]),
            ("CDN; hit; fwd=stale", &[HIT_AND_FORWARD]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#""A B"; hit; ttl=5"#),
        ["a b", ";hit", ";ttl=5"]
    );
}
