//! A Cache-Control value as a cache reads it.

use self::Directive::*;
use crate::syntax::{Member, members};

/// A cache takes any larger lifetime as this one, or as the largest that it can hold (§1.2.2).
pub const LARGEST_LIFETIME: u64 = 1 << 31;

/// The registered cache directives, and two that Internet Explorer made up.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    MaxAge,
    Public,
    NoCache,
    Private,
    NoStore,
    MustRevalidate,
    SMaxage,
    Immutable,
    NoTransform,
    ProxyRevalidate,
    StaleWhileRevalidate,
    StaleIfError,
    MustUnderstand,
    MaxStale,
    MinFresh,
    OnlyIfCached,
    PreCheck,
    PostCheck,
}

/// Where a directive comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Registered for responses.
    Defined,
    /// Registered for requests alone.
    Request,
    /// Internet Explorer's own.
    Informal,
}

impl Directive {
    /// Every directive.
    pub const ALL: [Self; 18] = [
        MaxAge,
        Public,
        NoCache,
        Private,
        NoStore,
        MustRevalidate,
        SMaxage,
        Immutable,
        NoTransform,
        ProxyRevalidate,
        StaleWhileRevalidate,
        StaleIfError,
        MustUnderstand,
        MaxStale,
        MinFresh,
        OnlyIfCached,
        PreCheck,
        PostCheck,
    ];

    /// The directive that a member names, in any case.
    pub fn of(member: Member<'_>) -> Option<Self> {
        // The commonest directives come first.
        Self::ALL
            .iter()
            .copied()
            .find(|known| member.is(known.name()))
    }

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            MaxAge => "max-age",
            Public => "public",
            NoCache => "no-cache",
            Private => "private",
            NoStore => "no-store",
            MustRevalidate => "must-revalidate",
            SMaxage => "s-maxage",
            Immutable => "immutable",
            NoTransform => "no-transform",
            ProxyRevalidate => "proxy-revalidate",
            StaleWhileRevalidate => "stale-while-revalidate",
            StaleIfError => "stale-if-error",
            MustUnderstand => "must-understand",
            MaxStale => "max-stale",
            MinFresh => "min-fresh",
            OnlyIfCached => "only-if-cached",
            PreCheck => "pre-check",
            PostCheck => "post-check",
        }
    }

    /// Where it comes from.
    pub fn class(self) -> Class {
        match self {
            MaxStale | MinFresh | OnlyIfCached => Class::Request,
            PreCheck | PostCheck => Class::Informal,
            _ => Class::Defined,
        }
    }

    /// Whether its argument is a number of seconds.
    pub fn takes_seconds(self) -> bool {
        matches!(self, MaxAge | SMaxage | StaleWhileRevalidate | StaleIfError)
    }

    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The known directives of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directives {
    plain: u32,
    /// `no-cache` and `private` with field names, which limit only those fields.
    qualified: u32,
    /// The first `max-age` and the first `s-maxage` (§4.2.1), with `None` for one that is invalid.
    lifetimes: [Option<Option<u64>>; 2],
    differing_lifetimes: bool,
    withholds_cookies: bool,
}

impl Directives {
    /// Those of a response without Cache-Control.
    pub const NONE: Self = Self {
        plain: 0,
        qualified: 0,
        lifetimes: [None; 2],
        differing_lifetimes: false,
        withholds_cookies: false,
    };

    /// Reads the field's combined value.
    pub fn parse(value: &[u8]) -> Self {
        let mut all = Self::default();
        let mut first_members = [None; 2];
        for member in members(value) {
            let Some(directive) = Directive::of(member) else {
                continue;
            };
            let names_fields = || member.value().is_some_and(|names| !names.is_empty());
            match directive {
                NoCache | Private if names_fields() => {
                    all.qualified |= directive.bit();
                    all.withholds_cookies |= names_set_cookie(member);
                }
                _ => all.plain |= directive.bit(),
            }
            if let MaxAge | SMaxage = directive {
                let which = usize::from(directive == SMaxage);
                let first: Member<'_> = *first_members[which].get_or_insert(member);
                let seconds = *all.lifetimes[which].get_or_insert_with(|| member.number());
                all.differing_lifetimes |= first != member
                    && (seconds != member.number()
                        || seconds.is_none() && first.value() != member.value());
            }
        }
        all
    }

    /// Whether the directive applies to the whole response.
    #[inline]
    pub fn has(&self, directive: Directive) -> bool {
        self.plain & directive.bit() != 0
    }

    /// Each directive that is there in any form.
    pub fn iter(&self) -> impl Iterator<Item = Directive> {
        each(self.plain | self.qualified)
    }

    /// The directives of one class, without their arguments.
    pub fn of_class(&self, class: Class) -> Self {
        let own = self.iter().filter(|directive| directive.class() == class);
        let plain = own.fold(0, |all, directive| all | directive.bit());
        Self {
            plain,
            ..Self::default()
        }
    }

    /// `no-cache` and `private`, where they name fields.
    pub fn qualified(&self) -> impl Iterator<Item = Directive> {
        each(self.qualified)
    }

    /// The first `max-age`, with an inner `None` if it is invalid.
    pub fn max_age(&self) -> Option<Option<u64>> {
        self.lifetimes[0]
    }

    /// The first `s-maxage`, with an inner `None` if it is invalid.
    pub fn s_maxage(&self) -> Option<Option<u64>> {
        self.lifetimes[1]
    }

    /// Whether `no-cache` or `private` names Set-Cookie.
    pub fn withholds_cookies(&self) -> bool {
        self.withholds_cookies
    }

    /// The valid ones among the first `max-age` and the first `s-maxage`.
    pub fn lifetimes(&self) -> impl Iterator<Item = u64> {
        self.lifetimes.into_iter().flatten().flatten()
    }

    /// Whether `max-age`, or `s-maxage`, is repeated with another value.
    pub fn has_differing_lifetimes(&self) -> bool {
        self.differing_lifetimes
    }
}

fn names_set_cookie(member: Member<'_>) -> bool {
    let names = member.value().unwrap_or_default();
    let mut names = names.split(|&byte| byte == b',');
    names.any(|name| name.trim_ascii().eq_ignore_ascii_case(b"set-cookie"))
}

fn each(mut bits: u32) -> impl Iterator<Item = Directive> {
    std::iter::from_fn(move || {
        let directive = Directive::ALL.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(*directive)
    })
}
