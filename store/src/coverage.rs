use bincode::{Decode, Encode};

use crate::{Fact, Record};

/// The headers that have a column of their own in the HTTP Archive's dump, in column order.
pub const DUMP_HEADERS: [&str; 21] = [
    "accept-ranges",
    "age",
    "cache-control",
    "connection",
    "content-encoding",
    "content-language",
    "content-length",
    "content-location",
    "content-type",
    "date",
    "etag",
    "expires",
    "keep-alive",
    "last-modified",
    "location",
    "pragma",
    "server",
    "transfer-encoding",
    "vary",
    "via",
    "x-powered-by",
];

/// The fields that a source could capture, which tells "never sent" from "never looked at".
///
/// The default is the least that any source has: `:url`, `:origin` and the [`DUMP_HEADERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Coverage {
    facts: u32,
    /// Headers other than the [`DUMP_HEADERS`] and `set-cookie`.
    pub other_headers: bool,
    /// `set-cookie`.
    pub set_cookie: bool,
    /// The order and repeats of all header lines.
    pub repeats: bool,
}

impl Coverage {
    /// Every header line as it was sent, and no fact but the URL and origin.
    pub fn all_headers() -> Self {
        Self {
            facts: 0,
            other_headers: true,
            set_cookie: true,
            repeats: true,
        }
    }

    /// Every header line and every fact.
    pub fn everything() -> Self {
        Self::all_headers().with(Fact::ALL)
    }

    /// Adds facts.
    #[must_use]
    pub fn with(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        for fact in facts {
            if !matches!(fact, Fact::Url | Fact::Origin) {
                self.facts |= fact.bit();
            }
        }
        self
    }

    /// What both cover.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            facts: self.facts & other.facts,
            other_headers: self.other_headers && other.other_headers,
            set_cookie: self.set_cookie && other.set_cookie,
            repeats: self.repeats && other.repeats,
        }
    }

    /// What either covers.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            facts: self.facts | other.facts,
            other_headers: self.other_headers || other.other_headers,
            set_cookie: self.set_cookie || other.set_cookie,
            repeats: self.repeats || other.repeats,
        }
    }

    /// Adds what `record` proves was captured, for sources that do not say.
    pub fn observe(&mut self, record: Record<'_>) {
        *self = self.with(record.facts().map(|(fact, _)| fact));
        for line in record.lines() {
            if line.name == b"set-cookie" {
                // Only dumps lose order and repeats, and they have no cookies.
                (self.other_headers, self.set_cookie, self.repeats) = (true, true, true);
            } else if !self.other_headers {
                self.other_headers = !DUMP_HEADERS.iter().any(|name| name.as_bytes() == line.name);
            }
        }
    }

    /// Whether the source has this fact.
    pub fn has(self, fact: Fact) -> bool {
        matches!(fact, Fact::Url | Fact::Origin) || self.facts & fact.bit() != 0
    }

    /// Whether the source would have kept a header with this lower-case name.
    pub fn has_header(self, name: &str) -> bool {
        match name {
            "set-cookie" => self.set_cookie,
            _ => self.other_headers || DUMP_HEADERS.contains(&name),
        }
    }
}
