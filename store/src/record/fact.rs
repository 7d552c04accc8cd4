/// A stored pseudo-field: something known about a response that is not one of its headers.
///
/// The order is part of the file format. Numbers are stored as decimal text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// The request URL as given, without user name and password.
    Url,
    /// `scheme://host:port`, in lower case.
    Origin,
    /// The status code.
    Status,
    /// The request method.
    Method,
    /// When the request began, in Unix seconds.
    Time,
    /// The body's size as transferred.
    Bytes,
    /// `http/1.0`, `http/1.1`, `h2`, `h3`, or the source's own text.
    Version,
    /// The kind of resource, such as `script`.
    Type,
    /// A key that is the same for all responses of one page load, and for no other.
    Page,
    /// `true` for the page's main document, else `false`.
    Main,
    /// `first` or `third`.
    Party,
    /// The CDN that served the response.
    Cdn,
    /// The site's popularity rank.
    Rank,
    /// The crawler's profile, such as `mobile`.
    Client,
    /// Why a live fetch got no response.
    Error,
    /// What exactly went wrong in a failed live fetch, such as `certificate expired`.
    Cause,
}

impl Fact {
    /// Every fact, in order.
    pub const ALL: [Self; 16] = [
        Self::Url,
        Self::Origin,
        Self::Status,
        Self::Method,
        Self::Time,
        Self::Bytes,
        Self::Version,
        Self::Type,
        Self::Page,
        Self::Main,
        Self::Party,
        Self::Cdn,
        Self::Rank,
        Self::Client,
        Self::Error,
        Self::Cause,
    ];

    /// The pseudo-field's name, with its colon.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Url => ":url",
            Self::Origin => ":origin",
            Self::Status => ":status",
            Self::Method => ":method",
            Self::Time => ":time",
            Self::Bytes => ":bytes",
            Self::Version => ":version",
            Self::Type => ":type",
            Self::Page => ":page",
            Self::Main => ":main",
            Self::Party => ":party",
            Self::Cdn => ":cdn",
            Self::Rank => ":rank",
            Self::Client => ":client",
            Self::Error => ":error",
            Self::Cause => ":cause",
        }
    }

    /// The fact with this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|fact| fact.name().as_bytes() == name)
    }

    /// Whether the value is an integer.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Status | Self::Time | Self::Bytes | Self::Rank)
    }

    pub(crate) fn bit(self) -> u32 {
        1 << self as u32
    }
}
