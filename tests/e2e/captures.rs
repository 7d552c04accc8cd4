//! Small captures, each with one quirk that must not be counted as a server's doing.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, counts, items, row, shared, table};

fn case(name: &str) -> String {
    format!("{ROOT}/tests/cases/captures/{name}")
}

fn has_note(report: &Value, words: &str) -> bool {
    let mut notes = items(&report["notes"]).iter();
    notes.any(|note| note.as_str().unwrap().contains(words))
}

#[test]
fn each_capture_gives_the_records_that_its_servers_sent() {
    let folder = Folder::new();
    for (name, key, expected) in [
        ("reload-304.har", "main", json!([true, false, false])),
        (
            "reload-304.har",
            "party",
            json!(["first", "first", "third"]),
        ),
        (
            "firefox-no-headers.har",
            "url",
            json!(["https://shop.example/"]),
        ),
        (
            "wpt-protocol.har",
            "version",
            json!(["http/1.1", "h2", "h2"]),
        ),
        ("chrome-h2-size.har", "bytes", json!([9000, 500_200])),
        (
            "cache.har",
            "url",
            json!(["https://a.example/", "https://a.example/l.png"]),
        ),
        ("fiddler-connect.har", "method", json!(["GET"])),
        (
            "sanitised-cookie.har",
            "headers",
            json!([[["content-type", "text/html"]]]),
        ),
        (
            "x-orig-encoding.warc",
            "headers",
            json!([[["content-type", "text/html"], ["content-encoding", "br"]]]),
        ),
        (
            "dropped-encoding.warc",
            "truncated",
            json!([["content-encoding"]]),
        ),
        (
            "cc-equal-length.warc",
            "headers",
            json!([[
                ["content-encoding", "UTF-8"],
                ["content-length", "5000"],
                ["server", "x"]
            ]]),
        ),
        ("cc-lastwins.wat", "version", json!([null])),
        ("bq-quic.json", "version", json!(["h3", "h3"])),
        (
            "bq-status-line.json",
            "headers",
            json!([[["server", "IIS"]]]),
        ),
        ("bq-no-type.json", "type", json!(["json"])),
        ("bq-json-type.json", "type", json!(["json"])),
        (
            "bq-null-shard",
            "rank",
            json!([1000, 1000, 1000, 1000, 1000, null]),
        ),
    ] {
        let records = folder.records(&[&case(name)]);
        let values = Value::from_iter(records.iter().map(|record| record[key].clone()));
        assert_eq!(values, expected, "{name}");
    }
}

#[test]
fn entries_without_headers_are_counted_as_skipped() {
    let folder = Folder::new();
    let skipped = &folder.info(&case("firefox-no-headers.har"))["skipped"];
    assert_eq!(*skipped, json!({"no headers were captured": 2}));
    let args = ["report", "all", &case("not-captured.har")];
    folder.fails(&args, 1, &["no headers were captured"]);
}

#[test]
fn only_a_body_that_was_sent_plain_is_called_uncompressed() {
    let folder = Folder::new();
    for (name, uncompressed, codings) in [
        (
            "chrome-h2-size.har",
            &["text/javascript"][..],
            &["(none)", "br"][..],
        ),
        ("x-orig-encoding.warc", &[], &["br"]),
        ("dropped-encoding.warc", &[], &[]),
    ] {
        let report = folder.report(&["report", "delivery", &case(name)]);
        for (id, expected) in [("uncompressed", uncompressed), ("encodings", codings)] {
            let rows = items(&table(&report, id)["rows"]).iter();
            let mut keys = Vec::from_iter(rows.map(|row| row["key"].as_str().unwrap()));
            keys.sort();
            assert_eq!(keys, expected, "{name}");
        }
    }
}

/// The case itself, its header file, and its Parquet export.
fn in_every_form(folder: &Folder, name: &str) -> [String; 3] {
    let stem = name.replace('/', "-");
    let forms = [case(name), format!("{stem}.gz"), format!("{stem}.parquet")];
    folder.ok(&["convert", &forms[0], &forms[1]]);
    folder.ok(&["export", &forms[1], &forms[2]]);
    forms
}

#[test]
fn cookies_are_captured_only_if_some_input_shows_one() {
    let folder = Folder::new();
    let (with_cookies, plain) = (in_every_form(&folder, "stored.har"), case("reload-304.har"));
    let words = ["cookies were not captured", "with sensitive data"];
    for name in ["chrome-sanitised.har", "sanitised-cookie.har"] {
        for (sanitised, real) in in_every_form(&folder, name).iter().zip(&with_cookies) {
            folder.fails(&["report", "cookies", sanitised], 1, &words);
            folder.fails(&["report", "cookies", &plain, sanitised], 1, &words);
            folder.fails(&["diff", "cookies", real, sanitised], 1, &words);
            assert!(has_note(
                &folder.report(&["report", "all", sanitised]),
                words[0]
            ));
            let both = folder.report(&["report", "cookies", sanitised, real]);
            assert_eq!(counts(&both["totals"])[0], 2);
            assert!(has_note(
                &both,
                "1 HAR seems to have been saved without cookie"
            ));
        }
    }
    folder.ok(&["report", "cookies", &plain]);
}

#[test]
fn partials_settle_cookies_as_one_run_does() {
    let folder = Folder::new();
    let inputs = ["chrome-sanitised.har", "stored.har"].map(case);
    for (input, partial) in inputs.iter().zip(["a", "b"]) {
        folder.ok(&["report", "all", input, "--partial", partial]);
    }
    let whole = folder.report(&["report", "all", &inputs[0], &inputs[1]]);
    assert_eq!(
        folder.report(&["merge", "a", "b"])["tables"],
        whole["tables"]
    );
}

#[test]
fn a_column_is_captured_if_any_shard_has_it() {
    let folder = Folder::new();
    let ranked = in_every_form(&folder, "bq-null-shard/0.json");
    for (ranked, unranked) in ranked
        .iter()
        .zip(&in_every_form(&folder, "bq-null-shard/1.json"))
    {
        let report = folder.report(&["top", ":rank", unranked, ranked]);
        assert_eq!(counts(&report["totals"])[0], 6);
        assert_eq!(counts(row(table(&report, ":rank"), "1000"))[0], 5);
        folder.fails(&["top", ":rank", unranked], 1, &["did not capture :rank"]);
    }
    // A HAR's statuses say nothing of the columns of an export.
    let args = [
        "top",
        ":status",
        &case("cache.har"),
        &case("bq-no-type.json"),
    ];
    folder.fails(&args, 1, &["bq-no-type.json", "did not capture :status"]);
}

#[test]
fn pages_without_a_main_document_are_noted_after_conversion_too() {
    let folder = Folder::new();
    let har = std::fs::read_to_string(case("reload-304.har")).unwrap();
    folder.write(
        "failed.har",
        har.replace(r#""status": 304"#, r#""status": 0"#),
    );
    folder.ok(&["convert", "failed.har", "failed.gz"]);
    folder.ok(&["export", "failed.gz", "failed.parquet"]);
    for input in ["failed.har", "failed.gz", "failed.parquet"] {
        let report = folder.report(&["top", ":main", input]);
        assert!(has_note(&report, "1 page has no main document"), "{input}");
        assert_eq!(counts(row(table(&report, ":main"), "false"))[0], 2);
    }
}

#[test]
fn tokens_are_stored_only_on_request() {
    let folder = Folder::new();
    let stored = case("stored.har");
    folder.ok(&["convert", &stored, "redacted.gz"]);
    folder.ok(&["convert", &stored, "kept.gz", "--keep-secrets"]);
    for (file, expected) in [("redacted.gz", false), ("kept.gz", true)] {
        let (zipped, mut bytes) = (folder.read(file), Vec::new());
        let mut unzipped = flate2::read::MultiGzDecoder::new(&zipped[..]);
        unzipped.read_to_end(&mut bytes).unwrap();
        for token in ["619b20356b80", "4d1363d703b4", "IQoJb3JpZ2lu"] {
            let is_stored = String::from_utf8_lossy(&bytes).contains(token);
            assert_eq!(is_stored, expected, "{file} {token}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn real_pages_have_their_top_frames_document() {
    let folder = Folder::new();
    for (name, expected) in [
        (
            "arcelormittal.com",
            json!([[200, "m.corporate.arcelormittal.com"]]),
        ),
        ("firefox", json!([[304, "mitmproxy.org"]])),
        (
            "amazon",
            json!([[200, "www.amazon.com"], [200, "www.amazon.com"]]),
        ),
        ("netlog-google", json!([[200, "www.google.com"]])),
        ("simpleImageRequest", json!([[200, "i.ytimg.com"]])),
        // The capture lacks its main document, and has several frames.
        ("lemonde", json!([])),
    ] {
        let records = folder.records(&[&shared(&format!("har/{name}.har.gz"))]);
        let mains = records.iter().filter(|record| record["main"] == true);
        let mains = mains.map(|record| json!([record["status"], record["host"]]));
        assert_eq!(Value::from_iter(mains), expected, "{name}");
    }
}

#[test]
fn a_lost_coding_is_neither_empty_nor_present_nor_absent() {
    let folder = Folder::new();
    for input in in_every_form(&folder, "dropped-encoding.warc") {
        for options in [&[][..], &["--members"]] {
            let report = folder.report(&[&["top", "content-encoding", &input], options].concat());
            assert_eq!(report["tables"][0]["rows"][0]["key"], "(unknown)");
        }
        for condition in [
            "content-encoding",
            "!content-encoding",
            "content-encoding=",
            "content-encoding!=gzip",
            "lower(content-encoding)!=gzip",
            "distinct(content-encoding)!=gzip",
            "len(content-encoding)>=0",
            "count(content-encoding)>=0",
            "lines(content-encoding)>=0",
            "extract(content-encoding, `.+`)",
        ] {
            let report = folder.report(&["top", ":url", &input, "--where", condition]);
            assert_eq!(counts(&report["totals"])[0], 0, "{input}: {condition}");
        }
        let distinct = "count(distinct(content-encoding))";
        let report = folder.report(&["stats", distinct, &input, "--per", "origin"]);
        assert_eq!(table(&report, "stats")["rows"][0]["origins"], 0, "{input}");
        let report = folder.report(&["report", "structured-fields", &input]);
        assert!(!report["tables"].to_string().contains("content-encoding"));
    }
}
