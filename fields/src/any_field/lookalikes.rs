//! Unregistered names that stand for a registered one, by accident or on purpose.

use std::sync::LazyLock;

use crate::syntax::{is_within_one_slip, meant};

use super::{Status, registry};

/// Shorter names are anagrams of each other by chance.
const SHORTEST_SCRAMBLED: usize = 6;
/// Shorter names are two slips from names in use, as Content-Range is from Content-Age.
const SHORTEST_WITH_TWO_SLIPS: usize = 16;

/// The names that a sender could have in mind, each with its [`letter_set`].
static CURRENT: LazyLock<Vec<(&str, u32)>> = LazyLock::new(|| {
    let fields = registry::FIELDS.iter();
    let current = fields.filter(|(_, status)| *status != Status::Obsoleted);
    Vec::from_iter(current.map(|&(name, _)| (name, letter_set(name.as_bytes()))))
});

/// The name that an intermediary overwrote to disable the field without moving any bytes.
pub(super) fn scrambled(name: &[u8]) -> Option<&'static str> {
    if name == b"x-cnection" {
        return Some("connection");
    }
    near(name).find(|known| {
        let known = known.as_bytes();
        let is_crossed_out = || name[0] == b'x' && name[1..] == known[1..];
        name.len() == known.len()
            && name.len() >= SHORTEST_SCRAMBLED
            && (is_crossed_out() || keeps_checksum(name, known))
    })
}

/// The name that this one is a slip for. Any token is a legal name, so a doubtful one is no slip.
pub(super) fn misspelt(name: &[u8]) -> Option<&'static str> {
    let is_candidate = |known: &&str| {
        !is_variant(name, known.as_bytes()) && !is_another_word(name, known.as_bytes())
    };
    let meant = meant(name, near(name).filter(is_candidate))?;
    (meant.len() >= SHORTEST_WITH_TWO_SLIPS || is_within_one_slip(name, meant)).then_some(meant)
}

/// Whether a name of one word may well be a word of its own: `served`, `servers` or `subset`. A
/// typist drops, doubles or swaps a letter, and words more often differ in their ending or in one
/// letter for another.
fn is_another_word(name: &[u8], known: &[u8]) -> bool {
    let changed = || name.iter().zip(known).filter(|(a, b)| a != b).count();
    name.iter().chain(known).all(u8::is_ascii_alphabetic)
        && (name.starts_with(known)
            || known
                .strip_prefix(name)
                .is_some_and(|ending| ending != b"s")
            || name.len() == known.len() && changed() == 1)
}

/// The few names worth comparing: two slips change the set of letters in at most four places.
fn near(name: &[u8]) -> impl Iterator<Item = &'static str> {
    let letters = letter_set(name);
    let is_near = move |other: u32| (letters ^ other).count_ones() <= 4;
    let near = CURRENT.iter().filter(move |(_, other)| is_near(*other));
    near.map(|&(known, _)| known)
}

fn letter_set(name: &[u8]) -> u32 {
    let letters = name.iter().filter(|byte| byte.is_ascii_lowercase());
    letters.fold(0, |set, letter| set | 1 << (letter - b'a'))
}

/// TCP's checksum adds 16-bit words, so it survives if bytes move only by even distances. Swapping
/// two neighbours, as a typist does, never passes.
fn keeps_checksum(name: &[u8], known: &[u8]) -> bool {
    let every_other = |text: &[u8]| {
        let mut bytes = Vec::from_iter(text.iter().copied().step_by(2));
        bytes.sort_unstable();
        bytes
    };
    (0..2).all(|start| every_other(&name[start..]) == every_other(&known[start..]))
}

/// Whether the name differs from `known` by design: in a prefix, a suffix, a number or a short word.
fn is_variant(name: &[u8], known: &[u8]) -> bool {
    let words = |text| Vec::from_iter(<[u8]>::split(text, |byte| b"-_".contains(byte)));
    let is_prefixed = name[0] == b'x' && known[0] != b'x';
    let is_numbered = name.last().is_some_and(u8::is_ascii_digit) && name.last() != known.last();
    if is_prefixed || is_numbered || name.len() > known.len() * 2 {
        return true;
    }
    let (sent, known) = (words(name), words(known));
    let is_short_word = |(sent, known): (&&[u8], &&[u8])| {
        sent != known && sent.len().max(known.len()) <= 3 && !is_swap(sent, known)
    };
    if sent.len() == known.len() {
        sent.iter().zip(&known).any(is_short_word)
    } else {
        sent.len() > 1 && sent.concat() != known.concat()
    }
}

fn is_swap(sent: &[u8], known: &[u8]) -> bool {
    sent.len() == known.len() && letter_set(sent) == letter_set(known)
}
