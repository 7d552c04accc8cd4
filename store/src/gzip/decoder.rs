//! Unzips a stream of gzip members. On a dump this is the step that no other core can help with,
//! and sirocco takes about two thirds of the time of zlib-rs for it.

use std::io::{self, BufRead, Read};

use sirocco::Format;
use sirocco::inflate::{self, MIN_BUFFER_LEN, Reader};

/// Whether these are the first bytes of a gzip file.
pub fn begins(start: &[u8]) -> bool {
    start.starts_with(b"\x1f\x8b")
}

/// Inflates any number of members, one after another.
pub struct Decoder<R> {
    /// `None` after the last member.
    member: Option<Reader<R>>,
}

impl<R: BufRead> Decoder<R> {
    /// A decoder of the members in `compressed`.
    pub fn new(compressed: R) -> Self {
        Self {
            member: Some(Reader::new(Format::Gzip, compressed)),
        }
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let has_more = has_another_member(member.get_mut())?;
            let rest = self
                .member
                .take()
                .filter(|_| has_more)
                .map(Reader::into_inner);
            self.member = rest.map(|rest| Reader::new(Format::Gzip, rest));
        }
        Ok(0)
    }
}

/// Inflates bytes that are whole members and nothing else, unless they come to more than `limit`.
/// It writes straight into the result, which saves a copy and a buffer for each member.
pub(super) fn inflate_members(mut members: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut decoder = inflate::Decoder::new(Format::Gzip);
    let (mut output, mut start, mut end) = (Vec::new(), 0, 0);
    output.reserve(6 * members.len() + 2 * MIN_BUFFER_LEN);
    while end <= limit {
        if members.is_empty() && decoder.total_in() == 0 {
            output.truncate(end);
            return Some(output);
        }
        // The room is zeroed a little at a time, so that it is still in the cache when it is used.
        output.resize(end + 2 * MIN_BUFFER_LEN, 0);
        let progress = (decoder.decompress(members, &mut output[start..], true)).ok()?;
        members = &members[progress.consumed..];
        end += progress.output.len();
        if progress.done {
            decoder.reset();
            start = end;
        }
    }
    None
}

/// Looks at what follows a member. As in `gzip`, zeros may pad the end of the file, which is what
/// bsdtar writes to a pipe.
pub(super) fn has_another_member(rest: &mut impl BufRead) -> io::Result<bool> {
    if rest.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
        return Ok(true);
    }
    loop {
        let padding = rest.fill_buf()?;
        if padding.iter().any(|&byte| byte != 0) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "zeros between gzip members",
            ));
        }
        match padding.len() {
            0 => return Ok(false),
            length => rest.consume(length),
        }
    }
}
