use std::collections::HashMap;

use headcount_report::{Format, Report, Row};
use proptest::prelude::*;

use crate::escaping::{seeded, tangled};
use crate::fixtures::{self, AWKWARD, filled_with, report, row, table};
use crate::output::render;

fn lines(report: &Report) -> Vec<HashMap<String, String>> {
    let output = render(report, Format::Csv);
    csv::Reader::from_reader(output.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn a_plain_report_is_a_header_and_its_rows() {
    let expected = "\
analysis,table,group,key,responses,origins,pages,of_responses,of_origins,of_pages,\
share_responses,share_origins,share_pages,population,keys,total_responses,inputs,where,by,notes,version
cache-control,t,,\"a, \"\"b\"\"\",6000,400,80,8000,800,80,0.75,0.5,1.0,responses with Cache-Control,1,\
10000,\"feb.gz (12,000 records)\",,,,0.1.0
";
    let report = report(vec![table("t", "T", vec![row("a, \"b\"", 6_000, 400, 80)])]);
    assert_eq!(render(&report, Format::Csv), expected);
}

#[test]
fn further_columns_are_exact() {
    let (full, comparison) = (lines(&fixtures::full()), lines(&fixtures::comparison()));
    assert_eq!(full.len(), 16);
    assert!(
        full.iter()
            .all(|line| line["notes"] == "Only the first 12,000 records were read.")
    );
    for (lines, key, column, expected) in [
        (&full, "max-age", "top_origins_share", "0.4"),
        (&full, "public", "top_origins_share", ""),
        (&full, "maxage", "meant", "max-age"),
        (&full, "maxage", "severity", "mistake"),
        (
            &full,
            "lifetime with no-store",
            "samples",
            "max-age=600, no-store (200) | no-store, max-age=60 (31)",
        ),
        (&full, "up to 1 hour", "bin", "3"),
        (&full, "image", "min", "-1"),
        (&full, "image", "max", "2147483648"),
        (&full, "", "sum", "999"),
        (&comparison, "no-cache", "before_of_responses", "4000"),
        (&comparison, "no-cache", "before_share_responses", "0.25"),
        (&comparison, "no-cache", "change_responses", "-12.5"),
    ] {
        let line = lines.iter().find(|line| line["key"] == key).unwrap();
        assert_eq!(line[column], expected, "{key} {column}");
    }
}

#[test]
fn a_label_takes_no_other_columns_name() {
    let labelled = Row {
        labels: vec![("version".into(), "h2".into())],
        ..row("k", 1, 1, 1)
    };
    let lines = lines(&report(vec![table("t", "T", vec![labelled])]));
    assert_eq!(
        [&lines[0]["version"], &lines[0]["label_version"]],
        ["0.1.0", "h2"]
    );
}

#[test]
fn notes_outlive_the_rows() {
    assert!(lines(&report(Vec::new())).is_empty());
    let lines = lines(&Report {
        notes: vec!["Cut short.".into()],
        ..report(Vec::new())
    });
    assert_eq!(
        [&lines[0]["notes"], &lines[0]["responses"]],
        ["Cut short.", ""]
    );
}

#[test]
fn only_what_could_be_a_formula_gets_an_apostrophe() {
    for (key, cell) in [
        ("=1+1", "'=1+1"),
        ("'=1+1", "''=1+1"),
        (" @a", "' @a"),
        ("-1+1", "'-1+1"),
        ("a;=1", "a;'=1"),
        ("-1", "-1"),
        ("'self'", "'self'"),
        ("text/html; charset=utf-8", "text/html; charset=utf-8"),
    ] {
        assert_eq!(lines(&filled_with(key.as_bytes()))[0]["key"], cell);
    }
}

fn assert_no_formula(bytes: &[u8]) {
    let output = render(&filled_with(bytes), Format::Csv);
    for delimiter in [b',', b';', b'\t'] {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(delimiter != b',');
        for record in reader.from_reader(output.as_bytes()).records() {
            for cell in &record.unwrap() {
                assert!(!cell.trim().starts_with(['=', '+', '-', '@']), "{cell:?}");
            }
        }
    }
}

#[test]
fn no_cell_is_a_formula() {
    AWKWARD.iter().for_each(|bytes| assert_no_formula(bytes));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_value_makes_a_formula(bytes in tangled()) {
        assert_no_formula(&bytes);
    }
}
