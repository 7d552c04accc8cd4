//! One Set-Cookie line, as a browser parses it (RFC 6265bis §5.6).
//!
//! Of the value only the length is read, so a redacted line and a whole one are alike.

use super::date;
use crate::text::{MOST_WORDS_CHECKED, meant};

const LONGEST_ATTRIBUTE_VALUE: usize = 1024;
/// `Priority` is Chrome's own.
const ATTRIBUTES: [&str; 9] = [
    "path",
    "domain",
    "expires",
    "secure",
    "httponly",
    "max-age",
    "samesite",
    "partitioned",
    "priority",
];
/// From RFC 2109 and RFC 2965.
const OBSOLETE_ATTRIBUTES: [&str; 5] = ["version", "comment", "commenturl", "discard", "port"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    Secure,
    Host,
}

/// Of each attribute, the last one that a browser does not ignore.
#[derive(Debug, Default)]
pub struct Cookie<'a> {
    pub prefix: Option<Prefix>,
    /// Of the name and the value together.
    pub size: usize,
    pub has_control: bool,
    pub secure: bool,
    pub http_only: bool,
    pub partitioned: bool,
    pub same_site: Option<SameSite>,
    /// Without a leading dot, and not empty.
    pub domain: Option<&'a [u8]>,
    pub path: Option<&'a [u8]>,
    pub max_age: Option<i64>,
    pub expires: Option<i64>,
    /// Keys of the table `mistakes`, each once.
    pub mistakes: Vec<&'static str>,
    /// A bit for each of [`ATTRIBUTES`].
    seen: u16,
    unknown_attributes: usize,
}

impl<'a> Cookie<'a> {
    /// `None` if the line seems to be several cookies, joined by commas.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let mut parts = line.split(|&byte| byte == b';');
        let (name, value) = match split_pair(parts.next()?) {
            (name, Some(value)) => (name, value),
            (value, None) => (&[][..], value),
        };
        let mut cookie = Self {
            prefix: prefix_of(name),
            size: name.len() + value.len(),
            has_control: has_control(name),
            ..Self::default()
        };
        if name.is_empty() && !value.is_empty() {
            cookie.note("no-name");
        }
        for attribute in parts {
            if begins_another_cookie(attribute) {
                return None;
            }
            cookie.has_control |= has_control(attribute);
            let (name, value) = split_pair(attribute);
            cookie.add(name, value.unwrap_or_default());
        }
        Some(cookie)
    }

    fn add(&mut self, name: &[u8], value: &'a [u8]) {
        if value.len() > LONGEST_ATTRIBUTE_VALUE {
            return self.note("attribute-too-long");
        }
        let Some(at) = position_in(&ATTRIBUTES, name) else {
            return self.add_unknown(name);
        };
        if self.seen >> at & 1 == 1 {
            self.note("repeated-attribute");
        }
        self.seen |= 1 << at;
        match ATTRIBUTES[at] {
            "path" => {
                self.path = Some(value).filter(|path| path.starts_with(b"/"));
                self.note_if(self.path.is_none(), "invalid-path");
            }
            "domain" => {
                let domain = value.strip_prefix(b".").unwrap_or(value);
                self.domain = Some(domain).filter(|domain| !domain.is_empty());
            }
            "expires" => match date::parse(value) {
                None => self.note("invalid-expires"),
                time => self.expires = time,
            },
            "max-age" => match seconds(value) {
                None => self.note("invalid-max-age"),
                seconds => self.max_age = seconds,
            },
            "samesite" => {
                let at = position_in(&["strict", "lax", "none"], value);
                self.same_site = at.map(|at| [SameSite::Strict, SameSite::Lax, SameSite::None][at]);
                self.note_if(at.is_none(), "invalid-samesite");
            }
            "priority" => {}
            flag => {
                self.secure |= flag == "secure";
                self.http_only |= flag == "httponly";
                self.partitioned |= flag == "partitioned";
                self.note_if(
                    position_in(&["false", "0", "no"], value).is_some(),
                    "flag-set-to-false",
                );
            }
        }
    }

    fn add_unknown(&mut self, name: &[u8]) {
        self.unknown_attributes += 1;
        let is_checked = name.len() < 16 && self.unknown_attributes <= MOST_WORDS_CHECKED;
        if position_in(&OBSOLETE_ATTRIBUTES, name).is_some() {
            self.note("obsolete-attribute");
        } else if is_checked && meant(&name.to_ascii_lowercase(), ATTRIBUTES).is_some() {
            self.note("misspelt-attribute");
        } else {
            self.note_if(!name.is_empty(), "unknown-attribute");
        }
    }

    fn note(&mut self, mistake: &'static str) {
        if !self.mistakes.contains(&mistake) {
            self.mistakes.push(mistake);
        }
    }

    fn note_if(&mut self, applies: bool, mistake: &'static str) {
        if applies {
            self.note(mistake);
        }
    }
}

/// What is before the first `=` and what is after it, both trimmed.
fn split_pair(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    match text.iter().position(|&byte| byte == b'=') {
        Some(at) => (text[..at].trim_ascii(), Some(text[at + 1..].trim_ascii())),
        None => (text.trim_ascii(), None),
    }
}

/// Whether a comma is followed by `name=`. Redaction hides what comes next as a value.
fn begins_another_cookie(attribute: &[u8]) -> bool {
    let mut after_commas = attribute.split(|&byte| byte == b',').skip(1);
    after_commas.any(|text| matches!(split_pair(text), (name, Some(_)) if !name.contains(&b' ')))
}

fn prefix_of(name: &[u8]) -> Option<Prefix> {
    let start = name.split_inclusive(|&byte| byte == b'-').next()?;
    position_in(&["__secure-", "__host-"], start).map(|at| [Prefix::Secure, Prefix::Host][at])
}

fn position_in(words: &[&str], text: &[u8]) -> Option<usize> {
    words
        .iter()
        .position(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

fn has_control(text: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() & (*byte != b'\t');
    text.iter()
        .fold(false, |found, byte| found | is_control(byte))
}

/// A `Max-Age`, which unlike HTTP's lifetimes may be negative and may not be quoted (§5.6.2).
fn seconds(value: &[u8]) -> Option<i64> {
    let (sign, digits) = value
        .strip_prefix(b"-")
        .map_or((1, value), |rest| (-1, rest));
    let add = |number: i64, digit: &u8| {
        number
            .saturating_mul(10)
            .saturating_add((digit - b'0').into())
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
        .then(|| sign * digits.iter().fold(0, add))
}
