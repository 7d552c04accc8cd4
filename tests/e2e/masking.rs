//! Built-in reports can be published.

use serde_json::json;

use crate::support::{Folder, items, row, table};

/// A HAR with one response for each list of headers.
pub fn har_of(responses: &[&[(&str, &str)]]) -> String {
    let entry = |headers: &&[(&str, &str)]| {
        let headers = headers
            .iter()
            .map(|(name, value)| json!({"name": name, "value": value}));
        json!({
            "startedDateTime": "2020-01-01T00:00:00Z",
            "request": {"method": "GET", "url": "https://a.example/"},
            "response": {"status": 200, "headers": Vec::from_iter(headers)},
        })
    };
    json!({"log": {"entries": Vec::from_iter(responses.iter().map(entry))}}).to_string()
}

#[test]
fn no_format_shows_a_cookie_or_url_that_ran_into_another_header() {
    let folder = Folder::new();
    let cookie = "private Set-Cookie: sid=619b20356b80072cbc93c4206faa66ef; Path=/";
    let url = "max-age=60 https://b.example/inbox?token=4d1363d703b4430c5318bfe07786e96f";
    folder.write(
        "a.har",
        har_of(&[&[("Cache-Control", cookie)], &[("Cache-Control", url)]]),
    );
    for format in ["text", "json", "csv", "markdown", "html"] {
        let args = ["report", "all", "a.har", "--limit", "0", "--format", format];
        let report = folder.ok(&args);
        assert!(report.contains("space-separator"), "{format}");
        for secret in ["619b20", "inbox", "4d1363"] {
            assert!(!report.contains(secret), "{format} shows {secret}");
        }
    }
}

#[test]
fn the_groups_of_a_field_that_the_user_names_are_not_masked() {
    let folder = Folder::new();
    folder.write("a.har", har_of(&[&[("X-Id", "0f8fad5bd9cb469f")]]));
    let report = folder.ok(&["report", "delivery", "a.har", "--by", "x-id"]);
    assert!(report.contains("0f8fad5bd9cb469f"));
}

#[test]
fn explain_finds_a_masked_key_and_shows_what_was_sent() {
    let sent = ["x-0f8fad5bd9cb469f", "x-619b20356b80072c"];
    let folder = Folder::new();
    folder.write(
        "a.har",
        har_of(&[
            &[("Vary", sent[0])],
            &[("Vary", sent[1])],
            &[("Vary", "x-a")],
        ]),
    );
    let report = folder.report(&["report", "freshness", "a.har"]);
    assert_eq!(row(table(&report, "vary"), "x-…")["responses"], 2);
    let report = folder.report(&["explain", "freshness", "vary", "x-…", "a.har"]);
    let keys = items(&table(&report, "values")["rows"])
        .iter()
        .map(|row| &row["key"]);
    assert_eq!(Vec::from_iter(keys), sent);
}

#[test]
fn a_secret_in_the_middle_of_another_header_is_not_stored() {
    let folder = Folder::new();
    let cookie = "private Set-Cookie: sid=hunter2; Path=/";
    let url = "max-age=60 https://b.example/?token=hunter2";
    folder.write(
        "a.har",
        har_of(&[&[("Cache-Control", cookie), ("X-Next", url)]]),
    );
    for (options, copies) in [(&[][..], 0), (&["--keep-secrets"], 2)] {
        folder.ok(&[&["convert", "--force", "a.har", "a.gz"], options].concat());
        let stored = folder.ok(&["cat", "a.gz"]);
        assert_eq!(stored.matches("hunter2").count(), copies);
    }
}
