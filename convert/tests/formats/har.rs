//! HAR: single entries, and the layout of a log.

use headcount_store::Fact;
use serde_json::{Value, json};

use crate::samples::{Headers, entry, har, header_list};
use crate::support::{assert_refused, read, read_with, salvaging};

pub const HTML: Headers<'_> = &[("Content-Type", "text/html; charset=utf-8")];

#[test]
fn facts() {
    let outcome = read(har([
        json!({
            "startedDateTime": "2020-02-01T01:00:00.5+01:00",
            "_cdn_provider": "Fastly",
            "request": {"method": "POST", "url": "https://a.example/"},
            "response": {"status": "404", "httpVersion": "HTTP/2.0", "bodySize": "12",
                         "headers": [{"name": "a"}],
                         "content": {"mimeType": "image/png", "size": 99}},
        }),
        json!({
            "startedDateTime": null, "pageref": null,
            "request": {"method": null, "url": "https://a.example/"},
            "response": {"status": 200.0, "httpVersion": null, "bodySize": -1, "headers": [{}], "content": null},
        }),
    ]));
    assert_eq!(
        outcome.show(":time :method :status :version :bytes :type :cdn"),
        [
            "1580515200 POST 404 h2 12 image Fastly",
            "- - 200 - - other -"
        ]
    );
    assert!(outcome.metadata.coverage.has(Fact::Cdn));
    let plain = read(har([entry("http://a.example/", 200, &[])]))
        .metadata
        .coverage;
    assert!(plain.has(Fact::Party) && !plain.has(Fact::Cdn) && !plain.has(Fact::Rank));
}

#[test]
fn values_of_any_type_and_any_bytes() {
    for (value, expected) in [
        (&b"12"[..], &["a: 12"][..]),
        (b"null", &["a: "]),
        (br#"["x", "y"]"#, &["a: x", "a: y"]),
        (br#""x\ny""#, &["a: x", "a: y"]),
        (b"\"caf\xe9\"", &[r"a: caf\xe9"]),
        (br#""\udce9""#, &[r"a: \xed\xb3\xa9"]),
    ] {
        let text = har([entry("http://a.example/", 200, &[("a", "?")])]);
        let (before, after) = text.split_once(r#""?""#).unwrap();
        let outcome = read([before.as_bytes(), value, after.as_bytes()].concat());
        assert_eq!(outcome.responses[0].lines, expected);
    }
}

#[test]
fn what_no_server_sent_is_left_out() {
    for (version, header, expected) in [
        ("h2", ("status", "200"), &[][..]),
        ("", ("Status", "200"), &[]),
        ("h2", ("status", "200\n200 OK"), &["status: 200 OK"]),
        ("h2", ("status", "404"), &["status: 404"]),
        ("1.1", ("status", "200"), &["status: 200"]),
        ("HTTP/1.1", ("X-Firefox-Spdy", "3.1"), &[]),
        ("HTTP/3", ("x-firefox-http3", "h3"), &[]),
        ("spdy", ("version", "HTTP/1.1"), &[]),
        ("h2", ("version", "7"), &["version: 7"]),
        ("1.1", ("version", "HTTP/1.1"), &["version: HTTP/1.1"]),
        ("1.1", ("HTTP/1.1 503 Unavailable", "at capacity"), &[]),
        ("h2", ("Set-Cookie", "[88 bytes were stripped]"), &[]),
        ("h2", ("Set-Cookie", "**REDACTED**"), &[]),
        (
            "h2",
            ("Set-Cookie", "a=[REDACTED]"),
            &["set-cookie: a=**********"],
        ),
        ("h2", ("Set-Cookie", "bare"), &["set-cookie: ****"]),
        (
            "h2",
            ("a", "\x0c1\r\n\t2\x0c "),
            &[r"a: \x0c1", r"a: 2\x0c"],
        ),
    ] {
        let mut entry = entry("http://a.example/", 200, &[header]);
        entry["response"]["httpVersion"] = version.into();
        assert_eq!(
            read(har([entry])).responses[0].lines,
            expected,
            "{version} {header:?}"
        );
    }
}

#[test]
fn only_a_bare_response_from_no_address_is_an_ad_blockers() {
    let (script, anyone) = (
        ("Content-Type", "text/javascript"),
        ("Access-Control-Allow-Origin", "*"),
    );
    for (creator, address, headers, is_skipped) in [
        ("WebInspector", json!(""), &[anyone, script][..], true),
        ("WebInspector", json!(""), &[script], true),
        ("WebInspector", json!(""), &[anyone], false),
        ("WebInspector", json!(""), &[script, ("Server", "a")], false),
        ("WebInspector", json!("192.0.2.1"), &[script], false),
        ("WebInspector", json!(null), &[script], false),
        ("WebInspector", json!({}), &[script], false),
        ("waterfall-tools", json!(""), &[script], false),
    ] {
        let mut blocked = entry("http://ads.example/", 200, headers);
        blocked["serverIPAddress"] = address;
        let entries = [entry("http://a.example/", 200, HTML), blocked];
        let log = json!({"creator": {"name": creator}, "entries": entries});
        let outcome = read(json!({"log": log}).to_string());
        let skipped = outcome
            .metadata
            .skipped
            .get("response made by an ad blocker");
        assert_eq!(skipped, is_skipped.then_some(&1), "{headers:?}");
        assert_eq!(outcome.responses.len(), 2 - usize::from(is_skipped));
    }
}

#[test]
fn a_request_line_that_was_split_at_a_colon_gives_the_url() {
    let (garbled, host) = ("https://a.example400", ("Host", "a.example"));
    for (headers, expected) in [
        (
            &[("GET /css?font=b", "400 HTTP/1.1"), host][..],
            "https://a.example/css?font=b:400",
        ),
        (&[("GET /css?font=b", "400 HTTP/1.1")], garbled),
        (&[("GET /a", "b HTTP/1.1"), ("Host", "")], garbled),
        (&[("GET /css HTTP/1.1", ""), host], garbled),
        (&[("X-Line", "GET / HTTP/1.1"), host], garbled),
    ] {
        let mut entry = entry(garbled, 200, HTML);
        entry["request"]["method"] = "GET".into();
        entry["request"]["headers"] = header_list(headers);
        assert_eq!(read(har([entry])).show(":url"), [expected]);
    }
}

/// The fact of a response with these members, and these on its entry, in a log by `creator`.
fn fact_of(fact: &str, creator: &str, response: Value, members: Value) -> String {
    let mut entry = entry("http://a.example/", 200, &[]);
    entry["response"]
        .as_object_mut()
        .unwrap()
        .extend(response.as_object().cloned().unwrap());
    entry
        .as_object_mut()
        .unwrap()
        .extend(members.as_object().cloned().unwrap());
    let (name, version) = creator.split_once('/').unwrap_or_default();
    let log = json!({"creator": {"name": name, "version": version}, "entries": [entry]});
    read(json!({"log": log}).to_string()).show(fact).concat()
}

#[test]
fn versions() {
    let spdy = header_list(&[("X-Firefox-Spdy", "3.1")]);
    for (creator, response, members, expected) in [
        (
            "",
            json!({"httpVersion": "1.1"}),
            json!({"_protocol": "HTTP/2"}),
            "h2",
        ),
        (
            "",
            json!({"httpVersion": "1.1"}),
            json!({"_protocol": ""}),
            "http/1.1",
        ),
        ("", json!({"httpVersion": "2 3"}), json!({}), "h2"),
        ("", json!({"httpVersion": "QUIC"}), json!({}), "h3"),
        (
            "",
            json!({"httpVersion": "http/2+quic/43"}),
            json!({}),
            "http/2+quic/43",
        ),
        ("", json!({"httpVersion": "spdy"}), json!({}), "h2"),
        (
            "",
            json!({"httpVersion": "spdy/3.1"}),
            json!({}),
            "spdy/3.1",
        ),
        (
            "",
            json!({"httpVersion": "spdy", "headers": header_list(&[("version", "HTTP/1.1")])}),
            json!({}),
            "spdy",
        ),
        (
            "",
            json!({"httpVersion": "spdy", "headers": spdy}),
            json!({}),
            "spdy",
        ),
        ("", json!({"httpVersion": "us:"}), json!({}), "-"),
        (
            "",
            json!({"httpVersion": "HTTP/1.1", "headers": spdy}),
            json!({}),
            "spdy",
        ),
        (
            "BrowserMob Proxy/2.1",
            json!({"httpVersion": "HTTP/1.1"}),
            json!({}),
            "-",
        ),
    ] {
        assert_eq!(
            fact_of(":version", creator, response.clone(), members),
            expected,
            "{response}"
        );
    }
}

#[test]
fn sizes_are_of_the_body_as_transferred() {
    let length = header_list(&[("Content-Length", "700")]);
    for (creator, response, expected) in [
        ("", json!({"bodySize": -1, "_transferSize": 900}), "900"),
        (
            "",
            json!({"bodySize": -1, "_transferSize": 900, "headersSize": 100}),
            "800",
        ),
        (
            "",
            json!({"bodySize": -1, "_transferSize": 900, "headers": length}),
            "700",
        ),
        ("", json!({"bodySize": 300, "headers": length}), "300"),
        (
            "",
            json!({"status": 304, "bodySize": -1, "_transferSize": 90}),
            "0",
        ),
        ("", json!({"bodySize": -1, "_transferSize": 0}), "-"),
        ("", json!({"bodySize": 0, "content": {"size": 5}}), "-"),
        (
            "",
            json!({"bodySize": 5, "_fetchedViaServiceWorker": true}),
            "-",
        ),
        (
            "Firefox/146.0",
            json!({"bodySize": 900, "headersSize": 100}),
            "800",
        ),
        (
            "Firefox/54.0",
            json!({"bodySize": 900, "headersSize": 100}),
            "900",
        ),
    ] {
        assert_eq!(
            fact_of(":bytes", creator, response.clone(), json!({})),
            expected,
            "{response}"
        );
    }
    for members in [
        json!({"_fromCache": "disk"}),
        json!({"_fetchType": "Memory Cache"}),
    ] {
        assert_eq!(fact_of(":bytes", "", json!({"bodySize": 5}), members), "-");
    }
}

#[test]
fn the_last_valid_content_type_outweighs_the_tools() {
    let lines = [
        ("Content-Type", "text/plain"),
        ("Content-Type", "text/css"),
        ("Content-Type", "?"),
    ];
    let joined = ["text/plain\ntext/css", "text/plain, text/css"].map(|v| [("Content-Type", v)]);
    for lines in [&lines[..], &joined[0], &joined[1]] {
        let response =
            json!({"headers": header_list(lines), "content": {"mimeType": "text/plain"}});
        assert_eq!(fact_of(":type", "", response, json!({})), "css");
    }
}

#[test]
fn spdys_status_has_a_reason_phrase() {
    let headers = [("status", "200 OK"), ("version", "HTTP/1.1"), ("a", "1")];
    let outcome = read(har([entry("http://a.example/", 200, &headers)]));
    assert_eq!(outcome.responses[0].lines, ["a: 1"]);
}

#[test]
fn entries_without_a_response_are_counted() {
    let outcome = read(har([
        entry(
            "http://a.example/",
            307,
            &[("Non-Authoritative-Reason", "HSTS")],
        ),
        entry("http://a.example/", 0, &[]),
        entry("http://a.example/", -1, &[]),
        json!({"request": {"url": "http://a.example/"}, "response": null}),
        entry("data:,", 200, &[]),
        json!({}),
        entry("http://a.example/", 200, &[]),
    ]));
    assert_eq!(outcome.responses.len(), 1);
    let expected = [
        ("no http or https URL", 2),
        ("redirect made by the browser", 1),
        ("status outside 100 to 999", 3),
    ];
    assert_eq!(outcome.skipped(), expected);
}

#[test]
fn layout_does_not_matter() {
    let entries = Value::from_iter(
        (0..3000).map(|number| entry(&format!("http://a.example/{number}"), 200, HTML)),
    );
    let expected = read(format!(r#"{{"log":{{"entries":{entries}}}}}"#)).responses;
    assert_eq!(expected.len(), 3000);
    for text in [
        format!("\u{feff}\n\n{{\"log\": {{\"entries\": {entries:#}}}}}\n\n").replace('\n', "\r\n"),
        format!(
            r#"{{"a": 1, "log": {{"version": 1.2, "entries": {entries}, "pages": [{{"entries": []}}]}}}}"#
        ),
    ] {
        assert_eq!(read(text).responses, expected);
    }
}

#[test]
fn damage_is_placed() {
    let one = entry("http://a.example/", 200, &[]).to_string();
    let start = format!(r#"{{"log":{{"entries":[{one},"#);
    for (rest, cause, ahead) in [
        (r#"{"request":"#, "entry 2: the JSON is cut short", 11),
        (
            "{\n\"request\":?",
            "entry 2: not valid JSON (expected value)",
            13,
        ),
        (
            r#"{"response":{"headers":"secret"}}]}}"#,
            "entry 2: invalid type: string, expected a list of headers",
            31,
        ),
        ("{}]}", "the JSON is cut short", 4),
        ("{}]}}x", "expected `{`", 5),
    ] {
        let text = format!("{start}{rest}");
        assert_refused(&text, &format!("{cause}, at byte {}", start.len() + ahead));
        assert_eq!(read_with(&[text], &salvaging()).unwrap().responses.len(), 1);
    }
    assert_refused(r#"{"log": {"version": "1.2"}}"#, "it has no `log.entries`");
}
