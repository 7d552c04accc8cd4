//! Via (RFC 9110 §7.6.3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("via")
    .with_members(parts)
    .checked_by(check, FINDINGS);

findings! {
    Warning INVALID = "via/invalid", rfc(9110, "7.6.3"),
        "Via that is not a protocol version, a name and an optional comment",
        "No browser acts on the field, but a proxy or tool may misread the chain of intermediaries.";
}

/// Each hop's protocol and name, or else the text from where the value stops being valid.
fn hops(mut rest: &[u8]) -> impl Iterator<Item = Result<(&[u8], &[u8]), &[u8]>> {
    fn word(text: &[u8]) -> (&[u8], &[u8]) {
        let (word, rest) = text.split_at(
            text.iter()
                .take_while(|byte| !b" \t,".contains(byte))
                .count(),
        );
        (word, rest.trim_ascii_start())
    }
    std::iter::from_fn(move || {
        let hop = &rest[rest.iter().position(|byte| !b" \t,".contains(byte))?..];
        let (protocol, after) = word(hop);
        let (name, after) = word(after);
        let after = after_comment(after).unwrap_or(after).trim_ascii_start();
        let is_valid = is_protocol(protocol) && is_name(name) && matches!(after, [] | [b',', ..]);
        rest = if is_valid { after } else { b"" };
        Some(if is_valid {
            Ok((protocol, name))
        } else {
            Err(hop)
        })
    })
}

/// Whether this is a host or pseudonym, with any port. RFC 7230 allowed an IPv6 address too.
fn is_name(name: &[u8]) -> bool {
    let (host, port) = split_once(name, b':').unwrap_or((name, b""));
    name.starts_with(b"[") || is_token(host) && port.iter().all(u8::is_ascii_digit)
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Some(rest) = hops(value).find_map(Result::err) {
        faults.raise(INVALID, rest);
    }
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    for (protocol, name) in hops(value).flatten() {
        parts.entry(name);
        parts.piece("protocol", protocol);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("1.0 fred, HTTP/1.1 p.example:80 (Squid, 2)", &[]),
            ("varnish", &[INVALID]),
            ("1.1 a b", &[INVALID]),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, "1.1 a (b, c), 2 d"),
        ["@a", ".protocol=1.1", "@d", ".protocol=2"]
    );
}
