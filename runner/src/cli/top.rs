use std::path::{Path, PathBuf};

use super::{CountArgs, Failure};
use crate::names;
use crate::top::Top;

/// The arguments of `top`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TopArgs {
    /// A header name, or a pseudo-field such as :status
    field: String,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Count list members or dictionary keys, instead of whole values
    #[arg(long)]
    members: bool,
    #[command(flatten)]
    count: CountArgs,
}

impl TopArgs {
    /// Counts the field's values.
    pub fn run(&self) -> Result<(), Failure> {
        let is_missing = |file: &PathBuf| file != Path::new("-") && !file.exists();
        if Path::new(&self.field).exists() && self.files.iter().any(is_missing) {
            return Err(Failure::Usage(format!(
                "{} is a file, but the field comes first: top FIELD FILE...",
                self.field
            )));
        }
        let top = Top::new(names::field_name(&self.field)?, self.members);
        self.count.run(&[&top], &self.files)
    }
}
