//! The guard that every writer passes: no output replaces a capture or one of its own inputs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use headcount_store::{Output, OutputError, Replace};

use crate::formats::{parquet, stored_metadata};
use crate::inputs::Inputs;
use crate::recognise::may_be_capture;

/// What is written, which decides what it may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// A header file. It may replace only another.
    HeaderFile,
    /// A Parquet export. It may replace another, or a file that holds no responses.
    Export,
    /// Anything else, such as a report. It may replace only a file that holds no responses.
    Other,
}

/// Starts an output, which appears under `path` when it is committed. It replaces an existing file
/// only with `force`, and only if [`check_output`] allows it.
pub fn create_output(
    path: &Path,
    kind: OutputKind,
    inputs: &[PathBuf],
    force: bool,
) -> Result<Output, OutputError> {
    // This comes first, so that --force is never suggested where it would not help.
    check_output(path, kind, inputs)?;
    let replace = match (force, kind) {
        (false, _) => Replace::Nothing,
        (true, OutputKind::HeaderFile) => Replace::HeaderFile,
        (true, _) => Replace::AnyFile,
    };
    Output::create(path, replace)
}

/// Fails if `path` names a file that must not be replaced, even with `--force`. `inputs` are the
/// files and folders that the output is made from.
pub fn check_output(path: &Path, kind: OutputKind, inputs: &[PathBuf]) -> Result<(), OutputError> {
    let Some(existing) = path.canonicalize().ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    let is_existing = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == existing);
    if inputs.iter().any(is_existing) {
        return Err(OutputError::Input(path.to_owned()));
    }
    match kind {
        OutputKind::HeaderFile => Output::check(path, Replace::HeaderFile)?,
        OutputKind::Export if parquet::export_metadata(path).is_some() => {}
        _ if may_be_capture(path) => return Err(OutputError::Capture(path.to_owned())),
        _ => return Ok(()),
    }
    match is_needed_input(&existing, inputs) {
        Some(true) => Err(OutputError::Input(path.to_owned())),
        _ => Ok(()),
    }
}

/// An existing output that lies in an input folder is not read. That loses nothing if it was made
/// from the other inputs, but one shard among others would be destroyed.
fn is_needed_input(existing: &Path, paths: &[PathBuf]) -> Option<bool> {
    let sources = stored_metadata(existing)?.sources;
    let others = Inputs::list_for(paths, Some(existing)).ok()?;
    if !others.has_earlier_output {
        return Some(false);
    }
    let mut names = HashSet::new();
    for input in &others.files {
        names.insert(input.name());
        let stored = input.regular_file().and_then(stored_metadata);
        names.extend(
            stored
                .into_iter()
                .flat_map(|stored| stored.sources)
                .map(|source| source.name),
        );
    }
    // A file in an archive is named `archive/file`.
    let is_given = |name: &str| {
        name.split('/')
            .next()
            .is_some_and(|name| names.contains(name))
    };
    Some(!sources.iter().all(|source| is_given(&source.name)))
}
