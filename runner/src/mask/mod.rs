//! Makes text from strangers fit for a report that is published.
//!
//! A URL is cut to its origin. Paths, tokens, addresses and the values of cookies and credentials
//! become `…`. Everything else stays as it was sent, so that a reader can still see the mistake.

#[cfg(test)]
mod tests;
mod token;

use std::cell::RefCell;

use headcount_fields::syntax::every;
use headcount_store::Memo;

use self::token::is_token_like;

const HIDDEN: &[u8] = "…".as_bytes();
/// Text is cut at the first word that begins past this many bytes.
const LONGEST: usize = 160;
/// Longer texts seldom come again, so what masking makes of them is not remembered.
const LONGEST_REMEMBERED: usize = 28;
/// The value of a parameter is hidden, however plain it looks, if the name ends in one of these.
const SECRET_NAMES: [&str; 20] = [
    "auth", "code", "csrf", "email", "filename", "id", "jwt", "key", "login", "nonce", "pass",
    "passwd", "password", "pwd", "secret", "sess", "session", "sig", "token", "user",
];
const COOKIE_ATTRIBUTES: [&str; 6] = [
    "domain", "expires", "httponly", "path", "samesite", "secure",
];

/// Whether masking changes the text. If it does, `shown` is then the masked text.
pub(crate) fn is_changed(text: &[u8], shown: &mut Vec<u8>) -> bool {
    thread_local! {
        /// Short texts are mostly names, which come again in every block and need no masking.
        static CHANGES: RefCell<Memo<bool>> = Memo::new(512 << 10).into();
    }
    let mut changes = |text: &[u8]| {
        shown.clear();
        mask(text, shown);
        shown != text
    };
    (text.len() > LONGEST_REMEMBERED || CHANGES.with_borrow_mut(|it| *it.get(text, &mut changes)))
        && changes(text)
}

/// Appends the masked text to `shown`.
fn mask(mut text: &[u8], shown: &mut Vec<u8>) {
    // Whole hashes are the commonest examples that never come again, as unquoted ETags are.
    if text.len() >= 32
        && every(text, |it| it.is_ascii_hexdigit())
        && !every(text, |it| it.is_ascii_digit())
    {
        return shown.extend(HIDDEN);
    }
    let limit = shown.len() + LONGEST;
    while let Some(&first) = text.first() {
        if shown.len() >= limit {
            return shown.extend(HIDDEN);
        }
        // A colon after a closing quote is JSON's, and no part of the value.
        if ends_word(first) || first == b':' && shown.ends_with(b"\"") && !is_in_quotes(shown) {
            shown.push(first);
            text = &text[1..];
        } else {
            text = mask_next_word(text, shown);
        }
    }
}

/// Masks the word that `text` begins with, and any value that it introduces. Returns the rest.
fn mask_next_word<'a>(text: &'a [u8], shown: &mut Vec<u8>) -> &'a [u8] {
    let (word, rest) = split_before(text, ends_word);
    // Most words have none of the bytes that the next two tests search for.
    let is_plain = every(word, |byte| (byte != b':') & !is_path_mark(byte));
    let marked = if is_plain { &[] } else { word };
    let (label, after_label) = split_before(marked, |byte| byte == b':');
    if !after_label.is_empty() && ends_with_any(label, &["cookie", "cookie2"]) {
        // A cookie's line has run into another field. Its attributes may hide more cookies.
        let (name, value) = split_before(&text[label.len() + 1..], |byte| byte == b'=');
        if !value.is_empty() && name.len() < LONGEST {
            mask_word(label, shown);
            shown.push(b':');
            mask(name, shown);
            shown.extend([b"=", HIDDEN].concat());
            return &[];
        }
    }
    if is_locator(marked) {
        // A path or a query may hold most of the bytes that end other words.
        let (locator, _) = split_before(text, ends_locator);
        let locator = locator.strip_suffix(b",").unwrap_or(locator);
        let rest = &text[locator.len()..];
        return match mask_locator(locator, shown) {
            true => after_spaced_path(rest),
            false => rest,
        };
    }
    let is_kept = mask_word(word, shown);
    match rest {
        [b'=', value @ ..] if is_any(word, &["max-age", "s-maxage"]) => {
            // A lifetime that was given in milliseconds, or as a time, is long but no secret.
            let (digits, after) = split_before(value, ends_word);
            let is_number = digits.len() <= 13 && digits.iter().all(u8::is_ascii_digit);
            if !is_number {
                return rest;
            }
            shown.extend(&rest[..=digits.len()]);
            after
        }
        [b'=', value @ ..] if !is_kept || is_secret_parameter(word, value) => {
            hide_value(b'=', value, shown)
        }
        [b' ', value @ ..] if ends_with_any(word, &["basic", "bearer"]) => {
            hide_value(b' ', value, shown)
        }
        _ => rest,
    }
}

fn is_secret_parameter(name: &[u8], value: &[u8]) -> bool {
    let is_cookie = || {
        let (_, after) = split_before(value, |byte| b";, ".contains(&byte));
        let next = after.strip_prefix(b";").unwrap_or_default();
        let (next, _) = split_before(next.trim_ascii_start(), ends_word);
        is_any(next, &COOKIE_ATTRIBUTES) && !is_any(name, &COOKIE_ATTRIBUTES)
    };
    ends_with_any(name, &SECRET_NAMES) || is_cookie()
}

fn is_in_quotes(shown: &[u8]) -> bool {
    shown.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
}

/// Hides a bare or quoted value that follows `separator`, and returns the rest of the text.
fn hide_value<'a>(separator: u8, text: &'a [u8], shown: &mut Vec<u8>) -> &'a [u8] {
    let (value, rest) = match text {
        [b'"', inside @ ..] if !is_in_quotes(shown) => {
            let (inside, _) = split_before(inside, |byte| byte == b'"');
            text.split_at(text.len().min(inside.len() + 2))
        }
        _ => split_before(text, |byte| byte <= b' ' || b";,\"'".contains(&byte)),
    };
    let is_empty = value.iter().all(|&byte| byte == b'=');
    // After a hidden word, a run of `=` is only the padding of base64.
    if !(is_empty && shown.ends_with(HIDDEN)) {
        shown.push(separator);
        shown.extend(if is_empty { value } else { HIDDEN });
    }
    rest
}

/// Whether the word may be a URL or a path, unlike `text/css`, `nginx/1.18.0` or `1/2/2020`.
fn is_locator(word: &[u8]) -> bool {
    let (first, rest) = split_before(word, is_path_mark);
    match rest {
        [] | [_] => false,
        b"?0" | b"?1" => !first.is_empty(),
        [b'/', second @ ..] if !second.iter().copied().any(is_path_mark) => {
            first.is_empty() || first.ends_with(b":") || is_host(first)
        }
        _ => {
            let is_in_date = |byte: &u8| byte.is_ascii_digit() || *byte == b'/';
            first.is_empty() || word.len() > 10 || !word.iter().all(is_in_date)
        }
    }
}

/// A path may hold raw spaces, so it goes on to the end of its list member or to the next URL.
fn after_spaced_path(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        let (word, after) = split_before(rest, |byte| byte <= b' ' || b"\"<>,;".contains(&byte));
        if word.starts_with(b"'") || word.windows(3).any(|part| part == b"://") {
            break;
        }
        text = after;
    }
    text
}

/// Keeps the scheme and the host, where there are any. Returns whether a URL's path was hidden.
fn mask_locator(locator: &[u8], shown: &mut Vec<u8>) -> bool {
    let (first, rest) = split_before(locator, is_path_mark);
    let (authority, path) = match rest {
        [b'/', b'/', rest @ ..] if first.is_empty() || first.ends_with(b":") => {
            mask_word(first, shown);
            shown.extend(b"//");
            split_before(rest, is_path_mark)
        }
        _ if is_host(first) => (first, rest),
        _ => {
            shown.extend(HIDDEN);
            return first.is_empty() || first.ends_with(b":") || first.ends_with(b".");
        }
    };
    let host = authority.rsplit(|&byte| byte == b'@').next();
    mask(host.unwrap_or_default(), shown);
    let has_path = !matches!(path, b"" | b"/");
    match has_path {
        true => shown.extend([b"/", HIDDEN].concat()),
        false => shown.extend(path),
    }
    has_path
}

/// Whether the text ends like a host name, with or without a port, unlike `ASP.NET` or `1.2`.
fn is_host(text: &[u8]) -> bool {
    let last_label = text.iter().rposition(|&byte| byte == b'.');
    let last_label = last_label.and_then(|dot| text.get(dot + 1));
    last_label.is_some_and(u8::is_ascii_lowercase)
}

/// Shows the word, or `…` with the ordinary words around a token: `x-request-…`, `….example.net`.
/// Returns whether all of it was shown.
fn mask_word(word: &[u8], shown: &mut Vec<u8>) -> bool {
    if !is_token_like(word) {
        shown.extend(word);
        return true;
    }
    let (mut start, mut end) = (0, word.len());
    if word.len() <= LONGEST && every(word, |byte| !matches!(byte, b'@' | b'%' | b'+')) {
        let parts = word.split_inclusive(|byte| b"-_./:".contains(byte));
        let parts = parts.take_while(|part| token::is_word(&part[..part.len() - 1]));
        start = parts.map(<[u8]>::len).sum();
        let labels = word.rsplit(|&byte| byte == b'.');
        let labels = labels.take_while(|label| token::is_word(label));
        end = end.saturating_sub(labels.map(|label| label.len() + 1).sum());
    }
    if start >= end {
        (start, end) = (0, word.len());
    }
    for part in [&word[..start], HIDDEN, &word[end..]] {
        shown.extend(part);
    }
    false
}

#[inline]
fn ends_word(byte: u8) -> bool {
    const ENDS: [bool; 256] = {
        let (mut ends, mut byte) = ([false; 256], 0);
        while byte < 0x80 {
            ends[byte] = matches!(
                byte as u8,
                0..=b' ' | b'"' | b'\'' | b'(' | b')' | b',' | b';'..=b'>' | b'[' | b']' | b'{' | b'}' | 0x7f
            );
            byte += 1;
        }
        ends
    };
    ENDS[usize::from(byte)]
}

#[inline]
fn ends_locator(byte: u8) -> bool {
    (byte <= b' ') | (byte == b'"') | (byte == b'<') | (byte == b'>')
}

fn is_path_mark(byte: u8) -> bool {
    matches!(byte, b'/' | b'?' | b'#' | b'\\')
}

#[inline]
fn split_before(text: &[u8], is_end: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    // A URL may have hundreds of bytes, and a whole chunk of them takes only one branch.
    let has_no_end = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |any, &it| any | is_end(it));
    let start = 16 * text.as_chunks().0.iter().take_while(has_no_end).count();
    let end = text[start..].iter().position(|&byte| is_end(byte));
    text.split_at(end.map_or(text.len(), |end| start + end))
}

fn is_any(text: &[u8], words: &[&str]) -> bool {
    let is_text = |word: &&str| text.eq_ignore_ascii_case(word.as_bytes());
    words.iter().any(is_text)
}

/// `words` are in lower case.
#[inline]
fn ends_with_any(text: &[u8], words: &[&str]) -> bool {
    let last = text.last().map(u8::to_ascii_lowercase);
    let ends_text = |word: &&str| {
        word.bytes().last() == last
            && is_any(&text[text.len().saturating_sub(word.len())..], &[word])
    };
    words.iter().any(ends_text)
}
