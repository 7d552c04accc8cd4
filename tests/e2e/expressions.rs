//! `count`, `stats`, `trend` and the options that take expressions, against counts that are made
//! here from the records.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{
    Folder, LATER_SAMPLE, SAMPLE, counts, items, row, sample_text, shared, stderr, table,
};

/// The sample as `all.gz`, and as two shards that both have rows of every page.
fn shards() -> Folder {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    let records = sample_text().replace("\\\n", "\0");
    for (shard, name) in ["a.csv", "b.csv"].into_iter().enumerate() {
        let lines = records.split_inclusive('\n').skip(shard).step_by(2);
        folder.write(name, String::from_iter(lines).replace('\0', "\\\n"));
    }
    folder
}

fn words(command: &str) -> Vec<&str> {
    command.split('|').collect()
}

fn has(record: &Value, header: &str) -> bool {
    items(&record["headers"])
        .iter()
        .any(|line| line[0] == header)
}

#[track_caller]
fn assert_describes(row: &Value, mut numbers: Vec<i64>) {
    numbers.sort_unstable();
    let at = |percent: usize| numbers[(numbers.len() * percent).div_ceil(100).max(1) - 1];
    for (name, percent) in [
        ("min", 0),
        ("p10", 10),
        ("p50", 50),
        ("p99", 99),
        ("max", 100),
    ] {
        assert_eq!(row["percentiles"][name], at(percent), "{name}");
    }
    assert_eq!(row["sum"], numbers.iter().sum::<i64>());
}

#[test]
fn stats_describes_responses_pages_and_origins() {
    let folder = shards();
    let records = folder.records(&["all.gz"]);
    let bytes = |record: &Value| record["bytes"].as_i64();
    let report = folder.report(&["stats", ":bytes", "all.gz"]);
    assert_describes(
        row(table(&report, "stats"), ":bytes"),
        records.iter().filter_map(bytes).collect(),
    );
    let small = records
        .iter()
        .filter_map(bytes)
        .filter(|it| (5001..=10_000).contains(it));
    assert_eq!(
        row(table(&report, "histogram"), "≤ 10 kB")["responses"],
        small.count()
    );

    for per in ["page", "origin"] {
        let (mut lacking, mut largest) = (BTreeMap::new(), BTreeMap::new());
        for record in &records {
            let entity = record[per].to_string();
            *lacking.entry(entity.clone()).or_insert(0) += i64::from(!has(record, "etag"));
            let most = largest.entry(entity).or_insert(None);
            *most = bytes(record).max(*most);
        }
        for (expression, numbers) in [
            ("sum(not etag)", Vec::from_iter(lacking.into_values())),
            ("max(:bytes)", largest.into_values().flatten().collect()),
        ] {
            let report = folder.report(&["stats", expression, "all.gz", "--per", per]);
            let bins = items(&table(&report, "histogram")["rows"]).iter();
            let in_bins: u64 = bins
                .map(|bin| bin[format!("{per}s")].as_u64().unwrap())
                .sum();
            assert_eq!(in_bins, numbers.len() as u64);
            assert_describes(row(table(&report, "stats"), expression), numbers);
        }
    }
    folder.fails(
        &words("stats|:bytes|all.gz|--per|page"),
        2,
        &["sum(:bytes)"],
    );
    folder.fails(&words("stats|sum(:bytes)|all.gz"), 2, &["--per page"]);
}

#[test]
fn explain_takes_a_bin_by_its_key_or_as_it_is_drawn() {
    let folder = Folder::new();
    let question = ["stats", "cache-control.max-age", SAMPLE];
    assert!(folder.ok(&question).contains("> 1 hour, ≤ 1 day"));
    let report = folder.report(&question);
    let expected = &row(table(&report, "histogram"), "≤ 1 day")["responses"];
    for key in ["≤ 1 day", "> 1 hour, ≤ 1 day"] {
        let explained = folder.report(&[
            "explain",
            "stats:cache-control.max-age",
            "histogram",
            key,
            SAMPLE,
        ]);
        assert_eq!(&explained["totals"]["responses"], expected, "{key}");
    }
    folder.fails(
        &["diff", "stats", SAMPLE, LATER_SAMPLE],
        2,
        &["`stats:age`"],
    );
}

#[test]
fn shards_that_split_pages_merge_to_the_result_of_one_run() {
    let folder = shards();
    for command in [
        "stats|mean(etag)|--per|page|--by|:type",
        "stats|min(date - last-modified)|--per|origin",
        "stats|cache-control.max-age|--by|:status|--cumulative",
        "top|:mime|--weight|:bytes / 3|--by|len(server)|--cumulative",
        "count|etag or vary.origin|--by|members(vary)",
        "report|freshness|--by|:status|--cumulative|--table|lifetime-by-type",
    ] {
        let whole = folder.report(&words(&format!("{command}|all.gz")));
        for shard in ["a", "b"] {
            folder.ok(&words(&format!(
                "{command}|{shard}.csv|--force|--partial|{shard}.partial"
            )));
        }
        let merged = folder.report(&["merge", "a.partial", "b.partial"]);
        assert!(!items(&whole["tables"]).is_empty());
        assert_eq!(merged["tables"], whole["tables"], "{command}");
    }
    for shard in ["a", "b"] {
        folder.ok(&words(&format!(
            "count|page(etag)|{shard}.csv|--force|--partial|{shard}.partial"
        )));
    }
    folder.fails(
        &["merge", "a.partial", "b.partial"],
        1,
        &["page() needs all"],
    );
}

#[test]
fn count_has_every_condition_in_order_with_its_weight() {
    let folder = shards();
    let records = folder.records(&["all.gz"]);
    let report = folder.report(&words(
        "count|:status=999|etag and not vary|--weight|:bytes|--|all.gz",
    ));
    let (table, bytes) = (table(&report, "count"), |it: &Value| {
        it["bytes"].as_u64().unwrap_or(0)
    });
    let met = records
        .iter()
        .filter(|it| has(it, "etag") && !has(it, "vary"));
    assert_eq!(counts(&table["rows"][0]), [0; 3]);
    assert_eq!(table["rows"][1]["responses"], met.clone().count());
    assert_eq!(table["rows"][1]["sum"], met.map(bytes).sum::<u64>());
    assert_eq!(table["of_sum"], records.iter().map(bytes).sum::<u64>());
    folder.fails(&words("count|etag|vary|all.gz"), 2, &["`--`"]);
}

#[test]
fn a_cumulative_group_is_what_a_filter_on_its_bound_keeps() {
    let folder = shards();
    let report = folder.report(&words("top|server|all.gz|--by|len(server)|--cumulative"));
    let bounds = Vec::from_iter(
        items(&report["tables"])
            .iter()
            .filter_map(|it| it["group"].as_str()?.parse::<u64>().ok()),
    );
    assert!(bounds.len() > 2 && bounds.is_sorted());
    for (bound, own) in bounds.iter().zip(items(&report["tables"])) {
        let kept = folder.report(&[
            "top",
            "server",
            "all.gz",
            "--where",
            &format!("len(server)<={bound}"),
        ]);
        assert_eq!(
            [&own["rows"], &own["of"]],
            ["rows", "of"].map(|it| &kept["tables"][0][it])
        );
    }
}

#[test]
fn a_wide_table_has_no_gap_where_the_limit_cut_a_group() {
    let text = shards().ok(&words("top|server|all.gz|--by|:type|--wide|--limit|2"));
    assert!(text.contains("script") && !text.contains('…'), "{text}");
}

#[test]
fn trend_has_each_inputs_own_counts_of_the_chosen_table() {
    let folder = shards();
    let inputs = [SAMPLE, LATER_SAMPLE, "a.csv"];
    let trend =
        folder.report(&[&words("trend|cache-control|--table|defined")[..], &inputs].concat());
    assert_eq!(items(&trend["tables"]).len(), 1);
    for (side, input) in inputs.into_iter().enumerate() {
        let alone = folder.report(&["report", "cache-control", input]);
        let own = &row(table(&trend, "defined"), "public")["trend"][side];
        assert_eq!(counts(own), counts(row(table(&alone, "defined"), "public")));
    }
    assert_eq!(trend["trend"][1]["name"], "requests-later");
    let preview = folder.report(&[&words("trend|top:server|--first|9")[..], &inputs].concat());
    assert_eq!(
        preview["notes"],
        json!(["Each input: A preview: only the first 9 records were read."])
    );
    folder.fails(
        &words("report|all|all.gz|--table|security/presnt"),
        2,
        &["`security/present`"],
    );
}

#[test]
fn cat_export_and_convert_keep_what_a_report_counts() {
    let (folder, filter) = (shards(), "page(:status=404) and cache-control.max-age>1h");
    let expected = folder.report(&["top", "server", "all.gz", "--where", filter]);
    let selected = [
        "--select",
        "cache-control.max-age",
        "--select",
        "members(vary)",
        "--select",
        ":bytes / 8",
    ];
    folder.ok(&["convert", SAMPLE, "some.gz", "--where", filter]);
    folder.ok(&[
        &["export", SAMPLE, "some.parquet", "--where", filter][..],
        &selected,
    ]
    .concat());
    for file in ["some.gz", "some.parquet"] {
        assert_eq!(
            folder.report(&["top", "server", file])["tables"],
            expected["tables"]
        );
    }
    assert_eq!(
        folder.info("some.gz")["records"],
        expected["totals"]["responses"]
    );
    let records = folder.records(&[&["all.gz", "--where", filter][..], &selected].concat());
    assert!(!records.is_empty() && expected["totals"]["responses"] == records.len());
    for record in &records {
        assert!(record["cache-control.max-age"].as_u64().unwrap() > 3600);
        assert_eq!(record["members(vary)"] != json!([]), has(record, "vary"));
        assert_eq!(
            record[":bytes / 8"].as_f64(),
            record["bytes"].as_f64().map(|it| it / 8.0)
        );
    }
    folder.fails(
        &words("convert|all.gz|all.gz|--where|etag|--force"),
        1,
        &["all.gz"],
    );
    folder.fails(&words("cat|all.gz|--select|host"), 2, &["(host)"]);
}

#[test]
fn hints_are_published_and_advice_is_not() {
    let folder = shards();
    let notes = folder.report(&["top", "cache-control.max-aeg", "all.gz"])["notes"].to_string();
    assert!(
        notes.contains("Did you mean cache-control.max-age"),
        "{notes}"
    );
    let output = folder
        .command(&words("report|all|all.gz|--format|html"))
        .output()
        .unwrap();
    let (page, remedy) = (String::from_utf8_lossy(&output.stdout), "use HAR, WARC");
    assert!(page.contains("did not capture set-cookie") && !page.contains(remedy));
    assert!(stderr(&output).contains(remedy));
}

#[test]
fn lines_are_counted_where_the_source_kept_them_apart() {
    let folder = Folder::new();
    let requests = [&["a", "b"][..], &["a, b"]].map(|values| {
        let lines = Vec::from_iter(values.iter().map(|it| json!({"name": "vary", "value": it})));
        format!(
            "{}\n",
            json!({"url": "https://a.example/", "response_headers": lines})
        )
    });
    folder.write("a.json", requests.concat());
    let report = folder.report(&["count", "lines(vary)>1", "a.json"]);
    assert_eq!(report["tables"][0]["rows"][0]["responses"], 1);
    assert_eq!(report["notes"], json!([]));
    folder.fails(
        &["count", "lines(vary)>1", SAMPLE],
        1,
        &["did not capture repeated header lines"],
    );

    folder.ok(&words("count|count(vary)>1|a.json|--partial|a.partial"));
    for command in ["top|count(vary)|a.json", "merge|a.partial"] {
        assert_eq!(
            folder.report(&words(command))["notes"],
            json!([
                "count(vary) is 0 or 1, since a header's lines are joined into one value. \
                    lines(vary) counts the lines."
            ])
        );
    }
}

fn assert_findings_are_those_of_lint(input: &str) {
    let folder = Folder::new();
    let mut expected = BTreeMap::<String, Vec<_>>::new();
    for table in items(&folder.report(&["report", "lint", input])["tables"]) {
        for row in items(&table["rows"])
            .iter()
            .filter(|it| it["finding"]["severity"] != "info")
        {
            expected
                .entry(row["key"].to_string())
                .or_default()
                .push(counts(row));
        }
    }
    let report = folder.report(&["top", ":finding", input]);
    let rows = items(&table(&report, ":finding")["rows"]);
    assert!(rows.len() > 5 && rows.len() == expected.len());
    for row in rows {
        // A report-only header has its twin's findings in a table of its own.
        if let [only] = expected[&row["key"].to_string()][..] {
            assert_eq!(counts(row), only, "{}", row["key"]);
        }
    }
    for row in &rows[..3] {
        let condition = format!(":finding={}", row["key"].as_str().unwrap());
        assert_eq!(
            counts(&folder.report(&["count", &condition, input])["tables"][0]["rows"][0]),
            counts(row)
        );
    }
}

#[test]
fn findings_are_those_of_lint() {
    assert_findings_are_those_of_lint(SAMPLE);
}

#[test]
#[ignore = "reads ../shared"]
fn findings_are_those_of_lint_on_real_captures() {
    assert_findings_are_those_of_lint(&shared("har"));
}

#[test]
fn a_cookies_findings_need_no_time() {
    let folder = Folder::new();
    let cookie = json!({"name": "set-cookie", "value": "a=b; Domain=b.example"});
    let request = json!({"url": "https://a.example/", "response_headers": [cookie]});
    folder.write("timeless.json", request.to_string());
    let id = "set-cookie/domain-mismatch";
    let all = folder.report(&["top", ":finding", "timeless.json"]);
    assert_eq!(row(table(&all, ":finding"), id)["responses"], 1);
    let one = folder.report(&["count", &format!(":finding={id}"), "timeless.json"]);
    assert_eq!(one["tables"][0]["rows"][0]["responses"], 1);
}
