//! What `top` and `stats` make of an expression.

use super::file_of;
use crate::{Dataset, Query};

#[test]
fn stats_of_a_header_describes_its_numbers_and_not_its_presence() {
    let file = file_of(&[
        "x-xss-protection: 0",
        "x-xss-protection: 0",
        "x-xss-protection: 1",
        "x-xss-protection: 1; mode=block",
        "server: nginx",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    let report = dataset.stats("x-xss-protection", None, &Query::new());
    let row = &report.unwrap().tables[0].rows[0];
    assert_eq!(row.counts.responses, 3);
    assert_eq!(row.sum, Some(headcount_report::Number::Integer(1)));
}

#[test]
fn what_is_never_a_number_is_added_up_as_1_or_0() {
    let file = file_of(&[
        ":page: a\n:cdn: Fastly\ncache-control: no-store\nserver: a\n:main: true",
        ":page: a\ncache-control: max-age=5\n:main: false",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (text, sum) in [
        (":cdn", 1),
        (":product", 1),
        ("cache-control.no-store", 1),
        ("cache-control", 2),
        ("cache-control.max-age", 5),
        (":main", 1),
    ] {
        let per = Some(crate::Per::Page);
        let report = dataset.stats(&format!("sum({text})"), per, &Query::new());
        assert_eq!(
            report.unwrap().tables[0].rows[0].sum,
            Some(sum.into()),
            "{text}"
        );
    }
}

#[test]
fn distinct_values_are_counted_across_the_responses_of_a_page() {
    let file = file_of(&[
        ":page: a\nserver: x\nvary: b, c",
        ":page: a\nserver: x\nvary: c, d, d",
        ":page: a\nserver: y",
        ":page: b\nserver: x",
        ":page: c\nvary: b",
    ]);
    let dataset = Dataset::open([file.path()]).unwrap();
    for (values, expected) in [("server", [0, 1, 2, 3]), ("members(vary)", [0, 1, 3, 4])] {
        let text = format!("count(distinct({values}))");
        let report = dataset.stats(&text, Some(crate::Per::Page), &Query::new());
        let row = &report.unwrap().tables[0].rows[0];
        let found = row.percentiles.as_ref().unwrap();
        let found = [found.min, found.p50, found.max, row.sum.unwrap()];
        assert_eq!(
            found,
            expected.map(headcount_report::Number::Integer),
            "{text}"
        );
    }
}

#[test]
fn a_line_that_a_capture_took_for_a_header_has_no_name() {
    let file = file_of(&["server: a\nid=1; expires=mon, 01-jan-2001 00: 00:00 GMT"]);
    let report = Dataset::open([file.path()])
        .unwrap()
        .top(":name", &Query::new());
    let names = report
        .unwrap()
        .tables
        .remove(0)
        .rows
        .into_iter()
        .map(|row| row.key);
    assert_eq!(Vec::from_iter(names), [b"server"[..].into()]);
}
