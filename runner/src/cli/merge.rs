use std::path::PathBuf;

use headcount_console::Failure;
use headcount_convert::cli::ResourceArgs;

use super::output::OutputArgs;
use crate::{Inputs, Options, Partial, Query};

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
    output: OutputArgs,
}

impl MergeArgs {
    /// Joins the partials.
    pub fn run(&self) -> Result<(), Failure> {
        let partials = Inputs::list(&self.partials)?;
        let files = partials.files.iter().filter_map(|input| input.path());
        let files = Vec::from_iter(files.map(PathBuf::from));
        let destination = self.output.open(self.partial.as_deref(), &files)?;
        let options = Options {
            resources: self.resources.into(),
            ..Options::default()
        };
        let merged = Partial::merge(&partials, &options)?;
        match self.partial {
            Some(_) => destination.partial(&merged),
            None => destination.report(&merged.report(&self.output.choose_rows(Query::new()))?),
        }
    }
}
