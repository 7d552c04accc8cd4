//! One Set-Cookie line, as a browser parses it (RFC 6265bis §5.6).
//!
//! Of the value only the length is read, so a redacted line and a whole one are alike.

use super::date;
use super::faults::*;
use crate::prelude::*;

const LARGEST_SIZE: usize = 4096;
const LONGEST_ATTRIBUTE_VALUE: usize = 1024;
/// From RFC 2109 and RFC 2965.
const OBSOLETE_ATTRIBUTES: [&str; 5] = ["version", "comment", "commenturl", "discard", "port"];

#[derive(Clone, Copy, PartialEq)]
enum Attribute {
    Path,
    Domain,
    Expires,
    Secure,
    HttpOnly,
    MaxAge,
    SameSite,
    Partitioned,
    /// Chromium's own.
    Priority,
}

const ATTRIBUTES: [(&str, Attribute); 9] = [
    ("path", Attribute::Path),
    ("domain", Attribute::Domain),
    ("expires", Attribute::Expires),
    ("secure", Attribute::Secure),
    ("httponly", Attribute::HttpOnly),
    ("max-age", Attribute::MaxAge),
    ("samesite", Attribute::SameSite),
    ("partitioned", Attribute::Partitioned),
    ("priority", Attribute::Priority),
];

/// The values of SameSite.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

/// The start of a name that promises how the cookie was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    /// `__Secure-`
    Secure,
    /// `__Host-`
    Host,
    /// `__Http-`
    Http,
    /// `__Host-Http-`
    HostHttp,
}

/// A cookie. Of each attribute it has the last one that a browser does not ignore.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cookie<'a> {
    /// It is empty if the line has no `=` before its attributes.
    pub name: &'a [u8],
    /// The name's prefix, in any case.
    pub prefix: Option<Prefix>,
    /// The bytes of the name and the value together.
    pub size: usize,
    /// Whether it has Secure.
    pub secure: bool,
    /// Whether it has HttpOnly.
    pub http_only: bool,
    /// Whether it has Partitioned.
    pub partitioned: bool,
    /// SameSite, if it is valid.
    pub same_site: Option<SameSite>,
    /// Without a leading dot, and not empty.
    pub domain: Option<&'a [u8]>,
    /// It begins with `/`.
    pub path: Option<&'a [u8]>,
    /// In seconds.
    pub max_age: Option<i64>,
    /// In seconds since 1970.
    pub expires: Option<i64>,
    /// A bit for each [`Attribute`].
    seen: u16,
    unknown_attributes: usize,
}

impl<'a> Cookie<'a> {
    /// Reads a line, and raises its mistakes and warnings. If it seems to be several cookies that
    /// were joined by commas, it raises only that, and gives `None`.
    pub fn parse(line: &'a [u8], faults: &mut Faults) -> Option<Self> {
        let (pair, attributes) = line.split_at(length_before(line, [b';']));
        if let Some(next) = second_cookie(attributes) {
            faults.raise(COMMA_JOINED, next);
            return None;
        }
        let (name, value) = match split_pair(pair) {
            (name, Some(value)) => (name, value),
            (value, None) => (&[][..], value),
        };
        let mut cookie = Self {
            name,
            prefix: prefix_of(name),
            size: name.len() + value.len(),
            ..Self::default()
        };
        faults.raise_if(name.is_empty() && !value.is_empty(), NO_NAME, value);
        faults.raise_if(cookie.size == 0, EMPTY, pair);
        faults.raise_if(cookie.size > LARGEST_SIZE, TOO_LARGE, name);
        for text in [name, attributes] {
            let is_allowed = |byte: u8| !byte.is_ascii_control() | (byte == b'\t');
            faults.raise_if(!every(text, is_allowed), CONTROL_CHARACTER, text);
        }
        for attribute in split(attributes.get(1..).unwrap_or_default(), b';') {
            cookie.add(attribute.trim_ascii(), faults);
        }
        cookie.check_promises(faults);
        Some(cookie)
    }

    /// The seconds for which a browser is asked to keep the cookie, given the time when it was sent.
    /// It is `None` for a session cookie, and for one with only Expires if `now` is not known.
    pub fn lifetime(&self, now: Option<i64>) -> Option<i64> {
        self.max_age
            .or_else(|| Some(self.expires?.saturating_sub(now?)))
    }

    /// The same with an empty name, domain and path, so that it can outlive its line.
    pub fn without_text(self) -> Cookie<'static> {
        Cookie {
            name: b"",
            prefix: self.prefix,
            size: self.size,
            secure: self.secure,
            http_only: self.http_only,
            partitioned: self.partitioned,
            same_site: self.same_site,
            domain: self.domain.and(Some(b"")),
            path: self.path.and(Some(b"")),
            max_age: self.max_age,
            expires: self.expires,
            ..Cookie::default()
        }
    }

    #[inline]
    fn add(&mut self, text: &'a [u8], faults: &mut Faults) {
        let (name, value) = split_pair(text);
        let value = value.unwrap_or_default();
        if value.len() > LONGEST_ATTRIBUTE_VALUE {
            return faults.raise(ATTRIBUTE_TOO_LONG, name);
        }
        let Some(attribute) = look_up(name, &ATTRIBUTES) else {
            return self.add_unknown(name, faults);
        };
        let bit = 1 << attribute as u16;
        faults.raise_if(self.seen & bit != 0, REPEATED_ATTRIBUTE, text);
        self.seen |= bit;
        match attribute {
            Attribute::Path => {
                self.path = Some(value).filter(|path| path.starts_with(b"/"));
                faults.raise_if(self.path.is_none(), INVALID_PATH, text);
            }
            Attribute::Domain => {
                let domain = value.strip_prefix(b".").unwrap_or(value);
                self.domain = Some(domain).filter(|domain| !domain.is_empty());
                faults.raise_if(domain.is_empty(), EMPTY_DOMAIN, text);
            }
            Attribute::Expires => match date::parse(value) {
                None => faults.raise(INVALID_EXPIRES, text),
                time => self.expires = time,
            },
            Attribute::MaxAge => match seconds(value) {
                None => faults.raise(INVALID_MAX_AGE, text),
                seconds => self.max_age = seconds,
            },
            Attribute::SameSite => {
                let values = [
                    ("lax", SameSite::Lax),
                    ("none", SameSite::None),
                    ("strict", SameSite::Strict),
                ];
                self.same_site = look_up(value, &values);
                faults.raise_if(self.same_site.is_none(), INVALID_SAMESITE, text);
            }
            Attribute::Secure | Attribute::HttpOnly | Attribute::Partitioned => {
                self.secure |= attribute == Attribute::Secure;
                self.http_only |= attribute == Attribute::HttpOnly;
                self.partitioned |= attribute == Attribute::Partitioned;
                let is_false = is_one_of(value, &["false", "0", "no"]);
                faults.raise_if(is_false, FLAG_SET_TO_FALSE, text);
            }
            Attribute::Priority => {}
        }
    }

    fn add_unknown(&mut self, name: &[u8], faults: &mut Faults) {
        if name.is_empty() {
            return;
        }
        self.unknown_attributes += 1;
        let is_checked = name.len() < 16 && self.unknown_attributes <= MOST_WORDS_CHECKED;
        let finding = if is_one_of(name, &OBSOLETE_ATTRIBUTES) {
            OBSOLETE_ATTRIBUTE
        } else if is_checked && meant(&lower(name), ATTRIBUTES.map(|(name, _)| name)).is_some() {
            MISSPELT_ATTRIBUTE
        } else {
            UNKNOWN_ATTRIBUTE
        };
        faults.raise(finding, name);
    }

    /// Some attributes and prefixes are valid only together with others (§5.7).
    fn check_promises(&self, faults: &mut Faults) {
        let mut raise_if = |applies, finding| faults.raise_if(applies, finding, self.name);
        let (insecure, is_cross_site) = (!self.secure, self.same_site == Some(SameSite::None));
        raise_if(insecure && is_cross_site, SAMESITE_NONE_WITHOUT_SECURE);
        raise_if(insecure && self.partitioned, PARTITIONED_WITHOUT_SECURE);
        match self.prefix {
            None => {}
            Some(Prefix::Secure) => raise_if(insecure, SECURE_PREFIX_WITHOUT_SECURE),
            Some(Prefix::Http) => raise_if(insecure, HTTP_PREFIX_WITHOUT_SECURE),
            Some(Prefix::Host | Prefix::HostHttp) => {
                raise_if(insecure, HOST_PREFIX_WITHOUT_SECURE);
                raise_if(self.domain.is_some(), HOST_PREFIX_WITH_DOMAIN);
                raise_if(self.path != Some(b"/"), HOST_PREFIX_WITHOUT_ROOT_PATH);
            }
        }
        if let Some(Prefix::Http | Prefix::HostHttp) = self.prefix {
            raise_if(!self.http_only, HTTP_PREFIX_WITHOUT_HTTPONLY);
        }
    }
}

/// What is before the first `=` and what is after it, both trimmed.
#[inline]
pub(super) fn split_pair(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    match split_once(text, b'=') {
        Some((name, value)) => (name.trim_ascii(), Some(value.trim_ascii())),
        None => (text.trim_ascii(), None),
    }
}

/// The name in a `, name=` among the attributes. Redaction hides what comes next as a value.
#[inline]
fn second_cookie(attributes: &[u8]) -> Option<&[u8]> {
    memchr::memchr_iter(b',', attributes).find_map(|comma| {
        let rest = attributes[comma + 1..].trim_ascii_start();
        let (name, rest) = rest.split_at(
            rest.iter()
                .position(|byte| matches!(byte, b'=' | b';' | b',' | b' '))?,
        );
        rest.trim_ascii_start().starts_with(b"=").then_some(name)
    })
}

#[inline]
fn prefix_of(name: &[u8]) -> Option<Prefix> {
    let rest = name.strip_prefix(b"__")?;
    let prefixes = [
        ("secure-", Prefix::Secure),
        ("host-http-", Prefix::HostHttp),
        ("host-", Prefix::Host),
        ("http-", Prefix::Http),
    ];
    let mut prefixes = prefixes.into_iter();
    prefixes.find_map(|(text, prefix)| after_prefix(rest, text).and(Some(prefix)))
}

/// A `Max-Age`, which unlike HTTP's lifetimes may be negative and may not be quoted (§5.6.2).
fn seconds(value: &[u8]) -> Option<i64> {
    let (sign, unsigned) = value
        .strip_prefix(b"-")
        .map_or((1, value), |rest| (-1, rest));
    Some(sign * i64::try_from(digits(unsigned)?).unwrap_or(i64::MAX))
}
