//! What a headcount program does to its process and its terminal: messages, exit statuses, signals,
//! the progress bar and allocator settings. The libraries do none of these.
//!
//! ```no_run
//! use headcount_console::{exit_status, print, set_up_process};
//!
//! fn main() -> std::process::ExitCode {
//!     set_up_process();
//!     exit_status(print(|out| writeln!(out, "42"))).into()
//! }
//! ```

mod allocator;
mod failure;
mod message;
mod process;
mod progress;

pub use allocator::share_arenas;
pub use failure::{Failure, exit_status, print};
pub use message::tell;
pub use process::{on_first_signal, release_stdin, set_up_process};
pub use progress::{clear_progress, progress_bar};
