//! Headers that a status code calls for.

use crate::prelude::*;

findings! {
    Mistake NO_LOCATION = "location/missing", rfc(9110, "15.4"),
        "Redirect without Location",
        "A browser has nowhere to go, so it shows the response's body or an error.";
}

pub(super) const RULES: &[Rule] = &[Rule {
    inputs: &[Input::STATUS, Input::presence("location")],
    findings: FINDINGS,
    check: |values, faults| {
        if let [Value::Number(301..=303 | 307 | 308), Value::Absent] = values {
            faults.raise(NO_LOCATION, b"");
        }
    },
}];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (":status: 301", &[NO_LOCATION]),
            (":status: 301\nlocation: /", &[]),
            (":status: 304", &[]),
        ],
    );
}
