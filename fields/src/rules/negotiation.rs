//! Vary and client hints against what is negotiated.

use crate::headers::{content_encoding, critical_ch, vary};
use crate::prelude::*;

findings! {
    Warning CODING_WITHOUT_VARY = "content-encoding/without-vary", rfc(9110, "12.5.5"),
        "Content-Encoding without Vary: Accept-Encoding",
        "A shared cache may give the compressed content to a client that cannot decode it.";
    Mistake DICTIONARY_WITHOUT_VARY = "content-encoding/dictionary-without-vary", rfc(9842, "6.2"),
        "Content-Encoding with a dictionary, without Vary: Available-Dictionary",
        "A cache may give the content to a client that has another dictionary, and cannot decode it.";
    Info ORIGIN_WITHOUT_VARY = "access-control-allow-origin/without-vary", CACHES,
        "Access-Control-Allow-Origin for one origin, without Vary: Origin",
        "If the value depends on who asks, a cache gives it to other origins, whose requests then fail.";
    Warning CRITICAL_NOT_ACCEPTED = "critical-ch/not-in-accept-ch", critical_ch::SPEC,
        "Critical-CH with a hint that Accept-CH lacks",
        "A browser asks again only for hints that Accept-CH names too.";
}

const CACHES: Reference = spec(
    "Fetch, CORS protocol and HTTP caches",
    "https://fetch.spec.whatwg.org/#cors-protocol-and-http-caches",
);

const COMPRESSED: i64 = 1;
const WITH_DICTIONARY: i64 = 2;
const CODING: Input = Input::number("content-encoding", |value| {
    let kind = |coding: Member<'_>| match content_encoding::known(coding.text())? {
        "dcb" | "dcz" => Some(WITH_DICTIONARY),
        name => content_encoding::COMPRESSING
            .contains(&name)
            .then_some(COMPRESSED),
    };
    members(value).filter_map(kind).max()
});
/// Whether a shared cache may reuse the response without asking the origin.
const IS_SHARED: Input = Input::number("cache-control", |value| {
    let forbids =
        |directive: Member<'_>| is_one_of(directive.text(), &["no-store", "no-cache", "private"]);
    Some((!members(value).any(forbids)).into())
});
const IS_GET: Input = Input::number(":method", |method| Some((method == b"GET").into()));

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[
            CODING,
            Input::text("vary").with_every_line(),
            IS_SHARED,
            Input::STATUS,
            IS_GET,
        ],
        findings: &[CODING_WITHOUT_VARY, DICTIONARY_WITHOUT_VARY],
        check: |values, faults| {
            if let [
                Number(coding),
                vary @ (Absent | Text(_)),
                Absent | Number(1),
                Number(200),
                Number(1),
            ] = *values
            {
                let lacks = |name| !vary::covers(vary.text().unwrap_or_default(), name);
                faults.raise_if(lacks("accept-encoding"), CODING_WITHOUT_VARY, b"");
                faults.raise_if(
                    coding == WITH_DICTIONARY && lacks("available-dictionary"),
                    DICTIONARY_WITHOUT_VARY,
                    b"",
                );
            }
        },
    },
    Rule {
        inputs: &[
            Input::number("access-control-allow-origin", |value| {
                Some(is_origin(value).into())
            }),
            Input::number("vary", |value| Some(vary::covers(value, "origin").into()))
                .with_every_line(),
            IS_SHARED,
            IS_GET,
        ],
        findings: &[ORIGIN_WITHOUT_VARY],
        check: |values, faults| {
            if let [Number(1), Absent | Number(0), Absent | Number(1), Number(1)] = values {
                faults.raise(ORIGIN_WITHOUT_VARY, b"");
            }
        },
    },
    Rule {
        inputs: &[
            Input::text("critical-ch"),
            Input::text("accept-ch").with_every_line(),
        ],
        findings: &[CRITICAL_NOT_ACCEPTED],
        check: |values, faults| {
            if let [Text(critical), accepted @ (Absent | Text(_))] = *values {
                let accepted = members(accepted.text().unwrap_or_default());
                let accepted =
                    foldhash::HashSet::from_iter(accepted.map(|hint| lower(hint.text())));
                check_members(
                    critical,
                    |hint| accepted.contains(&*lower(hint)),
                    CRITICAL_NOT_ACCEPTED,
                    faults,
                );
            }
        },
    },
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (
                ":status: 200\n:method: GET\ncontent-encoding: gzip",
                &[CODING_WITHOUT_VARY],
            ),
            (":status: 200\n:method: POST\ncontent-encoding: gzip", &[]),
            (
                ":status: 200\n:method: GET\ncontent-encoding: br\nvary: *",
                &[],
            ),
            (
                ":status: 200\n:method: GET\ncontent-encoding: br\ncache-control: private",
                &[],
            ),
            (
                ":status: 200\n:method: GET\ncontent-encoding: dcb\nvary: Accept-Encoding",
                &[DICTIONARY_WITHOUT_VARY],
            ),
            (
                ":method: GET\naccess-control-allow-origin: https://a.example",
                &[ORIGIN_WITHOUT_VARY],
            ),
            (":method: GET\naccess-control-allow-origin: *", &[]),
            ("critical-ch: DPR\naccept-ch: Width, dpr", &[]),
            (
                "critical-ch: DPR\naccept-ch: Width",
                &[CRITICAL_NOT_ACCEPTED],
            ),
        ],
    );
}
