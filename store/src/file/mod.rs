//! The header file. `docs/format.md` specifies it.

mod block;
mod cell;
mod column;
mod encode;
mod layout;
mod member;
mod reader;
mod shapes;
mod writer;

pub use block::Block;
pub use cell::Cell;
pub use column::Column;
pub use encode::EncodedBlock;
pub use layout::{FORMAT_VERSION, MAGIC, MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS};
pub use reader::HeaderFile;
pub use shapes::Shapes;
pub use writer::Writer;
