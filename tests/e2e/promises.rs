//! What the manual of release 0.1.0 told users to do still works. Its guide's code is a doctest in
//! `cli/lib.rs`, which `.ci/install-check` also runs as programs. What it stored is tested in
//! `stored_formats.rs` and, for journals, in `hammer/tests/live/resume.rs`.

use std::fs::{self, File};

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::live_support::{Server, run};
use crate::support::{Folder, LATER_SAMPLE, ROOT, SAMPLE, items, row, table};

#[test]
fn the_commands_of_the_first_release_run() {
    let (folder, server) = (Folder::new(), Server::echo());
    std::os::unix::fs::symlink(format!("{ROOT}/samples"), folder.path("samples")).unwrap();
    fs::copy(
        SAMPLE,
        folder.path("httparchive_Feb_1_2020_requests.csv.gz"),
    )
    .unwrap();
    folder.ok(&["convert", LATER_SAMPLE, "2019.gz"]);
    folder.write("urls.txt", server.url("/"));
    for command in include_str!("../release-0.1.0/commands.sh").lines().skip(1) {
        // The cookbook and the README both write it.
        fs::remove_file(folder.path("survey.html")).ok();
        let files = folder.names().len();
        let (status, printed, said) = run(&folder, command);
        assert_eq!(status, 0, "{command}: {said}");
        let has_answer = printed.len() > 100 && !printed.contains(" 0 responses, 0 origins");
        assert!(
            has_answer || folder.names().len() > files,
            "{command}: {printed}"
        );
    }
    assert_eq!(folder.records(&["live.gz"])[0]["status"], 200);
}

/// Asserts that `new` has each key of `old`, at any depth, with the same type of value.
fn assert_keeps_keys(old: &Value, new: &Value, place: &str) {
    let kind = std::mem::discriminant;
    assert_eq!(kind(old), kind(new), "{place}");
    for (key, value) in old.as_object().into_iter().flatten() {
        // Only some tables have the first, and only some rows the second.
        if !(["about", "finding"].contains(&key.as_str()) && new.get(key).is_none()) {
            assert_keeps_keys(value, &new[key], &format!("{place}/{key}"));
        }
    }
    if let (Some(old), Some(new)) = (old.get(0), new.get(0))
        && !place.ends_with("/tables")
        && !place.ends_with("/rows")
    {
        assert_keeps_keys(old, new, place);
    }
}

#[test]
fn its_table_ids_row_keys_and_json_keys_remain() {
    let stored = File::open(format!("{ROOT}/tests/release-0.1.0/report-all.json.gz")).unwrap();
    let old: Value = serde_json::from_reader(GzDecoder::new(stored)).unwrap();
    let new = Folder::new().report(&["report", "all", SAMPLE]);
    assert_keeps_keys(&old, &new, "");
    for old_table in items(&old["tables"]) {
        let id = old_table["id"].as_str().unwrap();
        assert_keeps_keys(old_table, table(&new, id), id);
        for old_row in items(&old_table["rows"]) {
            let key = old_row["key"].as_str().unwrap();
            assert_keeps_keys(old_row, row(table(&new, id), key), &format!("{id}/{key}"));
        }
    }
}
