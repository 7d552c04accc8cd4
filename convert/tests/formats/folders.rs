//! In a folder, what is plainly no capture is passed over, and what may be a damaged one is not.

use headcount_convert::Options;

use crate::samples::{entry, har};
use crate::support::{Outcome, gzip, read_path};

const BODY: &str = "da39a3ee5e6b4b0d3255bfef95601890afd80709.json";

/// Reads a folder of one sound capture and this file.
fn beside_a_capture(name: &str, bytes: &[u8]) -> Result<Outcome, String> {
    let folder = tempfile::tempdir().unwrap();
    let capture = har([entry("http://a.example/", 200, &[("server", "x")])]);
    std::fs::write(folder.path().join("0.har"), capture).unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_path(folder.path(), &Options::default())
}

#[test]
fn other_files_are_passed_over_and_named() {
    for (name, bytes) in [
        ("README", &b"HTTP captures of June"[..]),
        ("README.md", b"Each row has `\"response_headers\":`."),
        ("query.sql", b"SELECT page, url, response_headers FROM t"),
        ("Thumbs.db", b"\x01\x02\x03"),
        ("_SUCCESS", b""),
        ("0.har.sha256", b"00ff  0.har\n"),
        ("index.cdx.gz", &gzip("a 2026 {}\n")),
        ("schema.json", br#"[{"name": "response_headers"}]"#),
        (
            "pages.jsonl",
            b"{\"url\": \"http://a/\", \"title\": \"A\"}\n",
        ),
        ("app.json", br#"{"log": {"level": 1}}"#),
        ("ranks.tsv", b"1\t2026\ta.example\n"),
        ("report.csv", b"table,key,responses\n"),
        ("notes.docx", b"PK\x03\x04"),
        ("logo", b"\x89PNG\r\n\x1a\n\0"),
        (BODY, b")]}'\n{"),
    ] {
        let outcome = beside_a_capture(name, bytes).unwrap();
        assert_eq!(outcome.responses.len(), 1);
        assert_eq!(Vec::from_iter(outcome.metadata.not_captures.names), [name]);
    }
}

#[test]
fn a_file_that_may_be_a_damaged_capture_fails_the_run() {
    for (name, bytes) in [
        ("a.har", &b"<html>Not found</html>"[..]),
        ("a.har", b""),
        ("a.parquet.part", b""),
        ("a.HAR.part", b"\0\0\0\0"),
        ("a.warc.gz", &gzip("junk")),
        ("a.csv.gz", b"<Error>AccessDenied</Error>"),
        ("a.json", b"{\"da"),
        ("a.json", b"<html>"),
        ("a.json", br#"{"entries": [{"startedDateTime": ""}]}"#),
        ("a.json.gz", &gzip("{\"date\": \"2026\"}")[..15]),
        ("a.txt", br#"{"log": {"version": "1.2", "ent"#),
        ("000000000017", b"\0\0\0\0\0\0"),
        ("dump-ab", br#"0","GET","http://a.example/","#),
        ("a.old", b"\xfd7zXZ\0"),
    ] {
        let error = beside_a_capture(name, bytes).unwrap_err();
        assert!(error.contains(&format!("{name}: ")), "{error}");
    }
}
