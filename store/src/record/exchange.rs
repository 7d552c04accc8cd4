//! Hashes that identify one exchange of a request and a response, wherever its record is copied to.
//!
//! They cover the URL, the status, the page, the time and the headers that have a [common
//! name](super::CommonName). Other headers are left out because they differ between copies: they
//! include the secrets that may be redacted, and the lines that release 0.1.0 took from a browser.
//!
//! Files store some of these hashes, so the way in which they are worked out must not change.

use std::sync::LazyLock;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::names::NUMBERED;
use super::{DUMP_HEADERS, Fact, Record};

/// A dump's page is a number, which is shorter than the hash that is the page of a HAR or a WARC.
const HASHED_PAGE_LENGTH: usize = 32;

/// What is done with a header, by the number of its name. Looking it up takes no branch.
#[derive(Clone, Copy)]
struct Treatment {
    /// An odd number that depends on the name.
    multiplier: u64,
    /// All ones if a dump has a column for the header, and otherwise 0.
    dump_mask: u64,
    is_date: bool,
}

static TREATMENTS: LazyLock<[Treatment; NUMBERED.len()]> = LazyLock::new(|| {
    NUMBERED.map(|name| Treatment {
        multiplier: xxh3_64(name.as_bytes()) | 1,
        dump_mask: u64::from(DUMP_HEADERS.contains(&name)).wrapping_neg(),
        is_date: name == "date",
    })
});

/// What identifies a record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exchange {
    pub hash: u64,
    /// The same with a HAR entry's exact start time in place of its page. The page depends on which
    /// entry comes first, so it may differ in a copy that was filtered or shuffled.
    pub hash_by_time: Option<u64>,
    /// Whether the record says when it was sent. If not, another month's crawl may have its equal.
    pub is_dated: bool,
    /// Whether it has a page. If not, it may equal what a cache gave to any other visitor.
    pub has_page: bool,
}

impl Exchange {
    pub(super) fn of(record: Record<'_>, exact_time: Option<u64>) -> Self {
        let treatments = &*TREATMENTS;
        let (mut facts, mut date) = ([&[][..]; Fact::ALL.len()], &[][..]);
        let (mut all_headers, mut dump_columns) = (0_u64, 0_u64);
        for (number, line) in record.entries() {
            if let Some(fact) = facts.get_mut(number) {
                *fact = line.value;
            } else if let Some(treatment) = treatments.get(number) {
                let hash = end_of(record, line.value).wrapping_mul(treatment.multiplier);
                all_headers = all_headers.wrapping_add(hash);
                dump_columns = dump_columns.wrapping_add(hash & treatment.dump_mask);
                if treatment.is_date {
                    date = line.value;
                }
            }
        }
        let [url, status, time, page] =
            [Fact::Url, Fact::Status, Fact::Time, Fact::Page].map(|fact| facts[fact as usize]);
        // One copy of a dump may have been read with its other headers, and another without.
        let is_dump = !time.is_empty() && page.len() < HASHED_PAGE_LENGTH;
        let headers = if is_dump { dump_columns } else { all_headers };
        let response = [url, status, time, date]
            .into_iter()
            .fold(headers, |hash, part| xxh3_64_with_seed(part, hash));
        Self {
            hash: xxh3_64_with_seed(page, response),
            hash_by_time: exact_time.map(|time| xxh3_64_with_seed(&time.to_le_bytes(), response)),
            // The page of a BigQuery row begins with the date of its crawl, if the export has that.
            is_dated: !time.is_empty()
                || !date.is_empty()
                || matches!(page, [b'0'..=b'9', _, _, _, b'-', ..]),
            has_page: !page.is_empty(),
        }
    }
}

/// The length and the last 8 bytes of one of the record's values, as one number. Hashing whole values
/// would slow a conversion by several percent, and the URL, the page and the time do most to tell
/// records apart.
#[inline]
fn end_of(record: Record<'_>, value: &[u8]) -> u64 {
    const OWN_BYTES: [u64; 9] = {
        let (mut masks, mut length) = ([u64::MAX; 9], 0);
        while length < 8 {
            masks[length] = !(u64::MAX >> (8 * length));
            length += 1;
        }
        masks
    };
    // Reading a whole word and dropping what precedes a short value needs no branch.
    let end = value.as_ptr_range().end.addr() - record.0.as_ptr().addr();
    let word = u64::from_le_bytes(record.0[..end].last_chunk().copied().unwrap_or_default());
    let own = word & OWN_BYTES[value.len().min(8)];
    // The last byte differs most often, and the lowest bits count most in a product.
    own.swap_bytes().wrapping_add((value.len() as u64) << 48)
}
