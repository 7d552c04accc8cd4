//! Security headers against the origin that sent them, and against each other.

use crate::headers::content_security_policy::Policies;
use crate::headers::{cross_origin_embedder_policy, cross_origin_opener_policy, x_frame_options};
use crate::origin::{is_ip_address, is_local};
use crate::prelude::*;

findings! {
    Mistake HSTS_OVER_HTTP = "strict-transport-security/over-http", rfc(6797, "7.2"),
        "Strict-Transport-Security over HTTP",
        "A browser ignores the field unless it comes over HTTPS.";
    Warning HSTS_FROM_ADDRESS = "strict-transport-security/ip-address", rfc(6797, "8.1.1"),
        "Strict-Transport-Security from an IP address",
        "A browser keeps no policy for an IP address.";
    Warning OPENER_OVER_HTTP = "cross-origin-opener-policy/over-http", cross_origin_opener_policy::DEFINITION,
        "Cross-Origin-Opener-Policy over HTTP",
        "A browser ignores the field outside a secure context.";
    Warning EMBEDDER_OVER_HTTP = "cross-origin-embedder-policy/over-http", cross_origin_embedder_policy::DEFINITION,
        "Cross-Origin-Embedder-Policy over HTTP",
        "A browser ignores the field outside a secure context.";
    Warning OVERRIDDEN_BY_LOOSER = "x-frame-options/overridden-by-looser", x_frame_options::DEFINITION,
        "X-Frame-Options overridden by a looser frame-ancestors",
        "frame-ancestors wins, and allows framing that this field forbids.";
}

const HTTP: Input = Input::number(":scheme", |scheme| (scheme != b"https").then_some(1));
const REMOTE: Input = Input::number(":host", |host| (!is_local(host)).then_some(1));

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            Input::presence("strict-transport-security"),
            HTTP,
            Input::number(":host", |host| is_ip_address(host).then_some(1)),
        ],
        findings: &[HSTS_OVER_HTTP, HSTS_FROM_ADDRESS],
        check: |values, faults| match values {
            [_, Value::Number(_), _] => faults.raise(HSTS_OVER_HTTP, b""),
            [_, _, Value::Number(_)] => faults.raise(HSTS_FROM_ADDRESS, b""),
            _ => {}
        },
    },
    rule!(OPENER_OVER_HTTP:
        [Input::presence("cross-origin-opener-policy"), HTTP, REMOTE], [_, Number(_), Number(_)]),
    rule!(EMBEDDER_OVER_HTTP:
        [Input::presence("cross-origin-embedder-policy"), HTTP, REMOTE], [_, Number(_), Number(_)]),
    Rule {
        inputs: &[
            Input::number("x-frame-options", |value| {
                Some(x_frame_options::parse(value, &mut Faults::default()).ok()? as i64)
            }),
            Input::number("content-security-policy", |value| {
                Some(Policies::ancestors_in(value)? as i64)
            }),
        ],
        findings: &[OVERRIDDEN_BY_LOOSER],
        check: |values, faults| {
            if let [Value::Number(own), Value::Number(policy)] = values {
                faults.raise_if(policy < own, OVERRIDDEN_BY_LOOSER, b"");
            }
        },
    },
];

#[test]
fn cases() {
    let from = |scheme: &str, host: &str| {
        let headers = "strict-transport-security: a\ncross-origin-opener-policy: a\ncross-origin-embedder-policy: a";
        format!(":scheme: {scheme}\n:host: {host}\n{headers}")
    };
    let framed = |ancestors: &str| {
        format!("x-frame-options: SAMEORIGIN\ncontent-security-policy: frame-ancestors {ancestors}")
    };
    assert_rules(
        RULES,
        &[
            (&from("https", "a.example"), &[]),
            (&from("https", "192.0.2.1"), &[HSTS_FROM_ADDRESS]),
            (&from("http", "localhost"), &[HSTS_OVER_HTTP]),
            (
                &from("http", "a.example"),
                &[HSTS_OVER_HTTP, OPENER_OVER_HTTP, EMBEDDER_OVER_HTTP],
            ),
            (&framed("'self'"), &[]),
            (&framed("'self' a.example"), &[OVERRIDDEN_BY_LOOSER]),
        ],
    );
}
