use bincode::{Decode, Encode};

use crate::{CookieEvidence, DUMP_HEADERS, Fact, Record};

/// A set of fields as bits. Each fact has its own, and `set-cookie` has that of `:url`, which is
/// always captured and so needs none.
type FieldBits = u32;
const SET_COOKIE: FieldBits = 1;
/// Where the pooled fields begin in `Coverage::facts`.
const POOLED_SHIFT: u32 = 16;
const _: () = assert!(Fact::ALL.len() <= POOLED_SHIFT as usize);

/// The fields that a source could capture, which tells "never sent" from "never looked at".
///
/// The default is the least that any source has: `:url`, `:origin` and the [`DUMP_HEADERS`].
///
/// For some fields one input cannot tell: a JSON shard leaves out a column that is null in all its
/// rows, and a HAR without cookies may have been sanitised. Such a field is *pooled*. It counts as
/// captured once any input that pools it has shown it; see [`joined`](Self::joined).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Coverage {
    /// The captured facts, and above them the pooled fields.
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

    /// Marks facts as pooled, whether or not this input has shown them.
    #[must_use]
    pub fn pooling(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.facts |= Self::default().with(facts).facts << POOLED_SHIFT;
        self
    }

    /// Whether this fact is pooled.
    pub fn pools(self, fact: Fact) -> bool {
        self.pooled() & !SET_COOKIE & fact.bit() != 0
    }

    /// Pools `set-cookie`, if there is evidence about it and the source could have it.
    #[must_use]
    pub fn with_cookies(mut self, evidence: CookieEvidence) -> Self {
        if evidence > self.cookies() && self.at_most().set_cookie {
            self.facts |= SET_COOKIE << POOLED_SHIFT;
            self.set_cookie = evidence == CookieEvidence::Shown;
        }
        self
    }

    /// The evidence about cookies.
    pub fn cookies(self) -> CookieEvidence {
        match (self.pooled() & SET_COOKIE != 0, self.set_cookie) {
            (false, _) => CookieEvidence::None,
            (true, false) => CookieEvidence::Removed,
            (true, true) => CookieEvidence::Shown,
        }
    }

    /// What would be covered if other inputs showed every pooled field.
    #[must_use]
    pub fn at_most(self) -> Self {
        self.with_fields(self.pooled())
    }

    /// What two inputs cover when they are read as one: what both do, and the pooled fields that
    /// one has shown and the other could have.
    #[must_use]
    pub fn joined(self, other: Self) -> Self {
        let both = self.and(other);
        let shown = |coverage: Self| coverage.pooled() & coverage.fields();
        both.with_fields(both.pooled() & (shown(self) | shown(other)))
    }

    fn pooled(self) -> FieldBits {
        self.facts >> POOLED_SHIFT
    }

    fn fields(self) -> FieldBits {
        self.facts & ((1 << POOLED_SHIFT) - 1) | FieldBits::from(self.set_cookie)
    }

    fn with_fields(mut self, fields: FieldBits) -> Self {
        self.facts |= fields & !SET_COOKIE;
        self.set_cookie |= fields & SET_COOKIE != 0;
        self
    }

    /// What both cover, each on its own.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let possible = self.at_most().fields() & other.at_most().fields();
        let pooled = (self.pooled() | other.pooled()) & possible;
        Self {
            facts: self.facts & other.facts | pooled << POOLED_SHIFT,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pooled_field_is_captured_once_an_input_shows_it() {
        let always = Coverage::everything();
        let unshown = Coverage::all_headers().pooling([Fact::Rank]);
        let shown = (unshown.with([Fact::Rank])).with_cookies(CookieEvidence::Shown);
        let unshown = unshown.with_cookies(CookieEvidence::Removed);
        let never = Coverage::default().with_cookies(CookieEvidence::Shown);
        for (mut inputs, expected) in [
            ([always, always, shown], true),
            ([unshown, always, shown], true),
            ([unshown, unshown, shown], true),
            ([unshown, always, always], false),
            ([unshown, never, shown], false),
            ([never, shown, shown], false),
        ] {
            for _ in 0..inputs.len() {
                inputs.rotate_left(1);
                let all = inputs.into_iter().fold(always, Coverage::joined);
                assert_eq!([all.has(Fact::Rank), all.set_cookie], [expected; 2]);
            }
        }
        let each = shown.and(unshown);
        assert!(!each.has(Fact::Rank) && !each.set_cookie);
    }
}
