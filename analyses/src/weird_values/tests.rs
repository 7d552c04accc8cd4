use super::WeirdValues;
use crate::testing::{assert_keys, rows, samples};

/// Each case is a field, its value, and its one key in the table or `""`.
#[track_caller]
fn check(table: &str, cases: &[(&str, &str, &str)]) {
    for &(name, value, key) in cases {
        let keys = Some(key).filter(|key| !key.is_empty());
        assert_keys(&WeirdValues, table, &[(name, value)], keys.as_slice());
        let rows = rows(&WeirdValues, table, &[(name, value)]);
        assert!(rows.iter().all(|row| row.finding.is_some()), "{key}");
    }
}

#[test]
fn causes() {
    check(
        "causes",
        &[
            ("cache-control", "max-age=60, public", ""),
            ("cache-control", "", ""),
            ("cache-control", "a,,b…", ""),
            ("server", "not structured", ""),
            ("retry-after", "Fri, 31 Dec 1999 23:59:59 GMT", ""),
            ("cache-control", "Public", "upper-case-key"),
            ("cache-control", "a=1, max-Age=60", "upper-case-key"),
            ("alt-svc", r#"h3-Q050=":443""#, ""),
            ("alt-svc", "H3=:443", "upper-case-key"),
            ("content-type", "text/html; Charset=utf-8", "upper-case-key"),
            ("content-type", "text/html ; a=b", "space-before-semicolon"),
            ("vary", "a ;b", "space-before-semicolon"),
            ("content-type", "text/html;", "empty-parameter"),
            ("cache-control", "a; , b", "empty-parameter"),
            ("content-type", "text/html; charset=", "empty-argument"),
            ("cache-control", "a=, b", "empty-argument"),
            ("cache-control", "max-age =60", "space-around-equals"),
            ("cache-control", "max-age= 60", "space-around-equals"),
            ("cache-control", "max-age=60 Public", "space-separator"),
            (
                "x-frame-options",
                "ALLOW-FROM https://a.example",
                "space-separator",
            ),
            ("x-frame-options", "DENY\nDENY", "several-values"),
            ("age", "1 , 2", "several-values"),
            ("vary", "a,,b", "empty-member"),
            ("vary", ", a", "empty-member"),
            ("vary", "a,", "empty-member"),
            ("cache-control", "max-age=30D", "bad-number"),
            ("age", "1234567890123456", "bad-number"),
            ("server-timing", "a;dur=0.12345", ""),
            ("server-timing", "a;dur=5ms", "bad-number"),
            ("cache-control", r#"a="b"#, "bad-string"),
            ("cache-control", r#"a="\b""#, "bad-string"),
            ("cache-control", "“public”", "forbidden-byte"),
            ("vary", "a\u{1}", "forbidden-byte"),
            ("cache-control", "max-age:60", "unexpected-character"),
            ("cache-control", r#"a="b"C"#, "unexpected-character"),
        ],
    );
    check("parse-errors", &[("vary", "a,", "vary: empty-member")]);
    let table = super::tables::PARSE_ERRORS.table();
    assert_eq!(table.evidence(b"vary: empty-member"), ["vary"]);
}

#[test]
fn examples_identify_nobody() {
    for (table, name, value, shown) in [
        ("parse-errors", "vary", "Accept,,Origin", "Accept,,Origin"),
        (
            "parse-errors",
            "x-xss-protection",
            "1; report=/r?u=me",
            "1; report=…",
        ),
        (
            "parse-errors",
            "server-timing",
            "user;desc=me you",
            "user;desc=me you",
        ),
        ("non-ascii", "location", "/café?u=me", "UTF-8"),
        ("control", "x-user", "me\u{1b}", "0x1B"),
        ("etag", "etag", "W/5e3a1b9c", "W/…"),
        (
            "expires",
            "expires",
            "https://a.example/me",
            "https://a.example/…",
        ),
    ] {
        assert_eq!(samples(&WeirdValues, table, &[(name, value)]), [shown]);
    }
}

#[test]
fn repeats() {
    check(
        "repeated",
        &[
            ("content-length", "1\n1", "content-length: identical"),
            ("content-type", "a/b\na/b\na/c", "content-type: different"),
            ("location", "/a\n/b", "location: different"),
            ("content-length", "1, 1", ""),
            ("cache-control", "a\na", ""),
            ("set-cookie", "a=b\nc=d", ""),
            ("sec-websocket-version", "13\n8", ""),
            ("x-unknown", "a\nb", ""),
        ],
    );
}

#[test]
fn bytes() {
    check(
        "non-ascii",
        &[("x-a", "é", "x-a"), ("x-a", "e~", ""), ("x-a", "é…", "")],
    );
    check(
        "control",
        &[
            ("x-a", "a\rb", "x-a"),
            ("x-a", "\u{7f}", "x-a"),
            ("x-a", "a\tb", ""),
            ("set-cookie", "a=b\nc=d", ""),
        ],
    );
    check(
        "empty",
        &[("x-a", "", "x-a"), ("x-a", "a\n", "x-a"), ("x-a", "a", "")],
    );
}

#[test]
fn dates() {
    for (value, key) in [
        ("Sun, 06 Nov 1994 08:49:37 GMT", ""),
        ("Sun, 06 Nov 19…", ""),
        ("Sunday, 06-Nov-94 08:49:37 GMT", "obsolete-format"),
        ("Sun Nov  6 08:49:37 1994", "obsolete-format"),
        ("Sat, 06 Nov 1994 08:49:37 GMT", "wrong-weekday"),
        ("Sun, 06 NOV 1994 08:49:37 gmt", "wrong-case"),
        ("Sun, 06 Nov 1994 08:49:37 UTC", "wrong-zone"),
        ("Sun, 06 Nov 1994 08:49:37 +0000", "wrong-zone"),
        ("Sun, 06 Nov 1994 08:49:37", "wrong-zone"),
        ("Sun, 06 Nov 1994 08:49:37 GMT\n0", "several-values"),
        ("Sun, 6 Nov 1994 08:49:37 GMT", "invalid"),
        ("Thu, 31 Nov 1994 08:49:37 GMT", "invalid"),
        ("now", "invalid"),
        ("-1", "number"),
        ("", "empty"),
    ] {
        for name in ["date", "expires", "last-modified", "retry-after"] {
            check(name, &[(name, value, key)]);
        }
    }
    check("expires", &[("expires", "0", "number")]);
    check("retry-after", &[("retry-after", "0", "")]);
}

#[test]
fn entity_tags() {
    for (value, key) in [
        (r#""a,b""#, ""),
        (r#"W/"a""#, ""),
        (r#""a…"#, ""),
        ("abc", "unquoted"),
        ("W/abc", "unquoted"),
        (r#"w/"a""#, "lower-case-weak"),
        (r#""a b""#, "forbidden-character"),
        ("\"a\"\nW/\"b\"", "several-values"),
        (r#""a"-gzip"#, "misplaced-quote"),
        (r#"""a"""#, "misplaced-quote"),
        ("", "empty"),
    ] {
        check("etag", &[("etag", value, key)]);
    }
}
