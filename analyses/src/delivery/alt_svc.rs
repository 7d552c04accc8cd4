//! Alternative services (RFC 7838 §3).

use std::collections::HashSet;

use headcount_fields::headers::cache_control::LARGEST_LIFETIME;
use headcount_runner::{Field, Member, Tally, is_token};

use super::tables::{self, WITH_ALT_SVC};
use crate::text::whole;

/// Without `ma`, an alternative is fresh for a day (§3.1).
const DEFAULT_LIFETIME: u64 = 86_400;

struct Alternative<'a> {
    /// An ALPN name, in which case matters.
    protocol: &'a [u8],
    lifetime: u64,
}

impl<'a> Alternative<'a> {
    fn read(member: Member<'a>) -> Option<Self> {
        // No valid authority or lifetime holds a semicolon, so quotes need no care.
        let mut parts = member.text().split(|&byte| byte == b';').map(Member::new);
        let first = parts.next().filter(|first| first.is_quoted())?;
        let protocol = first.text().split(|&byte| byte == b'=').next()?;
        let authority = first.value()?;
        let (_, port) = str::from_utf8(&authority).ok()?.rsplit_once(':')?;
        let lifetime = match parts.find(|parameter| parameter.is("ma")) {
            Some(parameter) => parameter.number()?.min(LARGEST_LIFETIME),
            None => DEFAULT_LIFETIME,
        };
        let is_port = !port.starts_with('+') && port.parse::<u16>().is_ok();
        (is_token(protocol) && is_port).then_some(Self { protocol, lifetime })
    }
}

/// `clear` also cancels any alternative beside it.
fn clears(field: Field<'_>) -> bool {
    field.members().any(|member| member.text() == b"clear")
}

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
        let best = best.filter(|_| !clears(field)).unwrap_or(Self::Neither);
        (!field.is_truncated()).then_some(best)
    }
}

pub fn count(field: Field<'_>, tally: &mut Tally) {
    if whole(field).is_none() {
        return;
    }
    tally.among(WITH_ALT_SVC);
    if clears(field) {
        tally.count(tables::ALT_SVC, "clear");
        return;
    }
    let alternatives = Vec::from_iter(field.members().map(Alternative::read));
    if alternatives.is_empty() || alternatives.iter().any(Option::is_none) {
        tally.count_finding(tables::ALT_SVC, tables::INVALID_ALTERNATIVE);
    }
    // A response gives each protocol one lifetime: that of the alternative which it prefers.
    let mut seen = HashSet::new();
    for Alternative { protocol, lifetime } in alternatives.into_iter().flatten() {
        if seen.insert(protocol) {
            tally
                .count(tables::ALT_SVC, protocol)
                .observe(lifetime as i64);
        }
    }
}
