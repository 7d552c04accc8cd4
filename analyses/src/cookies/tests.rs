use super::Cookies;
use crate::testing::{assert_keys, rows};

const DATE: (&str, &str) = ("date", "Sat, 01 Jan 2000 00:00:00 GMT");

#[track_caller]
fn check_from(url: &str, table: &str, cases: &[(&str, &[&str])]) {
    for (line, keys) in cases {
        let response = [
            (":url", url),
            (":party", "third"),
            DATE,
            ("set-cookie", line),
        ];
        assert_keys(&Cookies, table, &response, keys);
    }
}

#[track_caller]
fn check(table: &str, cases: &[(&str, &[&str])]) {
    check_from("https://www.example.co.uk/", table, cases);
}

#[test]
fn outcome() {
    check(
        "outcome",
        &[
            ("a=1", &["accepted"]),
            ("a=1; Expires=Sun, 02 Jan 2000 00:00:00 GMT", &["accepted"]),
            ("a=; Max-Age=0", &["deletion"]),
            ("a=; Max-Age=0; SameSite=None", &["rejected"]),
            ("a=1\n__Host-b=2", &["accepted", "rejected"]),
            ("a=1; Path=/, b=2; Secure", &["comma-joined"]),
            ("a=1; Sec…", &["truncated"]),
        ],
    );
}

#[test]
fn attributes() {
    check(
        "attributes",
        &[
            ("secure=httponly", &["no samesite"]),
            (
                "a=1;SECURE ; httpOnly=false;partitioned;samesite = NONE",
                &["secure", "httponly", "partitioned", "samesite=none"],
            ),
            ("a=1; SameSite=Lax; SameSite=Strict", &["samesite=strict"]),
            ("a=1; SameSite=Lax; SameSite=yes", &["no samesite"]),
            (
                "__host-a=1; SameSite=Lax; Path=/",
                &["__Host-", "samesite=lax", "path"],
            ),
            (
                "__Secure-a=1; Domain=x; Max-Age=1; Expires=1 Jan 99 0:0:0",
                &["__Secure-", "no samesite", "domain", "max-age", "expires"],
            ),
            (
                "__Secure_a=1; Domain=.; Path=x; Max-Age=x; Expires=0",
                &["no samesite"],
            ),
            ("a=1; Secure…", &[]),
        ],
    );
}

#[test]
fn rejected() {
    let sized = |size: usize| format!("a = {} ; Path=/", "v".repeat(size - 1));
    check(
        "rejected",
        &[
            ("", &["empty"]),
            ("=; Secure", &["empty"]),
            ("a=", &[]),
            ("value", &[]),
            (&sized(4096), &[]),
            (&sized(4097), &["too-large"]),
            ("a\x01=1", &["control-character"]),
            ("a=1; Path=/\x7f", &["control-character"]),
            ("a=1;\tPath=/", &[]),
            ("a=1; Domain=.Example.CO.uk", &[]),
            ("a=1; Domain=www.example.co.uk", &[]),
            ("a=1; Domain=other.example; Domain=", &[]),
            ("a=1; Domain=ample.co.uk", &["domain-mismatch"]),
            ("a=1; Domain=a.www.example.co.uk", &["domain-mismatch"]),
            ("a=1; Domain=example.co.uk:443", &["domain-mismatch"]),
            ("a=1; Domain=co.uk", &["public-suffix"]),
            ("a=1; Domain=.uk", &["public-suffix"]),
            ("a=1; SameSite=None", &["samesite-none-without-secure"]),
            ("a=1; Partitioned", &["partitioned-without-secure"]),
            ("a=1; SameSite=None; Partitioned; Secure", &[]),
            ("__SECURE-a=1", &["secure-prefix-without-secure"]),
            ("__Secure-a=1; Secure; Domain=example.co.uk", &[]),
            ("__Host-a=1; Secure; Path=/", &[]),
            ("__Http-a=1; Secure", &["http-prefix-without-httponly"]),
            (
                "__Host-Http-b=1; Secure; Path=/",
                &["http-prefix-without-httponly"],
            ),
            ("__Host-a=1; Path=/", &["host-prefix-without-secure"]),
            (
                "__Host-a=1; Secure; Path=/; Domain=www.example.co.uk",
                &["host-prefix-with-domain"],
            ),
            ("__Host-a=1; Secure", &["host-prefix-without-root-path"]),
            (
                "__Host-a=1; Secure; Path=/; Path=/a",
                &["host-prefix-without-root-path"],
            ),
        ],
    );
}

#[test]
fn rejection_depends_on_the_sender() {
    for (url, line, keys) in [
        (
            "http://a.example/",
            "a=1; Secure",
            &["secure-over-http"][..],
        ),
        (
            "http://localhost:8000/",
            "a=1; Secure; Domain=localhost",
            &[],
        ),
        ("http://127.0.0.1/", "a=1; Secure; Domain=127.0.0.1", &[]),
        (
            "http://192.0.2.1/",
            "a=1; Domain=0.2.1",
            &["domain-mismatch"],
        ),
        (
            "https://me.github.io/",
            "a=1; Domain=github.io",
            &["public-suffix"],
        ),
        ("https://github.io/", "a=1; Domain=github.io", &[]),
    ] {
        check_from(url, "rejected", &[(line, keys)]);
    }
}

#[test]
fn mistakes() {
    let long = |length: usize| format!("a=1; Path={}", "/".repeat(length));
    check(
        "mistakes",
        &[
            ("a=1; Path=/; Priority=High; Secure=true;;", &[]),
            ("a=1; Expires=Session", &["invalid-expires"]),
            (r#"a=1; Max-Age="1""#, &["invalid-max-age"]),
            ("a=1; Max-Age=-", &["invalid-max-age"]),
            ("a=1; Path=a", &["invalid-path"]),
            ("a=1; SameSite", &["invalid-samesite"]),
            ("a=1; Secure=False", &["flag-set-to-false"]),
            (&long(1024), &[]),
            (&long(1025), &["attribute-too-long"]),
            ("a=1; Http-Only", &["misspelt-attribute"]),
            ("a=1; b=2", &["unknown-attribute"]),
            ("a=1; Version=1", &["obsolete-attribute"]),
            ("a=1; Secure; secure", &["repeated-attribute"]),
            ("HttpOnly; Secure", &["no-name"]),
        ],
    );
}

#[test]
fn cross_site() {
    check(
        "cross-site",
        &[
            ("a=1", &["blocked-by-default"]),
            ("a=1; SameSite=Lax", &["blocked-by-samesite"]),
            ("a=1; SameSite=None; Secure", &["unpartitioned"]),
            ("a=1; SameSite=None; Secure; Partitioned", &["partitioned"]),
            ("a=1; SameSite=None", &[]),
        ],
    );
}

#[test]
fn lifetimes() {
    check(
        "lifetimes",
        &[
            ("a=1", &["session"]),
            ("a=1; Expires=never", &["session"]),
            ("a=1; Max-Age=-1", &["expired"]),
            ("a=1; Expires=1 Jan 2000 0:0:0", &["expired"]),
            (
                "a=1; Max-Age=3600; Expires=1 Jan 1970 0:0:0",
                &["up to 1 hour"],
            ),
            ("a=1; Max-Age=3601; Max-Age=x", &["up to 1 day"]),
            ("a=1; Max-Age=34560000", &["up to 400 days"]),
            ("a=1; Expires=4 Feb 2001 0:0:0", &["up to 400 days"]),
            ("a=1; Expires=4 Feb 2001 0:0:1", &["over 400 days"]),
            ("a=1; Max-Age=99999999999999999999", &["over 400 days"]),
        ],
    );
}

#[test]
fn expires_is_measured_from_date_or_else_from_the_capture() {
    let cookie = ("set-cookie", "a=1; Expires=1 Jan 2000 0:1:0");
    let day_before = (":time", "946598460");
    for (response, key) in [
        (&[cookie, DATE, day_before][..], "up to 1 hour"),
        (&[cookie, ("date", "today"), day_before], "up to 1 day"),
        (&[cookie], "unknown"),
    ] {
        assert_keys(&Cookies, "lifetimes", response, &[key]);
    }
}

#[test]
fn each_cookie_adds_to_sums_and_percentiles() {
    let response = [
        (":party", "first"),
        (
            "set-cookie",
            "a=1; Secure; Secure\nbb=22; Secure; Max-Age=9\nccc=333",
        ),
    ];
    let row = |table, key: &str| {
        let mut rows = rows(&Cookies, table, &response).into_iter();
        rows.find(|row| row.key.to_string() == key).unwrap()
    };
    let secure = row("attributes-first-party", "secure");
    assert_eq!((secure.counts.responses, secure.sum), (1, Some(2.into())));
    assert_eq!(row("senders", "first party").sum, Some(3.into()));
    let sizes = row("sizes", "all").percentiles.unwrap();
    assert_eq!([sizes.min, sizes.p50, sizes.max], [2, 4, 6]);
    assert_eq!(
        row("lifetime-percentiles", "all").percentiles.unwrap().min,
        9
    );
    for table in ["attributes-third-party", "cross-site"] {
        assert_keys(&Cookies, table, &response, &[]);
    }
}

#[test]
fn only_the_first_hundred_unknown_attributes_are_checked_for_misspellings() {
    let after = |unknown| format!("a=1{}; Secur", "; x".repeat(unknown));
    check(
        "mistakes",
        &[
            (&after(99), &["unknown-attribute", "misspelt-attribute"]),
            (&after(100), &["unknown-attribute"]),
        ],
    );
}
