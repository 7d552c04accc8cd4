//! The `convert` command, and the manners that every command which reads files shares.

mod allocator;
mod command;
mod exit;

use std::num::NonZeroU64;

use crate::{Options, Progress, Resources, Secrets};

pub use self::command::{ConvertArgs, notes, split_output};
pub use self::exit::{Failure, exit_status, set_up_process, tell};

/// The options of any command that reads inputs.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading", about = None, long_about = None)]
pub struct ReadArgs {
    /// Read only the first N records, as a preview
    #[arg(long, value_name = "N")]
    pub first: Option<NonZeroU64>,
    /// Keep what is whole of damaged inputs, and say what was lost
    #[arg(long)]
    pub salvage: bool,
    /// Keep cookie values instead of hiding them
    #[arg(long)]
    pub keep_secrets: bool,
    /// Threads and memory.
    #[command(flatten)]
    pub resources: Resources,
    /// Show no progress and no closing line
    #[arg(short, long)]
    pub quiet: bool,
}

impl ReadArgs {
    /// The options for reading all that the inputs have, with a progress bar on a terminal.
    pub fn options(&self) -> Options {
        Options {
            other_headers: true,
            salvage: self.salvage,
            first: self.first.map(NonZeroU64::get),
            secrets: if self.keep_secrets {
                Secrets::Keep
            } else {
                Secrets::KeepStored
            },
            resources: self.resources,
            progress: Progress::on_terminal(self.quiet),
            check: None,
        }
    }
}
