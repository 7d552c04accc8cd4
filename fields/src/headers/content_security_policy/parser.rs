//! One policy and its source lists, as a browser parses them (CSP 3 §2.2.1, §2.3.1).

use super::directives::{ANCESTORS, Class, DIRECTIVES, Directives, directive_named};
use super::faults::*;
use super::location::{is_any_host, is_letter_digit_or_hyphen, is_location};
use crate::prelude::*;

const KEYWORDS: [&str; 15] = [
    "'self'",
    "'none'",
    "'unsafe-inline'",
    "'unsafe-eval'",
    "'strict-dynamic'",
    "'unsafe-hashes'",
    "'report-sample'",
    "'wasm-unsafe-eval'",
    "'unsafe-allow-redirects'",
    "'trusted-types-eval'",
    "'inline-speculation-rules'",
    "'report-sha256'",
    "'report-sha384'",
    "'report-sha512'",
    "'unsafe-webtransport-hashes'",
];
/// Those of HTML's `sandbox` attribute, of the Storage Access API, and one of Chromium's.
const SANDBOX_TOKENS: [&str; 15] = [
    "allow-scripts",
    "allow-same-origin",
    "allow-forms",
    "allow-popups",
    "allow-popups-to-escape-sandbox",
    "allow-downloads",
    "allow-modals",
    "allow-orientation-lock",
    "allow-pointer-lock",
    "allow-presentation",
    "allow-top-navigation",
    "allow-top-navigation-by-user-activation",
    "allow-top-navigation-to-custom-protocols",
    "allow-storage-access-by-user-activation",
    "allow-same-site-none-cookies",
];
const NONCE: [&str; 1] = ["nonce-"];
const HASHES: [&str; 3] = ["sha256-", "sha384-", "sha512-"];

/// No misspelling of a directive, keyword or sandbox token is longer.
const LONGEST_WORD: usize = 44;

/// What one source list has.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sources {
    pub has_self: bool,
    pub has_unsafe_inline: bool,
    pub has_unsafe_eval: bool,
    pub has_strict_dynamic: bool,
    pub has_nonce: bool,
    pub has_hash: bool,
    /// A host or a scheme.
    pub has_location: bool,
    /// A source that a server on any host can match.
    pub has_any_host: bool,
    /// The scheme `data:`, which `*` does not cover.
    pub has_data: bool,
}

impl Sources {
    /// Whether any inline style may apply (§6.7.3.2).
    pub fn allows_inline_style(self) -> bool {
        self.has_unsafe_inline && !self.has_nonce && !self.has_hash
    }

    /// Whether any inline script may run (§6.7.3.2).
    pub fn allows_inline_script(self) -> bool {
        self.allows_inline_style() && !self.has_strict_dynamic
    }
}

#[derive(Debug, Default)]
pub(super) struct Policy {
    pub directives: Directives,
    /// Whether `sandbox` stops all scripts.
    pub forbids_scripts: bool,
    /// By their places in [`DIRECTIVES`].
    lists: [Option<Sources>; ANCESTORS + 1],
}

impl Policy {
    /// The list that governs: that of the first of `fallbacks` that the policy has (§6.8.3).
    pub fn list(&self, fallbacks: &[usize]) -> Option<Sources> {
        fallbacks.iter().find_map(|&at| self.lists[at])
    }
}

/// Reads the policies of one field.
pub(super) struct Parser<'a, 'f> {
    faults: &'f mut Faults,
    /// Each misspelt word, and what was meant.
    pub misspelt: Vec<(&'a [u8], &'static str)>,
    unknown_words: usize,
    /// By their places in [`DIRECTIVES`], the values of the directives that the policy has so far.
    values: [&'a [u8]; DIRECTIVES.len()],
}

impl<'a, 'f> Parser<'a, 'f> {
    pub fn new(faults: &'f mut Faults) -> Self {
        Self {
            faults,
            misspelt: Vec::new(),
            unknown_words: 0,
            values: [b""; DIRECTIVES.len()],
        }
    }

    pub fn policy(&mut self, text: &'a [u8]) -> Policy {
        let (mut policy, is_ascii) = (Policy::default(), text.is_ascii());
        for directive in split(text, b';') {
            if is_ascii || directive.is_ascii() {
                self.directive(directive, &mut policy);
            } else {
                self.faults.raise(NOT_ASCII, directive.trim_ascii());
            }
        }
        policy
    }

    fn directive(&mut self, text: &'a [u8], policy: &mut Policy) {
        let mut words = words(text);
        let Some(name) = words.next() else { return };
        let Some(at) = directive_named(name) else {
            let is_source = name.starts_with(b"'") || name.iter().any(|byte| b".*/".contains(byte));
            let finding = match (is_source, every(name, is_letter_digit_or_hyphen)) {
                (true, _) => SOURCE_AS_DIRECTIVE,
                (_, true) => UNKNOWN_DIRECTIVE,
                _ => INVALID_DIRECTIVE,
            };
            return self.unknown(name, DIRECTIVES.iter().map(|(name, _)| *name), finding);
        };
        let start = text.iter().take_while(|&&byte| byte <= b' ').count();
        let value = text[start + name.len()..].trim_ascii();
        if policy.directives.0 >> at & 1 == 1 {
            let finding = match words.eq(self::words(self.values[at])) {
                true => REDUNDANT_DIRECTIVE,
                false => REPEATED_DIRECTIVE,
            };
            return self.faults.raise(finding, name);
        }
        self.values[at] = value;
        policy.directives.0 |= 1 << at;
        match DIRECTIVES[at] {
            (_, Class::SourceList) => {
                let sources = self.sources(words, at == ANCESTORS);
                if let Some(list) = policy.lists.get_mut(at) {
                    *list = Some(sources);
                }
            }
            (_, Class::Obsolete) => self.faults.raise(OBSOLETE_DIRECTIVE, name),
            (directive, _) => {
                if directive == "sandbox" {
                    let allows_scripts = |word| is_one_of(word, &["allow-scripts"]);
                    policy.forbids_scripts = !self::words(text).any(allows_scripts);
                }
                self.arguments(directive, words);
            }
        }
    }

    /// Checks the words of a directive that is no source list.
    fn arguments(&mut self, directive: &str, words: impl Iterator<Item = &'a [u8]>) {
        for word in words {
            if is_stray_directive(word) {
                return self.faults.raise(MISSING_SEMICOLON, word);
            }
            match directive {
                "sandbox" if !is_one_of(word, &SANDBOX_TOKENS) => {
                    self.unknown(word, SANDBOX_TOKENS.into_iter(), UNKNOWN_SANDBOX_TOKEN);
                }
                "require-trusted-types-for" if is_one_of(word, &["script"]) => {
                    self.faults.raise(UNQUOTED_KEYWORD, word);
                }
                _ => {}
            }
        }
    }

    fn sources(&mut self, words: impl Iterator<Item = &'a [u8]>, are_ancestors: bool) -> Sources {
        let (mut sources, mut none, mut has_others) = (Sources::default(), None, false);
        for word in words {
            match word {
                [b'\'', ..] if is_one_of(word, &["'none'"]) => none = Some(word),
                [b'\'', ..] | [.., b'\''] => {
                    let is_source = self.quoted(word, &mut sources);
                    let is_misplaced = is_source && are_ancestors && !is_one_of(word, &["'self'"]);
                    self.faults.raise_if(is_misplaced, NOT_AN_ANCESTOR, word);
                    // 'report-sample' allows nothing, so browsers take 'none' beside it as meant.
                    let is_option = is_one_of(word, &["'report-sample'"]);
                    has_others |= is_source && !is_misplaced && !is_option;
                }
                _ => has_others |= self.location(word, &mut sources),
            }
        }
        if let Some(none) = none.filter(|_| has_others) {
            self.faults.raise(NONE_WITH_OTHER_SOURCES, none);
        }
        sources
    }

    /// Returns whether the word is a keyword, a nonce or a hash.
    fn quoted(&mut self, word: &'a [u8], sources: &mut Sources) -> bool {
        let inner = word
            .strip_prefix(b"'")
            .and_then(|rest| rest.strip_suffix(b"'"));
        let has_base64_after = |prefixes| {
            inner
                .and_then(|inner| after(prefixes, inner))
                .is_some_and(is_base64)
        };
        let keyword = KEYWORDS
            .into_iter()
            .find(|&keyword| is_one_of(word, &[keyword]));
        match keyword {
            Some("'self'") => sources.has_self = true,
            Some("'unsafe-inline'") => sources.has_unsafe_inline = true,
            Some("'unsafe-eval'") => sources.has_unsafe_eval = true,
            Some("'strict-dynamic'") => sources.has_strict_dynamic = true,
            Some(_) => {}
            None if has_base64_after(&NONCE) => sources.has_nonce = true,
            None if has_base64_after(&HASHES) => sources.has_hash = true,
            None => {
                self.unknown(word, KEYWORDS.into_iter(), INVALID_SOURCE);
                return false;
            }
        }
        true
    }

    /// Returns whether the word is a scheme or a host.
    #[inline]
    fn location(&mut self, word: &[u8], sources: &mut Sources) -> bool {
        let is_valid = is_location(word);
        if is_valid {
            sources.has_location = true;
            sources.has_any_host |= is_any_host(word);
            sources.has_data |= is_one_of(word, &["data:"]);
        }
        // Most sources are host names, whose last dot is near the end.
        let is_plain = word.iter().rev().any(|&byte| byte == b'.') || word.ends_with(b":");
        match (!is_plain).then(|| mistaken_for_host(word)).flatten() {
            Some(finding) => self.faults.raise(finding, word),
            None => self.faults.raise_if(!is_valid, INVALID_SOURCE, word),
        }
        is_valid
    }

    /// Raises `finding`, or a misspelling of a `known` word. That is only a warning, so a word that
    /// breaks the grammar too has both.
    #[cold]
    fn unknown(
        &mut self,
        word: &'a [u8],
        known: impl Iterator<Item = &'static str>,
        finding: &'static Finding,
    ) {
        self.unknown_words += 1;
        let is_checked = word.len() <= LONGEST_WORD && self.unknown_words <= MOST_WORDS_CHECKED;
        let meant = is_checked.then(|| meant(&lower(word), known)).flatten();
        let is_legal = finding.severity != Severity::Mistake;
        self.faults
            .raise_if(meant.is_none() || !is_legal, finding, word);
        if let Some(meant) = meant {
            self.misspelt.push((word, meant));
            self.faults.raise(MISSPELT, word);
        }
    }
}

/// The fault of a word among the hosts that was plainly meant as something else.
fn mistaken_for_host(word: &[u8]) -> Option<&'static Finding> {
    let bare = word.strip_prefix(b"\"").unwrap_or(word);
    let bare = bare.strip_suffix(b"\"").unwrap_or(bare);
    let is_bare = |keyword: &&str| is_one_of(bare, &[&keyword[1..keyword.len() - 1]]);
    // With a port, it is a host whose name starts so.
    let rest = after(&NONCE, bare).or(after(&HASHES, bare));
    let is_nonce_or_hash = rest.is_some_and(|rest| !rest.contains(&b':'));
    match KEYWORDS.iter().any(is_bare) || is_nonce_or_hash {
        true => Some(UNQUOTED_KEYWORD),
        false => is_stray_directive(word).then_some(MISSING_SEMICOLON),
    }
}

/// Whether a word in a directive's value is surely the name of another. A host, an endpoint or a
/// Trusted Types policy may well be called `sandbox`.
fn is_stray_directive(word: &[u8]) -> bool {
    word.contains(&b'-') && directive_named(word).is_some()
}

/// The words between spaces and control characters.
#[inline]
pub(super) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = &text[text.iter().position(|&byte| byte > b' ')?..];
        text.split_off(..word_length(text))
    })
}

/// A policy is mostly host names, so this looks at eight bytes at a time.
#[inline]
fn word_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let (chunks, rest) = text.as_chunks::<8>();
    for (number, &chunk) in chunks.iter().enumerate() {
        let chunk = u64::from_le_bytes(chunk);
        // The subtraction sets the top bit of the first byte that is below `!`.
        let ends = chunk.wrapping_sub(ONES * u64::from(b'!')) & !chunk & (ONES * 0x80);
        if ends != 0 {
            return number * 8 + ends.trailing_zeros() as usize / 8;
        }
    }
    chunks.len() * 8 + rest.iter().take_while(|&&byte| byte > b' ').count()
}

/// What follows one of `prefixes`, in any case.
fn after<'a>(prefixes: &[&str], word: &'a [u8]) -> Option<&'a [u8]> {
    prefixes
        .iter()
        .find_map(|prefix| after_prefix(word, prefix))
}

fn is_base64(text: &[u8]) -> bool {
    let digits = text.strip_suffix(b"==").or(text.strip_suffix(b"="));
    let digits = digits.unwrap_or(text);
    let is_digit =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'+' | b'/' | b'-' | b'_');
    !digits.is_empty() && every(digits, is_digit)
}

#[test]
fn words_end_at_any_space_wherever_it_falls() {
    for length in 1..20 {
        let word = "é!".repeat(length);
        let text = format!(" {word}\t{word}  {word}");
        assert_eq!(Vec::from_iter(words(text.as_bytes())), [word.as_bytes(); 3]);
    }
}
