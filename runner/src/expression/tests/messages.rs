//! The errors, notes and advice about what was typed.

use super::file_of;
use crate::expression::Parsed;
use crate::{Dataset, Query};

#[test]
fn a_header_s_abbreviation_is_spelt_out() {
    let file = file_of(&["sts: a\ncontent-security-policy: script-src a"]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (typed, meant) in [
        ("hsts", "strict-transport-security"),
        ("csp.script-src", "content-security-policy.script-src"),
    ] {
        let notes = dataset.top(typed, &Query::new()).unwrap().notes.concat();
        assert!(notes.contains(&format!("Did you mean {meant}?")), "{notes}");
    }
}

#[test]
fn count_advises_on_a_slip_that_matches_nothing() {
    let file = file_of(&["server: nginx", "etag: \"a\""]);
    let conditions = ["server=nginx OR server=Apache", "etag=\"a\"", "server=IIS"];
    let dataset = Dataset::open([file.path()]).unwrap();
    assert_eq!(
        dataset.count(conditions, &Query::new()).unwrap().advice,
        [
            "No response meets server=nginx OR server=Apache; write `and`, `or` and `not` in lower case."
        ]
    );
}

#[test]
fn count_notes_a_condition_that_is_unlikely_to_be_meant() {
    let file = file_of(&[":main: true\nvary: origin", ":main: false\n:cdn: a"]);
    let dataset = Dataset::open([file.path()]).unwrap();
    let presence =
        "The filter :main tests only whether the field is there, and keeps every response.";
    let literal =
        "What follows an operator is literal text, so :origin there is not the field's value.";
    for (condition, responses, notes) in [
        (":main", 2, &[presence][..]),
        (":main=true", 1, &[]),
        (":cdn", 1, &[]),
        ("vary=:origin", 0, &[literal]),
        (":main=true and :host!=:Origin", 1, &[literal]),
        ("vary=origin", 1, &[]),
    ] {
        let report = dataset.count([condition], &Query::new()).unwrap();
        assert_eq!(
            report.tables[0].rows[0].counts.responses, responses,
            "{condition}"
        );
        assert_eq!(report.notes, notes, "{condition}");
        assert_eq!(
            report.advice.concat().contains(":main=true"),
            condition == ":main"
        );
    }
}

#[test]
fn mistakes_are_explained() {
    for (text, expected) in [
        (":staus=200", "did you mean `:status`?"),
        (
            "etag and :lifetme",
            "at character 10, “:lifetme”: there is no pseudo-field `:lifetme`; did you mean `:lifetime`?",
        ),
        ("member(vary)", "did you mean `members`?"),
        (":finding=etag/unqouted", "did you mean `etag/unquoted`?"),
        (":status=2xx", "is a number"),
        ("date<yesterday", "is a time"),
        (
            "age > cache-control.max-age",
            "`FIELD - cache-control.max-age > 0`",
        ),
        ("content-length != :bytes", "subtract"),
        ("expires<Date", "subtract"),
        ("cache-control.max-age > 1 day", "such as 60, 1d"),
        (
            "content-length>1M",
            "1m for a minute, 1MB for a megabyte, 30d for a month",
        ),
        ("cache-control.max-age=1 M", "M is ambiguous"),
        ("x>1.5M", "M is ambiguous"),
        (":bytes / 1M", "at character 10, “1M”: the unit M"),
        (":bytes>1d", "is in bytes"),
        ("content-length=1m", "is in bytes"),
        ("cache-control.max-age>1kB", "is in seconds"),
        ("date - last-modified > 1kB", "is in seconds"),
        ("expires>1d", "is a time"),
        (":rank<=1m", "without a unit"),
        (":date>=2022", "is a time"),
        ("last-modified<20200101", "is a time"),
        (":finding=nothing/like-it", "there is no finding"),
        ("age=>60", "write >="),
        (":status=< 399", "write <="),
        (":status=200 AND etag", "lower case"),
        (":status='200'", "quotes"),
        ("=1", "field name is missing"),
        ("etag and", "at the end: a field name is missing"),
        ("!server=x", "use != or !~"),
        ("server~(", "unclosed group"),
        ("server like x", "expected `and`"),
        ("(etag", "`)` is missing"),
        ("etag)", "closes nothing"),
        ("age -1", "a space on each side"),
        ("server=`a", "never closed"),
        ("members(expires)", "has no members"),
        ("lines(:status)", "only a header has lines"),
        ("lines(link.rel)", "only a header has lines"),
        ("extract(server)", "in backticks"),
        ("sum(age)", "--per"),
        (&"(".repeat(10_000), "limit of 32 levels"),
        (&"not ".repeat(100), "limit of 32 levels"),
        (&["age"; 100].join(" + "), "limit of 32 levels"),
        (&["a~b"; 33].join(" or "), "limit of 32 regular expressions"),
        (&"a".repeat(20_000), "limit of 16384 bytes"),
    ] {
        let error = Parsed::new("--where", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}
