//! Facts that several formats work out in the same way.

use chrono::{DateTime, NaiveDateTime};
use headcount_store::Origin;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// A value for `:page`.
pub(super) type PageKey = [u8; 32];

/// The key of the page load that these parts tell from all others.
pub(super) fn page_key(parts: &[&[u8]]) -> PageKey {
    let hash = parts.iter().fold(0, |hash: u128, part| {
        hash.rotate_left(1) ^ xxh3_128_with_seed(part, hash as u64)
    });
    let mut key = PageKey::default();
    for (pair, byte) in key.as_chunks_mut().0.iter_mut().zip(hash.to_le_bytes()) {
        *pair = [byte & 15, byte >> 4].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    }
    key
}

/// An ISO 8601 time in Unix seconds. One without a zone is taken as UTC.
pub(super) fn unix_time(text: &[u8]) -> Option<i64> {
    let text = str::from_utf8(text).ok()?;
    let zoned = DateTime::parse_from_rfc3339(text).or_else(|_| text.parse());
    let time = zoned.map(|time| time.naive_utc());
    let time = time.or_else(|_| text.parse::<NaiveDateTime>()).ok()?;
    Some(time.and_utc().timestamp())
}

/// The site that `:party` compares with.
#[derive(Clone, Debug)]
pub(super) struct Site {
    name: Vec<u8>,
    /// The page's own host, which many of its requests go to.
    host: Vec<u8>,
}

impl Site {
    pub fn of(url: &[u8]) -> Option<Self> {
        Origin::of(url.trim_ascii()).map(|origin| Self {
            name: origin.site(),
            host: origin.host().to_vec(),
        })
    }

    pub fn holds(&self, url: &[u8]) -> bool {
        Origin::of(url.trim_ascii()).is_some_and(|origin| {
            // The suffix list is slow, and most hosts are settled without it.
            let host = origin.host().strip_suffix(b".").unwrap_or(origin.host());
            let tail = host
                .len()
                .checked_sub(self.name.len())
                .map(|at| &host[at..]);
            tail.is_some_and(|tail| tail.eq_ignore_ascii_case(&self.name))
                && (origin.host() == self.host || origin.site() == self.name)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for (text, expected) in [
            ("2020-02-01T00:00:00Z", Some(1_580_515_200)),
            ("2020-02-01T01:00:00.9999999+01:00", Some(1_580_515_200)),
            ("2020-01-31T17:00:00-0700", Some(1_580_515_200)),
            ("2020-02-01T00:00:00.123", Some(1_580_515_200)),
            ("2008-10-294T05:21:46-0700", None),
            ("", None),
        ] {
            assert_eq!(unix_time(text.as_bytes()), expected, "{text}");
        }
    }

    #[test]
    fn parties() {
        for (page, url, expected) in [
            ("https://www.a.com/", "http://CDN.A.com.:81/x", true),
            ("https://a.com/", "https://ba.com/", false),
            ("https://me.github.io/", "https://you.github.io/", false),
            (
                "https://amazonaws.com/",
                "https://b.s3.amazonaws.com/",
                false,
            ),
        ] {
            let site = Site::of(page.as_bytes()).unwrap();
            assert_eq!(site.holds(url.as_bytes()), expected, "{page} {url}");
        }
    }
}
