//! Tells tokens, ids and addresses from the words, versions and short codes that people write.

use std::cell::RefCell;
use std::net::{Ipv4Addr, Ipv6Addr};

use headcount_fields::syntax::every;
use headcount_store::Memo;

const LONGEST_WORD: usize = 96;
/// The longest run of letters and digits that may be words written together.
const LONGEST_PART: usize = 32;
/// Unix times and lifetimes in seconds have up to this many digits.
const LONGEST_NUMBER: usize = 10;

/// A run of letters and digits this long is shown only if it reads as words throughout.
const SHORTEST_KEY: usize = 16;
/// How the keys of well-known services begin, in lower case. The rest may well read as words.
const KEY_PREFIXES: [&str; 19] = [
    "aiza",
    "akia",
    "eyj",
    "gho_",
    "ghp_",
    "ghr_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "npm_",
    "rk_live_",
    "sk-",
    "sk_live_",
    "sk_test_",
    "whsec_",
    "xoxa-",
    "xoxb-",
    "xoxp-",
];

/// For each letter from a to z, the letters that often follow it in English and in the jargon of
/// the web. Some three in five pairs of random letters are not among them.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxyz",
    "aeijlorsu",
    "acehiklmorstu",
    "adeinorsuy",
    "abcdefgilmnopqrstvwxy",
    "aefilortuy",
    "aehilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aeosu",
    "aeis",
    "adefilostuy",
    "abeilmopsu",
    "acdefgiklnostuvy",
    "abcdfgiklmnoprstuvwx",
    "aehiloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "acefhiklmopstuy",
    "acehilmoprstuwy",
    "abcdegilmnprst",
    "aeio",
    "aehinors",
    "cepty",
    "ilnops",
    "eio",
];

/// [`FOLLOWERS`] as a bit for each letter.
const FOLLOWER_BITS: [u32; 26] = {
    let (mut bits, mut letter) = ([0; 26], 0);
    while letter < bits.len() {
        let mut followers = FOLLOWERS[letter].as_bytes();
        while let [follower, rest @ ..] = followers {
            bits[letter] |= 1 << (*follower - b'a');
            followers = rest;
        }
        letter += 1;
    }
    bits
};

/// Whether the word, which has no spaces, may identify a person or a session.
pub(super) fn is_token_like(word: &[u8]) -> bool {
    thread_local! {
        /// Examples that differ only in one id are mostly made of the same words.
        static WORDS: RefCell<Memo<bool>> = Memo::new(256 << 10).into();
    }
    word.len() >= 6 && WORDS.with_borrow_mut(|words| *words.get(word, is_unlike_a_word))
}

fn is_unlike_a_word(word: &[u8]) -> bool {
    let (mut digits, mut colons, mut has_mark) = (0, 0, false);
    for &byte in word {
        digits += usize::from(byte.is_ascii_digit());
        colons += usize::from(byte == b':');
        has_mark |= byte == b'@' || byte == b'%';
    }
    let is_escape = |pair: &[u8]| pair[0] == b'%' && pair[1].is_ascii_hexdigit();
    // A time with its date and zone has up to 21 digits, and a card number has at least 15.
    let most_digits = if colons > 0 { 21 } else { 14 };
    if word.len() > LONGEST_WORD
        || has_mark && (word.contains(&b'@') || word.windows(2).any(is_escape))
        || colons > 3
        || word.len() >= SHORTEST_KEY && has_key_prefix(word)
        || digits > most_digits && !is_round_number(word)
        || digits >= 4 && is_address(word)
    {
        return true;
    }
    // Base64 has punctuation of its own, so a token can also be many short parts.
    let (mut odd, mut pairs, mut parts) = (0, 0, 0);
    for part in word.split(|byte| !byte.is_ascii_alphanumeric()) {
        // A version may be a date after a v, as in 9.4.12.v20180830.
        let part = part
            .strip_prefix(b"v20")
            .filter(|rest| rest.len() == 6)
            .unwrap_or(part);
        let Some(own) = odd_pairs_unless_random(part) else {
            return true;
        };
        odd += own;
        parts += 1;
        pairs += part.len().saturating_sub(1);
    }
    // Names are made of shorter parts than base64 is.
    let is_like_base64 =
        parts > 1 && word.len() >= 12 && pairs >= 3 * parts && !word.contains(&b'.');
    odd >= 6 && odd * 3 > pairs || is_like_base64 && odd >= 4 && odd * 4 > pairs
}

/// Whether the word, or a part of it after punctuation, begins as a well-known kind of key does.
fn has_key_prefix(word: &[u8]) -> bool {
    let starts = (0..=word.len() - SHORTEST_KEY)
        .filter(|&at| at == 0 || !word[at - 1].is_ascii_alphanumeric());
    starts.map(|at| &word[at..]).any(|rest| {
        let begins = |prefix: &&str| rest[..prefix.len()].eq_ignore_ascii_case(prefix.as_bytes());
        KEY_PREFIXES.iter().any(begins)
    })
}

/// Whether this is a word or an initial, and so safe to show beside a token.
pub(super) fn is_word(text: &[u8]) -> bool {
    let is_written = matches!(text, [first, rest @ ..]
        if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase));
    is_written && text.len() <= 16 && odd_pairs(text) * 6 <= text.len()
}

/// The [odd pairs](odd_pairs) of a run of letters and digits, or `None` if it is a token by itself.
fn odd_pairs_unless_random(part: &[u8]) -> Option<usize> {
    if part.len() < 8 {
        return Some(odd_pairs(part));
    }
    if every(part, |byte| byte.is_ascii_digit()) {
        return (part.len() <= LONGEST_NUMBER || is_round_number(part)).then_some(0);
    }
    if part.len() > LONGEST_PART || every(part, |byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let odd = odd_pairs(part);
    let has_digit = || part.iter().any(u8::is_ascii_digit);
    let is_random = match part.len() {
        ..10 => odd >= 5,
        10..SHORTEST_KEY => {
            odd >= 5 || odd == 4 && part.len() <= 12 || odd >= 3 && part.len() >= 12 && has_digit()
        }
        length => {
            let is_all_capitals = || length >= 20 && !part.iter().any(u8::is_ascii_lowercase);
            odd >= 5 || odd * 6 > length || has_digit() || is_all_capitals()
        }
    };
    (!is_random).then_some(odd)
}

/// How many neighbours in a run of letters and digits a person would seldom write.
fn odd_pairs(part: &[u8]) -> usize {
    if part.iter().all(u8::is_ascii_digit) {
        return 0;
    }
    let (mut odd, mut digits, mut follows_capital) = (0, 0, false);
    // A random token is just what a processor cannot predict, so this has no branches.
    for pair in part.windows(2) {
        let [first, second] = [pair[0], pair[1]];
        let [is_digit, next_is_digit] = [first, second].map(|it| it.is_ascii_digit());
        let [is_capital, next_is_capital] = [first, second].map(|it| it.is_ascii_uppercase());
        let [letter, next] = [first, second].map(|it| (it | 0x20).saturating_sub(b'a').min(25));
        let is_rare = FOLLOWER_BITS[usize::from(letter)] >> next & 1 == 0;
        let changes_case = (is_capital != next_is_capital) & (next_is_capital | follows_capital);
        digits += usize::from(is_digit & next_is_digit);
        // A name may hold a year or a size.
        let odd_digits = (is_digit != next_is_digit) | (digits > 3);
        let has_digit = is_digit | next_is_digit;
        odd += usize::from(has_digit & odd_digits | !has_digit & (is_rare | changes_case));
        follows_capital = is_capital;
    }
    odd
}

/// A number such as 31536000000 or 99999999999 is a lifetime gone wrong, not an id.
fn is_round_number(text: &[u8]) -> bool {
    let is_round = text.ends_with(b"00000") || text.ends_with(b"99999");
    is_round && text.len() <= 20 && text.iter().all(u8::is_ascii_digit)
}

/// Whether this holds an IP address. A version with four parts has small numbers, as 1.13.6.2 does,
/// or follows a slash, as in Chrome/120.0.0.0.
fn is_address(word: &[u8]) -> bool {
    let is_no_version = |address: Ipv4Addr| {
        let octets = address.octets();
        octets[0] >= 20 || octets.iter().filter(|&&octet| octet >= 50).count() > 1
    };
    let text = str::from_utf8(word).unwrap_or_default();
    let text = text.split('/').next().unwrap_or_default();
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    text.parse::<Ipv6Addr>().is_ok()
        || numbers.any(|it| it.trim_matches('.').parse().is_ok_and(is_no_version))
}
