use std::path::PathBuf;

use headcount_console::tell;
use headcount_convert::{Inputs, Options, Summary, notes};
use headcount_store::Record;

use super::{Failure, SelectArgs};
use crate::data::{Dataset, Wants};
use crate::filter::Filter;

/// Whole records that pass `--where`, for commands that write them out as they are read.
pub struct Records {
    /// What to read.
    pub inputs: Inputs,
    /// How to read it.
    pub options: Options,
    filters: Vec<Filter>,
    wants: Wants,
    quiet: bool,
}

impl Records {
    /// Lists `files`, and checks what can be checked before they are read.
    pub fn new(
        files: &[PathBuf],
        select: &SelectArgs,
        output: Option<&std::path::Path>,
    ) -> Result<Self, Failure> {
        let (filters, mut options) = (select.filters()?, select.read.options());
        let mut wants = Wants::default();
        wants.filter(&filters);
        wants.apply(&mut options);
        let inputs = Inputs::list_for(files, output)?;
        if let Some(known) = Dataset::of_header_files(&inputs, &options)? {
            wants.check(&known.summary.inputs)?;
        }
        Ok(Self {
            inputs,
            options,
            filters,
            wants,
            quiet: select.read.quiet,
        })
    }

    /// Whether a record passes the filters.
    pub fn keeps(&self, record: Record<'_>) -> bool {
        let mut filters = self.filters.iter();
        filters.all(|filter| filter.passes_record(record))
    }

    /// Fails if an input turned out to lack a filter's field, and says what was left out.
    pub fn finish(&self, summary: &Summary) -> Result<(), Failure> {
        self.wants.check(&summary.inputs)?;
        if !self.quiet || !summary.metadata.losses.is_empty() {
            notes(&summary.metadata).iter().for_each(tell);
        }
        Ok(())
    }
}
