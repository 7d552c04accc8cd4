//! Dates and ages against each other.

use crate::headers::deprecation;
use crate::prelude::*;

findings! {
    Warning NO_DATE = "date/missing", rfc(9110, "6.6.1"),
        "Response without Date",
        "A server with a clock must send it, and a cache has to count the response's age from its arrival.";
    Warning DATE_AHEAD = "date/in-the-future", rfc(9110, "6.6.1"),
        "Date more than a day after the request",
        "Unless the capture's own clock was wrong, caches misjudge how old the response is.";
    Mistake MODIFIED_AFTER_DATE = "last-modified/after-date", rfc(9110, "8.8.2.1"),
        "Last-Modified later than Date",
        "A cache cannot estimate a lifetime from it, and may miss changes made before that time.";
    Warning AGE_IS_A_TIME = "age/unix-time", rfc(9111, "5.1"),
        "Age that is a Unix time instead of a duration",
        "A cache takes the response to be decades old, and so stale.";
    Info DATE_REWRITTEN = "age/date-rewritten", rfc(9111, "4.2.3"),
        "Age of a minute or more beside a Date of this moment",
        "A cache on the way has put its own time in Date, so the lifetime from Expires is counted short.";
    Mistake SUNSET_BEFORE_DEPRECATION = "sunset/before-deprecation", rfc(9745, "4"),
        "Sunset earlier than Deprecation",
        "A client is told that the resource goes away before it is deprecated.";
    Warning SUNSET_PAST = "sunset/past", rfc(8594, "3"),
        "Sunset that has already passed",
        "A client should expect the resource to stop answering at any moment.";
}

/// Captures without a time zone are up to 14 hours out, so only a larger difference is the server's.
const DAY: i64 = 86_400;

/// The least `:time` to believe. Some tools write the start of 1970 for a time that they do not know.
const EARLIEST_CAPTURE: i64 = DAY;

/// When a response was sent, by its Date or else by the capture's clock.
pub fn sent_at(date: Option<i64>, time: Option<i64>) -> Option<i64> {
    date.or(time.filter(|&time| time >= EARLIEST_CAPTURE))
}

pub(super) const RULES: &[Rule] = &[
    rule!(NO_DATE: [Input::STATUS, Input::presence("date")], [Number(200..500), Absent]),
    Rule {
        inputs: &[Input::date("date"), Input::integer(":time")],
        findings: &[DATE_AHEAD],
        check: |values, faults| {
            if let [Number(date), Number(time @ EARLIEST_CAPTURE..)] = *values {
                faults.raise_if(date - DAY > time, DATE_AHEAD, b"");
            }
        },
    },
    Rule {
        inputs: &[Input::date("last-modified"), Input::date("date")],
        findings: &[MODIFIED_AFTER_DATE],
        check: |values, faults| {
            if let [Number(modified), Number(date)] = *values {
                faults.raise_if(modified > date, MODIFIED_AFTER_DATE, b"");
            }
        },
    },
    Rule {
        inputs: &[
            Input::integer("age").only_if(|age| matches!(age, Number(900_000_000..))),
            Input::date("date"),
        ],
        findings: &[AGE_IS_A_TIME],
        check: |values, faults| {
            if let [Number(age), Number(date @ 1_000_000_000..)] = *values {
                faults.raise_if(age.abs_diff(date) < DAY.unsigned_abs(), AGE_IS_A_TIME, b"");
            }
        },
    },
    Rule {
        inputs: &[
            Input::integer("age"),
            Input::date("date"),
            Input::integer(":time"),
        ],
        findings: &[DATE_REWRITTEN],
        check: |values, faults| {
            if let [Number(60..), Number(date), Number(time)] = *values {
                faults.raise_if(date.abs_diff(time) <= 5, DATE_REWRITTEN, b"");
            }
        },
    },
    Rule {
        inputs: &[
            Input::date("sunset"),
            Input::number("deprecation", deprecation::time),
            Input::date("date"),
        ],
        findings: &[SUNSET_BEFORE_DEPRECATION, SUNSET_PAST],
        check: |values, faults| {
            let is_before = |other| matches!((values[0], other), (Number(sunset), Number(time)) if sunset < time);
            faults.raise_if(is_before(values[1]), SUNSET_BEFORE_DEPRECATION, b"");
            faults.raise_if(is_before(values[2]), SUNSET_PAST, b"");
        },
    },
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (":status: 200", &[NO_DATE]),
            (":status: 503", &[]),
            ("date: Sun, 09 Sep 2001 01:46:40 GMT\n:time: 999950000", &[]),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\n:time: 999000000",
                &[DATE_AHEAD],
            ),
            ("date: Sun, 09 Sep 2001 01:46:40 GMT\n:time: 0", &[]),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\nlast-modified: Sun, 09 Sep 2001 01:46:40 GMT",
                &[],
            ),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\nlast-modified: Sun, 09 Sep 2001 01:46:41 GMT",
                &[MODIFIED_AFTER_DATE],
            ),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\nage: 1000000000",
                &[AGE_IS_A_TIME],
            ),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\nage: 600\n:time: 1000000600",
                &[],
            ),
            (
                "date: Sun, 09 Sep 2001 01:46:40 GMT\nage: 600\n:time: 1000000001",
                &[DATE_REWRITTEN],
            ),
            (
                "sunset: Sun, 09 Sep 2001 01:46:40 GMT\ndeprecation: @1000000001",
                &[SUNSET_BEFORE_DEPRECATION],
            ),
            (
                "sunset: Sun, 09 Sep 2001 01:46:40 GMT\ndate: Mon, 10 Sep 2001 00:00:00 GMT",
                &[SUNSET_PAST],
            ),
        ],
    );
}
