//! Redaction of cookie values.

pub(super) fn sets_cookie(name: &[u8]) -> bool {
    matches!(name.trim_ascii(), b"set-cookie" | b"set-cookie2")
}

/// Overwrites the cookie's value with as many asterisks. The name and attributes stay.
pub(super) fn redact(line: &mut [u8]) {
    let mut start = 0;
    loop {
        let end = memchr::memchr(b';', &line[start..]).map_or(line.len(), |at| start + at);
        redact_pair(&mut line[start..end]);
        match next_cookie(&line[end..]) {
            Some(at) => start = end + at,
            None => return,
        }
    }
}

/// A pair without `=` is all value. Whitespace around a value is not part of it, and stays.
fn redact_pair(pair: &mut [u8]) {
    let start = memchr::memchr(b'=', pair).map_or(0, |at| at + 1);
    let start = pair.len() - pair[start..].trim_ascii_start().len();
    let length = pair[start..].trim_ascii_end().len();
    pair[start..start + length].fill(b'*');
}

/// Some captures join several cookies with commas, which would leave all but the first readable.
fn next_cookie(attributes: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b',', attributes)
        .map(|comma| comma + 1)
        .find(|&start| {
            let rest = &attributes[start..];
            memchr::memchr3(b'=', b';', b',', rest).is_some_and(|end| {
                let name = rest[..end].trim_ascii();
                rest[end] == b'=' && !name.contains(&b' ')
            })
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_hidden_and_lengths_kept() {
        for (line, expected) in [
            ("id=secret; Path=/; Secure", "id=******; Path=/; Secure"),
            ("id = a b ; Secure", "id = *** ; Secure"),
            ("id=a=b", "id=***"),
            ("secret; Path=/", "******; Path=/"),
            ("id=; Max-Age=0", "id=; Max-Age=0"),
            ("a=1, b=2", "a=******"),
            (
                "a=1; Expires=Wed, 21 Oct 2015 07:28:00 GMT; Path=/, b[0]=22; Secure,c=3",
                "a=*; Expires=Wed, 21 Oct 2015 07:28:00 GMT; Path=/, b[0]=**; Secure,c=*",
            ),
            ("", ""),
        ] {
            let mut bytes = line.as_bytes().to_vec();
            super::redact(&mut bytes);
            assert_eq!(str::from_utf8(&bytes), Ok(expected));
        }
    }
}
