//! Tar archives, which are read as a stream.

use std::cell::Cell;
use std::io::{self, Read};

use tar::{Archive, EntryType, Header};

use super::budget::Budget;
use super::visit::Visit;
use crate::error::{OverLimit, Stop, Unreadable};
use crate::stream::Stream;

const BLOCK_BYTES: usize = 512;
/// The `tar` crate holds long names and extended headers in memory, whatever their size.
const MAX_HEADER_BYTES: usize = 16 << 20;

/// POSIX and GNU headers have a magic number. Older ones are known only by their checksum.
pub(super) fn begins(start: &[u8]) -> bool {
    start.get(..BLOCK_BYTES).is_some_and(|block| {
        let header = Header::from_byte_slice(block);
        let mut summed = header.clone();
        summed.set_cksum();
        header.as_ustar().is_some()
            || header.as_gnu().is_some()
            || header.cksum().ok() == summed.cksum().ok()
    })
}

pub(super) fn read(stream: Stream<'_>, budget: &Budget, visit: &mut Visit<'_>) -> Result<(), Stop> {
    let between_entries = &Cell::new(Some(0));
    let mut archive = Archive::new(Checked {
        stream,
        between_entries,
    });
    // Reading on to the end finds archives that were joined with `cat`, and checks gzip's CRC.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let entry = entry.map_err(|error| match error.kind() {
            // The crate's own message may quote the damaged bytes.
            io::ErrorKind::Other if error.get_ref().is_some_and(|cause| !is_limit(cause)) => {
                Stop::Damaged("the tar archive is cut short or damaged between two files".into())
            }
            _ => error.into(),
        })?;
        between_entries.set(None);
        budget.count_entries(1)?;
        budget.check(entry.size())?;
        let kind = entry.header().entry_type();
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let mut entry = budget.meter(entry);
        match kind {
            EntryType::Directory | EntryType::XGlobalHeader => {}
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                visit(&name, Some(Ok(Stream::new(&mut entry))))?;
            }
            _ => visit(&name, None)?,
        }
        io::copy(&mut entry, &mut io::sink())?;
        between_entries.set(Some(0));
    }
    // Less than a block is only the last entry's padding, without the blocks that end an archive.
    match between_entries.get() {
        Some(BLOCK_BYTES..) => Ok(()),
        _ => Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
    }
}

fn is_limit(cause: &(dyn std::error::Error + Send + Sync + 'static)) -> bool {
    cause.is::<OverLimit>() || cause.is::<Unreadable>()
}

/// Adds two checks that the `tar` crate lacks: that no entry is cut short, and that no header is
/// too large.
struct Checked<'a> {
    stream: Stream<'a>,
    /// The bytes read since the last entry, or `None` within an entry.
    between_entries: &'a Cell<Option<usize>>,
}

impl Read for Checked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        match self.between_entries.get() {
            None if read == 0 && !buffer.is_empty() => {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            None => {}
            Some(MAX_HEADER_BYTES..) => {
                return Err(OverLimit::error("a tar header", MAX_HEADER_BYTES));
            }
            Some(before) => self.between_entries.set(Some(before + read)),
        }
        Ok(read)
    }
}
