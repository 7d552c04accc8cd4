//! Source lists (CSP 3 §2.3.1).

use super::policy::{Faults, directive_named};
use crate::security::word_in;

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
const NONCE: [&str; 1] = ["nonce-"];
const HASHES: [&str; 3] = ["sha256-", "sha384-", "sha512-"];

/// What one source list has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources {
    pub has_self: bool,
    pub has_unsafe_inline: bool,
    pub has_unsafe_eval: bool,
    pub has_strict_dynamic: bool,
    pub has_nonce: bool,
    pub has_hash: bool,
    /// A host or a scheme.
    pub has_location: bool,
    /// One that every web server matches.
    pub has_any_host: bool,
}

impl Sources {
    pub fn read<'a>(words: impl Iterator<Item = &'a [u8]>, faults: &mut Faults) -> Self {
        let (mut sources, mut has_none, mut has_others) = (Self::default(), false, false);
        for word in words {
            let is_none = word.eq_ignore_ascii_case(b"'none'");
            has_none |= is_none;
            has_others |= !is_none;
            if word.starts_with(b"'") || word.ends_with(b"'") {
                sources.add_quoted(word, faults);
            } else {
                sources.add_location(word, faults);
            }
        }
        if has_none && has_others {
            faults.add("none-with-other-sources");
        }
        sources
    }

    fn add_quoted(&mut self, word: &[u8], faults: &mut Faults) {
        let inner = word.strip_prefix(b"'");
        let inner = inner.and_then(|rest| rest.strip_suffix(b"'"));
        let has_base64_after = |prefixes| {
            let rest = inner.and_then(|inner| after(prefixes, inner));
            rest.is_some_and(is_base64)
        };
        match word_in(&KEYWORDS, word) {
            Some("'self'") => self.has_self = true,
            Some("'unsafe-inline'") => self.has_unsafe_inline = true,
            Some("'unsafe-eval'") => self.has_unsafe_eval = true,
            Some("'strict-dynamic'") => self.has_strict_dynamic = true,
            Some(_) => {}
            None if has_base64_after(&NONCE) => self.has_nonce = true,
            None if has_base64_after(&HASHES) => self.has_hash = true,
            None => faults.add_unknown(word, KEYWORDS.into_iter(), "invalid-source"),
        }
    }

    fn add_location(&mut self, word: &[u8], faults: &mut Faults) {
        self.has_location = true;
        let rest = after(&["https://", "http://"], word).unwrap_or(word);
        self.has_any_host |= matches!(rest, b"*" | b"*:*" | b"*:443")
            || word_in(&["https:", "http:"], word).is_some();
        if word.contains(&b'.') {
            return;
        }
        let bare = word.strip_prefix(b"\"").unwrap_or(word);
        let bare = bare.strip_suffix(b"\"").unwrap_or(bare);
        let is_bare =
            |keyword: &&str| bare.eq_ignore_ascii_case(keyword.trim_matches('\'').as_ref());
        if KEYWORDS.iter().any(is_bare) || after(&NONCE, bare).or(after(&HASHES, bare)).is_some() {
            faults.add("unquoted-keyword");
        } else if directive_named(word).is_some() {
            faults.add("missing-semicolon");
        }
    }

    /// Whether any inline style may apply (§6.7.3.2).
    pub fn allows_inline_style(self) -> bool {
        self.has_unsafe_inline && !self.has_nonce && !self.has_hash
    }

    /// Whether any inline script may run (§6.7.3.2).
    pub fn allows_inline_script(self) -> bool {
        self.allows_inline_style() && !self.has_strict_dynamic
    }
}

/// What follows one of `prefixes`, in any case.
fn after<'a>(prefixes: &[&str], word: &'a [u8]) -> Option<&'a [u8]> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = word.split_at_checked(prefix.len())?;
        start
            .eq_ignore_ascii_case(prefix.as_bytes())
            .then_some(rest)
    })
}

fn is_base64(text: &[u8]) -> bool {
    let digits = text.strip_suffix(b"==").or(text.strip_suffix(b"="));
    let digits = digits.unwrap_or(text);
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    !digits.is_empty() && digits.iter().all(is_digit)
}
