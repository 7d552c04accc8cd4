use std::path::PathBuf;

use headcount_console::Failure;

use super::output::OutputArgs;
use super::select::SelectArgs;
use super::shape::ShapeArgs;
use crate::{Dataset, Error, Query, Question, short_names};

/// The arguments of `diff`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct DiffArgs {
    /// The earlier file or folder
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[command(flatten)]
    compare: CompareArgs,
}

/// The options of `diff` and `trend`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct CompareArgs {
    /// Compare only the origins that every input has
    #[arg(long)]
    same_origins: bool,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    select: SelectArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl DiffArgs {
    /// Compares each row's share.
    pub fn run(&self, question: Question<'_>, query: Query) -> Result<(), Failure> {
        let (paths, options) = ([self.old.clone(), self.new.clone()], &self.compare);
        let (query, destination) = (options.add_to(query)?, options.output.open(None, &paths)?);
        let sides = options.open(&paths)?;
        destination.report(&sides[0].diff(&sides[1], question, &query)?)
    }
}

impl CompareArgs {
    /// Follows each row's share through the inputs.
    pub fn trend(
        &self,
        question: Question<'_>,
        paths: &[PathBuf],
        query: Query,
    ) -> Result<(), Failure> {
        let (query, destination) = (self.add_to(query)?, self.output.open(None, paths)?);
        let (names, sides) = (short_names(paths), self.open(paths)?);
        let points = names.iter().map(String::as_str).zip(&sides);
        destination.report(&Dataset::trend(points, question, &query)?)
    }

    fn add_to(&self, query: Query) -> Result<Query, Error> {
        let query = self
            .output
            .choose_rows(self.shape.add_to(self.select.add_to(query)?)?);
        Ok(if self.same_origins {
            query.same_origins()
        } else {
            query
        })
    }

    fn open(&self, paths: &[PathBuf]) -> Result<Vec<Dataset>, Error> {
        paths.iter().map(|path| self.select.open(&[path])).collect()
    }
}
