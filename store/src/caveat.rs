use bincode::{Decode, Encode};

/// Something that a capture lacks for some of its responses, which are kept all the same.
///
/// The order is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[non_exhaustive]
pub enum Caveat {
    /// Counts pages that have no main document.
    NoMainDocument,
    /// Counts captures whose cookie headers were, or may have been, removed.
    CookiesRemoved,
    /// Counts responses that were stored decoded, without the name of their content coding.
    CodingUnknown,
    /// Counts responses of which only the last line of a repeated header was stored.
    RepeatsLost,
    /// Counts responses whose URL is made up, because their source has none.
    UrlUnknown,
}

impl Caveat {
    const ALL: [Self; 5] = [
        Self::NoMainDocument,
        Self::CookiesRemoved,
        Self::CodingUnknown,
        Self::RepeatsLost,
        Self::UrlUnknown,
    ];

    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NoMainDocument => "no-main-document",
            Self::CookiesRemoved => "cookies-removed",
            Self::CodingUnknown => "coding-unknown",
            Self::RepeatsLost => "repeats-lost",
            Self::UrlUnknown => "url-unknown",
        }
    }

    /// The caveat with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|caveat| caveat.name() == name)
    }
}
