//! Vary (RFC 9110 §12.5.5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("vary")
    .structured(StructuredType::List)
    .with_members(list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "vary/invalid", rfc(9110, "12.5.5"),
        "Vary with something other than header names",
        "No request has such a header, so a cache may give one variant to every client.";
    Warning STAR = "vary/star", rfc(9111, "4.1"),
        "Vary: *",
        "It matches no request, so a cache can never reuse the response without asking the origin.";
    Warning USER_AGENT = "vary/user-agent", rfc(9111, "4.1"),
        "Vary on User-Agent",
        "A shared cache keeps a copy for each version of each browser, and so seldom has a hit.";
    Warning RESPONSE_HEADER = "vary/response-header", rfc(9110, "12.5.5"),
        "Vary on a header that only responses have",
        "Vary names headers of the request, so a cache does not keep the variants apart.";
    Info HOST = "vary/host", rfc(9111, "2"),
        "Vary on Host",
        "The host is already part of a cache's key, and some caches store nothing with an unusual Vary.";
    Info MANY = "vary/many", rfc(9111, "4.1"),
        "Vary on four headers or more",
        "A cache keeps a copy for each combination of their values, so each copy has few hits.";
    Info DUPLICATE = "vary/duplicate", rfc(9110, "12.5.5"),
        "Vary with the same header twice",
        "A cache takes no notice of the repeat.";
}

const OF_RESPONSES: [&str; 5] = [
    "access-control-allow-origin",
    "content-encoding",
    "etag",
    "last-modified",
    "set-cookie",
];

/// Whether a cache keeps apart the variants that differ in this header of the request.
pub fn covers(value: &[u8], name: &str) -> bool {
    members(value).any(|member| is_one_of(member.text(), &[name, "*"]))
}

fn check(value: &[u8], faults: &mut Faults) {
    for name in members(value).map(Member::text) {
        faults.raise_if(!is_token(name), INVALID, name);
        faults.raise_if(name == b"*", STAR, name);
        faults.raise_if(is_one_of(name, &["user-agent"]), USER_AGENT, name);
        faults.raise_if(is_one_of(name, &OF_RESPONSES), RESPONSE_HEADER, name);
        faults.raise_if(is_one_of(name, &["host"]), HOST, name);
    }
    if let Some(name) = first_repeat(members(value).map(Member::text)) {
        faults.raise(DUPLICATE, name);
    } else {
        faults.raise_if(members(value).nth(3).is_some(), MANY, value);
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("Accept-Encoding,, Origin", &[]),
            ("Accept-Encoding Origin", &[INVALID]),
            ("*", &[STAR]),
            ("Host, User-Agent", &[HOST, USER_AGENT]),
            ("Accept, Accept-Encoding, Origin, DPR", &[MANY]),
            ("ETag", &[RESPONSE_HEADER]),
            ("Origin\norigin", &[DUPLICATE]),
        ],
    );
    assert_eq!(marked(&HEADER, "Origin\nAccept, a b"), ["a b"]);
    assert_eq!(parts_of(&HEADER, "Origin\nAccept"), ["origin", "accept"]);
}
