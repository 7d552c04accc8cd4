//! Access-Control-Allow-Origin (Fetch §3.3).

use crate::prelude::*;

// A browser joins the lines, so a repeat is the same fault as a list on one line.
const FORM: Form = Form::Singleton {
    repeated: SEVERAL_VALUES,
    several_values: SEVERAL_VALUES,
};

pub(super) static HEADER: Header = Header::new("access-control-allow-origin", FORM)
    .structured(StructuredType::Item)
    .checked_by(check, FINDINGS);

pub(crate) const CORS: Reference = spec(
    "Fetch, CORS protocol",
    "https://fetch.spec.whatwg.org/#http-cors-protocol",
);

findings! {
    Mistake INVALID = "access-control-allow-origin/invalid", CORS,
        "Access-Control-Allow-Origin that is not one origin or *",
        "A browser compares the value with the page's origin byte for byte, and takes * as a wildcard only when it stands alone, so no page may read the response.";
    Mistake SEVERAL_VALUES = "access-control-allow-origin/several-values", CORS,
        "Access-Control-Allow-Origin with several values",
        "Several values or lines match no origin even if they agree, so no page may read the response.";
    Mistake EMPTY = "access-control-allow-origin/empty", CORS,
        "Empty Access-Control-Allow-Origin",
        "It matches no origin, so a browser acts as if the field were absent.";
    Warning NULL = "access-control-allow-origin/null", CORS,
        "Access-Control-Allow-Origin: null",
        "Any site can make a sandboxed frame whose origin is null, and read the response from it.";
}

fn check(value: &[u8], faults: &mut Faults) {
    match value {
        b"*" => {}
        b"null" => faults.raise(NULL, value),
        b"" => faults.raise(EMPTY, value),
        _ if is_origin(value) => {}
        _ if value.iter().any(|byte| b", ".contains(byte)) => faults.raise(SEVERAL_VALUES, value),
        _ => faults.raise(INVALID, value),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("*", &[]),
            ("https://a.example:8443", &[]),
            ("http://[::1]", &[]),
            ("https://xn--caf-dma.example", &[]),
            ("chrome-extension://abcdef", &[]),
            ("https://a.example/", &[INVALID]),
            ("https://a.example:443", &[INVALID]),
            ("https://A.example", &[INVALID]),
            ("a.example", &[INVALID]),
            ("https://a.example https://b.example", &[SEVERAL_VALUES]),
            ("https://*.a.example", &[INVALID]),
            ("", &[EMPTY]),
            ("null", &[NULL]),
            ("*, https://a.example", &[SEVERAL_VALUES]),
            ("*\n*", &[SEVERAL_VALUES]),
        ],
    );
}
