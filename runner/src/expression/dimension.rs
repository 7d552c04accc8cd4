/// What an expression's numbers measure.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Dimension {
    Seconds,
    Bytes,
    /// A Unix time.
    Time,
}

impl Dimension {
    /// The unit that a report shows.
    pub fn unit(self) -> Option<&'static str> {
        match self {
            Self::Seconds => Some("seconds"),
            Self::Bytes => Some("bytes"),
            Self::Time => None,
        }
    }
}
