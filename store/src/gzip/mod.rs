//! gzip (RFC 1952). No other module knows which libraries do the work.

mod decoder;
pub mod member;
mod parallel;

pub use self::decoder::{Decoder, begins};
pub use self::parallel::{ParallelDecoder, has_small_members};
