use std::net::Ipv4Addr;

/// The scheme, host and port of an `http` or `https` URL (RFC 6454).
///
/// Crawls hold URLs that a strict parser would refuse or rewrite, so only the authority is read.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    secure: bool,
    host: &'a [u8],
    port: u16,
    url_parts: [&'a [u8]; 2],
}

impl<'a> Origin<'a> {
    /// The origin of a URL, or of an origin's own text.
    pub fn of(url: &'a [u8]) -> Option<Self> {
        // Nearly every scheme is in lower case, and the exact comparison is much faster.
        let begins = |prefix: &[u8]| {
            url.get(..prefix.len())
                .is_some_and(|start| start == prefix || start.eq_ignore_ascii_case(prefix))
        };
        let (secure, scheme_length, default_port) = if begins(b"https://") {
            (true, 8, 443)
        } else if begins(b"http://") {
            (false, 7, 80)
        } else {
            return None;
        };
        let (scheme, rest) = url.split_at(scheme_length);
        let end = memchr::memchr3(b'/', b'?', b'#', rest).unwrap_or(rest.len());
        // Nearly every authority is only a host, and one search shows that.
        let is_host = memchr::memchr2(b'@', b':', &rest[..end]).is_none();
        let start = match is_host {
            true => 0,
            false => memchr::memrchr(b'@', &rest[..end]).map_or(0, |at| at + 1),
        };
        let authority = &rest[start..end];
        let host_length = match authority.first()? {
            b'[' => memchr::memchr(b']', authority)? + 1,
            _ if is_host => authority.len(),
            _ => memchr::memchr(b':', authority).unwrap_or(authority.len()),
        };
        let (host, port) = authority.split_at(host_length);
        let port = match port {
            [] | [b':'] => default_port,
            [b':', digits @ ..] if digits[0].is_ascii_digit() => {
                str::from_utf8(digits).ok()?.parse().ok()?
            }
            _ => return None,
        };
        (!host.is_empty()).then_some(Self {
            secure,
            host,
            port,
            url_parts: [scheme, &rest[start..]],
        })
    }

    /// `http` or `https`.
    pub fn scheme(self) -> &'static str {
        if self.secure { "https" } else { "http" }
    }

    /// The URL before and after its user name and password.
    pub fn url_parts(self) -> [&'a [u8]; 2] {
        self.url_parts
    }

    /// The host as it was written, with the brackets of an IPv6 address.
    pub fn host(self) -> &'a [u8] {
        self.host
    }

    /// The registrable domain by the Public Suffix List, in lower case. A host that has none, such
    /// as an IP address, is its own site.
    pub fn site(self) -> Vec<u8> {
        let mut host = self.host.to_ascii_lowercase();
        host.pop_if(|last| *last == b'.');
        if host.starts_with(b"[") || str::from_utf8(&host).is_ok_and(is_ipv4) {
            return host;
        }
        if let Some(length) = psl::domain(&host).map(|domain| domain.as_bytes().len()) {
            host.drain(..host.len() - length);
        }
        host
    }

    /// Appends `scheme://host:port` in lower case.
    pub fn write(self, out: &mut Vec<u8>) {
        match self.secure {
            true => out.extend_from_slice(b"https://"),
            false => out.extend_from_slice(b"http://"),
        }
        out.extend(self.host.iter().map(u8::to_ascii_lowercase));
        // Nearly every port is 443, which need not be formatted.
        match self.port {
            443 => out.extend_from_slice(b":443"),
            port => {
                out.push(b':');
                out.extend_from_slice(itoa::Buffer::new().format(port).as_bytes());
            }
        }
    }
}

fn is_ipv4(host: &str) -> bool {
    host.parse::<Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins() {
        for (url, expected) in [
            ("https://a.example/x", Some("https://a.example:443")),
            ("HTTP://B.Example", Some("http://b.example:80")),
            (
                "https://b.example:8443?q=:1",
                Some("https://b.example:8443"),
            ),
            ("http://a.example:/", Some("http://a.example:80")),
            ("http://a.example:0080#x", Some("http://a.example:80")),
            ("http://u:p@ss@a.example/@", Some("http://a.example:80")),
            ("http://[2001:DB8::1]:81/", Some("http://[2001:db8::1]:81")),
            ("http://a.example:65536/", None),
            ("http://a.example:+80/", None),
            ("http://[::1/", None),
            ("http:///path", None),
            ("http://:80/", None),
            ("ws://a.example/", None),
            ("data:text/plain,http://a", None),
            ("", None),
        ] {
            let text = Origin::of(url.as_bytes()).map(|origin| {
                let mut text = Vec::new();
                origin.write(&mut text);
                String::from_utf8(text).unwrap()
            });
            assert_eq!(text.as_deref(), expected, "{url}");
        }
    }

    #[test]
    fn sites() {
        for (url, site) in [
            ("https://WWW.Example.com/", "example.com"),
            ("https://a.b.example.co.uk./", "example.co.uk"),
            ("https://me.github.io/", "me.github.io"),
            ("https://cdn.a.example/", "a.example"),
            ("http://localhost:8080/", "localhost"),
            ("http://127.0.0.1/", "127.0.0.1"),
            ("http://[::ffff:1.2.3.4]/", "[::ffff:1.2.3.4]"),
        ] {
            let origin = Origin::of(url.as_bytes()).unwrap();
            assert_eq!(origin.site(), site.as_bytes(), "{url}");
        }
    }
}
