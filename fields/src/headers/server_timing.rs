//! Server-Timing (Server Timing).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("server-timing")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

const SPEC: Reference = spec(
    "Server Timing",
    "https://www.w3.org/TR/server-timing/#the-server-timing-header-field",
);

findings! {
    Mistake BAD_NAME = "server-timing/bad-name", SPEC,
        "Server-Timing with a metric whose name is not a token",
        "A browser cuts the name short or drops the metric.";
    Mistake BAD_PARAMETER = "server-timing/bad-parameter", SPEC,
        "Server-Timing with a parameter that is malformed or needs quotes",
        "A browser cuts the value short or leaves it empty.";
    Warning BAD_DURATION = "server-timing/bad-duration", SPEC,
        "Server-Timing whose dur is not a number",
        "A browser may report the duration as 0.";
}

fn check(value: &[u8], faults: &mut Faults) {
    for metric in members(value) {
        let (name, parameters) = parameterised(metric.text());
        faults.raise_if(!is_token(name.text()), BAD_NAME, name.text());
        for parameter in parameters {
            match parameter.spaced() {
                _ if !parameter.is_spaced_parameter() => {
                    faults.raise(BAD_PARAMETER, parameter.text())
                }
                (name, Some(duration)) if is_one_of(name, &["dur"]) => {
                    let number = str::from_utf8(&unquoted(duration)).map(str::parse::<f64>);
                    faults.raise_if(
                        !matches!(number, Ok(Ok(number)) if number.is_finite()),
                        BAD_DURATION,
                        duration,
                    );
                }
                _ => {}
            }
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (r#"miss, db;dur=53.2, app ; desc = "a, b"; dur="1e3""#, &[]),
            ("db=53", &[BAD_NAME]),
            ("db;desc=Cache Read", &[BAD_PARAMETER]),
            ("db;dur=53ms", &[BAD_DURATION]),
        ],
    );
}
