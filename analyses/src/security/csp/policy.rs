//! One policy, as a browser parses it (CSP 3 §2.2.1).

use std::collections::{BTreeMap, BTreeSet};

use super::sources::Sources;
use crate::text::{MOST_WORDS_CHECKED, meant};
use Class::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// It restricts the document, and its value is a source list.
    SourceList,
    /// It restricts the document in another way.
    Restriction,
    Reporting,
    /// It was proposed or removed, and browsers ignore it.
    Obsolete,
}

const DIRECTIVES: [(&str, Class); 33] = [
    ("default-src", SourceList),
    ("script-src", SourceList),
    ("script-src-elem", SourceList),
    ("script-src-attr", SourceList),
    ("style-src", SourceList),
    ("style-src-elem", SourceList),
    ("style-src-attr", SourceList),
    ("frame-ancestors", SourceList),
    ("base-uri", SourceList),
    ("child-src", SourceList),
    ("connect-src", SourceList),
    ("fenced-frame-src", SourceList),
    ("font-src", SourceList),
    ("form-action", SourceList),
    ("frame-src", SourceList),
    ("img-src", SourceList),
    ("manifest-src", SourceList),
    ("media-src", SourceList),
    ("object-src", SourceList),
    ("worker-src", SourceList),
    ("block-all-mixed-content", Restriction),
    ("require-trusted-types-for", Restriction),
    ("sandbox", Restriction),
    ("trusted-types", Restriction),
    ("upgrade-insecure-requests", Restriction),
    ("webrtc", Restriction),
    ("report-to", Reporting),
    ("report-uri", Reporting),
    ("navigate-to", Obsolete),
    ("plugin-types", Obsolete),
    ("prefetch-src", Obsolete),
    ("referrer", Obsolete),
    ("reflected-xss", Obsolete),
];

/// No misspelling of a directive or keyword is longer.
const LONGEST_WORD: usize = 32;

/// A known directive's place in the list.
pub fn directive_named(name: &[u8]) -> Option<usize> {
    let is_named = |(known, _): &(&str, _)| name.eq_ignore_ascii_case(known.as_bytes());
    DIRECTIVES.iter().position(is_named)
}

/// A set of known directives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Directives(u64);

impl Directives {
    pub fn extend(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn iter(self) -> impl Iterator<Item = (&'static str, Class)> {
        let all = DIRECTIVES.into_iter().enumerate();
        all.filter_map(move |(at, directive)| (self.0 >> at & 1 == 1).then_some(directive))
    }

    pub fn has(self, name: &str) -> bool {
        self.iter().any(|(known, _)| known == name)
    }

    pub fn has_class(self, class: Class) -> bool {
        self.iter().any(|(_, own)| own == class)
    }
}

/// The mistakes in a field. Of its own text only misspellings are kept, because any other word
/// may be a URL or a nonce.
#[derive(Debug, Default)]
pub struct Faults {
    pub keys: BTreeSet<&'static str>,
    /// Each misspelling, and what was meant.
    pub misspelt: BTreeMap<Vec<u8>, &'static str>,
    unknown_words: usize,
}

impl Faults {
    pub fn add(&mut self, key: &'static str) {
        self.keys.insert(key);
    }

    /// Adds a word as a misspelling of a `known` one, or else as the fault `key`.
    pub fn add_unknown(
        &mut self,
        word: &[u8],
        known: impl Iterator<Item = &'static str>,
        key: &'static str,
    ) {
        self.unknown_words += 1;
        let is_checked = word.len() <= LONGEST_WORD && self.unknown_words <= MOST_WORDS_CHECKED;
        let word = is_checked.then(|| word.to_ascii_lowercase());
        match word.and_then(|word| Some((meant(&word, known)?, word))) {
            Some((meant, word)) => drop(self.misspelt.insert(word, meant)),
            None => self.add(key),
        }
    }
}

#[derive(Debug, Default)]
pub struct Policy {
    pub directives: Directives,
    /// Whether `sandbox` stops all scripts.
    pub forbids_scripts: bool,
    lists: Vec<(&'static str, Sources)>,
}

impl Policy {
    pub fn read(text: &[u8], faults: &mut Faults) -> Self {
        let mut policy = Self::default();
        for directive in text.split(|&byte| byte == b';') {
            if directive.is_ascii() {
                policy.add(directive, faults);
            } else {
                faults.add("not-ascii");
            }
        }
        policy
    }

    fn add(&mut self, directive: &[u8], faults: &mut Faults) {
        let words = directive.split(u8::is_ascii_whitespace);
        let mut words = words.filter(|word| !word.is_empty());
        let Some(name) = words.next() else { return };
        let Some(at) = directive_named(name) else {
            let is_source = name.starts_with(b"'") || name.iter().any(|byte| b".*/".contains(byte));
            let key = match is_source {
                true => "source-as-directive",
                false => "unknown-directive",
            };
            return faults.add_unknown(name, DIRECTIVES.iter().map(|(name, _)| *name), key);
        };
        if self.directives.0 >> at & 1 == 1 {
            return faults.add("repeated-directive");
        }
        self.directives.0 |= 1 << at;
        match DIRECTIVES[at] {
            (name, SourceList) => self.lists.push((name, Sources::read(words, faults))),
            ("sandbox", _) => {
                self.forbids_scripts =
                    !words.any(|word| word.eq_ignore_ascii_case(b"allow-scripts"));
            }
            (_, Obsolete) => faults.add("obsolete-directive"),
            _ => {}
        }
    }

    /// The list that governs: that of the first of `fallbacks` that the policy has (§6.8.3).
    pub fn list(&self, fallbacks: &[&str]) -> Option<Sources> {
        let own = |wanted: &&str| self.lists.iter().find(|(name, _)| name == wanted);
        fallbacks.iter().find_map(own).map(|&(_, sources)| sources)
    }
}
