//! What captures come wrapped in: compression, text encodings and archives.

mod budget;
mod layers;
mod tar;
mod visit;
mod zip;
mod zstd;

pub(crate) use self::budget::Budget;
pub(crate) use self::layers::unwrap;
use self::visit::Visit;
use crate::error::Stop;
use crate::stream::Stream;

/// A zip of WACZ files has two levels.
pub(crate) const MAX_ARCHIVE_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub(crate) enum Archive {
    Zip,
    Tar,
}

impl Archive {
    /// The kind of archive that begins with these bytes.
    pub fn identify(start: &[u8]) -> Option<Self> {
        if zip::begins(start) {
            Some(Self::Zip)
        } else {
            tar::begins(start).then_some(Self::Tar)
        }
    }

    /// Visits the entries in the order in which they are stored.
    pub fn read(
        self,
        stream: Stream<'_>,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<(), Stop> {
        match self {
            Self::Zip => zip::read(stream, budget, visit),
            Self::Tar => tar::read(stream, budget, visit),
        }
    }
}
