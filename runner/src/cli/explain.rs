use std::ffi::OsString;
use std::path::PathBuf;

use super::present::PresentArgs;
use super::{Catalogue, Failure, SelectArgs};
use crate::Analyse;
use crate::data::Behind;
use crate::explain::explain;

/// The arguments of `explain`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExplainArgs {
    /// The table's id, which the report shows beside its title
    table: String,
    /// The row's key
    #[arg(allow_negative_numbers = true)]
    key: OsString,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    present: PresentArgs,
}

impl ExplainArgs {
    /// Explains a row of the analysis with this name. For `top`, the table is the field, and for
    /// `all` it is `ANALYSIS/TABLE`, as in their reports.
    pub fn run_named(
        &self,
        catalogue: Catalogue<'_>,
        name: &str,
        members: bool,
    ) -> Result<(), Failure> {
        let table = self.table.to_ascii_lowercase();
        let (name, table) = match (name, table.split_once('/')) {
            ("top", _) => (format!("top:{table}"), &table[..]),
            (_, Some((own, table))) if name == "all" || name == own => (own.into(), table),
            _ => (name.into(), &table[..]),
        };
        catalogue.with(&name, members, |analyses| match analyses {
            [analysis] => self.explain(*analysis, table),
            _ => Err(Failure::Usage(
                "name the analysis that the table is in".into(),
            )),
        })
    }

    pub(super) fn run(&self, analysis: &dyn Analyse) -> Result<(), Failure> {
        self.explain(analysis, &self.table)
    }

    fn explain(&self, analysis: &dyn Analyse, table: &str) -> Result<(), Failure> {
        let behind = Behind {
            analysis,
            fields: analysis.interesting(),
            table,
            key: self.key.as_encoded_bytes(),
        };
        let (filters, options) = (self.select.filters()?, self.select.read.options());
        let destination = self.present.open(None, &self.files)?;
        let limit = self.present.limit;
        let report = explain(&behind, &self.files, &filters, options.clone(), limit)?;
        headcount_console::clear_progress();
        destination.report(&report)
    }
}
