//! Set-Cookie (RFC 6265bis).

mod cookie;
mod date;
mod faults;

use self::cookie::split_pair;
pub use self::cookie::{Cookie, Prefix, SameSite};
pub use self::date::parse as parse_date;
pub use self::faults::*;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::new("set-cookie", Form::Lines)
    .with_members(parts)
    .checked_by(check, faults::ALL);

fn attributes(line: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let pairs = split(line, b';').skip(1).map(split_pair);
    let named = pairs.filter(|(name, _)| !name.is_empty());
    named.map(|(name, value)| (name, value.unwrap_or_default()))
}

fn parts(line: &[u8], parts: &mut Parts<'_>) {
    // Without `=`, all of the text is the value, which must not pass for a name.
    match split(line, b';').next().map(split_pair) {
        Some((name, Some(_))) => parts.entry(name),
        _ => parts.entry(b""),
    }
    for (name, value) in attributes(line) {
        parts.parameter(name, value);
    }
}

fn check(line: &[u8], faults: &mut Faults) {
    let Some(cookie) = Cookie::parse(line, faults) else {
        return;
    };
    faults.raise_if(!cookie.secure, NOT_SECURE, cookie.name);
    for (name, value) in attributes(line) {
        faults.raise_if(is_one_of(name, &["priority"]), PRIORITY, name);
        if let [b'-' | b'0', b'0'..=b'9', ..] = value {
            faults.raise_if(is_one_of(name, &["max-age"]), UNUSUAL_MAX_AGE, value);
        }
    }
}

#[test]
fn cases() {
    let large = format!("a={}; Secure", "v".repeat(4096));
    let long = format!("a=1; Secure; Path={}", "/".repeat(1025));
    assert_cases(
        &HEADER,
        &[
            (
                "a=1; Secure; Expires=Sun, 06-Nov-1994 08:49:37 GMT; Max-Age=0;;",
                &[],
            ),
            (
                "__Host-Http-a=1; Secure; HttpOnly; Path=/; SameSite=None; Partitioned",
                &[],
            ),
            ("a=1, b=2; Secure", &[]),
            ("a=1", &[NOT_SECURE]),
            ("=; Secure", &[EMPTY]),
            (&large, &[TOO_LARGE]),
            ("a\x01=1; Secure", &[CONTROL_CHARACTER]),
            (
                "a=1; SameSite=None",
                &[SAMESITE_NONE_WITHOUT_SECURE, NOT_SECURE],
            ),
            (
                "a=1; Partitioned",
                &[PARTITIONED_WITHOUT_SECURE, NOT_SECURE],
            ),
            ("__SECURE-a=1", &[SECURE_PREFIX_WITHOUT_SECURE, NOT_SECURE]),
            (
                "__Host-a=1; Path=/",
                &[HOST_PREFIX_WITHOUT_SECURE, NOT_SECURE],
            ),
            (
                "__Host-a=1; Secure; Path=/; Domain=a.example",
                &[HOST_PREFIX_WITH_DOMAIN],
            ),
            ("__Host-a=1; Secure", &[HOST_PREFIX_WITHOUT_ROOT_PATH]),
            (
                "__Http-a=1; HttpOnly",
                &[HTTP_PREFIX_WITHOUT_SECURE, NOT_SECURE],
            ),
            ("__Http-a=1; Secure", &[HTTP_PREFIX_WITHOUT_HTTPONLY]),
            (
                "__Host-Http-a=1; Secure; Path=/",
                &[HTTP_PREFIX_WITHOUT_HTTPONLY],
            ),
            ("a=1; Path=x, b=2", &[COMMA_JOINED]),
            ("a=1; Secure; Expires=Session", &[INVALID_EXPIRES]),
            ("a=1; Secure; Max-Age=", &[INVALID_MAX_AGE]),
            ("a=1; Secure; Path=a", &[INVALID_PATH]),
            ("a=1; Secure; SameSite", &[INVALID_SAMESITE]),
            ("a=1; Secure=False", &[FLAG_SET_TO_FALSE]),
            (&long, &[ATTRIBUTE_TOO_LONG]),
            ("a=1; Secure; Http-Only", &[MISSPELT_ATTRIBUTE]),
            ("a=1; Secure; b=2", &[UNKNOWN_ATTRIBUTE]),
            ("a=1; Secure; Version=1", &[OBSOLETE_ATTRIBUTE]),
            ("a=1; Secure; secure", &[REPEATED_ATTRIBUTE]),
            ("HttpOnly; Secure", &[NO_NAME]),
            ("a=1; Secure; Domain=", &[EMPTY_DOMAIN]),
            ("a=1; Secure; Max-Age=-1", &[UNUSUAL_MAX_AGE]),
            ("a=1; Secure; Priority=High", &[PRIORITY]),
        ],
    );
    assert_eq!(
        marked(&HEADER, "a=1; Secure\nb=2; Secure; Path=x"),
        ["Path=x"]
    );
    let parts = parts_of(&HEADER, "Path=1; SameSite=Lax; Secure;\nvalue");
    assert_eq!(parts, ["@Path", ";samesite=Lax", ";secure", "@"]);
}
