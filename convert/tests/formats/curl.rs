//! What `curl -I` and `curl -D` save.

use crate::support::{assert_refused, read};

/// Each record's status, `:main` and URL, with `?` for the made-up host.
fn chain(text: &str) -> Vec<String> {
    let records = read(text).show(":status :main :url");
    let short = |record: String| match (record.find("unknown-"), record.find(".invalid")) {
        (Some(start), Some(end)) => format!("{}?{}", &record[..start], &record[end + 8..]),
        _ => record,
    };
    records.into_iter().map(short).collect()
}

#[test]
fn chains() {
    const OK: &str = "HTTP/2 200 \r\nserver: a\r\n\r\n";
    let alone = &["200 true https://?/"][..];
    for (text, expected) in [
        (OK.into(), alone),
        ("\u{feff}\nHTTP/1.1 200 OK\nServer: a".into(), alone),
        (
            format!("HTTP/1.1 100 Continue\r\n\r\nHTTP/2 103\r\nlink: x\r\n\r\n{OK}"),
            alone,
        ),
        (
            format!("HTTP/1.1 101 Switching Protocols\r\nUpgrade: h2c\r\n\r\n{OK}"),
            alone,
        ),
        (
            format!("HTTP/1.0 200 Connection established\r\nVia: proxy\r\n\r\n{OK}"),
            alone,
        ),
        (format!("HTTP/1.1 200 OK\r\n\r\n{OK}"), alone),
        (format!("{OK}server-timing: total;dur=1\r\n"), alone),
        (
            "HTTP/2 301\r\nlocation: /a\r\n\r\n".into(),
            &["301 true https://?/"],
        ),
        (
            format!(
                "HTTP/2 302\r\nlocation: /a\r\n\r\n\
                 HTTP/2 301\r\nLocation: http://b.example/x/y\r\n\r\n\
                 HTTP/1.1 307 Moved\r\nLocation: ../z?q\r\n\r\n{OK}{OK}"
            ),
            &[
                "302 false https://?/",
                "301 false https://?/a",
                "307 false http://b.example/x/y",
                "200 true http://b.example/z?q",
                "200 true https://?/",
            ],
        ),
        (OK.replace('\n', "").repeat(2), &["200 true https://?/"; 2]),
        (
            "HTTP/2 200\nserver: a\nHTTP/2 404\nserver: b\n".into(),
            &["200 true https://?/", "404 true https://?/"],
        ),
    ] {
        assert_eq!(chain(&text), expected, "{text}");
    }
}

#[test]
fn a_chain_is_one_page_and_other_servers_are_other_origins() {
    let outcome = read(
        "HTTP/2 301\nlocation: /a\n\nHTTP/1.1 200 OK\nContent-Type: text/html\nSet-Cookie: a=secret\n\n\
         HTTP/2 200\nserver: b\n",
    );
    let keys = outcome.show(":origin :page");
    assert!(keys[0] == keys[1] && keys[1] != keys[2]);
    assert_eq!(outcome.responses[1].show(":version :type"), "http/1.1 html");
    assert_eq!(
        outcome.responses[1].lines,
        ["content-type: text/html", "set-cookie: a=******"]
    );
}

#[test]
fn a_body_is_refused_with_the_remedy() {
    assert_refused(
        "HTTP/2 200\nserver: a\n\n<html>\n",
        "curl -D FILE -o /dev/null",
    );
}

#[test]
fn the_indent_of_a_whole_head_is_no_part_of_its_names() {
    let outcome = read("  HTTP/1.1 301\n  Location: /a\n  HTTP/1.1 200\n  Vary: a,\n   b\n");
    assert_eq!(outcome.responses[0].lines, ["location: /a"]);
    assert_eq!(outcome.responses[1].lines, ["vary: a, b"]);
}
