//! Unzips a stream of gzip members. On a dump this is the step that no other core can help with,
//! and sirocco takes about two thirds of the time of zlib-rs for it.

use std::io::{self, BufRead, Read};

use sirocco::Format;
use sirocco::inflate::{self, Reader};

/// The bounds of the room that a small member is given for each step of its output.
const LEAST_ROOM: usize = 4 << 10;
const MOST_ROOM: usize = 64 << 10;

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
/// It writes straight into `output`, which saves a copy and a buffer for each member, and gives the
/// length of the result. What follows that in `output` is left there, to be written over next time.
pub(super) fn inflate_members(
    mut members: &[u8],
    limit: usize,
    output: &mut Vec<u8>,
) -> Option<usize> {
    let mut decoder = inflate::Decoder::new(Format::Gzip);
    output.reserve((6 * members.len() + MOST_ROOM).saturating_sub(output.len()));
    let (mut start, mut end, mut latest_lengths) = (0, 0, [0; 2]);
    while end <= limit {
        if members.is_empty() && decoder.total_in() == 0 {
            return Some(end);
        }
        // sirocco takes the room for a sign of the member's size. Given much, it builds a table
        // that takes longer than inflating a small member does. In a WARC a small request follows
        // each large response, so one large member says nothing about the next.
        let expected = usize::min(latest_lengths[0], latest_lengths[1]);
        let room = usize::max(expected, 4 * (end - start)).clamp(LEAST_ROOM, MOST_ROOM);
        output.resize(output.len().max(end + room), 0);
        let buffer = &mut output[start..end + room];
        let progress = decoder.decompress(members, buffer, true).ok()?;
        members = &members[progress.consumed..];
        end += progress.output.len();
        if progress.done {
            decoder.reset();
            (start, latest_lengths) = (end, [end - start, latest_lengths[0]]);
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
