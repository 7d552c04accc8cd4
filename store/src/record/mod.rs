//! One response: its facts and its header lines.

mod batch;
mod builder;
mod cookie;
mod credentials;
mod embedded;
mod exchange;
mod fact;
mod names;
mod origin;
mod vocabulary;

pub(crate) use batch::NAMED;
pub use batch::{Batch, CookieEvidence, Line, Record};
pub use builder::{MAX_RECORD_BYTES, RecordBuilder, RecordTooLarge};
pub use fact::Fact;
pub use names::{CommonName, DUMP_HEADERS};
pub use origin::Origin;
pub use vocabulary::{is_token, kind_of_mime, mime_essence, normal_version};
