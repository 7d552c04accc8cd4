//! Table-driven tests of analyses.

use std::collections::BTreeSet;

use headcount_runner::report::Row;
use headcount_runner::{Analyse, try_out};

/// The rows that one response is counted in, in one table.
pub fn rows(analysis: &dyn Analyse, table: &str, response: &[(&str, &str)]) -> Vec<Row> {
    let tables = try_out(analysis, &[response]).unwrap().tables;
    let declared = analysis.tables().len();
    assert_eq!(tables.len(), declared, "a table is not declared");
    let found = tables.into_iter().find(|other| other.id == table);
    let found = found.unwrap_or_else(|| panic!("no table {table}"));
    assert!(
        found.rows.is_empty() || found.of.responses == 1,
        "{response:?} is in {table} but not in its denominator"
    );
    found.rows
}

/// Asserts that one response is counted under just these keys of a table.
#[track_caller]
pub fn assert_keys(analysis: &dyn Analyse, table: &str, response: &[(&str, &str)], keys: &[&str]) {
    let rows = rows(analysis, table, response);
    let found = BTreeSet::from_iter(rows.iter().map(|row| row.key.to_string()));
    let expected = BTreeSet::from_iter(keys.iter().map(|&key| key.to_owned()));
    assert_eq!(found, expected, "{table} for {response:?}");
}

/// The examples that one response gives in a table.
pub fn samples(analysis: &dyn Analyse, table: &str, response: &[(&str, &str)]) -> Vec<String> {
    let rows = rows(analysis, table, response);
    let samples = rows.iter().flat_map(|row| &row.samples);
    samples.map(|sample| sample.value.to_string()).collect()
}
