use super::batch::{ENTRY_HEAD, NAMED, TRUNCATED};
use super::names::FIRST_COMMON;
use super::{Batch, CommonName, Fact, Line, Origin, Record, cookie, credentials, embedded};
use super::{kind_of_mime, mime_essence, normal_version};
use crate::{CookieEvidence, DUMP_HEADERS, ValueHash, skipped, trim_blanks};

/// The most that one record may take: its names and values, and up to 8 bytes for each.
pub const MAX_RECORD_BYTES: usize = 8 << 20;

/// A response's URL and headers together pass [`MAX_RECORD_BYTES`].
#[derive(Debug, thiserror::Error)]
#[error("the URL and headers of one response pass the limit of {} MiB", MAX_RECORD_BYTES >> 20)]
pub struct RecordTooLarge;

impl Batch {
    /// Begins a record, with `:url`, `:origin` and `:status`. `status` is `None` if the source has
    /// none. An entry with no `http` or `https` URL, or with a status outside 100 to 999, is
    /// counted as skipped instead.
    pub fn start(&mut self, url: &[u8], status: Option<i64>) -> Option<RecordBuilder<'_>> {
        let Some(origin) = Origin::of(url.trim_ascii()) else {
            self.skip(skipped::NO_URL);
            return None;
        };
        if status.is_some_and(|status| !(100..=999).contains(&status)) {
            self.skip(skipped::NO_STATUS);
            return None;
        }
        let mut record = RecordBuilder::new(self);
        record.url(origin);
        if let Some(status) = status {
            record.number(Fact::Status, status);
        }
        Some(record)
    }

    /// Begins a record as a copy of another, to which more can be added.
    pub fn start_copy(&mut self, original: Record<'_>) -> RecordBuilder<'_> {
        let mut record = RecordBuilder::new(self);
        for (fact, value) in original.facts() {
            record.fact(fact, value);
        }
        for line in original.lines() {
            record.line(line);
        }
        record
    }

    /// Like [`start_copy`](Self::start_copy), and much faster, for a record that needs no more
    /// redaction than it has had.
    pub fn resume(&mut self, original: Record<'_>) -> RecordBuilder<'_> {
        let mut record = RecordBuilder::new(self);
        record.append(original);
        record
    }

    /// The bytes that these records would have had if secrets had not been kept.
    pub(crate) fn redacted(&self) -> Self {
        let mut redacted = Self::default();
        redacted.reserve(self.bytes.len());
        for record in self.iter() {
            let mut copy = RecordBuilder::new(&mut redacted);
            for (number, line) in record.entries() {
                match number.checked_sub(Fact::ALL.len()) {
                    None => copy.fact(Fact::ALL[number], line.value),
                    Some(header) if number < FIRST_COMMON => {
                        copy.dump_header(header, line.value, line.truncated);
                    }
                    Some(_) => copy.line(line),
                }
            }
            copy.finish().expect("redaction adds no bytes");
        }
        redacted
    }
}

impl ValueHash {
    /// The hash of a header's value, or `None` if the value would be trimmed, split or redacted. A
    /// source that has a dictionary of values can so check and hash each only once.
    /// [`RecordBuilder::hashed_header`] still redacts by the header's name.
    pub fn of(value: &[u8]) -> Option<Self> {
        let is_plain = !value.is_empty()
            && !has_line_break(value)
            && trim_blanks(value).len() == value.len()
            && !may_hold_secret(value);
        is_plain.then(|| Self::new(value)).flatten()
    }
}

/// A record being added to a [`Batch`]. Dropping it without [`finish`](Self::finish) discards it.
#[derive(Debug)]
#[must_use = "a record is kept only by `finish`"]
pub struct RecordBuilder<'a> {
    batch: &'a mut Batch,
    start: usize,
    facts: u32,
    too_large: bool,
}

impl<'a> RecordBuilder<'a> {
    pub(crate) fn new(batch: &'a mut Batch) -> Self {
        Self {
            start: batch.bytes.len(),
            batch,
            facts: 0,
            too_large: false,
        }
    }

    /// Takes over the entries of a finished record, as they are.
    pub(super) fn append(&mut self, record: Record<'_>) {
        self.facts |= record
            .facts()
            .fold(0, |facts, (fact, _)| facts | fact.bit());
        self.batch.bytes.extend_from_slice(record.0);
    }

    pub(super) fn url(&mut self, origin: Origin<'_>) {
        self.fact_with(Fact::Url, |out| {
            origin
                .url_parts()
                .iter()
                .for_each(|part| out.extend_from_slice(part));
        });
        self.fact_with(Fact::Origin, |out| origin.write(out));
    }

    /// Sets a fact, unless it is set already. An empty value leaves it absent.
    #[inline]
    pub fn fact(&mut self, fact: Fact, value: &[u8]) {
        if !value.is_empty() && self.facts & fact.bit() == 0 && self.has_room(value.len()) {
            self.facts |= fact.bit();
            let bytes = &mut self.batch.bytes;
            bytes.extend_from_slice(&entry_head(fact as u8, value.len(), false));
            bytes.extend_from_slice(value);
        }
    }

    /// Sets a numeric fact.
    pub fn number(&mut self, fact: Fact, number: i64) {
        self.fact(fact, itoa::Buffer::new().format(number).as_bytes());
    }

    /// Sets `:version` from any spelling of it.
    pub fn version(&mut self, text: &[u8]) {
        self.fact(Fact::Version, normal_version(text));
    }

    /// Sets `:type` from a MIME type, unless the source has given its own.
    pub fn type_from_mime(&mut self, mime: &[u8]) {
        if self.facts & Fact::Type.bit() == 0 {
            self.fact(Fact::Type, kind_of_mime(mime).as_bytes());
        }
    }

    /// Sets `:type` from the values of a response's Content-Type lines, unless the source has
    /// given its own.
    pub fn type_from_content_type<'v>(&mut self, lines: impl Iterator<Item = &'v [u8]>) {
        self.type_from_mime(mime_essence(lines));
    }

    /// Sets `:main`.
    pub fn main(&mut self, main: bool) {
        self.fact(Fact::Main, if main { b"true" } else { b"false" });
    }

    /// Sets `:party`.
    pub fn party(&mut self, same_site_as_page: bool) {
        let party = if same_site_as_page {
            b"first"
        } else {
            b"third"
        };
        self.fact(Fact::Party, party);
    }

    /// Adds a header whose value the source kept whole. See [`line`](Self::line).
    #[inline]
    pub fn header(&mut self, name: &[u8], value: &[u8]) {
        self.line(Line {
            name,
            value,
            truncated: false,
        });
    }

    /// Adds a header as a source gives it. The name is put in lower case, a value joined by
    /// newlines or NULs is split into lines, and secrets are redacted. HTTP/2 pseudo-headers are
    /// dropped, so that a server cannot forge a fact.
    #[inline]
    pub fn line(&mut self, line: Line<'_>) {
        match CommonName::of(line.name) {
            Some(name) => self.common_header(name, line.value, line.truncated),
            None if line.name.starts_with(b":") => {}
            None => self.split_lines(NAMED, line),
        }
    }

    /// Like [`line`](Self::line), and faster.
    #[inline(always)]
    pub fn common_header(&mut self, name: CommonName, value: &[u8], truncated: bool) {
        self.numbered_header(name.0, value, truncated);
    }

    /// Like [`header`](Self::header), and faster. `hash` must be what [`ValueHash::of`] gives for
    /// the value. `common` spares a look-up if the name is known to be common.
    #[inline(always)]
    pub fn hashed_header(
        &mut self,
        name: &[u8],
        common: Option<CommonName>,
        value: &[u8],
        hash: ValueHash,
    ) {
        debug_assert_eq!(ValueHash::of(value), Some(hash));
        let common = common.or_else(|| CommonName::of(name));
        let (tag, name) = common.map_or((NAMED, name), |common| (common.0, b""));
        if !name.starts_with(b":")
            && self.write_line(tag, name, value, false)
            && !(tag == NAMED && self.redact_last(name, value.len()))
        {
            let start = self.batch.bytes.len() - value.len();
            self.batch.hashes.push((start, hash));
        }
    }

    /// Like [`line`](Self::line), for the column of a dump with this index in [`DUMP_HEADERS`].
    #[inline]
    pub fn dump_header(&mut self, index: usize, value: &[u8], truncated: bool) {
        assert!(index < DUMP_HEADERS.len());
        self.numbered_header((Fact::ALL.len() + index) as u8, value, truncated);
    }

    #[inline(always)]
    fn numbered_header(&mut self, tag: u8, value: &[u8], truncated: bool) {
        let line = Line {
            name: b"",
            value,
            truncated,
        };
        self.split_lines(tag, line);
    }

    #[inline(always)]
    fn split_lines(&mut self, tag: u8, line: Line<'_>) {
        match has_line_break(line.value) {
            true => self.several_lines(tag, line),
            false => self.single_line(tag, line),
        }
    }

    #[cold]
    fn several_lines(&mut self, tag: u8, mut line: Line<'_>) {
        while let Some(end) = line.value.iter().position(is_line_break) {
            let value = &line.value[..end];
            let first = Line {
                value: value.strip_suffix(b"\r").unwrap_or(value),
                truncated: false,
                ..line
            };
            self.single_line(tag, first);
            line.value = &line.value[end + 1..];
        }
        self.single_line(tag, line);
    }

    /// Keeps the record.
    pub fn finish(mut self) -> Result<(), RecordTooLarge> {
        if self.too_large || self.batch.bytes.len() - self.start > MAX_RECORD_BYTES {
            return Err(RecordTooLarge);
        }
        self.start = self.batch.bytes.len();
        self.batch.ends.push(self.start);
        Ok(())
    }

    #[inline(always)]
    fn single_line(&mut self, tag: u8, line: Line<'_>) {
        let (name, value) = (line.name, trim_blanks(line.value));
        if self.write_line(tag, name, value, line.truncated)
            && (tag == NAMED || may_hold_secret(value))
        {
            self.redact_last(name, value.len());
        }
    }

    /// Says whether there was room for the line.
    #[inline(always)]
    fn write_line(&mut self, tag: u8, name: &[u8], value: &[u8], truncated: bool) -> bool {
        if !self.has_room(name.len() + value.len()) {
            return false;
        }
        let bytes = &mut self.batch.bytes;
        bytes.extend_from_slice(&entry_head(tag, value.len(), truncated));
        if tag == NAMED {
            bytes.extend_from_slice(&(name.len() as u32).to_le_bytes());
            bytes.extend(name.iter().map(u8::to_ascii_lowercase));
        }
        bytes.extend_from_slice(value);
        true
    }

    /// Redacts the line that was just added, whose name is empty if it is numbered. Says whether
    /// that may have changed it.
    #[inline(never)]
    fn redact_last(&mut self, given_name: &[u8], value_length: usize) -> bool {
        let has_equals = given_name.iter().fold(false, |has, &it| has | (it == b'='));
        let start = self.batch.bytes.len() - value_length - given_name.len();
        let (name, value) = self.batch.bytes[start..].split_at_mut(given_name.len());
        if name == b"set-cookie" && value.contains(&b'=') {
            self.batch.cookies = CookieEvidence::Shown;
        }
        if self.batch.keep_secrets {
            return false;
        }
        let trimmed_name = name.trim_ascii_end();
        if cookie::sets_cookie(trimmed_name) {
            cookie::redact(value);
        } else if credentials::is_credential(trimmed_name, value) && !has_equals {
            credentials::redact(trimmed_name, value);
        } else {
            let may_be_embedded = embedded::may_be_in(value);
            if may_be_embedded {
                embedded::redact(value);
            }
            if has_equals {
                cookie::redact_if_split_cookie(name, value);
            }
            return may_be_embedded || has_equals;
        }
        true
    }

    #[inline]
    fn fact_with(&mut self, fact: Fact, write: impl FnOnce(&mut Vec<u8>)) {
        self.facts |= fact.bit();
        let bytes = &mut self.batch.bytes;
        let head = bytes.len()..bytes.len() + ENTRY_HEAD;
        bytes.extend_from_slice(&[0; ENTRY_HEAD]);
        write(bytes);
        let length = bytes.len() - head.end;
        bytes[head].copy_from_slice(&entry_head(fact as u8, length, false));
    }

    #[inline]
    fn has_room(&mut self, more: usize) -> bool {
        self.too_large |= self.batch.bytes.len() - self.start + more > MAX_RECORD_BYTES;
        !self.too_large
    }
}

impl Drop for RecordBuilder<'_> {
    fn drop(&mut self) {
        self.batch.bytes.truncate(self.start);
        while self.batch.hashes.pop_if(|it| it.0 >= self.start).is_some() {}
    }
}

/// Whether a value needs a closer look under any name.
#[inline(always)]
fn may_hold_secret(value: &[u8]) -> bool {
    credentials::is_web_token(value) || embedded::may_be_in(value)
}

#[inline]
fn entry_head(tag: u8, value_length: usize, truncated: bool) -> [u8; ENTRY_HEAD] {
    let mark = if truncated { TRUNCATED } else { 0 };
    (mark | (value_length as u32) << 8 | u32::from(tag)).to_le_bytes()
}

#[inline(always)]
fn is_line_break(byte: &u8) -> bool {
    (*byte == b'\n') | (*byte == 0)
}

/// Most values are so short that calling `memchr` costs more than the search.
#[inline(always)]
fn has_line_break(value: &[u8]) -> bool {
    #[inline(always)]
    fn at_ends<const N: usize>(value: &[u8]) -> bool {
        let ends = value[..N].iter().zip(&value[value.len() - N..]);
        ends.fold(false, |has, (a, b)| {
            has | is_line_break(a) | is_line_break(b)
        })
    }
    match value.len() {
        0 => false,
        1..4 => at_ends::<1>(value) | is_line_break(&value[value.len() / 2]),
        4..8 => at_ends::<4>(value),
        8..16 => at_ends::<8>(value),
        16..=32 => at_ends::<16>(value),
        _ => memchr::memchr2(b'\n', 0, value).is_some(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_break_is_seen_anywhere() {
        for length in 0..40 {
            let mut value = vec![b'\t'; length];
            assert!(!super::has_line_break(&value));
            for (at, byte) in (0..length).flat_map(|at| [(at, b'\n'), (at, 0)]) {
                value[at] = byte;
                assert!(super::has_line_break(&value), "{at} of {length}");
                value[at] = b'\t';
            }
        }
    }
}
