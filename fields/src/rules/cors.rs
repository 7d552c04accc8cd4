//! CORS headers against each other and the method.

use crate::headers::access_control_allow_origin::CORS;
use crate::prelude::*;

/// How a browser decides whether a page may read a response.
pub const CORS_CHECK: Reference = spec(
    "Fetch, CORS check",
    "https://fetch.spec.whatwg.org/#cors-check",
);

findings! {
    Warning CREDENTIALS_WITH_STAR = "access-control-allow-credentials/with-wildcard", CORS,
        "Access-Control-Allow-Credentials beside Access-Control-Allow-Origin: *",
        "A browser does not accept * for a request with credentials, so that request fails all the same.";
    Warning NULL_WITH_CREDENTIALS = "access-control-allow-origin/null-with-credentials", CORS_CHECK,
        "Access-Control-Allow-Origin: null with credentials",
        "Any site can read the response to a request with credentials, from a sandboxed frame.";
    Warning CREDENTIALS_WITHOUT_ORIGIN = "access-control-allow-credentials/without-origin", CORS_CHECK,
        "Access-Control-Allow-Credentials without an allowed origin",
        "No origin is allowed, so allowing credentials does nothing.";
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

/// A capture may write `?` for a method that it does not know.
const IS_OPTIONS: Input = Input::number(":method", |method| {
    is_token(method).then_some((method == b"OPTIONS").into())
});

const ANY_ORIGIN: i64 = 1;
const NULL_ORIGIN: i64 = 2;

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            Input::number("access-control-allow-credentials", |value| {
                Some((value == b"true").into())
            }),
            Input::number("access-control-allow-origin", |value| match value {
                b"*" => Some(ANY_ORIGIN),
                b"null" => Some(NULL_ORIGIN),
                _ => None,
            }),
        ],
        findings: &[
            CREDENTIALS_WITH_STAR,
            NULL_WITH_CREDENTIALS,
            CREDENTIALS_WITHOUT_ORIGIN,
        ],
        check: |values, faults| match values {
            [Number(1), Number(ANY_ORIGIN)] => faults.raise(CREDENTIALS_WITH_STAR, b""),
            [Number(1), Number(NULL_ORIGIN)] => faults.raise(NULL_WITH_CREDENTIALS, b""),
            [Number(1), Absent] => faults.raise(CREDENTIALS_WITHOUT_ORIGIN, b""),
            _ => {}
        },
    },
    rule!(METHODS_OUTSIDE_PREFLIGHT:
        [Input::presence("access-control-allow-methods"), IS_OPTIONS], [_, Number(0)]),
    rule!(HEADERS_OUTSIDE_PREFLIGHT:
        [Input::presence("access-control-allow-headers"), IS_OPTIONS], [_, Number(0)]),
    rule!(MAX_AGE_OUTSIDE_PREFLIGHT:
        [Input::presence("access-control-max-age"), IS_OPTIONS], [_, Number(0)]),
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
            (
                "access-control-allow-credentials: true\naccess-control-allow-origin: null",
                &[NULL_WITH_CREDENTIALS],
            ),
            (
                "access-control-allow-credentials: true",
                &[CREDENTIALS_WITHOUT_ORIGIN],
            ),
            (":method: OPTIONS\naccess-control-max-age: 5", &[]),
            ("access-control-max-age: 5", &[]),
        ],
    );
}
