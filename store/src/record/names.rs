//! The names that a batch holds as one byte. They are most of what is ever converted, so not
//! copying, checking and hashing them saves much.

use super::Fact;

/// The headers that have a column of their own in the HTTP Archive's dump, in column order.
pub const DUMP_HEADERS: [&str; 21] = [
    "accept-ranges",
    "age",
    "cache-control",
    "connection",
    "content-encoding",
    "content-language",
    "content-length",
    "content-location",
    "content-type",
    "date",
    "etag",
    "expires",
    "keep-alive",
    "last-modified",
    "location",
    "pragma",
    "server",
    "transfer-encoding",
    "vary",
    "via",
    "x-powered-by",
];

/// A batch numbers the facts, then the columns of a dump, and then [`COMMON`] from here.
pub(super) const FIRST_COMMON: usize = Fact::ALL.len() + DUMP_HEADERS.len();

/// The name that has each number.
pub(super) static NUMBERED: [&str; FIRST_COMMON + COMMON.len()] = {
    let mut names = [""; _];
    let mut at = 0;
    while at < names.len() {
        names[at] = match (
            at.checked_sub(Fact::ALL.len()),
            at.checked_sub(FIRST_COMMON),
        ) {
            (None, _) => Fact::ALL[at].name(),
            (Some(header), None) => DUMP_HEADERS[header],
            (_, Some(header)) => COMMON[header],
        };
        at += 1;
    }
    names
};

/// A header name that many responses have, and whose value is never a secret by its name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommonName(pub(super) u8);

impl CommonName {
    /// The name that `text` spells in any case, if it is common.
    #[inline]
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut slot = first_slot(text)?;
        loop {
            let number = Some(SLOTS[slot]).filter(|&number| number != 0)?;
            if spells(text, NUMBERED[usize::from(number)].as_bytes()) {
                return Some(Self(number));
            }
            slot = (slot + 1) % SLOTS.len();
        }
    }

    /// The name in lower case.
    #[inline]
    pub fn text(self) -> &'static [u8] {
        NUMBERED
            .get(usize::from(self.0))
            .map_or(b"", |name| name.as_bytes())
    }
}

/// Whether `text` is `name` in any case. It compares several bytes at once, which works because a
/// common name has only lower-case letters, digits and hyphens: of those, the letters have bit 6.
#[inline]
fn spells(text: &[u8], name: &[u8]) -> bool {
    #[inline(always)]
    fn differences<const N: usize>(text: &[u8], name: &[u8], at: usize) -> u64 {
        let [text, name] = [text, name].map(|bytes| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(&bytes[at..at + N]);
            u64::from_le_bytes(word)
        });
        (text ^ name) & !((name & 0x4040_4040_4040_4040) >> 1)
    }
    match text.len() {
        length if length != name.len() => false,
        ..4 => text.eq_ignore_ascii_case(name),
        length @ 4..8 => {
            differences::<4>(text, name, 0) | differences::<4>(text, name, length - 4) == 0
        }
        length @ 8..=32 => {
            let at = |start: usize| differences::<8>(text, name, start.min(length - 8));
            at(0) | at(8) | at(16) | at(24) == 0
        }
        _ => text.eq_ignore_ascii_case(name),
    }
}

const SLOT_BITS: u32 = 11;

/// A hash table of the common names' numbers, in which 0 is a free slot.
static SLOTS: [u8; 1 << SLOT_BITS] = {
    let mut slots = [0; _];
    let mut at = 0;
    while at < COMMON.len() {
        let mut slot = first_slot(COMMON[at].as_bytes()).unwrap();
        while slots[slot] != 0 {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = (FIRST_COMMON + at) as u8;
        at += 1;
    }
    slots
};

/// A hash that ignores case, and reads only a few bytes.
#[inline]
const fn first_slot(name: &[u8]) -> Option<usize> {
    let [first, .., last] = *name else {
        return None;
    };
    let sample = u32::from_le_bytes([first, name[name.len() / 2], last, 0]) | 0x20_2020;
    let hash = (sample | (name.len() as u32) << 24).wrapping_mul(0x9e37_79b1);
    Some((hash >> (u32::BITS - SLOT_BITS)) as usize)
}

/// Stored data depends on this list, so it must not change: a source's digest is taken of its
/// batches, and a block's limit is on the size that it has in a batch.
const COMMON: &[&str] = &[
    "accept-ch",
    "accept-ranges",
    "access-control-allow-credentials",
    "access-control-allow-headers",
    "access-control-allow-methods",
    "access-control-allow-origin",
    "access-control-expose-headers",
    "access-control-max-age",
    "age",
    "akamai-grn",
    "allow",
    "alt-svc",
    "cache-control",
    "cache-status",
    "cache-tag",
    "cdn-cache",
    "cdn-cache-control",
    "cdn-cachedat",
    "cdn-requestid",
    "cdn-status",
    "cf-bgj",
    "cf-cache-status",
    "cf-polished",
    "cf-ray",
    "connection",
    "content-digest",
    "content-disposition",
    "content-encoding",
    "content-language",
    "content-length",
    "content-location",
    "content-md5",
    "content-range",
    "content-security-policy",
    "content-security-policy-report-only",
    "content-type",
    "cross-origin-embedder-policy",
    "cross-origin-embedder-policy-report-only",
    "cross-origin-opener-policy",
    "cross-origin-opener-policy-report-only",
    "cross-origin-resource-policy",
    "date",
    "document-policy",
    "edge-control",
    "etag",
    "expect-ct",
    "expires",
    "feature-policy",
    "keep-alive",
    "last-modified",
    "link",
    "location",
    "nel",
    "origin-agent-cluster",
    "origin-trial",
    "p3p",
    "permissions-policy",
    "pragma",
    "priority",
    "referrer-policy",
    "report-to",
    "reporting-endpoints",
    "server",
    "server-timing",
    "source-age",
    "speculation-rules",
    "strict-transport-security",
    "surrogate-control",
    "surrogate-key",
    "timing-allow-origin",
    "transfer-encoding",
    "upgrade",
    "vary",
    "via",
    "x-amz-cf-id",
    "x-amz-cf-pop",
    "x-amz-id-2",
    "x-amz-replication-status",
    "x-amz-request-id",
    "x-amz-server-side-encryption",
    "x-amz-storage-class",
    "x-amz-version-id",
    "x-amzn-requestid",
    "x-amzn-trace-id",
    "x-aspnet-version",
    "x-azure-ref",
    "x-cache",
    "x-cache-hits",
    "x-cache-status",
    "x-cdn",
    "x-content-type-options",
    "x-dc",
    "x-dns-prefetch-control",
    "x-download-options",
    "x-envoy-upstream-service-time",
    "x-fastly-request-id",
    "x-fb-connection-quality",
    "x-fb-debug",
    "x-frame-options",
    "x-goog-generation",
    "x-goog-hash",
    "x-goog-metageneration",
    "x-goog-storage-class",
    "x-goog-stored-content-encoding",
    "x-goog-stored-content-length",
    "x-guploader-uploadid",
    "x-ms-blob-type",
    "x-ms-lease-status",
    "x-ms-request-id",
    "x-ms-version",
    "x-permitted-cross-domain-policies",
    "x-powered-by",
    "x-proxy-cache",
    "x-request-id",
    "x-robots-tag",
    "x-served-by",
    "x-timer",
    "x-ua-compatible",
    "x-varnish",
    "x-vercel-cache",
    "x-vercel-id",
    "x-xss-protection",
];

#[cfg(test)]
mod tests {
    use super::super::{cookie, credentials};
    use super::*;

    #[test]
    fn a_name_is_found_in_any_case_and_only_whole() {
        for &name in COMMON {
            for text in [name.to_owned(), name.to_ascii_uppercase()] {
                let CommonName(number) = CommonName::of(text.as_bytes()).unwrap();
                assert_eq!(NUMBERED[usize::from(number)], name);
            }
            for at in 0..name.len() {
                let mut changed = name.as_bytes().to_vec();
                changed[at] ^= if changed[at].is_ascii_lowercase() {
                    0x80
                } else {
                    0x20
                };
                assert!(!spells(&changed, name.as_bytes()), "{name} at {at}");
            }
            for other in [
                format!("{name} "),
                format!(":{name}"),
                name.replace('-', "\r"),
            ] {
                assert!(other == name || CommonName::of(other.as_bytes()).is_none());
            }
        }
        assert_eq!(CommonName::of(b""), None);
    }

    #[test]
    fn no_common_name_calls_for_redaction() {
        for name in NUMBERED.map(str::as_bytes) {
            assert!(!cookie::sets_cookie(name) && !credentials::is_credential(name, b""));
        }
    }

    /// A block of a dump's records must take no more room when it is read back.
    #[test]
    fn the_headers_of_a_dump_are_common() {
        assert!(DUMP_HEADERS.iter().all(|name| COMMON.contains(name)));
    }
}
