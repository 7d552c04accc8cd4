use std::path::PathBuf;

use headcount_convert::cli::ResourceArgs;
use headcount_convert::{Inputs, Resources};

use super::Failure;
use super::present::PresentArgs;
use crate::partial;

/// The arguments of `merge`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct MergeArgs {
    /// Files written with --partial, or folders of them, in any order
    #[arg(value_name = "PARTIAL", required = true)]
    partials: Vec<PathBuf>,
    /// Write another partial, instead of a report
    #[arg(long, value_name = "PATH", conflicts_with_all = ["output", "format"])]
    partial: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceArgs,
    /// Accepted as for other commands; merging shows no progress
    #[arg(short, long, hide = true)]
    quiet: bool,
    #[command(flatten)]
    present: PresentArgs,
}

impl MergeArgs {
    /// Joins the partials. They carry their tables, so the analysis itself is not needed.
    pub fn run(&self) -> Result<(), Failure> {
        let partials = Inputs::list(&self.partials)?;
        let files = partials.files.iter().filter_map(|input| input.path());
        let files = Vec::from_iter(files.map(PathBuf::from));
        let destination = self.present.open(self.partial.as_deref(), &files)?;
        let (question, answer) = partial::merge(
            &partials,
            self.resources.memory.unwrap_or(Resources::DEFAULT_MEMORY) / 2,
        )?;
        destination.answer(question, answer)
    }
}
