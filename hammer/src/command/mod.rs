//! The command lines of `hammer`, `fetch` and `poll`. Unlike the rest of the crate, these print,
//! handle signals and choose the exit status.

mod fetch;
mod hammer;
mod http;
mod poll;
mod process;

pub use fetch::FetchArgs;
pub use hammer::HammerArgs;
pub use poll::PollArgs;
