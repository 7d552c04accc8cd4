//! The `convert` command, and the options that every command which reads files shares.

mod args;
mod command;
mod failure;

pub use self::args::{ReadArgs, ResourceArgs, memory_size, thread_count};
pub use self::command::{ConvertArgs, split_output};
pub use self::failure::failure_writing;
