//! Redaction of secrets in the middle of a header that is about something else.

use super::{cookie, credentials};

/// Whether the value has a `?`, or a colon after the last letter of a secret header's name, and room
/// for a secret. This runs for every header line, so it compares many bytes at once, and passes over
/// the colons of times and URLs.
#[inline(always)]
pub(super) fn may_be_in(value: &[u8]) -> bool {
    #[inline(always)]
    fn in_pairs<const N: usize>(bytes: &[u8]) -> bool {
        let pairs = bytes[..N].iter().zip(&bytes[1..=N]);
        pairs.fold(false, |has, (&first, &second)| {
            let ends_name = (first | 0x20 == b'e') | (first | 0x20 == b'n');
            has | (first == b'?') | ends_name & (second == b':')
        })
    }
    match value.len() {
        ..9 => false,
        length @ 9..17 => in_pairs::<8>(value) | in_pairs::<8>(&value[length - 9..]),
        length => {
            let mut windows = value.windows(17).step_by(16);
            windows.any(in_pairs::<16>) || in_pairs::<16>(&value[length - 17..])
        }
    }
}

/// Redacts a cookie's or a credential's whole line that has run into the value, and the
/// credentials in the query of a URL.
pub(super) fn redact(value: &mut [u8]) {
    let (mut from, mut has_query) = (0, false);
    while let Some(at) = memchr::memchr2(b':', b'?', &value[from..]) {
        from += at + 1;
        match value.split_at_mut(from) {
            ([before @ .., b':'], rest) => {
                if redact_line(before, rest) {
                    break;
                }
            }
            _ => has_query = true,
        }
    }
    if has_query {
        redact_queries(value);
    }
}

/// Redacts `value` if the text `before` its colon ends in the name of a secret header, and says
/// whether it does. Names such as `token` and `session` are left out: they are also hosts and tags.
#[inline]
fn redact_line(before: &[u8], value: &mut [u8]) -> bool {
    let follows = |name: &str| {
        let start = before.len().checked_sub(name.len());
        start.is_some_and(|start| before[start..].eq_ignore_ascii_case(name.as_bytes()))
    };
    if follows("set-cookie") {
        // In the middle and without a pair, it is a remark: `not cached, set-cookie: present`.
        if before.len() == "set-cookie".len() || value.contains(&b'=') {
            cookie::redact(value);
        }
    } else if follows("cookie") {
        if value.contains(&b'=') {
            credentials::redact(b"cookie", value);
        }
    } else if follows("authorization") {
        let blanks = value.len() - value.trim_ascii_start().len();
        credentials::redact(b"authorization", &mut value[blanks..]);
    } else {
        return false;
    }
    true
}

fn redact_queries(mut value: &mut [u8]) {
    let (mut name, mut is_in_query) = (Vec::new(), false);
    loop {
        let next = match is_in_query {
            true => pair_length(value),
            false => memchr::memchr(b'?', value).unwrap_or(value.len()),
        };
        let (pair, rest) = value.split_at_mut(next);
        if is_in_query && let Some(equals) = memchr::memchr(b'=', pair) {
            name.clear();
            name.extend(pair[..equals].iter().map(u8::to_ascii_lowercase));
            if credentials::is_credential(&name, &pair[equals + 1..]) {
                pair[equals + 1..].fill(b'*');
            }
        }
        let [separator, rest @ ..] = rest else {
            return;
        };
        (value, is_in_query) = (rest, ends_pair(*separator));
    }
}

#[inline(always)]
fn ends_pair(byte: u8) -> bool {
    (byte == b'?') | (byte == b'&') | (byte == b'#') | (byte == b'\\')
}

/// The length of the `name=value` that a query goes on with. Values are often hundreds of bytes
/// long, so it passes over 16 at a time.
fn pair_length(query: &[u8]) -> usize {
    let ends_url = |byte| {
        b"\"',;>"
            .iter()
            .fold(byte <= b' ', |ends, &it| ends | (byte == it))
    };
    let is_end = |&byte: &u8| ends_pair(byte) | ends_url(byte);
    let has_no_end = |lane: &&[u8; 16]| !lane.iter().fold(false, |has, it| has | is_end(it));
    let passed = 16 * query.as_chunks().0.iter().take_while(has_no_end).count();
    let end = query[passed..].iter().position(is_end);
    end.map_or(query.len(), |end| passed + end)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sign_of_a_secret_is_seen_anywhere() {
        for length in 9..70 {
            for at in 0..length - 1 {
                for (pair, expected) in [(b"e:", true), (b"?a", true), (b"1:", false)] {
                    let mut value = vec![b'0'; length];
                    value[at..at + 2].copy_from_slice(pair);
                    assert_eq!(super::may_be_in(&value), expected, "{at} of {length}");
                }
            }
        }
    }

    #[test]
    fn secrets_are_hidden_and_the_rest_is_kept() {
        for (value, expected) in [
            (
                "private Set-Cookie: a=bc; Path=/",
                "private Set-Cookie: a=**; Path=/",
            ),
            ("max-age=5set-cookie:a=b", "max-age=5set-cookie:a=*"),
            ("Set-Cookie: ab", "Set-Cookie: **"),
            ("GET / Cookie: a=1; b=2", "GET / Cookie: a=*; b=*"),
            ("a, Authorization: Basic YQ", "a, Authorization: Basic **"),
            ("/?a=1&Token=b:c#d", "/?a=1&Token=***#d"),
            (
                "</?api_key=a>, </?b=eyJh.eyJz>",
                "</?api_key=*>, </?b=*********>",
            ),
            ("/?token=a Set-Cookie: b=c", "/?token=* Set-Cookie: b=*"),
            (
                "/?a=0123456789abcdefghij&token=0123456789abcdefghij; token=a",
                "/?a=0123456789abcdefghij&token=********************; token=a",
            ),
            ("miss, set-cookie: present", "miss, set-cookie: present"),
            ("https://auth:8443 token=a", "https://auth:8443 token=a"),
            ("?1, session=?0", "?1, session=?0"),
        ] {
            let mut bytes = value.as_bytes().to_vec();
            // Stored records are redacted again when they are copied.
            for _ in 0..2 {
                super::redact(&mut bytes);
                assert_eq!(str::from_utf8(&bytes), Ok(expected));
            }
        }
    }
}
