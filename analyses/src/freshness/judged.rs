//! Which responses the report judges, and where caches get their lifetimes.

use headcount_fields::freshness::{Cache, Declared, Lifetime, Source, first_date, is_judged};
use headcount_fields::headers::cache_control::Directives;
use headcount_runner::{Field, Fields, Response};

use crate::text::cache_directives;

/// Why a response is not judged.
#[derive(Clone, Copy)]
pub enum LeftOut {
    Method,
    NotModified,
    Truncated,
    NoStatus,
}

impl LeftOut {
    pub fn key(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::NotModified => "304",
            Self::Truncated => "truncated",
            Self::NoStatus => "no status",
        }
    }

    /// The response's status, unless it is left out.
    #[inline]
    pub fn status_of(response: &Response) -> Result<i64, Self> {
        let (method, status) = (response.raw(":method"), response.field(":status"));
        match *status.cached(|status| status.number()) {
            _ if !is_judged(method, 200) => Err(Self::Method),
            Some(status) if !is_judged(method, status) => Err(Self::NotModified),
            _ if response.field("cache-control").is_truncated() => Err(Self::Truncated),
            status => status.ok_or(Self::NoStatus),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Judged<'a>(pub Declared<'a>);

impl<'a> Judged<'a> {
    /// What [`of`](Self::of) reads.
    pub fn fields() -> Fields {
        Fields::from(["cache-control", ":status"])
            .presence(["expires", "last-modified"])
            .optional([":method"])
    }

    /// What [`lifetime`](Self::lifetime) reads as well, unless a directive gives the lifetime.
    pub fn fields_with_dates() -> Fields {
        Self::fields()
            .and(["expires", "date", "last-modified"])
            .optional([":time"])
    }

    #[inline]
    pub fn of(response: &Response<'a>) -> Result<Self, LeftOut> {
        Ok(Self(Declared {
            status: LeftOut::status_of(response)?,
            directives: response.field("cache-control").cached(cache_directives),
            has_expires: response.has("expires"),
            has_last_modified: response.has("last-modified"),
        }))
    }

    pub fn directives(self) -> &'a Directives {
        self.0.directives
    }

    #[inline]
    pub fn source(self, cache: Cache) -> Source {
        self.0.source(cache)
    }

    #[inline]
    pub fn lifetime(self, source: Source, response: &Response) -> Option<Lifetime> {
        let date = |name: &str| *response.field(name).cached(date);
        let received = || response.field(":time").number();
        Lifetime::of(source, self.directives(), date, received)
    }
}

pub fn date(field: Field<'_>) -> Option<i64> {
    first_date(field.raw()?)
}
