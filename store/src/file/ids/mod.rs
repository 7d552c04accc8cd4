//! Dense ids for origins and pages, so that counting them never reads their text.
//!
//! An id is a name's place among all the distinct names in ascending order. Each block has a
//! sorted dictionary, so numbering a file is a merge of those, and numbering several files is a
//! merge of their name tables.

mod list;
mod numbering;
mod table;

pub(super) use self::list::{decode_ids, encode_ids, take_gaps};
pub use self::numbering::{Numbered, Numbering};
pub use self::table::{NameCursor, NameTable};
use crate::Fact;

/// What is counted once, however many responses it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    /// An origin.
    Origin,
    /// A page load.
    Page,
}

impl Entity {
    /// Both, in order.
    pub const ALL: [Self; 2] = [Self::Origin, Self::Page];

    /// The fact whose values are the names.
    pub const fn fact(self) -> Fact {
        match self {
            Self::Origin => Fact::Origin,
            Self::Page => Fact::Page,
        }
    }
}
