//! What holds for all formats.

use headcount_convert::{Options, Secrets};

use crate::samples::{Headers, every_format, row};
use crate::support::{assert_refused, gzip, read, read_with, salvaging};

pub const RESPONSES: [(&str, Headers<'_>); 4] = [
    (
        "https://user:secret@A.example/x",
        &[
            ("Cache-Control", "  max-age=60 "),
            (":status", "404"),
            ("Vary", "a\0b"),
            ("cache-control", "public"),
            ("Bad Name", "é"),
            ("Empty", ""),
            ("Set-Cookie", "id=secret; Secure"),
            ("Set-Cookie ", "id=secret"),
        ],
    ),
    ("ws://a.example/", &[("Server", "skipped")]),
    ("http://b.example:8080/", &[]),
    ("http://c.example/", &[("Age", "1")]),
];

#[test]
fn the_same_responses_give_the_same_records() {
    let lines = [
        "cache-control: max-age=60",
        "vary: a",
        "vary: b",
        "cache-control: public",
        r"bad name: \xc3\xa9",
        "empty: ",
        "set-cookie: id=******; Secure",
        "set-cookie : id=******",
    ];
    for (format, plain) in every_format(&RESPONSES) {
        let members: Vec<u8> = plain.chunks(100).flat_map(gzip).collect();
        for bytes in [gzip(&plain), members, plain] {
            let outcome = read(bytes);
            let expected = [
                "https://A.example/x https://a.example:443",
                "http://b.example:8080/ http://b.example:8080",
                "http://c.example/ http://c.example:80",
            ];
            assert_eq!(outcome.show(":url :origin"), expected, "{format}");
            let found =
                Vec::from_iter(outcome.responses.iter().map(|response| &response.lines[..]));
            assert_eq!(found, [&lines[..], &[], &["age: 1"]], "{format}");
            assert_eq!(outcome.skipped(), [("no http or https URL", 1)], "{format}");
        }
    }
}

#[test]
fn secrets_are_kept_only_on_request() {
    for (format, bytes) in every_format(&[("http://a.example/", &[("Set-Cookie", "a=bc")])]) {
        for (secrets, line) in [
            (Secrets::KeepStored, "set-cookie: a=**"),
            (Secrets::Keep, "set-cookie: a=bc"),
        ] {
            let outcome = read_with(
                &[&bytes],
                &Options {
                    secrets,
                    ..Options::default()
                },
            );
            assert_eq!(outcome.unwrap().responses[0].lines, [line], "{format}");
        }
    }
}

#[test]
fn one_bad_shard_in_a_thousand_fails_unless_salvaging() {
    let mut shards =
        Vec::from_iter((0..1000).map(|shard| row(&format!("http://a.example/{shard}"), &[])));
    shards[617].truncate(30);
    let error = read_with(&shards, &Options::default()).unwrap_err();
    assert!(
        error.contains("0617: line 1: the JSON is cut short"),
        "{error}"
    );

    let outcome = read_with(&shards, &salvaging()).unwrap();
    let kept = (0..1000).filter(|shard| *shard != 617);
    assert_eq!(
        outcome.show(":url"),
        Vec::from_iter(kept.map(|shard| format!("http://a.example/{shard}")))
    );
    assert!(matches!(&outcome.metadata.losses[..], [loss] if loss.starts_with("0617: line 1")));
}

#[test]
fn other_formats_are_refused() {
    for text in ["<html>", "url,status\n", r#"{"name": "package"}"#, "[1, 2]"] {
        assert_refused(text, "the format is not recognised at byte 0");
    }
}
