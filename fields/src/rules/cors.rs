//! CORS headers against each other and the method.

use crate::headers::access_control_allow_origin::CORS;
use crate::prelude::*;

findings! {
    Warning CREDENTIALS_WITH_STAR = "access-control-allow-credentials/with-wildcard", CORS,
        "Access-Control-Allow-Credentials beside Access-Control-Allow-Origin: *",
        "A browser does not accept * for a request with credentials, so that request fails all the same.";
    Warning METHODS_OUTSIDE_PREFLIGHT = "access-control-allow-methods/outside-preflight", CORS,
        "Access-Control-Allow-Methods outside a preflight",
        "A browser reads the field only in the answer to OPTIONS.";
    Warning HEADERS_OUTSIDE_PREFLIGHT = "access-control-allow-headers/outside-preflight", CORS,
        "Access-Control-Allow-Headers outside a preflight",
        "A browser reads the field only in the answer to OPTIONS.";
    Warning MAX_AGE_OUTSIDE_PREFLIGHT = "access-control-max-age/outside-preflight", CORS,
        "Access-Control-Max-Age outside a preflight",
        "A browser reads the field only in the answer to OPTIONS.";
}

const IS_OPTIONS: Input = Input::number(
    ":method",
    |method| // A capture may write `?` for a method that it does not know.
is_token(method).then_some((method == b"OPTIONS").into()),
);

/// A rule that `$header` is only for the answer to a preflight.
macro_rules! preflight_only {
    ($header:literal, $finding:ident) => {
        Rule {
            inputs: &[Input::presence($header), IS_OPTIONS],
            findings: &[$finding],
            check: |values, faults| faults.raise_if(values[1] == Number(0), $finding, b""),
        }
    };
}

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            Input::number("access-control-allow-credentials", |value| {
                Some((value == b"true").into())
            }),
            Input::number("access-control-allow-origin", |value| {
                Some((value == b"*").into())
            }),
        ],
        findings: &[CREDENTIALS_WITH_STAR],
        check: |values, faults| {
            faults.raise_if(
                matches!(values, [Number(1), Number(1)]),
                CREDENTIALS_WITH_STAR,
                b"",
            )
        },
    },
    preflight_only!("access-control-allow-methods", METHODS_OUTSIDE_PREFLIGHT),
    preflight_only!("access-control-allow-headers", HEADERS_OUTSIDE_PREFLIGHT),
    preflight_only!("access-control-max-age", MAX_AGE_OUTSIDE_PREFLIGHT),
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (
                "access-control-allow-credentials: true\naccess-control-allow-origin: *",
                &[CREDENTIALS_WITH_STAR],
            ),
            (
                "access-control-allow-credentials: true\naccess-control-allow-origin: https://a.example",
                &[],
            ),
            (
                ":method: GET\naccess-control-allow-methods: GET",
                &[METHODS_OUTSIDE_PREFLIGHT],
            ),
            (
                ":method: GET\naccess-control-allow-headers: *",
                &[HEADERS_OUTSIDE_PREFLIGHT],
            ),
            (
                ":method: GET\naccess-control-max-age: 5",
                &[MAX_AGE_OUTSIDE_PREFLIGHT],
            ),
            (":method: OPTIONS\naccess-control-max-age: 5", &[]),
            ("access-control-max-age: 5", &[]),
        ],
    );
}
