//! `report lint` with the commands and options that every analysis has.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{Folder, SAMPLE, counts, items, row, shared, table};

/// Writes a HAR with a response for each URL, status and Age.
fn write_har(folder: &Folder, name: &str, responses: &[(&str, u16, &str)]) {
    let entry = |&(url, status, age): &(&str, u16, &str)| {
        let response = json!({"status": status, "headers": [{"name": "Age", "value": age}]});
        json!({"request": {"method": "GET", "url": url}, "response": response})
    };
    let entries = Vec::from_iter(responses.iter().map(entry));
    folder.write(name, json!({"log": {"entries": entries}}).to_string());
}

#[test]
fn findings_can_be_filtered_grouped_explained_merged_and_compared() {
    let folder = Folder::new();
    write_har(
        &folder,
        "a.har",
        &[
            ("https://a.example/", 301, "-5"),
            ("https://a.example/b", 200, "5"),
        ],
    );
    write_har(&folder, "b.har", &[("https://b.example/", 200, "-6")]);
    let negative = |args: &[&str]| {
        let report = folder.report(args);
        let ages = table(&report, "age");
        [
            &row(ages, "age/negative")["responses"],
            &ages["of"]["responses"],
        ]
        .map(|count| count.as_u64().unwrap())
    };
    let both = ["report", "lint", "a.har", "b.har"];
    assert_eq!(negative(&both), [2, 3]);
    assert_eq!(
        negative(&[&both[..], &["--where", ":status=200"]].concat()),
        [1, 2]
    );
    assert_eq!(negative(&[&both[..], &["--by", ":host"]].concat()), [1, 2]);
    assert_eq!(negative(&["diff", "lint", "a.har", "b.har"]), [1, 1]);

    folder.ok(&["report", "lint", "a.har", "--partial", "a.part"]);
    folder.ok(&["report", "lint", "b.har", "--partial", "b.part"]);
    assert_eq!(negative(&["merge", "a.part", "b.part"]), [2, 3]);

    let explained = folder.report(&[
        "explain",
        "lint",
        "location/missing",
        "location/missing",
        "a.har",
    ]);
    let urls = items(&table(&explained, "urls")["rows"]);
    assert_eq!(
        (urls.len(), &urls[0]["key"]),
        (1, &json!("https://a.example/"))
    );
}

#[test]
fn nothing_is_missing_from_a_source_that_could_not_have_it() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "named.gz"]);
    let report = folder.report(&["report", "lint", "named.gz"]);
    assert!(counts(&table(&report, "etag")["of"])[0] > 0);
    let ids = Vec::from_iter(
        items(&report["tables"])
            .iter()
            .map(|table| table["id"].as_str().unwrap()),
    );
    assert!(ids.contains(&"location/missing"));
    assert!(!ids.contains(&"www-authenticate/missing") && !ids.contains(&"link"));
    assert!(items(&report["notes"]).len() < 10, "{}", report["notes"]);
}

/// Compares each finding's count in `lint` with its rows in the other reports, and returns the ids
/// that were compared.
fn assert_one_count_for_each_id(folder: &Folder, input: &str) -> Vec<String> {
    // These show a part of what `lint` finds, and their titles say which.
    let is_narrower = |id: &str, population: &str| {
        ["freshness/vary-defeats", "weird-values/repeated"].contains(&id)
            || population.contains("main document")
    };
    let report = folder.report(&["report", "all", input]);
    let mut in_lint = BTreeMap::new();
    let mut elsewhere = Vec::new();
    for table in items(&report["tables"]) {
        let name = table["id"].as_str().unwrap();
        let mut rows = BTreeMap::<&str, Vec<u64>>::new();
        for row in items(&table["rows"]) {
            if let Some(id) = row["finding"]["id"].as_str() {
                rows.entry(id).or_default().push(counts(row)[0]);
            }
        }
        let is_narrower = is_narrower(name, table["population"].as_str().unwrap_or_default());
        for (id, rows) in rows {
            match name.starts_with("lint/") {
                // A report-only header has its twin's findings.
                true => *in_lint.entry(id).or_insert(0) += rows[0],
                false => elsewhere.push((name, id, rows, is_narrower)),
            }
        }
    }
    let linted = headcount_runner::Analyse::tables(&headcount_analyses::Lint);
    let linted = Vec::from_iter(linted.iter().flat_map(|table| table.findings()));
    elsewhere.retain(|&(_, id, ..)| linted.iter().any(|listed| listed.finding.id == id));
    for (table, id, rows, is_narrower) in &elsewhere {
        // A response may be in several rows of a table, such as one for each misspelt name.
        let (least, most) = (*rows.iter().max().unwrap(), rows.iter().sum::<u64>());
        let count = in_lint.get(id).copied().unwrap_or(0);
        assert!(
            least <= count && (count <= most || *is_narrower),
            "{id} is {count} in lint, and {rows:?} in {table}"
        );
    }
    Vec::from_iter(elsewhere.iter().map(|it| it.1.to_owned()))
}

#[test]
fn a_finding_has_one_count_in_every_report() {
    let headers = [
        ("Access-Control-Allow-Origin", "*\n*"),
        (
            "Access-Control-Allow-Origin",
            "https://a.example https://b.example",
        ),
        ("Access-Control-Allow-Origin", "https://*.a.example"),
        ("Pragma", ""),
        ("Pragma", "no-cache, public"),
        ("Set-Cookie", "a=1; Expires=Sat, 01 Jan 2050 00:00:00 GMT"),
        ("a=1; expires=Sat, 01 Jan 2050 00", "00:00 GMT"),
        ("E Tag", "1"),
    ];
    let entries = headers.iter().enumerate().map(|(number, (name, lines))| {
        let lines = lines
            .split('\n')
            .map(|value| json!({"name": name, "value": value}));
        json!({
            "startedDateTime": "2025-01-01T00:00:00Z",
            "request": {"method": "GET", "url": format!("https://a.example/{number}")},
            "response": {"status": 200, "headers": Vec::from_iter(lines)},
        })
    });
    let folder = Folder::new();
    let har = json!({"log": {"entries": Vec::from_iter(entries)}});
    folder.write("a.har", har.to_string());
    let compared = assert_one_count_for_each_id(&folder, "a.har");
    for id in [
        "access-control-allow-origin/invalid",
        "access-control-allow-origin/several-values",
        "field/invalid-name",
        "pragma/unknown",
        "set-cookie/lifetime-too-long",
    ] {
        assert!(compared.iter().any(|other| other == id), "{id}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn a_finding_has_one_count_in_real_captures() {
    let compared = assert_one_count_for_each_id(&Folder::new(), &shared("har"));
    assert!(compared.len() > 40, "{compared:?}");
}

#[test]
fn text_leaves_out_the_tables_of_headers_that_nothing_sends() {
    let text = Folder::new().ok(&["report", "lint", SAMPLE]);
    assert!(text.contains("[cache-control]") && text.contains("tables without rows"));
    assert!(!text.contains("there are no responses"), "{text}");
}
