//! Hashes that identify one exchange of a request and a response, wherever its record is copied to.
//!
//! They cover the URL, the status, the page, the time and the headers that have a [common
//! name](super::CommonName). Other headers are left out because they differ between copies: they
//! include the secrets that may be redacted, and the lines that release 0.1.0 took from a browser.

use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::names::NUMBERED;
use super::{DUMP_HEADERS, Fact, NAMED, Record};

/// A dump's page is a number, which is shorter than the hash that is the page of a HAR or a WARC.
const HASHED_PAGE_LENGTH: usize = 32;
/// An odd number whose bits look random.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// By the number of a name: whether a dump has a column for that header.
static IS_DUMP_COLUMN: LazyLock<[bool; NUMBERED.len()]> =
    LazyLock::new(|| NUMBERED.map(|name| DUMP_HEADERS.contains(&name)));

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
        let is_dump_column = &*IS_DUMP_COLUMN;
        let (mut facts, mut date) = ([&[][..]; Fact::ALL.len()], &[][..]);
        let (mut all_headers, mut dump_columns) = (0_u64, 0_u64);
        for (number, line) in record.entries() {
            if let Some(fact) = facts.get_mut(number) {
                *fact = line.value;
            } else if number != usize::from(NAMED) {
                let hash = hash_of_end(record, line.value).rotate_left(line.name.len() as u32);
                all_headers = all_headers.wrapping_add(hash);
                dump_columns = dump_columns.wrapping_add(hash * u64::from(is_dump_column[number]));
                if line.name == b"date" {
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
            is_dated: !time.is_empty() || !date.is_empty() || matches!(page, [b'0'..=b'9', ..]),
            has_page: !page.is_empty(),
        }
    }
}

/// A hash of the length and the last 8 bytes of one of the record's values. Hashing whole values
/// would slow a conversion by several percent, and the URL, the page and the time do most to tell
/// records apart.
#[inline]
fn hash_of_end(record: Record<'_>, value: &[u8]) -> u64 {
    // Reading a whole word and dropping what precedes a short value needs no branch.
    let end = value.as_ptr_range().end.addr() - record.0.as_ptr().addr();
    let word = u64::from_le_bytes(record.0[..end].last_chunk().copied().unwrap_or_default());
    let own = word.unbounded_shr(8 * 8_usize.saturating_sub(value.len()) as u32);
    let product = u128::from(own.wrapping_add(value.len() as u64)) * u128::from(MULTIPLIER);
    product as u64 ^ (product >> 64) as u64
}
