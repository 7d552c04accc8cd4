use headcount_report::{Counts, Finding, Format, Report, Row, Table};
use serde_json::{Value, json};

use crate::fixtures::{self, AWKWARD, report, row, table};
use crate::output::render;

fn parsed(report: &Report) -> Value {
    serde_json::from_str(&render(report, Format::Json)).unwrap()
}

#[test]
fn a_plain_report_has_the_promised_keys_alone() {
    let counts = Counts {
        responses: 3,
        origins: 2,
        pages: None,
    };
    let rows = vec![Row {
        counts,
        ..row("max-age", 0, 0, 0)
    }];
    let table = Table {
        keys: 12,
        of: counts,
        population: String::new(),
        ..table("defined", "Defined", rows)
    };
    let report = Report {
        title: String::new(),
        ..report(vec![table])
    };
    let expected = json!({
        "analysis": "cache-control", "version": "0.1.0", "where": [], "notes": [],
        "inputs": [{"path": "feb.gz", "records": 12000}],
        "totals": {"responses": 10000, "origins": 1000, "pages": 100},
        "tables": [{
            "id": "defined", "title": "Defined", "group": null, "keys": 12,
            "of": {"responses": 3, "origins": 2, "pages": null},
            "rows": [{"key": "max-age", "responses": 3, "origins": 2, "pages": null}],
        }],
    });
    assert_eq!(parsed(&report), expected);
}

#[test]
fn further_keys_are_exact() {
    let (full, comparison, survey) = (
        parsed(&fixtures::full()),
        parsed(&fixtures::comparison()),
        parsed(&fixtures::survey()),
    );
    for (report, pointer, expected) in [
        (
            &full,
            "/tables/0/rows/0/top_origins/0",
            json!({"origin": "https://cdn.example:443", "responses": 1500, "share": 0.25}),
        ),
        (&full, "/tables/0/rows/0/top_origins_share", json!(0.4)),
        (&full, "/tables/1/rows/0/meant", json!("s-maxage")),
        (&full, "/tables/1/rows/0/finding/severity", json!("mistake")),
        (&full, "/tables/2/rows", json!([])),
        (
            &full,
            "/tables/3/rows/0/samples/0",
            json!({"value": "max-age=600, no-store", "responses": 200, "share": 0.625}),
        ),
        (&full, "/tables/4/bins/1", json!("up to 1 minute")),
        (&full, "/tables/5/rows/0/sum", json!(1_234_567)),
        (
            &full,
            "/tables/5/rows/0/percentiles/max",
            json!(2_147_483_648_u64),
        ),
        (&comparison, "/before/totals/responses", json!(5000)),
        (&comparison, "/tables/0/of_before/origins", json!(400)),
        (
            &comparison,
            "/tables/0/rows/0/before/responses",
            json!(2000),
        ),
        (
            &comparison,
            "/tables/0/rows/0/change",
            json!({"responses": 25.0, "origins": -5.0, "pages": 0.0}),
        ),
        (&survey, "/by", json!(":type")),
        (&survey, "/tables/0/group", json!("script")),
        (&survey, "/tables/1/group", json!(null)),
    ] {
        assert_eq!(report.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn no_label_replaces_a_key_or_another_label() {
    let mut report = fixtures::filled_with(b"x");
    report.tables[0].rows[0].earlier = vec![Default::default()];
    report.tables[0].rows[0].labels = vec![("x".into(), "1".into()), ("x".into(), "2".into())];
    let plain = parsed(&report)["tables"][0]["rows"][0].clone();
    assert_eq!(
        (&plain["x"], &plain["labels"]),
        (&json!("1"), &json!([["x", "2"]]))
    );
    for name in plain
        .as_object()
        .unwrap()
        .keys()
        .filter(|name| *name != "x")
    {
        report.tables[0].rows[0].labels = vec![(name.clone(), "label".into())];
        assert_eq!(
            parsed(&report)["tables"][0]["rows"][0]["labels"],
            json!([[name, "label"]])
        );
    }
}

#[test]
fn keys_come_back_unchanged() {
    for &bytes in AWKWARD.iter().chain([&"\u{e0041}".as_bytes()]) {
        let expected =
            str::from_utf8(bytes).map_or(json!({"bytes": "mzMxbf/+"}), |text| json!(text));
        assert_eq!(
            parsed(&fixtures::filled_with(bytes))["tables"][0]["rows"][0]["key"],
            expected
        );
    }
}

#[test]
fn a_finding_survives_storage() {
    let finding = fixtures::full()
        .tables
        .remove(1)
        .rows
        .remove(0)
        .finding
        .unwrap();
    let stored = serde_json::to_string(&finding).unwrap();
    assert_eq!(serde_json::from_str::<Finding>(&stored).unwrap(), finding);
}
