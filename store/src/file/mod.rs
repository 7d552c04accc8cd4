//! The header file. `docs/format.md` specifies it.

mod assemble;
mod block;
mod cell;
mod codes;
mod columns;
mod date;
mod decode;
pub mod digest;
mod directory;
mod encode;
mod entity_column;
mod hex;
mod ids;
mod layout;
mod members;
mod reader;
mod shapes;
mod sort;
mod values;
mod version;
mod version_1;
mod writer;

pub use block::Block;
pub use cell::Cell;
pub use codes::{Codes, Runs};
pub use encode::{BlockEncoder, EncodedBlock};
pub use entity_column::{EntityCodes, EntityColumn};
pub use ids::{Entity, NameCursor, NameTable, Numbered, Numbering};
pub use layout::{MAGIC, MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS, SCHEME};
pub use reader::HeaderFile;
pub use shapes::Shapes;
pub use values::{Irregular, Values};
pub use version::FORMAT_VERSION;
pub use writer::Writer;
