use serde_json::json;

use crate::samples::{warc_record, warc_response, wat_record};
use crate::support::{assert_refused, read, read_with, salvaging};

const RESPONSE: &str = "WARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\n";

#[test]
fn facts() {
    let fields = "warc-type: response\r\nWARC-Target-URI: <http://a.example/a b>\r\n\
                  WARC-Date: 2020-02-01T00:00:00Z\r\nWARC-Protocol: tls/1.3\r\nWARC-Protocol: h2\r\n";
    let block = "HTTP/1.1 404 \r\nContent-Type: text/css\r\n\r\n12345";
    let outcome = read(String::from_iter([1, 2].map(|id| {
        warc_record(&format!("{fields}WARC-Record-ID: {id}\r\n"), block)
    })));
    let expected = "http://a.example/a b 404 h2 1580515200 css 5 true first";
    assert_eq!(
        outcome.show(":url :status :version :time :type :bytes :main :party"),
        [expected; 2]
    );
    assert_ne!(outcome.show(":page")[0], outcome.show(":page")[1]);
}

#[test]
fn heads() {
    for (block, expected) in [
        ("HTTP/1.0 200 OK\nA: 1\n\nB: 2", &["a: 1"][..]),
        ("HTTP/1.1 200 OK\r\r\nA: 1\r\r\n\r\r\nB: 2", &["a: 1"]),
        (
            "HTTP/2 200\r\nA: 1,\r\n\t 2\r\nB:\r\n 3\r\n\r\n",
            &["a: 1, 2", "b: 3"],
        ),
        ("HTTP/1.1 200 OK\r\nno colon\r\nA:1", &["a: 1"]),
        (
            "HTTP/1.1 100 Continue\r\nA: 1\r\n\r\nHTTP/1.1 200 OK\r\nB: 2\r\n\r\n",
            &["b: 2"],
        ),
        ("\r\nHTTP/1.1 200.6 OK\r\nA: 1\r\n\r\n", &["a: 1"]),
        ("HTTP/1.1 200 OK\r\n\r\nWARC/1.0\r\n", &[]),
    ] {
        let outcome = read(warc_record(RESPONSE, block));
        assert_eq!(outcome.show(":status"), ["200"], "{block:?}");
        assert_eq!(outcome.responses[0].lines, expected, "{block:?}");
    }
}

#[test]
fn old_line_ends() {
    for end in ["\n", "\r\r\n"] {
        let header = [
            "WARC/0.18",
            "WARC-Type: response",
            "WARC-Target-URI: http://a.example/",
            "Content-Length: 13",
            "",
            "",
        ];
        let record = format!("{}HTTP/1.0 204\n{end}", header.join(end));
        assert_eq!(read(record.repeat(2)).show(":status"), ["204"; 2]);
    }
}

#[test]
fn the_originals_replace_the_crawlers_headers() {
    for (headers, lines, bytes) in [
        (
            &[("Content-Length", "4")][..],
            &["content-length: 4"][..],
            "4",
        ),
        (
            &[
                ("X-Crawler-Content-Encoding", "br"),
                ("X-Crawler-Content-Length", "2"),
                ("Content-Length", "4"),
            ],
            &["content-encoding: br", "content-length: 2"],
            "2",
        ),
        (
            &[
                ("X-Crawler-transfer-encoding", "chunked"),
                ("Content-Length", "4"),
            ],
            &["transfer-encoding: chunked"],
            "4",
        ),
        (
            &[("X-Crawler-Content-Encoding", "br"), ("X-Crawler-Id", "1")],
            &["content-encoding: br", "x-crawler-id: 1"],
            "-",
        ),
    ] {
        let outcome = read(warc_response("http://a.example/", headers));
        assert_eq!(outcome.responses[0].lines, lines);
        assert_eq!(outcome.show(":bytes"), [bytes]);
    }
}

#[test]
fn a_crawlers_own_lines_are_told_from_the_servers() {
    const AWP: &str = "Webrecorder ArchiveWeb.page 0.12";
    for (software, protocol, head, lines, facts) in [
        (
            "Nutch",
            "h2",
            "a: 1|Content-Length: 10",
            &["a: 1"][..],
            "h2 10",
        ),
        (
            "Nutch",
            "h2",
            "a: 1|content-length: 10",
            &["a: 1", "content-length: 10"],
            "h2 10",
        ),
        (
            "Nutch",
            "tls/1.3",
            "a: 1|Content-Length: 10",
            &["a: 1"],
            "- 10",
        ),
        (
            "Nutch",
            "http/1.1",
            "a: 1|Content-Length: 10",
            &["a: 1", "content-length: 10"],
            "http/1.1 10",
        ),
        (
            "Nutch",
            "",
            "X-Crawler-Content-Encoding: gzip|Content-Length: 10",
            &["content-encoding: gzip"],
            "http/1.1 -",
        ),
        (
            "Wget",
            "",
            "Content-Length: 8",
            &["content-length: 8"],
            "http/1.1 10",
        ),
        (
            "",
            "",
            "Content-Length: 2",
            &["content-length: 2", "content-encoding: …"],
            "http/1.1 2",
        ),
        (
            "",
            "",
            "Content-Length: 2|Content-Encoding: br",
            &["content-length: 2", "content-encoding: br"],
            "http/1.1 2",
        ),
        (
            "Browsertrix-Crawler 1.5",
            "",
            "content-length: 10",
            &["content-length: 10"],
            "- 10",
        ),
        (
            "Browsertrix-Crawler 1.5",
            "h3",
            "content-length: 10|x-orig-content-encoding: br",
            &["content-encoding: br", "content-length: …"],
            "h3 -",
        ),
        (
            AWP,
            "",
            "content-length: 10|x-wabac-preset-cookie: a=1",
            &["content-length: …", "content-encoding: …"],
            "- -",
        ),
    ] {
        let info = warc_record(
            "WARC-Type: warcinfo\r\n",
            &format!("software: {software}\r\n"),
        );
        let fields = match protocol {
            "" => RESPONSE.into(),
            _ => format!("{RESPONSE}WARC-Protocol: {protocol}\r\n"),
        };
        let block = format!("HTTP/1.1 200 OK|{head}||0123456789").replace('|', "\r\n");
        let outcome = read(info + &warc_record(&fields, &block));
        assert_eq!(outcome.responses[0].lines, lines, "{software} {head}");
        assert_eq!(
            outcome.show(":version :bytes"),
            [facts],
            "{software} {head}"
        );
    }
}

#[test]
fn a_browsers_own_redirect_is_skipped() {
    let redirect = "HTTP/1.1 307 Internal Redirect\r\nNon-Authoritative-Reason: HSTS\r\n\r\n";
    let outcome = read(warc_record(RESPONSE, redirect) + &warc_response("http://a.example/", &[]));
    assert_eq!(outcome.skipped(), [("redirect made by the browser", 1)]);
}

#[test]
fn older_wat_files_do_not_capture_repeats() {
    let response = json!({"Response-Message": {"Status": "200"}, "Headers": {"Vary": "a"}});
    for (date, expected) in [("2024-11-20", false), ("2024-12-01", true)] {
        let dated = format!("WARC-Date: {date}T00:00:00Z\r\nWARC-Type");
        let outcome = read(wat_record("http://a.example/", &response).replace("WARC-Type", &dated));
        assert_eq!(outcome.metadata.coverage.repeats, expected);
        assert_eq!(outcome.metadata.caveats.is_empty(), expected);
    }
}

#[test]
fn only_responses_and_revisits_with_a_head_are_read() {
    let head = "HTTP/1.1 200 OK\r\n\r\n";
    let kinds = [
        ("request", head),
        ("resource", head),
        ("revisit", head),
        ("revisit", ""),
    ];
    let outcome = read(String::from_iter(kinds.map(|(kind, block)| {
        warc_record(&RESPONSE.replace("response", kind), block)
    })));
    assert_eq!(outcome.show(":status :bytes"), ["200 -"]);
    assert_eq!(outcome.skipped(), [("record with no HTTP head", 1)]);
}

#[test]
fn wat() {
    let response = json!({
        "Response-Message": {"Status": "301", "Version": "HTTP/1.0"},
        "Entity-Length": "7",
        "Headers": {"Content-Length": "7", "Set-Cookie": ["a=1", "b=22"], "X-Crawler-Transfer-Encoding": "chunked"},
    });
    let others_json = warc_record(
        "WARC-Type: metadata\r\nContent-Type: application/json\r\n",
        "[1, 2",
    );
    let outcome = read(wat_record("http://a.example/", &response) + &others_json);
    assert_eq!(
        outcome.show(":url :status :version :bytes"),
        ["http://a.example/ 301 http/1.0 7"]
    );
    assert_eq!(
        outcome.responses[0].lines,
        [
            "set-cookie: a=*",
            "set-cookie: b=**",
            "transfer-encoding: chunked"
        ]
    );
    assert_refused(
        wat_record("http://a.example/", &json!({"Headers": 1})),
        "record 1: invalid type",
    );
}

#[test]
fn damage_is_placed_and_later_records_are_salvaged() {
    let whole = warc_response("http://a.example/", &[]);
    for (record, cause) in [
        (
            whole.replace("body", "body!"),
            "stray bytes follow the length that Content-Length states",
        ),
        (
            whole.replace("Content-Length", "Length"),
            "it has no valid Content-Length",
        ),
        ("rubbish\r\n".into(), "it does not begin with `WARC/`"),
    ] {
        let text = format!("{whole}{record}{whole}");
        assert_refused(
            &text,
            &format!("record 2: {cause}, in the record at byte {}", whole.len()),
        );
        assert_eq!(read_with(&[text], &salvaging()).unwrap().responses.len(), 2);
    }
}

#[test]
fn long_bodies_are_passed_over_but_must_be_there() {
    let record = warc_record(
        RESPONSE,
        &format!("HTTP/1.1 200 OK\r\n\r\n{}", "x".repeat(100_000)),
    );
    let text = record.repeat(3);
    assert_eq!(read(&text).show(":bytes"), ["100000"; 3]);
    let expected = format!(
        "record 3: the file is cut short, in the record at byte {}",
        2 * record.len()
    );
    for missing in [5, 50_000] {
        assert_refused(&text[..text.len() - missing], &expected);
    }
}
