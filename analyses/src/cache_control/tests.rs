use super::CacheControl;
use crate::testing::{assert_keys, rows};

#[track_caller]
fn check(table: &str, cases: &[(&str, &[&str])]) {
    for (value, keys) in cases {
        assert_keys(&CacheControl, table, &[("cache-control", value)], keys);
    }
}

#[test]
fn syntax() {
    check(
        "syntax",
        &[
            ("max-age=60, public", &["sf-valid"]),
            ("public; max-age=60", &["sf-valid"]),
            ("public\nmax-age=60", &["sf-valid"]),
            ("Max-Age=60", &["sf-invalid"]),
            ("public,,no-cache", &["sf-invalid"]),
            ("", &["empty"]),
            ("max-age=60, pub…", &["truncated"]),
        ],
    );
}

#[test]
fn a_truncated_value_counts_only_in_syntax() {
    for table in [
        "defined",
        "unrecognised",
        "malformed",
        "by-scheme",
        "no-validator",
    ] {
        check(table, &[("no-cache,, pub…", &[])]);
    }
}

#[test]
fn malformed() {
    check(
        "malformed",
        &[
            (r#"Max-Age=60, no-cache="a; b c""#, &[]),
            ("", &[]),
            ("public; max-age=60", &["semicolon-separator"]),
            ("max-age=60;", &["semicolon-separator"]),
            ("private no-store", &["space-separator"]),
            ("max-age=60 public", &["space-separator"]),
            ("max-age = 60", &["space-around-equals"]),
            ("max-age: 60", &["colon"]),
            ("Cache-Control: max-age=60", &["colon"]),
            (r#""no-cache""#, &["stray-quote"]),
            ("max-age=", &["empty-argument"]),
            ("public,,no-cache", &["empty-member"]),
            ("public,", &["empty-member"]),
            (r#"max-age="60""#, &["quoted-lifetime"]),
            ("{max-age}", &["other"]),
        ],
    );
}

#[test]
fn names() {
    check(
        "defined",
        &[
            ("Max-Age=60, PUBLIC, public", &["max-age", "public"]),
            ("max-age=soon", &["max-age"]),
            ("public; max-age=60", &[]),
            ("private no-store, no-cache", &["no-cache"]),
            (
                r#"no-cache="a, public", must-understand"#,
                &["no-cache", "must-understand"],
            ),
        ],
    );
    check("request", &[("max-stale=0, max-age=0", &["max-stale"])]);
    check(
        "informal",
        &[("pre-check=0, Post-Check=0", &["pre-check", "post-check"])],
    );
    check(
        "unrecognised",
        &[("X-Mine=1, pubic, none", &["x-mine", "none"])],
    );
}

#[test]
fn misspellings_say_what_was_meant() {
    for (value, meant) in [
        ("s-max-age=1", Some("s-maxage")),
        ("maxage=1", Some("max-age")),
        ("max_age=1", Some("max-age")),
        ("NoCache", Some("no-cache")),
        ("pubic", Some("public")),
        ("privat", Some("private")),
        ("must-revaildate", Some("must-revalidate")),
        ("no-store", None),
        ("min-age=1", None),
        ("cache", None),
    ] {
        let rows = rows(&CacheControl, "misspelt", &[("cache-control", value)]);
        let found = rows.first().map(|row| row.labels[0].1.to_string());
        assert_eq!(found.as_deref(), meant, "{value}");
    }
}

#[test]
fn by_content_type_and_scheme() {
    let response = [
        ("cache-control", "public, x"),
        ("content-type", "Text/CSS; charset=x"),
    ];
    for (table, key) in [("by-content-type", "text/css"), ("by-scheme", "https")] {
        let rows = rows(&CacheControl, table, &response);
        assert_eq!(rows[0].key.to_string(), key);
        let directives = rows[0]
            .samples
            .iter()
            .map(|sample| sample.value.to_string());
        assert_eq!(Vec::from_iter(directives), ["public"]);
    }
}

#[test]
fn lifetimes() {
    check(
        "max-age",
        &[
            ("max-age=2147483648", &[]),
            (r#"max-age="60", max-age=060, s-maxage=1"#, &[]),
            ("s-maxage=2147483649", &["overflow"]),
            ("max-age=99999999999999999999999", &["overflow"]),
            ("max-age=1.5", &["decimal"]),
            ("max-age=-1", &["negative"]),
            ("max-age=60s", &["not-a-number"]),
            ("max-age", &["not-a-number"]),
            ("max-age=1, Max-Age=2", &["repeated"]),
            ("max-age=a, max-age=b", &["repeated", "not-a-number"]),
        ],
    );
}

#[test]
fn conflicts() {
    check(
        "conflicts",
        &[
            ("max-age=1, no-store", &["lifetime with no-store"]),
            (r#"s-maxage="1", No-Cache"#, &["lifetime with no-cache"]),
            ("max-age=0, no-store", &[]),
            ("max-age=3600, must-understand, no-store", &[]),
            (
                "s-maxage=60, stale-while-revalidate=600",
                &["s-maxage with stale-while-revalidate"],
            ),
            ("max-age=-1, no-store", &[]),
            (
                "public, private, no-store",
                &["public with private", "public with no-store"],
            ),
            (
                "must-revalidate, stale-if-error=1",
                &["must-revalidate with stale-if-error"],
            ),
            (
                "must-revalidate, stale-while-revalidate=1",
                &["must-revalidate with stale-while-revalidate"],
            ),
            (r#"max-age=1, public, no-cache="a", private="b""#, &[]),
        ],
    );
}

#[test]
fn unnecessary() {
    check(
        "unnecessary",
        &[
            ("max-age=0, no-store", &["zero lifetime with no-store"]),
            ("max-age=0, no-cache", &["zero lifetime with no-cache"]),
            ("public, max-age=1", &["public with lifetime"]),
            ("public, no-cache", &["public with no-cache"]),
            (
                "must-revalidate, no-store",
                &["must-revalidate with no-store"],
            ),
            (
                "must-revalidate, no-cache",
                &["must-revalidate with no-cache"],
            ),
            (r#"must-revalidate, public, no-cache="a""#, &[]),
        ],
    );
}

#[test]
fn no_validator() {
    check(
        "no-validator",
        &[
            (
                "no-cache, must-revalidate",
                &["no-cache", "must-revalidate"],
            ),
            (r#"no-cache="set-cookie""#, &[]),
        ],
    );
    for validator in ["etag", "last-modified"] {
        let response = [("cache-control", "no-cache"), (validator, "x")];
        assert_keys(&CacheControl, "no-validator", &response, &[]);
    }
}

#[test]
fn qualified() {
    check(
        "qualified",
        &[
            (r#"no-cache="a, b", private=c"#, &["no-cache", "private"]),
            ("no-cache, private", &[]),
        ],
    );
}

#[test]
fn summary() {
    check(
        "summary",
        &[
            ("max-age=60, public, foo", &[]),
            ("maxage=1, s-max-age=1", &["misspelt"]),
            ("public; max-age=60", &["malformed"]),
            ("max-age=-1", &["max-age"]),
            ("max-age=1, max-age=2", &["max-age"]),
            ("public, private, nocache", &["conflicts", "misspelt"]),
        ],
    );
    let response = [("cache-control", "maxage=1, s-max-age=1")];
    let row = &rows(&CacheControl, "summary", &response)[0];
    assert_eq!((row.counts.responses, row.top_origins.len()), (1, 1));
    assert_eq!(row.finding, None);
}

#[test]
fn an_absurdly_long_value_counts_only_in_syntax() {
    let value = Vec::from_iter((0..50_000).map(|n| format!("d{n}"))).join(",");
    check("syntax", &[(&value, &["sf-valid"])]);
    check("unrecognised", &[(&value, &[])]);
}
