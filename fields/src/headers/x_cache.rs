//! X-Cache, in which caches say whether they had the response. It has no specification.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("x-cache").with_members(parts);

/// `hit` if any cache says so, else `miss` if any says that. These are the only words that all
/// senders of such fields share.
pub fn outcome(value: &[u8]) -> Option<&'static str> {
    let says = |word: &&str| {
        value
            .split(|byte| !byte.is_ascii_alphabetic())
            .any(|sent| is_one_of(sent, &[word]))
    };
    ["hit", "miss"].into_iter().find(says)
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    list_parts(value, parts);
    if let Some(outcome) = outcome(value) {
        parts.piece("outcome", outcome.as_bytes());
    }
}

#[test]
fn cases() {
    assert_eq!(
        parts_of(&HEADER, "MISS, TCP_HIT"),
        ["miss", "tcp_hit", ".outcome=hit"]
    );
    assert_eq!(outcome(b"white"), None);
}
