use headcount_runner::try_out;

use super::Freshness;
use crate::testing::{assert_keys, rows};

type Lines<'a> = &'a [(&'a str, &'a str)];

const CC: &str = "cache-control";
const DATE: (&str, &str) = ("date", "Sat, 01 Feb 2020 12:00:00 GMT");
const IN_AN_HOUR: (&str, &str) = ("expires", "Sat, 01 Feb 2020 13:00:00 GMT");
const MODIFIED: (&str, &str) = ("last-modified", "Wed, 22 Jan 2020 12:00:00 GMT");
const FOUND: (&str, &str) = (":status", "302");

/// Each case is a response and its one row, or `""` for none.
#[track_caller]
fn assert_cases(table: &str, cases: &[(Lines<'_>, &str)]) {
    for &(response, key) in cases {
        let keys = Vec::from_iter(Some(key).filter(|key| !key.is_empty()));
        assert_keys(&Freshness, table, response, &keys);
    }
}

#[test]
fn sources_and_storage() {
    let cases: &[(Lines<'_>, &str, &str, &str)] = &[
        // The response, its source in a private and a shared cache, and why the latter refuses it.
        (&[], "none", "none", ""),
        (&[(":method", "HEAD"), (CC, "")], "none", "none", ""),
        (
            &[(CC, "No-Store, no-cache, max-age=60")],
            "not stored",
            "not stored",
            "no-store",
        ),
        (&[(CC, "no-cache, max-age=60")], "no-cache", "no-cache", ""),
        (
            &[(CC, "no-cache=\"a, b\", max-age=60")],
            "max-age",
            "max-age",
            "",
        ),
        (
            &[(CC, "max-age=soon"), IN_AN_HOUR],
            "max-age",
            "max-age",
            "",
        ),
        (&[(CC, "max-age=1, s-maxage=60")], "max-age", "s-maxage", ""),
        (
            &[(CC, "s-maxage=60"), MODIFIED],
            "heuristic",
            "s-maxage",
            "",
        ),
        (
            &[(CC, "private, max-age=60")],
            "max-age",
            "not stored",
            "private",
        ),
        (
            &[(CC, "private=\"a\", max-age=60")],
            "max-age",
            "max-age",
            "",
        ),
        (&[(CC, "public; max-age=60")], "none", "none", ""),
        (&[("expires", "0"), MODIFIED], "expires", "expires", ""),
        (&[("expires", "")], "expires", "expires", ""),
        (
            &[("pragma", "no-cache"), MODIFIED],
            "heuristic",
            "heuristic",
            "",
        ),
        (
            &[(":status", "404"), ("last-modified", "never")],
            "heuristic",
            "heuristic",
            "",
        ),
        (
            &[FOUND, MODIFIED],
            "not stored",
            "not stored",
            "no permission",
        ),
        (
            &[FOUND, (CC, "no-cache")],
            "not stored",
            "not stored",
            "no permission",
        ),
        (
            &[FOUND, (CC, "no-cache"), ("expires", "0")],
            "no-cache",
            "no-cache",
            "",
        ),
        (
            &[FOUND, (CC, "public"), MODIFIED],
            "heuristic",
            "heuristic",
            "",
        ),
        (
            &[FOUND, (CC, "private"), MODIFIED],
            "heuristic",
            "not stored",
            "private",
        ),
        (&[FOUND, (CC, "s-maxage=60")], "not stored", "s-maxage", ""),
        (
            &[(":status", "101"), (CC, "max-age=60")],
            "not stored",
            "not stored",
            "status",
        ),
        (
            &[(":status", "429"), (CC, "max-age=60")],
            "not stored",
            "not stored",
            "status",
        ),
        (
            &[(CC, "must-understand, no-store, max-age=60")],
            "max-age",
            "max-age",
            "",
        ),
        (
            &[(":status", "299"), (CC, "must-understand, max-age=60")],
            "not stored",
            "not stored",
            "must-understand",
        ),
    ];
    for &(response, private, shared, refusal) in cases {
        assert_cases("lifetime-source", &[(response, private)]);
        assert_cases("shared-lifetime-source", &[(response, shared)]);
        assert_cases("not-stored", &[(response, refusal)]);
        let caches = [("private", private), ("shared", shared)].into_iter();
        let storing = caches.filter(|(_, source)| *source != "not stored");
        assert_keys(
            &Freshness,
            "storable",
            response,
            &Vec::from_iter(storing.map(|(cache, _)| cache)),
        );
    }
}

#[test]
fn what_is_left_out_is_in_no_other_table() {
    for (line, reason) in [
        ((":status", "304"), "304"),
        ((":method", "POST"), "method"),
        ((CC, "max-age=6…"), "truncated"),
    ] {
        let response = [line, IN_AN_HOUR, ("vary", "*"), ("pragma", "no-cache")];
        assert_cases("left-out", &[(&response, reason)]);
        let tables = try_out(&Freshness, &[&response]).unwrap().tables;
        let used = tables.iter().filter(|table| table.of.responses > 0);
        assert_eq!(Vec::from_iter(used.map(|table| &table.id)), ["left-out"]);
    }
}

#[test]
fn declared() {
    assert_cases(
        "declared",
        &[
            (&[(CC, "no-store, max-age=1")], "max-age"),
            (&[(CC, "max-age=1"), IN_AN_HOUR], "max-age and expires"),
            (&[IN_AN_HOUR], "expires"),
            (&[(CC, "public")], "neither"),
        ],
    );
}

#[test]
fn lifetimes() {
    let cases: &[(Lines<'_>, i64, &str, &str)] = &[
        // The response, its lifetime, its bin, and why it is stale on arrival.
        (
            &[(CC, "max-age=60, max-age=5"), IN_AN_HOUR],
            60,
            "≤ 1 minute",
            "",
        ),
        (&[(CC, "max-age=\"61\"")], 61, "≤ 10 minutes", ""),
        (&[(CC, "max-age=31557600")], 31_557_600, "≤ 1 year", ""),
        (
            &[(CC, "max-age=99999999999999999999")],
            1 << 31,
            "> 1 year",
            "",
        ),
        (&[(CC, "max-age=0")], 0, "0", "zero lifetime"),
        (&[(CC, "max-age=-1")], 0, "0", "invalid max-age"),
        (&[DATE, IN_AN_HOUR], 3600, "≤ 1 hour", ""),
        (&[DATE, IN_AN_HOUR, ("expires", "0")], 3600, "≤ 1 hour", ""),
        (
            &[DATE, ("expires", "0"), IN_AN_HOUR],
            0,
            "0",
            "invalid expires",
        ),
        (
            &[DATE, ("expires", "sun feb  2 12:00:00 2020, 0")],
            86_400,
            "≤ 1 day",
            "",
        ),
        (&[(":time", "1580560200"), IN_AN_HOUR], 1800, "≤ 1 hour", ""),
        (&[DATE, ("expires", DATE.1)], 0, "0", "zero lifetime"),
        (
            &[DATE, ("expires", MODIFIED.1)],
            0,
            "0",
            "expires before date",
        ),
        (
            &[DATE, ("expires", "Sat, 01 Feb 2020 13:00:00 UTC")],
            0,
            "0",
            "invalid expires",
        ),
        (
            &[(CC, "max-age=60"), ("age", "59, 70")],
            60,
            "≤ 1 minute",
            "",
        ),
        (
            &[(CC, "max-age=60"), ("age", "60")],
            60,
            "≤ 1 minute",
            "age",
        ),
        (
            &[(CC, "max-age=60"), ("age", "99999999999999999999")],
            60,
            "≤ 1 minute",
            "age",
        ),
        (&[(CC, "max-age=60"), ("age", "70.5")], 60, "≤ 1 minute", ""),
    ];
    for &(response, seconds, bin, staleness) in cases {
        assert_cases("lifetime-histogram", &[(response, bin)]);
        assert_cases("stale-on-arrival", &[(response, staleness)]);
        let rows = rows(
            &Freshness,
            "lifetime-by-type",
            &[response, &[(":type", "css")]].concat(),
        );
        let medians = rows
            .iter()
            .map(|row| (row.key.to_string(), row.percentiles.as_ref().unwrap().p50));
        assert_eq!(
            Vec::from_iter(medians),
            [
                ("(all)".into(), seconds.into()),
                ("css".into(), seconds.into())
            ]
        );
    }
    assert_cases(
        "lifetime-histogram",
        &[
            (&[IN_AN_HOUR], ""),
            (&[(CC, "no-cache, max-age=60")], ""),
            (&[DATE, MODIFIED], ""),
        ],
    );
    assert_cases(
        "heuristic-histogram",
        &[
            (&[DATE, MODIFIED], "≤ 1 day"),
            (
                &[DATE, ("last-modified", "Wed, 22 Jan 2020 11:59:50 GMT")],
                "≤ 1 week",
            ),
            (&[DATE, ("last-modified", IN_AN_HOUR.1)], "0"),
            (&[DATE, ("last-modified", "never")], ""),
        ],
    );
}

#[test]
fn validators() {
    assert_cases(
        "validators",
        &[
            (&[("etag", "\"a\""), MODIFIED], "strong"),
            (&[("etag", "W/\"a\"")], "weak"),
            (&[("etag", "a"), MODIFIED], "invalid etag"),
            (&[("etag", "\"a…")], "truncated"),
            (&[MODIFIED], "date only"),
            (&[("last-modified", "never")], "none"),
            (&[], "none"),
        ],
    );
}

#[test]
fn vary() {
    let response = [
        ("vary", "Accept-Encoding,COOKIE, a b"),
        ("vary", "*, cookie"),
    ];
    assert_keys(
        &Freshness,
        "vary",
        &response,
        &["accept-encoding", "cookie", "(invalid)", "*"],
    );
    assert_keys(&Freshness, "vary-defeats", &response, &["cookie", "*"]);
    assert_cases(
        "vary-defeats",
        &[
            (&[("vary", "User-Agent")], "user-agent"),
            (&[("vary", "Referer")], "referer"),
            (&[("vary", "Authorization")], "authorization"),
            (&[("vary", "*"), (CC, "no-store")], ""),
            (&[("vary", "cookie, us…")], ""),
        ],
    );
}

#[test]
fn cookies() {
    for (cache_control, fate) in [
        ("max-age=60", "reused"),
        ("max-age=0, s-maxage=60", "reused"),
        ("max-age=60, no-cache=\"set-cookie2\"", "reused"),
        ("max-age=60, no-cache=\"a, Set-Cookie\"", "withheld"),
        ("max-age=60, private=set-cookie", "withheld"),
        ("public", "no lifetime"),
        ("no-cache", "validated"),
        ("max-age=60, s-maxage=0", "validated"),
        ("private, max-age=60", "not stored"),
    ] {
        assert_cases(
            "set-cookie",
            &[(&[(CC, cache_control), ("set-cookie", "a=b")], fate)],
        );
    }
    assert_cases("set-cookie", &[(&[(CC, "max-age=60")], "")]);
    assert_cases(
        "set-cookie",
        &[(&[MODIFIED, ("set-cookie", "a=b")], "heuristic")],
    );
    let table = super::tables::SET_COOKIE.table();
    assert_eq!(table.evidence(b"heuristic")[0], "set-cookie");
}

#[test]
fn pragma() {
    let no_cache = ("pragma", "No-Cache");
    assert_cases(
        "pragma",
        &[
            (&[no_cache], "no-cache alone"),
            (&[no_cache, (CC, "private")], "no-cache alone"),
            (
                &[no_cache, (CC, "no-store, max-age=60")],
                "no-cache repeated",
            ),
            (&[no_cache, (CC, "max-age=0")], "no-cache repeated"),
            (&[no_cache, (CC, "max-age=60")], "no-cache against max-age"),
            (&[("pragma", "public")], "other"),
        ],
    );
}

#[test]
fn fields_for_cdns() {
    for (value, key) in [
        ("max-age=600", "lifetime"),
        ("s-maxage=600, no-store=?0", "lifetime"),
        ("Max-Age=600", "ignored"),
        ("", "ignored"),
        ("max-age=1.5", "invalid lifetime"),
        ("max-age=\"600\"", "invalid lifetime"),
        ("max-age=-1", "invalid lifetime"),
        ("max-age=600, private", "not stored"),
        ("max-age=600, no-cache", "no-cache"),
        ("none", "no lifetime"),
    ] {
        let response = [("cdn-cache-control", value)];
        assert_cases("cdn-cache-control", &[(&response, key)]);
    }
    let value = "Max-Age=30+60, no-store;edge, content=\"ESI/1.0 X/1\", a b";
    let (response, table) = ([("surrogate-control", value)], "surrogate-control");
    let keys = ["max-age", "no-store", "content", "(invalid)"];
    assert_keys(&Freshness, table, &response, &keys);
}

#[test]
fn a_cookie_is_not_reused_if_no_request_matches() {
    let response = [
        ("set-cookie", "a=1"),
        ("cache-control", "max-age=60"),
        ("vary", "*"),
    ];
    assert_keys(&Freshness, "set-cookie", &response, &["validated"]);
}
