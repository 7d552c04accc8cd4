//! Whether a cache may store a response, and for how long it is fresh (RFC 9111 §3, §4.2).

use crate::headers::cache_control::Directive::{MustUnderstand, NoCache, NoStore, Private, Public};
use crate::headers::cache_control::{Directives, LARGEST_LIFETIME};
use crate::syntax::{HttpDate, digits, members};

/// The fields that [`lifetime`] reads.
pub const INPUTS: [&str; 7] = [
    ":method",
    ":status",
    "cache-control",
    "expires",
    "last-modified",
    "date",
    ":time",
];

/// The freshness lifetime in seconds and where it is from, given the combined value of each of
/// [`INPUTS`]. It is `None` for a response that is not stored or not [judged](is_judged), is
/// validated before each reuse, or has nothing to work a lifetime out from.
///
/// ```
/// use headcount_fields::freshness::{Cache, Source, lifetime};
///
/// let field = |name: &str| match name {
///     ":status" => Some(&b"200"[..]),
///     "cache-control" => Some(&b"max-age=60, s-maxage=600"[..]),
///     _ => None,
/// };
/// assert_eq!(lifetime(Cache::Private, field), Some((60, Source::MaxAge)));
/// assert_eq!(lifetime(Cache::Shared, field), Some((600, Source::SMaxage)));
/// ```
pub fn lifetime<'a>(
    cache: Cache,
    field: impl Fn(&str) -> Option<&'a [u8]>,
) -> Option<(i64, Source)> {
    let number = |name| i64::try_from(digits(field(name)?)?).ok();
    let status = number(":status").filter(|&status| is_judged(field(":method"), status))?;
    let declared = Declared {
        status,
        directives: &Directives::parse(field("cache-control").unwrap_or_default()),
        has_expires: field("expires").is_some(),
        has_last_modified: field("last-modified").is_some(),
    };
    let source = declared.source(cache);
    let date = |name: &str| first_date(field(name)?);
    let lifetime = Lifetime::of(source, declared.directives, date, || number(":time"))?;
    Some((lifetime.seconds(), source))
}

/// Whether the response stands by itself in a cache. A 304 only updates another, and one with no
/// method is taken as the answer to a GET.
pub fn is_judged(method: Option<&[u8]>, status: i64) -> bool {
    matches!(method, None | Some(b"GET" | b"HEAD")) && status != 304
}

/// The kinds of cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cache {
    /// For one user, as a browser's is.
    Private,
    /// For many users, as a proxy or a CDN is.
    Shared,
}

/// Where a cache gets a response's lifetime (§4.2.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The cache may not store the response.
    NotStored(Refusal),
    /// It validates the response before each reuse.
    NoCache,
    /// The `s-maxage` directive.
    SMaxage,
    /// The `max-age` directive.
    MaxAge,
    /// The time from Date to Expires.
    Expires,
    /// A tenth of the time from Last-Modified to Date.
    Heuristic,
    /// It has nothing to work a lifetime out from.
    None,
}

impl Source {
    /// Whether the cache may store the response.
    pub fn is_stored(self) -> bool {
        !matches!(self, Self::NotStored(_))
    }
}

/// Why a cache may not store a response (§3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Refusal {
    /// No response with this status is stored.
    Status,
    /// It has `must-understand`, and a status that caches do not know.
    NotUnderstood,
    /// It has `no-store`.
    NoStore,
    /// It has `private`, and the cache is shared.
    Private,
    /// Its status is stored only with a lifetime or a directive that allows it.
    NoPermission,
}

/// All that the choice of a source depends on.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    /// The status code.
    pub status: i64,
    /// Those of Cache-Control.
    pub directives: &'a Directives,
    /// Whether there is an Expires, valid or not.
    pub has_expires: bool,
    /// Whether there is a Last-Modified, valid or not.
    pub has_last_modified: bool,
}

impl Declared<'_> {
    /// Whether any cache may store the response.
    pub fn is_stored(&self) -> bool {
        self.source(Cache::Private).is_stored() || self.source(Cache::Shared).is_stored()
    }

    /// Where this kind of cache gets the lifetime.
    #[inline]
    pub fn source(&self, cache: Cache) -> Source {
        if let Some(refusal) = self.refusal(cache) {
            Source::NotStored(refusal)
        } else if self.directives.has(NoCache) {
            Source::NoCache
        } else if let Some(explicit) = self.explicit(cache) {
            explicit
        } else if self.has_last_modified {
            // Whatever may be stored without an explicit lifetime may be given a heuristic one.
            Source::Heuristic
        } else {
            Source::None
        }
    }

    fn explicit(&self, cache: Cache) -> Option<Source> {
        if cache == Cache::Shared && self.directives.s_maxage().is_some() {
            Some(Source::SMaxage)
        } else if self.directives.max_age().is_some() {
            Some(Source::MaxAge)
        } else {
            self.has_expires.then_some(Source::Expires)
        }
    }

    fn refusal(&self, cache: Cache) -> Option<Refusal> {
        let has = |directive| self.directives.has(directive);
        if is_never_stored(self.status) {
            Some(Refusal::Status)
        } else if has(MustUnderstand) && !is_understood(self.status) {
            Some(Refusal::NotUnderstood)
        } else if has(NoStore) && !has(MustUnderstand) {
            Some(Refusal::NoStore)
        } else if cache == Cache::Shared && has(Private) {
            Some(Refusal::Private)
        } else {
            let is_permitted = is_heuristically_cacheable(self.status)
                || self.explicit(cache).is_some()
                || has(Public)
                || cache == Cache::Private && self.directives.iter().any(|one| one == Private);
            (!is_permitted).then_some(Refusal::NoPermission)
        }
    }
}

/// A freshness lifetime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lifetime {
    /// The value does not parse, so the response is already stale.
    Invalid,
    /// Expires is before Date.
    Past,
    /// At most [`LARGEST_LIFETIME`].
    Seconds(i64),
}

impl Lifetime {
    /// `date` gives the [first date](first_date) of a header, and `received` the time at which the
    /// response arrived. It is `None` if the source gives no lifetime, or needs an unknown date.
    #[inline]
    pub fn of(
        source: Source,
        directives: &Directives,
        date: impl Fn(&str) -> Option<i64>,
        received: impl FnOnce() -> Option<i64>,
    ) -> Option<Self> {
        let directive = |seconds: Option<u64>| seconds.map_or(Self::Invalid, Self::capped);
        // A recipient supplies a missing Date from its own clock (RFC 9110 §6.6.1).
        let sent = || date("date").or_else(received);
        match source {
            Source::SMaxage => directives.s_maxage().map(directive),
            Source::MaxAge => directives.max_age().map(directive),
            Source::Expires => Some(match date("expires") {
                Some(expires) => {
                    u64::try_from(expires.saturating_sub(sent()?)).map_or(Self::Past, Self::capped)
                }
                None => Self::Invalid,
            }),
            Source::Heuristic => {
                let unchanged = sent()?.saturating_sub(date("last-modified")?);
                Some(Self::capped(u64::try_from(unchanged / 10).unwrap_or(0)))
            }
            Source::NotStored(_) | Source::NoCache | Source::None => None,
        }
    }

    fn capped(seconds: u64) -> Self {
        Self::Seconds(seconds.min(LARGEST_LIFETIME) as i64)
    }

    /// The seconds, which are 0 for a response that is already stale.
    pub fn seconds(self) -> i64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Invalid | Self::Past => 0,
        }
    }

    /// Whether a response of this age was fresh once, and is no longer.
    pub fn is_outlived_at(self, age: i64) -> bool {
        (1..=age).contains(&self.seconds())
    }
}

/// The first member of Age, if that is a number (§5.1).
#[inline]
pub fn first_age(value: &[u8]) -> Option<i64> {
    let seconds = digits(value).or_else(|| digits(members(value).next()?.text()))?;
    Some(seconds.try_into().unwrap_or(i64::MAX))
}

/// The first of a field's dates (§4.2.1). Dumps join repeated lines with commas, and a date has at
/// most one comma of its own.
#[inline]
pub fn first_date(value: &[u8]) -> Option<i64> {
    let commas = (0..value.len()).filter(|&at| value[at] == b',').take(2);
    let mut ends = std::iter::once(value.len()).chain(commas);
    let date = ends.find_map(|end| HttpDate::parse_in_any_case(&value[..end]))?;
    Some(date.seconds)
}

/// Interim responses, and the codes of RFC 6585.
fn is_never_stored(status: i64) -> bool {
    matches!(status, ..200 | 428 | 429 | 431 | 511)
}

/// RFC 9110 §15.1, and 451 by RFC 7725 §3.
fn is_heuristically_cacheable(status: i64) -> bool {
    matches!(
        status,
        200 | 203 | 204 | 206 | 300 | 301 | 308 | 404 | 405 | 410 | 414 | 451 | 501
    )
}

/// The final codes that RFC 9110 defines, and 451.
fn is_understood(status: i64) -> bool {
    matches!(
        status,
        200..=206 | 300..=305 | 307 | 308 | 400..=417 | 421 | 422 | 426 | 451 | 500..=505
    )
}

#[test]
fn lifetimes() {
    const DATE: &str = "date: Sat, 01 Jan 2000 00:00:00 GMT";
    for (message, private, shared) in [
        (
            ":status: 200\ncache-control: private, max-age=60",
            Some(60),
            None,
        ),
        (
            ":status: 200\ncache-control: max-age=soon",
            Some(0),
            Some(0),
        ),
        (
            ":status: 200\ncache-control: no-cache, max-age=60",
            None,
            None,
        ),
        (
            ":status: 200\nexpires: Sat, 01 Jan 2000 01:00:00 GMT",
            Some(3600),
            Some(3600),
        ),
        (
            ":status: 200\nlast-modified: Fri, 31 Dec 1999 00:00:00 GMT",
            Some(8640),
            Some(8640),
        ),
        (
            ":status: 302\nlast-modified: Fri, 31 Dec 1999 00:00:00 GMT",
            None,
            None,
        ),
        (":status: 304\ncache-control: max-age=60", None, None),
        (
            ":status: 200\n:method: POST\ncache-control: max-age=60",
            None,
            None,
        ),
    ] {
        let field = |name: &str| {
            let mut lines = message.lines().chain([DATE]);
            lines.find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(": ")?.as_bytes()))
        };
        let seconds = |cache| lifetime(cache, field).map(|(seconds, _)| seconds);
        assert_eq!(
            [Cache::Private, Cache::Shared].map(seconds),
            [private, shared],
            "{message}"
        );
    }
}
