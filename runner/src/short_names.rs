use std::path::{Path, PathBuf};

/// Names for the points of a [trend](crate::Dataset::trend). They are the first of these that tells
/// the inputs apart: their names without extensions, their whole names, or their folders' names.
/// Failing all, they are numbered.
pub fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let ways: [fn(&Path) -> Option<&std::ffi::OsStr>; 3] =
        [Path::file_prefix, Path::file_name, |path| {
            path.parent()?.file_name()
        }];
    let names = ways.into_iter().filter_map(|way| {
        let names = paths
            .iter()
            .map(|path| Some(way(path)?.to_string_lossy().into_owned()));
        names.collect::<Option<Vec<_>>>()
    });
    let mut distinct =
        names.filter(|names| (0..names.len()).all(|at| !names[..at].contains(&names[at])));
    let numbered = || (1..=paths.len()).map(|it| format!("input {it}")).collect();
    distinct.next().unwrap_or_else(numbered)
}
