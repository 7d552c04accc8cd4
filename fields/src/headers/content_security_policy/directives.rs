//! The directives that browsers know (CSP 3 §6).

use self::Class::*;

/// What a directive does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// It restricts the document, and its value is a source list.
    SourceList,
    /// It restricts the document in another way.
    Restriction,
    /// It says where violations are reported.
    Reporting,
    /// It was proposed or removed, and browsers ignore it.
    Obsolete,
}

/// The source lists that decide what a policy allows come first, at these places.
pub(super) const DEFAULT_SRC: usize = 0;
pub(super) const SCRIPT_SRC: usize = 1;
pub(super) const SCRIPT_SRC_ELEM: usize = 2;
pub(super) const SCRIPT_SRC_ATTR: usize = 3;
pub(super) const STYLE_SRC: usize = 4;
pub(super) const STYLE_SRC_ELEM: usize = 5;
pub(super) const STYLE_SRC_ATTR: usize = 6;
pub(super) const ANCESTORS: usize = 7;

pub(super) const DIRECTIVES: [(&str, Class); 35] = [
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
    ("disown-opener", Obsolete),
    ("require-sri-for", Obsolete),
    ("referrer", Obsolete),
    ("reflected-xss", Obsolete),
];

/// A known directive's place in [`DIRECTIVES`].
#[inline]
pub(super) fn directive_named(name: &[u8]) -> Option<usize> {
    let mut names = DIRECTIVES.iter().map(|(known, _)| known.as_bytes());
    // Nearly every name is in lower case, and an exact comparison is much quicker.
    let exact = names.clone().position(|known| known == name);
    exact.or_else(|| names.position(|known| known.eq_ignore_ascii_case(name)))
}

/// A set of known directives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directives(pub(super) u64);

impl Directives {
    /// Each directive's name and class.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, Class)> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let directive = DIRECTIVES.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*directive)
        })
    }

    /// Whether it has the directive with this lower-case name.
    pub fn has(self, name: &str) -> bool {
        self.iter().any(|(known, _)| known == name)
    }

    /// Whether it has any directive of this class.
    pub fn has_class(self, class: Class) -> bool {
        self.iter().any(|(_, own)| own == class)
    }
}
