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
    Mistake EMPTY_CHALLENGE = "www-authenticate/empty", rfc(9110, "15.5.2"),
        "Status 401 with an empty WWW-Authenticate",
        "There is no challenge, so a client is not told how to authenticate.";
    Mistake NO_PROXY_CHALLENGE = "proxy-authenticate/missing", rfc(9110, "15.5.8"),
        "Status 407 without Proxy-Authenticate",
        "A client is not told how to authenticate to the proxy.";
    Mistake EMPTY_PROXY_CHALLENGE = "proxy-authenticate/empty", rfc(9110, "15.5.8"),
        "Status 407 with an empty Proxy-Authenticate",
        "There is no challenge, so a client is not told how to authenticate to the proxy.";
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

/// 1 for a list that has a member, and else 0.
fn has_members(value: &[u8]) -> Option<i64> {
    Some(members(value).next().is_some().into())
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
    rule!(CREATED_BY_SAFE_METHOD: [Input::STATUS, IS_SAFE], [Number(201), Number(1)]),
    rule!(NO_LOCATION:
        [Input::STATUS, Input::presence("location")], [Number(301..=303 | 307 | 308), Absent]),
    rule!(NO_CHALLENGE:
        [Input::STATUS, Input::presence("www-authenticate")], [Number(401), Absent]),
    rule!(EMPTY_CHALLENGE:
        [Input::number("www-authenticate", has_members).with_every_line(), Input::STATUS],
        [Number(0), Number(401)]),
    rule!(NO_PROXY_CHALLENGE:
        [Input::STATUS, Input::presence("proxy-authenticate")], [Number(407), Absent]),
    rule!(EMPTY_PROXY_CHALLENGE:
        [Input::number("proxy-authenticate", has_members).with_every_line(), Input::STATUS],
        [Number(0), Number(407)]),
    rule!(NO_ALLOW: [Input::STATUS, Input::presence("allow")], [Number(405), Absent]),
    rule!(NO_UPGRADE: [Input::STATUS, Input::presence("upgrade")], [Number(101 | 426), Absent]),
    rule!(LOCATION_IGNORED:
        [Input::presence("location"), Input::STATUS], [_, Number(200 | 203..=206 | 400..)]),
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
    rule!(INVALIDATION_IGNORED:
        [Input::presence("cache-group-invalidation"), IS_SAFE], [_, Number(1)]),
    rule!(TYPE_IN_304: [Input::presence("content-type"), Input::STATUS], [_, Number(304)]),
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
            (":status: 401\nwww-authenticate:", &[EMPTY_CHALLENGE]),
            (":status: 401\nwww-authenticate: , Basic", &[]),
            (":status: 200\nwww-authenticate:", &[]),
            (
                ":status: 407\nproxy-authenticate: ,",
                &[EMPTY_PROXY_CHALLENGE],
            ),
            (":status: 405\nallow:", &[]),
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
