//! Redaction of cookie values.

const ATTRIBUTES: [&str; 9] = [
    "expires",
    "max-age",
    "path",
    "domain",
    "samesite",
    "secure",
    "httponly",
    "partitioned",
    "priority",
];

/// Archives and proxies rename the header, as in `x-archive-orig-set-cookie`.
#[inline]
pub(super) fn sets_cookie(name: &[u8]) -> bool {
    name.ends_with(b"set-cookie") || name.ends_with(b"set-cookie2")
}

fn is_attribute(part: &[u8]) -> bool {
    let name = part
        .split(|&byte| byte == b'=')
        .next()
        .unwrap_or(part)
        .trim_ascii();
    ATTRIBUTES
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// Some captures lose a cookie's `Set-Cookie: `, and then split it at its first colon into a name
/// and a value. This redacts a header that looks so. Its name is in lower case.
#[cold]
pub(super) fn redact_if_split_cookie(name: &mut [u8], value: &mut [u8]) {
    let mut line = [name, &b":"[..], value].concat();
    if line.split(|&byte| byte == b';').skip(1).any(is_attribute) {
        redact(&mut line);
        name.copy_from_slice(&line[..name.len()]);
        value.copy_from_slice(&line[name.len() + 1..]);
    }
}

/// Overwrites the cookie's value with as many asterisks. The name and attributes stay.
pub(super) fn redact(line: &mut [u8]) {
    let mut start = 0;
    loop {
        let end = memchr::memchr(b';', &line[start..]).map_or(line.len(), |at| start + at);
        let quotes = line[start..end]
            .iter()
            .filter(|&&byte| byte == b'"')
            .count();
        redact_pair(&mut line[start..end]);
        if quotes == 1 {
            redact_rest_of_quote(&mut line[end..]);
        }
        match next_cookie(&line[end..]) {
            Some(at) => start = end + at,
            None => return,
        }
    }
}

/// A pair without `=` is all value. Whitespace around a value is not part of it, and stays.
pub(super) fn redact_pair(pair: &mut [u8]) {
    let start = memchr::memchr(b'=', pair).map_or(0, |at| at + 1);
    let start = pair.len() - pair[start..].trim_ascii_start().len();
    let length = pair[start..].trim_ascii_end().len();
    pair[start..start + length].fill(b'*');
}

/// A browser ends a value at a semicolon even inside quotes, but what follows is still secret.
fn redact_rest_of_quote(rest: &mut [u8]) {
    let end = memchr::memchr(b'"', rest).map_or(0, |at| at + 1);
    for part in rest[..end].split_mut(|&byte| byte == b';') {
        if !is_attribute(part) {
            part.fill(b'*');
        }
    }
}

/// Some captures join several cookies with commas or CRs, which would leave all but the first readable.
fn next_cookie(attributes: &[u8]) -> Option<usize> {
    memchr::memchr2_iter(b',', b'\r', attributes)
        .map(|comma| comma + 1)
        .find(|&start| {
            let rest = &attributes[start..];
            let end = rest.iter().position(|byte| b"=;,\r".contains(byte));
            end.is_some_and(|end| rest[end] == b'=' && !is_attribute(&rest[..end]))
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cookie_under_another_name_is_redacted_too() {
        for (name, value, expected) in [
            (
                "id=abc; expires=Sun, 21-Jan-2018 11",
                "28:00 GMT",
                "id=***; expires=sun, 21-jan-2018 11|28:00 GMT",
            ),
            (
                "X-Archive-Orig-Set-Cookie",
                "a=b",
                "x-archive-orig-set-cookie|a=*",
            ),
            ("via", "Set-Cookie: a=b", "via|Set-Cookie: a=*"),
            ("id=ab", "cd; Path=/", "id=**|**; Path=/"),
            ("max-age=60; public", "", "max-age=60; public|"),
        ] {
            let mut batch = crate::Batch::default();
            let mut record = batch.start(b"http://a.example/", None).unwrap();
            record.header(name.as_bytes(), value.as_bytes());
            record.finish().unwrap();
            let line = batch
                .iter()
                .flat_map(|record| record.lines())
                .next()
                .unwrap();
            assert_eq!([line.name, b"|", line.value].concat(), expected.as_bytes());
        }
    }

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
            ("a=1; Path=/\rb c=22", "a=*; Path=/\rb c=**"),
            ("a=1; Secure, SameSite=None", "a=*; Secure, SameSite=None"),
            (r#"a="x;yz"; Secure"#, "a=**;***; Secure"),
            ("", ""),
        ] {
            let mut bytes = line.as_bytes().to_vec();
            super::redact(&mut bytes);
            assert_eq!(str::from_utf8(&bytes), Ok(expected));
        }
    }
}
