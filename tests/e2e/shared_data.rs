//! Answers that were counted independently, on real data.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, ROOT, items, json_lines, row, shared, stderr, table};

#[test]
#[ignore = "reads ../shared"]
fn the_dumps_edge_cases_give_the_expected_records() {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", &shared("dump/edge-cases.csv"), "edge.gz"]);
    let expected = std::fs::read_to_string(shared("dump/edge-cases.expected.jsonl")).unwrap();
    let (records, expected) = (folder.records(&["edge.gz"]), json_lines(&expected));
    assert_eq!(records.len(), expected.len());
    for (record, expected) in records.iter().zip(&expected) {
        for key in ["url", "origin", "status", "headers", "truncated"] {
            assert_eq!(record[key], expected[key], "{key} of {}", expected["url"]);
        }
    }
}

/// Checks the report on `input` against what `tests/independent/counts.py` finds in the captures.
fn agrees_with_python(folder: &Folder, analysis: &str, input: &str) -> Value {
    let mut python = Command::new("python3");
    python.args(["-B", &format!("{ROOT}/tests/independent/counts.py")]);
    python.args([analysis, &shared(""), "documents.jsonl"]);
    let output = python.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let expected = json_lines(str::from_utf8(&output.stdout).unwrap());
    assert!(expected.len() > 3);

    let report = folder.report(&["report", analysis, input]);
    for line in &expected {
        let table = table(&report, line[0].as_str().unwrap());
        let found = line[1].as_str().map_or(&table["of"], |key| row(table, key));
        for (measure, figure) in line[2].as_object().unwrap() {
            assert_eq!(&found[measure], figure, "{analysis}: {line}");
        }
    }
    report
}

#[test]
#[ignore = "reads ../shared, and needs Python"]
fn the_real_dump_gives_the_independent_counts() {
    let (folder, dump) = (Folder::new(), shared("dump/requests.csv.gz"));
    folder.ok(&["convert", &dump, "core.gz"]);
    folder.ok(&["convert", "-o", &dump, "all.gz"]);
    agrees_with_python(&folder, "cache-control", &dump);
    agrees_with_python(&folder, "cache-control", "core.gz");
    agrees_with_python(&folder, "structured-fields", "all.gz");
    agrees_with_python(&folder, "weird-values", "all.gz");
    let names = agrees_with_python(&folder, "unregistered", "all.gz");
    // The one name that is no token is a status line, which the capture took for a name.
    assert!(items(&table(&names, "invalid")["rows"]).is_empty());
}

#[test]
#[ignore = "reads ../shared, and needs Python"]
fn real_captures_give_the_independent_counts() {
    let folder = Folder::new();
    folder.ok(&["convert", &shared("har"), "har.gz"]);
    let documents = folder.ok(&["cat", "har.gz", "--where", ":main=true"]);
    folder.write("documents.jsonl", documents);
    for analysis in ["cookies", "delivery", "freshness", "security"] {
        agrees_with_python(&folder, analysis, "har.gz");
    }
}
