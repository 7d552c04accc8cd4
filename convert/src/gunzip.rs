//! Unzips a stream of gzip members. On a dump this is the step that no other core can help with,
//! and sirocco takes about two thirds of the time of zlib-rs for it.

use std::io::{self, BufRead, Read};

use sirocco::Format;
use sirocco::inflate::Reader;

/// `None` after the last member.
pub(crate) struct Gunzip<R>(Option<Reader<R>>);

impl<R: BufRead> Gunzip<R> {
    pub fn new(zipped: R) -> Self {
        Self(Some(Reader::new(Format::Gzip, zipped)))
    }
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            let has_more = !member.get_mut().fill_buf()?.is_empty();
            let rest = self.0.take().filter(|_| has_more).map(Reader::into_inner);
            self.0 = rest.map(|rest| Reader::new(Format::Gzip, rest));
        }
        Ok(0)
    }
}
