//! Comparisons, trends, groups, weights and statistics, in text, Markdown, JSON and CSV.

use std::collections::HashMap;

use headcount_report::{Format, Measure, Number, Report, Style};
use serde_json::{Value, json};

use crate::fixtures::{self, report};
use crate::output::{FOR_PEOPLE, WIDE, line_of, render, render_with, words};

/// Asserts that text has each line, and that Markdown has a row with the same cells.
fn assert_lines(report: &Report, style: Style, lines: &[&str]) {
    let text = render_with(report, Format::Text, style);
    let markdown = render_with(report, Format::Markdown, style).replace(['|', '`', '*'], "");
    for line in lines {
        assert_eq!(line_of(&text, line), *line, "{text}");
        assert_eq!(line_of(&markdown, line), *line, "{markdown}");
    }
}

fn assert_json(report: &Report, cases: &[(&str, Value)]) {
    let parsed: Value = serde_json::from_str(&render(report, Format::Json)).unwrap();
    for (pointer, expected) in cases {
        assert_eq!(parsed.pointer(pointer), Some(expected), "{pointer}");
    }
}

fn csv_column(report: &Report, style: Style, name: &str) -> Vec<String> {
    let output = render_with(report, Format::Csv, style);
    let lines = csv::Reader::from_reader(output.as_bytes()).into_deserialize();
    lines
        .map(|line| {
            line.map(|mut line: HashMap<String, String>| line.remove(name).expect(name))
                .unwrap()
        })
        .collect()
}

const PLAIN: Style = Style {
    wide: false,
    ..WIDE
};

#[test]
fn a_comparison_has_both_sides_amounts() {
    let report = fixtures::longer_lifetime();
    let before = format!("public (before) 10 min{}", " 5 min".repeat(8));
    let after = format!("public (after) 2 y{}", " 1 y".repeat(8));
    assert_lines(&report, PLAIN, &[&before, &after]);
    assert!(words(&report, Format::Html).contains("public (before)10 min5 min"));
    assert_json(
        &report,
        &[
            ("/tables/0/rows/0/before/sum", json!(600)),
            ("/tables/0/rows/0/before/percentiles/p50", json!(300)),
            ("/tables/0/rows/0/percentiles/p50", json!(31_536_000)),
        ],
    );
    assert_eq!(csv_column(&report, PLAIN, "before_p50"), ["300"]);
    assert_eq!(csv_column(&report, PLAIN, "p50"), ["31536000"]);
}

#[test]
fn a_comparison_leads_with_the_measure_that_it_is_sorted_by() {
    let mut report = fixtures::comparison();
    report.sort = Measure::Origins;
    assert_lines(
        &report,
        PLAIN,
        &["max-age 220 55.00% 400 50.00% -5.00 +25.00 0"],
    );
    assert!(render(&report, Format::Text).contains("origins before"));
    assert_json(&report, &[("/sort", json!("origins"))]);
}

#[test]
fn a_trend_has_every_side() {
    let report = fixtures::trend();
    assert_lines(
        &report,
        PLAIN,
        &[
            "max-age 50.00% 60.00% 75.00% +25.00",
            "out of 4,000 5,000 8,000",
        ],
    );
    assert_json(
        &report,
        &[
            ("/trend/1/name", json!("2024")),
            ("/trend/1/inputs/0/path", json!("mid.gz")),
            ("/tables/0/of_trend/1/responses", json!(5_000)),
            ("/tables/0/rows/0/trend/1/responses", json!(3_000)),
            ("/tables/0/rows/0/trend/2/responses", json!(6_000)),
            ("/tables/0/rows/0/change/responses", json!(25.0)),
        ],
    );
    for (name, expected) in [
        ("side", ["2023", "2024", "2025"]),
        ("key", ["max-age"; 3]),
        ("share_responses", ["0.5", "0.6", "0.75"]),
        ("total_responses", ["5000", "7000", "10000"]),
    ] {
        let column = csv_column(&report, PLAIN, name);
        assert_eq!(Vec::from_iter(column.iter().step_by(4)), expected);
    }
}

#[test]
fn wide_tells_a_zero_from_a_row_that_the_limit_cut() {
    let mut report = fixtures::grouped();
    assert_lines(
        &report,
        WIDE,
        &[
            "gzip 50.00% 1.00% 0%",
            "br 25.00% … 10.00%",
            "out of 4,000 5,000 1,000",
        ],
    );
    assert_eq!(csv_column(&report, WIDE, "key"), ["gzip", "br", "zstd"]);
    assert_eq!(csv_column(&report, WIDE, "responses:image"), ["50", "", ""]);
    assert_eq!(
        csv_column(&report, WIDE, "share_responses:(field absent)"),
        ["0.0", "0.1", "0.0"]
    );
    assert_eq!(
        render_with(&report, Format::Json, WIDE),
        render(&report, Format::Json)
    );

    (report.sort, report.limit) = (Measure::Origins, Some(1));
    assert_lines(&report, WIDE, &["br 75.00% … 50.00%"]);
    assert_eq!(
        line_of(&render_with(&report, Format::Text, WIDE), "gzip"),
        ""
    );
}

#[test]
fn several_groupings_make_lists() {
    let mut report = fixtures::grouped();
    report.by.push(":rank".into());
    report.cumulative = vec![":rank".into()];
    report
        .tables
        .iter_mut()
        .for_each(|table| table.group.push(Some("1000".into())));
    assert_json(
        &report,
        &[
            ("/by", json!([":type", ":rank"])),
            ("/cumulative", json!([":rank"])),
            ("/tables/0/group", json!(["script", "1000"])),
            ("/tables/2/group", json!([null, "1000"])),
        ],
    );
    for (name, expected) in [
        ("group", "script | 1000"),
        ("group_1", "script"),
        ("group_2", "1000"),
    ] {
        assert_eq!(csv_column(&report, PLAIN, name)[0], expected);
    }
    for format in FOR_PEOPLE {
        assert!(words(&report, format).contains(":type = script, :rank ≤ 1000"));
    }
}

#[test]
fn statistics_of_pages_have_a_line_for_each_group_and_no_other_measure() {
    let report = fixtures::stats();
    assert_lines(
        &report,
        PLAIN,
        &[
            "≤ 1000 10 20 50.00% 20.6 min",
            "≤ 1000 -1 min -0.25 s 0 s 12.5 s 5 min 1 h 1 d 1 d",
        ],
    );
    for format in FOR_PEOPLE {
        let text = words(&report, format);
        assert!(
            !text
                .split_once("Percentiles of")
                .unwrap()
                .1
                .contains("responses"),
            "{text}"
        );
    }
    assert_json(
        &report,
        &[
            ("/tables/0/per", json!("page")),
            ("/tables/0/rows/0/sum", json!(1_234.5)),
            ("/tables/0/rows/0/percentiles/min", json!(-60)),
            ("/tables/0/rows/0/percentiles/p10", json!(-0.25)),
        ],
    );
    assert_eq!(csv_column(&report, PLAIN, "p10")[..2], ["-0.25", "-2"]);
}

#[test]
fn a_weight_has_its_share_of_the_tables_sum() {
    let mut report = fixtures::limited();
    let table = &mut report.tables[0];
    (table.unit, table.of_sum) = (Some("bytes".into()), Some(8_000_000.into()));
    table.rows[0].sum = Some(2_000_000.into());
    assert_lines(
        &report,
        PLAIN,
        &["a 5,000 62.50% 10 1.25% 10 12.50% 2 MB 25.00%"],
    );
    assert!(words(&report, Format::Html).contains("Their total is 8 MB."));
    assert_json(
        &report,
        &[
            ("/tables/0/of_sum", json!(8_000_000)),
            ("/tables/0/rows/0/sum_share", json!(0.25)),
        ],
    );
    assert_eq!(csv_column(&report, PLAIN, "share_sum"), ["0.25", "0.0"]);
}

#[test]
fn a_sum_stays_exact_at_any_size() {
    let mut table = fixtures::amounts("members", [0; 8]);
    table.rows[0].sum = Some(Number::Integer((1 << 70) + 1));
    let report = report(vec![table]);
    assert!(render(&report, Format::Text).contains("1,180,591,620,717,411,303,425"));
    for format in [Format::Json, Format::Csv] {
        assert!(render(&report, format).contains("1180591620717411303425"));
    }
}

#[test]
fn only_a_page_holds_rows_past_the_limit() {
    for format in crate::output::FORMATS {
        let output = render(&fixtures::limited(), format);
        assert_eq!(output.contains("by-origins"), format == Format::Html);
    }
}

#[test]
fn tables_and_rows_are_found_by_id_and_key() {
    let report = fixtures::full();
    assert_eq!(report["misspelt"]["maxage"].counts.origins, 9);
    assert!(report.table("other").is_none() && report["misspelt"].row("other").is_none());
}
