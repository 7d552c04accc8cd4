//! The `freshness` report, on each kind of source.

use crate::support::{Folder, SAMPLE, counts, items, table};

#[test]
fn a_dump_without_other_headers_loses_only_the_tables_that_need_them() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "core.gz"]);
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    let [core, all] =
        ["core.gz", "all.gz"].map(|file| folder.report(&["report", "freshness", file]));
    let (core_tables, all_tables) = (items(&core["tables"]), items(&all["tables"]));
    let lost = all_tables
        .iter()
        .filter(|table| !core_tables.contains(table));
    let lost = Vec::from_iter(lost.map(|table| &table["id"]));
    assert_eq!(lost, ["cdn-cache-control", "surrogate-control"]);
    assert!(core["notes"].to_string().contains("set-cookie"));

    let sum = |id| -> u64 {
        let rows = items(&table(&core, id)["rows"]);
        rows.iter().map(|row| counts(row)[0]).sum()
    };
    let everything = counts(&core["totals"])[0];
    assert_eq!(sum("lifetime-source") + sum("left-out"), everything);
}
