//! Alternative services (RFC 7838 §3).

use std::collections::HashSet;

use headcount_fields::headers::alt_svc::{self, Alternative, clears};
use headcount_fields::headers::cache_control::LARGEST_LIFETIME;
use headcount_runner::{Field, Tally};

use super::tables::{self, WITH_ALT_SVC};
use crate::text::whole;

/// The best that a response offers over QUIC.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offer {
    Neither,
    /// A draft of HTTP/3, or Google's QUIC.
    Forerunner,
    Http3,
}

impl Offer {
    /// `None` if the value was cut short.
    pub fn read(field: Field<'_>) -> Option<Self> {
        let offer = |alternative: Alternative<'_>| match alternative.protocol {
            _ if alternative.lifetime == 0 => Self::Neither,
            b"h3" => Self::Http3,
            b"quic" | b"hq" | [b'h', b'3' | b'q', b'-', ..] => Self::Forerunner,
            _ => Self::Neither,
        };
        let best = field
            .members()
            .filter_map(Alternative::read)
            .map(offer)
            .max();
        let best = best
            .filter(|_| !field.raw().is_some_and(clears))
            .unwrap_or(Self::Neither);
        (!field.is_truncated()).then_some(best)
    }
}

pub fn count(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = whole(field) else { return };
    tally.among(WITH_ALT_SVC);
    if clears(value) {
        tally.count(tables::ALT_SVC, "clear");
        return;
    }
    let alternatives = Vec::from_iter(field.members().map(Alternative::read));
    if alternatives.is_empty() || alternatives.iter().any(Option::is_none) {
        tally.count_finding(tables::ALT_SVC, alt_svc::INVALID);
    }
    // A response gives each protocol one lifetime: that of the alternative which it prefers.
    let mut seen = HashSet::new();
    for Alternative { protocol, lifetime } in alternatives.into_iter().flatten() {
        if seen.insert(protocol) {
            tally
                .count(tables::ALT_SVC, protocol)
                .observe(lifetime.min(LARGEST_LIFETIME) as i64);
        }
    }
}
