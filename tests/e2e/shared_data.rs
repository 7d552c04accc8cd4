//! Answers that were counted independently, on real data.

use crate::support::{Folder, counts, json_lines, row, shared, table};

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

#[test]
#[ignore = "reads ../shared"]
fn the_real_dump_gives_the_independent_counts() {
    let (folder, dump) = (Folder::new(), shared("dump/requests.csv.gz"));
    folder.ok(&["convert", &dump, "core-headers.gz"]);
    for file in ["core-headers.gz", &dump] {
        let report = folder.report(&["report", "cache-control", file]);
        assert_eq!(counts(&report["totals"]), [7778, 920, 78]);
        for (id, key, expected) in [
            ("syntax", "sf-valid", [5335, 700, 68]),
            ("syntax", "sf-invalid", [2, 2, 2]),
            ("defined", "max-age", [3949, 463, 67]),
            ("defined", "public", [1816, 168, 57]),
            ("defined", "no-cache", [1579, 330, 38]),
            ("defined", "stale-if-error", [5, 3, 4]),
        ] {
            assert_eq!(counts(row(table(&report, id), key)), expected, "{key}");
        }
    }
}
