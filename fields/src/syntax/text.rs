//! Small readings of bytes.

use std::borrow::Cow;

/// The text in lower case, which is a copy only if it has capitals.
#[inline]
pub fn lower(text: &[u8]) -> Cow<'_, [u8]> {
    match every(text, |byte| !byte.is_ascii_uppercase()) {
        true => text.into(),
        false => text.to_ascii_lowercase().into(),
    }
}

/// The number that is `1*DIGIT`. One that is too large is `u64::MAX`.
#[inline]
pub fn digits(text: &[u8]) -> Option<u64> {
    text.first()?;
    text.iter().try_fold(0_u64, |number, byte| {
        let digit = char::from(*byte).to_digit(10)?;
        Some(number.saturating_mul(10).saturating_add(digit.into()))
    })
}

/// Whether the text is a minus sign and digits.
pub fn is_negative(text: &[u8]) -> bool {
    text.strip_prefix(b"-").and_then(digits).is_some()
}

/// Whether the text is one of `words`, in any case.
#[inline]
pub fn is_one_of(text: &[u8], words: &[&str]) -> bool {
    let is_same = |word: &&str| text.eq_ignore_ascii_case(word.as_bytes());
    words.iter().any(is_same)
}

/// Whether every byte passes. Having no early exit, this is done many bytes at a time.
#[inline]
pub fn every(text: &[u8], passes: impl Fn(u8) -> bool) -> bool {
    let all = |bytes: &[u8]| bytes.iter().fold(true, |all, &byte| all & passes(byte));
    // Whole chunks are each one vector. The last may overlap, which spares a loop over the rest.
    match (text.as_chunks::<16>().0, text.last_chunk::<16>()) {
        (chunks, Some(last)) => chunks.iter().all(|it| all(it)) & all(last),
        _ => match (text.first_chunk::<8>(), text.last_chunk::<8>()) {
            (Some(first), Some(last)) => all(first) & all(last),
            _ => all(text),
        },
    }
}

/// The length of the text before the first of these bytes, or of all of it. Most texts are too short
/// for a call of `memchr` to pay, so this tests eight bytes at a time as one number.
#[inline]
pub(crate) fn length_before<const N: usize>(text: &[u8], ends: [u8; N]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let mut at = 0;
    while let Some(&word) = text[at..].first_chunk() {
        // The lowest bit that this leaves set is the high bit of the first zero byte.
        let zeros = |word: u64| word.wrapping_sub(ONES) & !word & ONES << 7;
        let equal = ends.map(|end| zeros(u64::from_le_bytes(word) ^ (ONES * u64::from(end))));
        if let found @ 1.. = equal.into_iter().fold(0, |all, it| all | it) {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += word.len();
    }
    at + text[at..]
        .iter()
        .take_while(|byte| !ends.contains(byte))
        .count()
}

/// What comes before and after the first `separator`.
#[inline]
pub fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = length_before(text, [separator]);
    Some((&text[..at], text.get(at + 1..)?))
}

/// The pieces between separators, which are sought eight bytes at a time.
#[inline]
pub fn split(text: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = length_before(text, [separator]);
        rest = text.get(end + 1..);
        Some(&text[..end])
    })
}

/// What follows `prefix`, if the text begins with it in any case.
#[inline]
pub fn after_prefix<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start
        .eq_ignore_ascii_case(prefix.as_bytes())
        .then_some(rest)
}

/// What `table` has for the text, in any case.
#[inline]
pub fn look_up<T: Copy>(text: &[u8], table: &[(&str, T)]) -> Option<T> {
    let is_text = |entry: &&(&str, T)| text.eq_ignore_ascii_case(entry.0.as_bytes());
    table.iter().find(is_text).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        /// Neighbours of the wanted bytes, and bytes with the high bit, could pass for them in a word.
        #[test]
        fn the_first_of_some_bytes_is_found_anywhere(
            text in prop::collection::vec(prop::sample::select(&b",\"-+#!\0\x01\xac\xffaaaa"[..]), 0..40),
        ) {
            let expected = text.iter().position(|byte| b",\"".contains(byte));
            assert_eq!(length_before(&text, *b",\""), expected.unwrap_or(text.len()));
        }
    }
}
