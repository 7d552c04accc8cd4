//! Ways in which a parser could accept more of what HTTP allows and Structured Fields do not.

use headcount_runner::StructuredType;

#[derive(Clone, Copy, PartialEq)]
enum Relaxation {
    KeysInAnyCase,
    SpaceBeforeSemicolon,
    EmptyMembers,
}
use Relaxation::{EmptyMembers, KeysInAnyCase, SpaceBeforeSemicolon};

/// Each mends a fault that the others leave, so at most one is enough alone.
const REMEDIES: [(&str, &[Relaxation]); 4] = [
    ("keys-in-any-case", &[KeysInAnyCase]),
    ("space-before-semicolon", &[SpaceBeforeSemicolon]),
    ("empty-members", &[EmptyMembers]),
    (
        "several-together",
        &[KeysInAnyCase, SpaceBeforeSemicolon, EmptyMembers],
    ),
];

/// What it takes to parse a value that does not parse strictly.
pub(super) fn remedy(value: &[u8], structured: StructuredType) -> &'static str {
    let rescues = |relaxations: &[Relaxation]| {
        let allows = |relaxation| {
            let has_members = structured != StructuredType::Item;
            relaxations.contains(&relaxation) && (has_members || relaxation != EmptyMembers)
        };
        structured.check(&tidied(value, allows)).is_ok()
    };
    let found = REMEDIES
        .iter()
        .find(|(_, relaxations)| rescues(relaxations));
    found.map_or("not-rescued", |(name, _)| name)
}

/// The value without the faults that are allowed. Strings are left as they are.
fn tidied(mut rest: &[u8], allows: impl Fn(Relaxation) -> bool) -> Vec<u8> {
    let mut tidy = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.first() {
        let mut length = 1;
        match byte {
            b'"' => {
                length = string_length(rest, tidy.last() != Some(&b'%'));
                tidy.extend(&rest[..length]);
            }
            b';' if allows(SpaceBeforeSemicolon) => {
                drop_trailing(&mut tidy, b" \t");
                tidy.push(byte);
            }
            b',' if allows(EmptyMembers) => {
                drop_trailing(&mut tidy, b" \t,");
                tidy.extend((!tidy.is_empty()).then_some(byte));
            }
            b' ' | b'\t' if tidy.is_empty() => {}
            // Outside strings, only keys are valid in one case and not in the other.
            _ if allows(KeysInAnyCase) => tidy.push(byte.to_ascii_lowercase()),
            _ => tidy.push(byte),
        }
        rest = &rest[length..];
    }
    if allows(EmptyMembers) {
        drop_trailing(&mut tidy, b" \t,");
    }
    tidy
}

/// A Display String has no backslash escapes (RFC 9651 §3.3.8).
fn string_length(text: &[u8], has_escapes: bool) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'"') {
        at += 1 + usize::from(has_escapes && byte == b'\\');
    }
    text.len().min(at + 1)
}

fn drop_trailing(text: &mut Vec<u8>, bytes: &[u8]) {
    while text.pop_if(|byte| bytes.contains(byte)).is_some() {}
}
