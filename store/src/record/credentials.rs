//! Redaction of credentials, which servers issue in response headers or echo from the request.

use super::cookie::redact_pair;

/// These schemes are no secret, and stay readable before the asterisks.
const SCHEMES: [&str; 9] = [
    "basic",
    "bearer",
    "digest",
    "dpop",
    "negotiate",
    "ntlm",
    "oauth",
    "token",
    "aws4-hmac-sha256",
];

/// Whether a header holds a credential, by its lower-case name or because it is a JSON Web Token.
#[inline(always)]
pub(super) fn is_credential(name: &[u8], value: &[u8]) -> bool {
    // This runs for every header line, so a table lookup rules out nearly all names first.
    let may_match = name
        .last_chunk()
        .is_some_and(|&tail| TAILS[tail_hash(tail)]);
    may_match && has_secret_name(name) || is_web_token(value)
}

/// Whether one of [`ENDINGS`] has last three letters with this hash.
static TAILS: [bool; 1024] = {
    let mut tails = [false; _];
    let mut at = 0;
    while at < ENDINGS.len() {
        tails[tail_hash(*ENDINGS[at].as_bytes().last_chunk().unwrap())] = true;
        at += 1;
    }
    tails
};

const fn tail_hash([a, b, c]: [u8; 3]) -> usize {
    (a as usize * 131 + b as usize * 31 + c as usize) % 1024
}

/// How the names of headers that hold a credential end.
const ENDINGS: [&str; 24] = [
    "authorization",
    "authentication",
    "auth",
    "cookie",
    "cookie2",
    "credential",
    "csrf",
    "xsrf",
    "jwt",
    "password",
    "secret",
    "token",
    "session",
    "sessionid",
    "session-id",
    "session_id",
    "apikey",
    "api-key",
    "api_key",
    "access-key",
    "auth-key",
    "secret-key",
    "session-key",
    "subscription-key",
];

#[cold]
fn has_secret_name(name: &[u8]) -> bool {
    ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending.as_bytes()))
}

/// Both the header and the claims are JSON objects, whose `{"` is `eyJ` in Base64 (RFC 7519).
#[inline(always)]
pub(super) fn is_web_token(value: &[u8]) -> bool {
    let token = value.strip_prefix(b"Bearer ").unwrap_or(value);
    token.starts_with(b"eyJ") && memchr::memmem::find(token, b".eyJ").is_some()
}

/// Overwrites a credential with as many asterisks. Its scheme, or its cookies' names, stay.
#[cold]
pub(super) fn redact(name: &[u8], value: &mut [u8]) {
    if name.ends_with(b"cookie") {
        return value.split_mut(|&byte| byte == b';').for_each(redact_pair);
    }
    let is_scheme = |&space: &usize| {
        let mut schemes = SCHEMES.iter();
        schemes.any(|scheme| value[..space].eq_ignore_ascii_case(scheme.as_bytes()))
    };
    let space = memchr::memchr(b' ', value).filter(is_scheme);
    value[space.map_or(0, |space| space + 1)..].fill(b'*');
}

#[cfg(test)]
mod tests {
    use crate::Batch;

    #[test]
    fn credentials_are_hidden_and_other_values_are_not() {
        for (name, value, expected) in [
            ("Authorization", "Bearer abc", "Bearer ***"),
            ("Authorization ", "abc def", "*******"),
            ("Proxy-Authorization", "basic YTpi", "basic ****"),
            ("X-Original-Authorization", "abc", "***"),
            ("Cookie", "a=1; path=22;bare", "a=*; path=**;****"),
            ("X-Amz-Security-Token", "a=b", "***"),
            ("X-CSRFToken", "abc", "***"),
            ("X-Api-Key", "abc", "***"),
            ("Mcp-Session-Id", "abc", "***"),
            ("X-User", "eyJh.eyJz.c", "***********"),
            ("Access-Control-Allow-Credentials", "true", "true"),
            (
                "Access-Control-Allow-Headers",
                "authorization",
                "authorization",
            ),
            ("WWW-Authenticate", "Bearer realm=a", "Bearer realm=a"),
            ("Surrogate-Key", "abc", "abc"),
            ("Vary", "Cookie", "Cookie"),
        ] {
            for (keep_secrets, expected) in [(false, expected), (true, value)] {
                let mut batch = Batch::new(keep_secrets);
                let mut record = batch.start(b"http://a.example/", None).unwrap();
                record.header(name.as_bytes(), value.as_bytes());
                record.finish().unwrap();
                let line = batch.iter().flat_map(|record| record.lines()).next();
                assert_eq!(str::from_utf8(line.unwrap().value), Ok(expected), "{name}");
            }
        }
    }
}
