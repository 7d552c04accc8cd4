//! Status codes, and the headers that they call for.

use crate::prelude::*;

findings! {
    Mistake INVALID = "status/invalid", rfc(9110, "15"),
        "Status code above 599",
        "The code is in no class, so a client should treat it as a server error.";
    Warning UNREGISTERED = "status/unregistered", rfc(9110, "15"),
        "Status code that is unregistered or no longer used",
        "A client treats it as the first code of its class, such as 400 or 500.";
    Warning CREATED_BY_SAFE_METHOD = "status/created-by-safe-method", rfc(9110, "9.2.1"),
        "Status 201 in answer to GET or HEAD",
        "Crawlers and browsers repeat such requests freely, trusting that they create nothing.";
    Mistake NO_LOCATION = "location/missing", rfc(9110, "15.4"),
        "Redirect without Location",
        "A browser has nowhere to go, so it shows the response's body or an error.";
    Warning LOCATION_IGNORED = "location/ignored", rfc(9110, "10.2.2"),
        "Location on a response that is not a redirect",
        "A browser stays where it is.";
    Mistake NO_CHALLENGE = "www-authenticate/missing", rfc(9110, "15.5.2"),
        "Status 401 without WWW-Authenticate",
        "A client is not told how to authenticate.";
    Mistake NO_PROXY_CHALLENGE = "proxy-authenticate/missing", rfc(9110, "15.5.8"),
        "Status 407 without Proxy-Authenticate",
        "A client is not told how to authenticate to the proxy.";
    Mistake NO_ALLOW = "allow/missing", rfc(9110, "15.5.6"),
        "Status 405 without Allow",
        "A client is not told which methods it may use.";
    Warning ALLOWS_REFUSED_METHOD = "allow/lists-refused-method", rfc(9110, "15.5.6"),
        "Allow that lists the method which its 405 refuses",
        "A client is told to use the method that has just failed.";
    Mistake NO_UPGRADE = "upgrade/missing", rfc(9110, "7.8"),
        "Status 101 or 426 without Upgrade",
        "A client is not told which protocol to speak.";
    Warning INVALIDATION_IGNORED = "cache-group-invalidation/safe-method", rfc(9875, "3"),
        "Cache-Group-Invalidation in answer to a safe method",
        "A cache must ignore the field, and goes on using the groups' responses.";
    Info TYPE_IN_304 = "content-type/in-304", rfc(9110, "15.4.5"),
        "Content-Type in a 304",
        "A cache overwrites the stored type with it, though some browsers' captures add this line themselves.";
}

/// A rule that `$header` must come with these status codes.
macro_rules! required {
    ($header:literal, $statuses:pat, $finding:ident) => {
        Rule {
            inputs: &[Input::STATUS, Input::presence($header)],
            findings: &[$finding],
            check: |values, faults| {
                faults.raise_if(matches!(values, [Number($statuses), Absent]), $finding, b"");
            },
        }
    };
}

const IS_SAFE: Input = Input::number(":method", |method| {
    Some(matches!(method, b"GET" | b"HEAD").into())
});

pub(super) const RULES: &[Rule] = &[
    Rule {
        inputs: &[Input::STATUS],
        findings: &[UNREGISTERED, INVALID],
        check: |values, faults| match *values {
            [Number(600..)] => faults.raise(INVALID, b""),
            [Number(status)] => faults.raise_if(!is_in_use(status), UNREGISTERED, b""),
            _ => {}
        },
    },
    Rule {
        inputs: &[Input::STATUS, IS_SAFE],
        findings: &[CREATED_BY_SAFE_METHOD],
        check: |values, faults| {
            faults.raise_if(
                matches!(values, [Number(201), Number(1)]),
                CREATED_BY_SAFE_METHOD,
                b"",
            )
        },
    },
    required!("location", 301..=303 | 307 | 308, NO_LOCATION),
    required!("www-authenticate", 401, NO_CHALLENGE),
    required!("proxy-authenticate", 407, NO_PROXY_CHALLENGE),
    required!("allow", 405, NO_ALLOW),
    required!("upgrade", 101 | 426, NO_UPGRADE),
    Rule {
        inputs: &[Input::presence("location"), Input::STATUS],
        findings: &[LOCATION_IGNORED],
        check: |values, faults| {
            faults.raise_if(
                matches!(values, [_, Number(200 | 203..=206 | 400..)]),
                LOCATION_IGNORED,
                b"",
            )
        },
    },
    Rule {
        inputs: &[Input::text("allow"), Input::STATUS, Input::text(":method")],
        findings: &[ALLOWS_REFUSED_METHOD],
        check: |values, faults| {
            if let [Text(allow), Number(405), Text(method)] = *values {
                check_members(
                    allow,
                    |allowed| allowed != method,
                    ALLOWS_REFUSED_METHOD,
                    faults,
                );
            }
        },
    },
    Rule {
        inputs: &[Input::presence("cache-group-invalidation"), IS_SAFE],
        findings: &[INVALIDATION_IGNORED],
        check: |values, faults| {
            faults.raise_if(matches!(values, [_, Number(1)]), INVALIDATION_IGNORED, b"")
        },
    },
    Rule {
        inputs: &[Input::presence("content-type"), Input::STATUS],
        findings: &[TYPE_IN_304],
        check: |values, faults| {
            faults.raise_if(matches!(values, [_, Number(304)]), TYPE_IN_304, b"")
        },
    },
];

/// By IANA's registry, less 305, 306 and 418, which it keeps from use.
fn is_in_use(status: i64) -> bool {
    matches!(status, 100..=104 | 200..=208 | 226 | 300..=304 | 307 | 308)
        || matches!(status, 400..=417 | 421..=426 | 428 | 429 | 431 | 451 | 500..=508 | 510 | 511)
}

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (":status: 999", &[INVALID]),
            (":status: 522", &[UNREGISTERED]),
            (":status: 201\n:method: GET", &[CREATED_BY_SAFE_METHOD]),
            (":status: 201\n:method: POST\nlocation: /", &[]),
            (":status: 301", &[NO_LOCATION]),
            (":status: 301\nlocation: /", &[]),
            (":status: 300", &[]),
            (":status: 200\nlocation: /", &[LOCATION_IGNORED]),
            (":status: 401", &[NO_CHALLENGE]),
            (":status: 407", &[NO_PROXY_CHALLENGE]),
            (":status: 405", &[NO_ALLOW]),
            (":status: 405\n:method: GET\nallow: POST", &[]),
            (
                ":status: 405\n:method: GET\nallow: POST, GET",
                &[ALLOWS_REFUSED_METHOD],
            ),
            (":status: 426", &[NO_UPGRADE]),
            (
                ":method: GET\ncache-group-invalidation: \"a\"",
                &[INVALIDATION_IGNORED],
            ),
            (":status: 304\ncontent-type: text/css", &[TYPE_IN_304]),
            ("location: /", &[]),
        ],
    );
}
