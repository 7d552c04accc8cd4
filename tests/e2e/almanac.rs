//! The cookbook's figures of the Web Almanac, against DuckDB.

use std::process::Command;

use crate::support::{BINARY, Folder, ROOT, shared, stderr};

#[test]
#[ignore = "reads ../shared, and needs DuckDB and pyarrow"]
fn every_figure_agrees_with_duckdb() {
    let folder = Folder::new();
    let mut python = Command::new("python3");
    python.arg(format!("{ROOT}/tests/almanac/compare.py"));
    python.args([BINARY, &shared("har"), &shared("../almanac.tsv")]);
    let output = python.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
}
