//! Why a value is not a Structured Field, in its sender's terms rather than the parser's.

use headcount_runner::{StructuredType, sfv};

/// The cause of the first error, judged by what stands at and before the place where parsing failed.
pub(super) fn of(value: &[u8], structured: StructuredType, error: &sfv::Error) -> &'static str {
    let (before, rest) = value.split_at(error.index().unwrap_or(0).min(value.len()));
    let previous = before.trim_ascii_end().last();
    let follows_space = before.last().is_some_and(u8::is_ascii_whitespace);
    let next = rest.trim_ascii_start().first();
    let is_at_space = follows_space || rest.first().is_some_and(u8::is_ascii_whitespace);
    let message = format!("{error:#}");
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let is_item = structured == StructuredType::Item;
    let is_forbidden = |byte: &u8| !byte.is_ascii_graphic() && !b" \t".contains(byte);
    let (word, is_in_key) = last_word(before, structured);
    let is_in_number = !is_in_key && matches!(word, [b'0'..=b'9' | b'-', ..]);

    match (previous, next) {
        _ if rest.first().is_some_and(is_forbidden) => "forbidden-byte",
        _ if says(&["string", "escape"]) => "bad-string",
        (Some(b';'), None | Some(b',' | b';')) => "empty-parameter",
        (Some(b'='), None | Some(b',' | b';')) if says(&["bare item"]) => "empty-argument",
        (_, Some(b',')) if is_item && says(&["trailing characters"]) => "several-values",
        _ if says(&["trailing comma"]) => "empty-member",
        (None | Some(b','), Some(b',')) if !is_item => "empty-member",
        (_, Some(b';')) if is_at_space && says(&["trailing characters"]) => {
            "space-before-semicolon"
        }
        (Some(b'='), _) | (_, Some(b'=')) if is_at_space => "space-around-equals",
        _ if is_at_space && says(&["trailing characters"]) => "space-separator",
        _ if says(&["digit", "decimal"]) || is_in_number => "bad-number",
        (_, Some(b'A'..=b'Z')) if is_in_key => "upper-case-key",
        _ => "unexpected-character",
    }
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
