use std::num::{NonZeroU64, NonZeroUsize};

use headcount_console::progress_bar;

use crate::{Options, Resources, Secrets};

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
    pub resources: ResourceArgs,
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
            resources: self.resources.into(),
            progress: progress_bar(self.quiet),
            check: None,
        }
    }

    /// The options for writing a header file, which has cookie values only if they are asked for again.
    pub fn options_to_store(&self, other_headers: bool) -> Options {
        let mut options = Options {
            other_headers,
            ..self.options()
        };
        if !self.keep_secrets {
            options.secrets = Secrets::Redact;
        }
        options
    }
}

/// The options that bound threads and memory.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ResourceArgs {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    pub threads: Option<NonZeroUsize>,
    /// Bound on memory; past it, counts go to temporary files [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = memory_size)]
    pub memory: Option<usize>,
}

impl From<ResourceArgs> for Resources {
    fn from(ResourceArgs { threads, memory }: ResourceArgs) -> Self {
        Self { threads, memory }
    }
}

/// Reads the value of `--threads`.
pub fn thread_count(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse::<NonZeroUsize>().ok();
    count
        .filter(|count| count.get() <= 1024)
        .ok_or("give a number from 1 to 1024")
}

/// Reads the value of `--memory`.
pub fn memory_size(text: &str) -> Result<usize, &'static str> {
    match parse_size::parse_size(text).map(usize::try_from) {
        Ok(Ok(bytes)) if bytes >= 1000 => Ok(bytes),
        _ => Err("give a size with its unit, such as 200MB or 4GB"),
    }
}
