//! The product that Server names (RFC 9110 §10.2.4).

use headcount_runner::{Field, Tally};

use super::tables::{self, WITH_SERVER};
use crate::text::whole;

/// The first product's name in lower case, and what follows it.
///
/// Many names have spaces, against the grammar, so a space ends one only before a number.
pub fn product(value: &[u8]) -> (Vec<u8>, &[u8]) {
    let ends_name = |&at: &usize| match value[at] {
        b' ' => value.get(at + 1).is_some_and(u8::is_ascii_digit),
        byte => b"/(,;:?=".contains(&byte),
    };
    let (name, rest) = value.split_at((0..value.len()).find(ends_name).unwrap_or(value.len()));
    (name.trim_ascii().to_ascii_lowercase(), rest)
}

pub fn count(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = whole(field) else {
        return;
    };
    tally.among(WITH_SERVER);
    let (name, rest) = product(value);
    let row = match name.is_empty() {
        true => tally.count(tables::SERVERS, "(unnamed)"),
        false => tally.count(tables::SERVERS, name),
    };
    if let [b'/' | b' ', rest @ ..] = rest {
        let mut parts = rest.split(|&byte| !byte.is_ascii_digit() && byte != b'.');
        if let Some(version @ [_, ..]) = parts.next() {
            row.sample(version);
        }
    }
}
