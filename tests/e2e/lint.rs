//! `report lint` with the commands and options that every analysis has.

use serde_json::json;

use crate::support::{Folder, SAMPLE, counts, items, row, table};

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
