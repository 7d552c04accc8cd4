//! Why a value is not a Structured Field, in its sender's terms rather than the parser's.

use headcount_runner::{StructuredType, sfv};

/// The cause of the first error, judged by what stands at and before the place where parsing failed.
pub(super) fn of(value: &[u8], structured: StructuredType, error: &sfv::Error) -> &'static str {
    let (before, rest) = value.split_at(error.index().unwrap_or(0).min(value.len()));
    let previous = before.trim_ascii_end().last();
    let follows_space = before.last().is_some_and(u8::is_ascii_whitespace);
    let next = rest.trim_ascii_start().first();
    let is_at_space = follows_space || rest.first().is_some_and(u8::is_ascii_whitespace);
    let is_item = structured == StructuredType::Item;
    let is_forbidden = |byte: &u8| !byte.is_ascii_graphic() && !b" \t".contains(byte);
    let (word, is_in_key) = last_word(before, structured);
    let is_in_number = !is_in_key && matches!(word, [b'0'..=b'9' | b'-', ..]);

    // Where the text so far is valid, the error is in what follows a whole value.
    let follows_value = previous.is_some() && structured.check(before.trim_ascii_end()).is_ok();

    match (previous, next) {
        _ if rest.first().is_some_and(is_forbidden) => "forbidden-byte",
        _ if is_in_string(before) => "bad-string",
        (Some(b';'), None | Some(b',' | b';')) => "empty-parameter",
        (Some(b'='), None | Some(b',' | b';')) => "empty-argument",
        (_, Some(b',')) if is_item && follows_value => "several-values",
        (None | Some(b','), Some(b',')) | (Some(b','), None) if !is_item => "empty-member",
        (_, Some(b',')) if follows_value => "empty-member",
        (_, Some(b';')) if is_at_space && follows_value => "space-before-semicolon",
        (Some(b'='), _) | (_, Some(b'=')) if is_at_space => "space-around-equals",
        _ if is_at_space && follows_value => "space-separator",
        _ if is_in_number => "bad-number",
        (_, Some(b'A'..=b'Z')) if is_in_key => "upper-case-key",
        _ => "unexpected-character",
    }
}

/// Whether the text, which parses as far as it goes, ends inside a quoted string.
fn is_in_string(text: &[u8]) -> bool {
    let (mut is_inside, mut is_escaped) = (false, false);
    for &byte in text {
        is_inside ^= byte == b'"' && !is_escaped;
        is_escaped = is_inside && !is_escaped && byte == b'\\';
    }
    is_inside
}

/// The last key or bare value of the text, and whether it is a key.
fn last_word(text: &[u8], structured: StructuredType) -> (&[u8], bool) {
    let start = text.iter().rposition(|byte| b",;=(\"".contains(byte));
    let is_key = match start.map(|at| text[at]) {
        Some(b';') => true,
        None | Some(b',') => structured == StructuredType::Dictionary,
        _ => false,
    };
    (text[start.map_or(0, |at| at + 1)..].trim_ascii(), is_key)
}
