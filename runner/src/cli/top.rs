use std::path::PathBuf;

use super::{CountArgs, Failure};
use crate::data::Dataset;
use crate::top::Top;
use crate::{Error, names};

const SUGGESTIONS: usize = 5;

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
        let top = Top::new(names::field_name(&self.field)?, self.members);
        let header = Some(top.field.as_str()).filter(|name| !name.starts_with(':'));
        self.count
            .run_with(&[&top], &self.files, header, |report, dataset| {
                if report.tables.iter().all(|table| table.of.responses == 0) {
                    let note = header.map(|header| never_sent(header, dataset));
                    report.notes.extend(note.transpose()?.flatten());
                }
                Ok(())
            })
    }
}

/// A note, if no response at all has the header, whatever the filters.
fn never_sent(header: &str, dataset: &Dataset) -> Result<Option<String>, Error> {
    let near = dataset.names(|name| names::is_near(header, name))?;
    if near.contains(header) {
        return Ok(None);
    }
    let mut near = names::nearest(header, near.iter().map(String::as_str));
    near.truncate(SUGGESTIONS);
    let mut note = format!("No response has a header named {header}.");
    if !near.is_empty() {
        note += &format!(" Did you mean {}?", near.join(" or "));
    }
    Ok(Some(note))
}
