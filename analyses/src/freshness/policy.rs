//! Whether a cache may store a response, and where its lifetime comes from (RFC 9111 §3, §4.2.1).

use crate::cache_control::directives::Directive::{
    MustUnderstand, NoCache, NoStore, Private, Public,
};
use crate::cache_control::directives::Directives;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cache {
    Private,
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    NotStored(Refusal),
    NoCache,
    SMaxage,
    MaxAge,
    Expires,
    Heuristic,
    None,
}

impl Source {
    pub fn key(self) -> &'static str {
        match self {
            Self::NotStored(_) => "not stored",
            Self::NoCache => "no-cache",
            Self::SMaxage => "s-maxage",
            Self::MaxAge => "max-age",
            Self::Expires => "expires",
            Self::Heuristic => "heuristic",
            Self::None => "none",
        }
    }

    pub fn is_stored(self) -> bool {
        !matches!(self, Self::NotStored(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Refusal {
    Status,
    NotUnderstood,
    NoStore,
    Private,
    NoPermission,
}

impl Refusal {
    pub fn key(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::NotUnderstood => "must-understand",
            Self::NoStore => "no-store",
            Self::Private => "private",
            Self::NoPermission => "no permission",
        }
    }
}

/// All that the choice of a source depends on.
pub struct Declared<'a> {
    pub status: i64,
    pub directives: &'a Directives,
    pub has_expires: bool,
    pub has_last_modified: bool,
}

impl Declared<'_> {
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
