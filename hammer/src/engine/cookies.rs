//! A cookie jar of bounded size. `cookie_store` applies RFC 6265's rules to each cookie.

use std::cmp::Reverse;
use std::sync::Mutex;

use cookie_store::{Cookie, CookieDomain};
use foldhash::HashMap;
use headcount_store::{Origin, trim_blanks};
use url::Url;

use super::head::Head;
use crate::task::lock;

/// The most bytes of a cookie's name and value, and the most cookies of a site, as in Chromium.
const PAIR_LIMIT: usize = 4096;
const SITE_LIMIT: usize = 180;
/// A longer Set-Cookie line is ignored.
const LINE_LIMIT: usize = 2 * PAIR_LIMIT;
/// The most memory that a jar takes, as `Stored::size` estimates it.
const JAR_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct CookieJar(Mutex<Sites>);

#[derive(Default)]
struct Sites {
    /// By registrable domain. No cookie is ever sent from one site to another.
    sites: HashMap<Vec<u8>, Site>,
    bytes: usize,
    /// Counts uses of the jar, to tell which sites were used last.
    clock: u64,
}

#[derive(Default)]
struct Site {
    /// Oldest first.
    cookies: Vec<Stored>,
    last_used: u64,
}

struct Stored {
    cookie: Cookie<'static>,
    /// `name=value` in the server's bytes, which need not be UTF-8.
    pair: Vec<u8>,
    size: usize,
}

impl CookieJar {
    /// Takes the cookies that a response from `url` sets.
    pub fn store(&self, url: &Url, head: &Head) {
        for line in head.values("set-cookie") {
            let site = site_of(url);
            if let Some(stored) = Stored::parse(line, url, &site) {
                lock(&self.0).insert(site, stored);
            }
        }
    }

    /// The Cookie header for `url`: the user's own values, and then the jar's cookies in the order
    /// of RFC 6265, section 5.4. It is empty if there are none.
    pub fn header<'a>(&self, url: &Url, given: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
        let Sites { sites, clock, .. } = &mut *lock(&self.0);
        let mut pairs: Vec<&[u8]> = given.collect();
        if !sites.is_empty()
            && let Some(site) = sites.get_mut(&site_of(url))
        {
            *clock += 1;
            site.last_used = *clock;
            let applies = |one: &&Stored| one.cookie.matches(url) && !one.cookie.is_expired();
            let mut matching = Vec::from_iter(site.cookies.iter().filter(applies));
            matching.sort_by_key(|stored| Reverse(stored.cookie.path.len()));
            pairs.extend(matching.iter().map(|stored| &stored.pair[..]));
        }
        pairs.join(&b"; "[..])
    }
}

fn site_of(url: &Url) -> Vec<u8> {
    Origin::of(url.as_str().as_bytes()).map_or_else(Vec::new, Origin::site)
}

impl Stored {
    fn parse(line: &[u8], url: &Url, site: &[u8]) -> Option<Self> {
        let is_control = |byte: &u8| byte.is_ascii_control() && *byte != b'\t';
        if line.len() > LINE_LIMIT || line.iter().any(is_control) {
            return None;
        }
        let pair = line.split(|&byte| byte == b';').next()?;
        let (name, value) = pair.split_at(memchr::memchr(b'=', pair)?);
        let pair = [trim_blanks(name), b"=", trim_blanks(&value[1..])].concat();
        let cookie = Cookie::parse(String::from_utf8_lossy(line).into_owned(), url).ok()?;
        // The domain ends the host's name, so one that is shorter than the site is a public suffix.
        let is_public =
            matches!(&cookie.domain, CookieDomain::Suffix(domain) if domain.len() < site.len());
        let size = 2 * (size_of::<Self>() + line.len() + url.as_str().len());
        (!is_public && pair.len() <= PAIR_LIMIT + 1).then_some(Self { cookie, pair, size })
    }

    fn replaces(&self, other: &Self) -> bool {
        let (one, other) = (&self.cookie, &other.cookie);
        one.name() == other.name() && one.domain == other.domain && *one.path == *other.path
    }
}

impl Sites {
    fn insert(&mut self, site: Vec<u8>, new: Stored) {
        let site = self.sites.entry(site).or_default();
        self.clock += 1;
        site.last_used = self.clock;
        self.bytes += new.size;
        // An expired cookie stays too, so that its size accounts for the site's entry.
        if let Some(old) = site.cookies.iter_mut().find(|old| new.replaces(old)) {
            self.bytes -= std::mem::replace(old, new).size;
        } else {
            site.cookies.reserve_exact(1);
            site.cookies.push(new);
        }
        if site.cookies.len() > SITE_LIMIT {
            let expired = site.cookies.iter().position(|old| old.cookie.is_expired());
            self.bytes -= site.cookies.remove(expired.unwrap_or(0)).size;
        }
        while self.bytes > JAR_BYTES {
            self.forget_older_half();
        }
    }

    /// Dropping many sites at once keeps the cost for each cookie constant.
    fn forget_older_half(&mut self) {
        let mut uses = Vec::from_iter(self.sites.values().map(|site| site.last_used));
        let (_, &mut median, _) = uses.select_nth_unstable((self.sites.len() - 1) / 2);
        self.sites.retain(|_, site| site.last_used > median);
        let cookies = self.sites.values().flat_map(|site| &site.cookies);
        self.bytes = cookies.map(|stored| stored.size).sum();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn set(jar: &CookieJar, url: &str, line: &str) {
        let head = format!("HTTP/1.1 200 OK\nSet-Cookie: {line}\n\n");
        jar.store(
            &url.parse().unwrap(),
            &Head::parse(head.as_bytes()).unwrap(),
        );
    }

    fn sent(jar: &CookieJar, url: &str) -> String {
        String::from_utf8(jar.header(&url.parse().unwrap(), [].into_iter())).unwrap()
    }

    #[test]
    fn cookies_go_where_rfc_6265_says() {
        const FROM: &str = "https://www.a.co.uk/x/y";
        for (lines, to, expected) in [
            ("a=1", "http://www.a.co.uk:81/x/z", "a=1"),
            ("a=1", "https://www.a.co.uk/", ""),
            ("a=1; Path=/", "https://a.co.uk/", ""),
            ("a=1; Path=/; Domain=.A.co.uk", "https://b.a.co.uk/", "a=1"),
            ("a=1; Domain=co.uk", "https://b.co.uk/x", ""),
            ("a=1; Domain=co.uk", FROM, ""),
            ("a=1; Domain=b.co.uk", "https://b.co.uk/x", ""),
            ("a=1; Secure", "http://www.a.co.uk/x", ""),
            ("a=1|b=2|a=3", FROM, "a=3; b=2"),
            ("a=1; Path=/|b=2; Path=/x", FROM, "b=2; a=1"),
            ("a=1|a=; Max-Age=0", FROM, ""),
            ("a=1; Expires=Sun, 06 Nov 1994 08:49:37 GMT", FROM, ""),
            ("a = \"voilà\" |b=à|c=\x01", FROM, "a=\"voilà\"; b=à"),
        ] {
            let jar = CookieJar::default();
            lines.split('|').for_each(|line| set(&jar, FROM, line));
            assert_eq!(sent(&jar, to), expected, "{lines} to {to}");
        }
    }

    #[test]
    fn a_full_jar_forgets_what_was_used_least_recently() {
        let (jar, large) = (CookieJar::default(), format!("a={}", "x".repeat(4000)));
        set(&jar, "http://used.example/", "a=1");
        for number in 0..3 * JAR_BYTES / 8000 {
            set(&jar, &format!("http://{number}.example/"), &large);
            set(&jar, "http://many.example/", &format!("c{number}=1"));
            assert_eq!(sent(&jar, "http://used.example/"), "a=1");
        }
        assert!(lock(&jar.0).sites.len() < JAR_BYTES / 8000);
        assert_eq!(sent(&jar, "http://0.example/"), "");
        assert_eq!(sent(&jar, "http://many.example/").split(';').count(), 180);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_line_leaks_a_cookie_to_another_site(
            line in "a=1(; ?(Max-Age=-?[0-9]{0,25}|Expires=Fri, 31 Dec [0-9]{2,5} 23:59:59 GMT|\
                Domain=[.é]{0,2}([ab]\\.)?(example)?\\.?|Path=[/é]{0,3})){0,4}",
        ) {
            let jar = CookieJar::default();
            set(&jar, "https://a.example/", &line);
            prop_assert!(["", "a=1"].contains(&&*sent(&jar, "https://a.example/")));
            prop_assert_eq!(sent(&jar, "https://b.example/"), "");
        }
    }
}
