//! The `convert` command, and the options that every command which reads files shares.

mod args;
mod command;
mod failure;

pub use self::args::{ReadArgs, ResourceArgs};
pub use self::command::{ConvertArgs, split_output};
pub use self::failure::failure_writing;
