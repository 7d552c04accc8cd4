use std::path::PathBuf;

use super::present::PresentArgs;
use super::{Failure, SelectArgs};
use crate::Analyse;
use crate::inquiry::Inquiry;

/// The arguments of `diff`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct DiffArgs {
    /// The earlier file or folder
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Compare only the origins that are in both
    #[arg(long)]
    same_origins: bool,
    /// Give each table once for each value of this header or pseudo-field
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    present: PresentArgs,
}

impl DiffArgs {
    /// Compares each row's share.
    pub fn run(&self, analyses: &[&dyn Analyse]) -> Result<(), Failure> {
        let (filters, options) = (self.select.filters()?, self.select.read.options());
        let inquiry = Inquiry::new(analyses, &filters, self.by.as_deref(), options.clone())?;
        let paths = [self.old.clone(), self.new.clone()];
        let destination = self.present.open(None, &paths)?;
        let both = [inquiry.open(&paths[..1])?, inquiry.open(&paths[1..])?];
        let report = inquiry.compare(both, self.same_origins, self.present.limit)?;
        headcount_console::clear_progress();
        destination.report(&report)
    }
}
