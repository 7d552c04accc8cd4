//! Alt-Svc (RFC 7838 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("alt-svc")
    .structured(StructuredType::Dictionary)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "alt-svc/invalid", rfc(7838, "3"),
        "Alt-Svc that is not protocol=\"host:port\", with any ma in seconds",
        "A browser does not use the alternative, and some drop the whole field.";
    Mistake BAD_PARAMETER = "alt-svc/bad-parameter", rfc(7838, "3"),
        "Alt-Svc with a parameter that is not name=value",
        "A browser may drop the whole field, and stay with the protocol that it has.";
    Mistake CLEAR_WITH_OTHERS = "alt-svc/clear-with-others", rfc(7838, "3"),
        "Alt-Svc with clear beside an alternative",
        "A client forgets every alternative, including those in this field.";
}

/// Without `ma`, an alternative is fresh for a day (§3.1).
const DEFAULT_LIFETIME: u64 = 86_400;

/// One alternative service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alternative<'a> {
    /// An ALPN name, in which case matters.
    pub protocol: &'a [u8],
    /// In seconds.
    pub lifetime: u64,
}

impl<'a> Alternative<'a> {
    /// Reads one member of the field, if a client can use it.
    pub fn read(member: Member<'a>) -> Option<Self> {
        let (first, mut parameters) = parameterised(member.text());
        let authority = first.value().filter(|_| first.is_quoted())?;
        let port = memchr::memrchr(b':', &authority).and_then(|at| digits(&authority[at + 1..]));
        let protocol = first.raw_name();
        if !is_token(protocol) || port.is_none_or(|port| port > u16::MAX.into()) {
            return None;
        }
        let lifetime = match parameters.find(|parameter| parameter.is("ma")) {
            Some(parameter) => parameter.number()?,
            None => DEFAULT_LIFETIME,
        };
        Some(Self { protocol, lifetime })
    }
}

/// Whether the field has `clear`, which also cancels any alternative beside it.
pub fn clears(value: &[u8]) -> bool {
    members(value).any(|member| member.text() == b"clear")
}

fn check(value: &[u8], faults: &mut Faults) {
    faults.raise_if(members(value).next().is_none(), INVALID, value);
    let clears = clears(value);
    for member in members(value).filter(|member| member.text() != b"clear") {
        faults.raise_if(clears, CLEAR_WITH_OTHERS, member.text());
        if Alternative::read(member).is_none() {
            faults.raise(INVALID, member.text());
        } else if let Some(bad) = parameterised(member.text())
            .1
            .find(|parameter| !parameter.is_parameter())
        {
            faults.raise(BAD_PARAMETER, bad.text());
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"h3=":443"; ma=86400, h3-Q050="a.example:443" ; persist=1"#,
                &[],
            ),
            (r#"quic=":443"; ma="60"; v="46,43""#, &[]),
            (r#"w%3Dx="[::1]:443""#, &[]),
            ("clear", &[]),
            ("h3=:443", &[INVALID]),
            (r#"h3="443""#, &[INVALID]),
            ("", &[INVALID]),
            (r#"h3=":443"; ma=1d"#, &[INVALID]),
            (r#"h3=":443"; persist"#, &[BAD_PARAMETER]),
            (r#"clear, h3=":443""#, &[CLEAR_WITH_OTHERS]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#"h3=":443"; ma=60"#),
        ["h3=:443", ";ma=60"]
    );
}
