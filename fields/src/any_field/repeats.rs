//! Several lines of a field that is no list (RFC 9110 §5.3).

use crate::prelude::*;

findings! {
    Mistake REPEATED = "field/repeated", rfc(9110, "5.3"),
        "Header that may appear once but is repeated",
        "The field is not a list, so a recipient may use the first line, the last, or neither.";
}

/// Whether the grammar of the field with this lower-case name allows it only one line.
pub fn is_singleton(name: &[u8]) -> bool {
    let has_one_line = |header: &Header| {
        matches!(header.form, Form::Singleton { .. })
            || header.findings().any(|it| it.fault() == "repeated")
    };
    // A server may list the versions that it supports (RFC 6455 §4.4).
    name != b"sec-websocket-version"
        && (StructuredType::of(name) == Some(StructuredType::Item)
            || Header::named(name).is_some_and(has_one_line))
}

/// The fault of a repeated singleton, unless it is a known header, which has a finding of its own.
#[inline]
pub fn check<'a>(name: &[u8], mut lines: impl Iterator<Item = &'a [u8]>) -> Option<Fault> {
    lines.nth(1)?;
    (Header::named(name).is_none() && is_singleton(name)).then_some(Fault {
        finding: REPEATED,
        bytes: None,
    })
}

#[test]
fn only_a_singleton_without_a_file_has_the_fault() {
    let has_fault = |name: &str, lines| check(name.as_bytes(), vec![&b"1"[..]; lines].into_iter());
    assert!(has_fault("capsule-protocol", 2).is_some());
    assert!(has_fault("capsule-protocol", 1).is_none());
    for name in ["age", "sec-websocket-version", "x-other"] {
        assert!(has_fault(name, 2).is_none(), "{name}");
    }
}
