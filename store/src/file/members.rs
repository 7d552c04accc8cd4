use std::ops::Range;

use super::layout::MAX_PAYLOAD;
use crate::error::Damage;
use crate::gzip::member;
use crate::{Chunk, Error};

/// A series of gzip members, which any number of threads can read at once.
#[derive(Clone, Debug)]
pub(super) struct Members(pub Chunk);

impl Members {
    pub fn length(&self) -> u64 {
        self.0.size() as u64
    }

    /// The payload of the member that begins at `offset`, and where the member ends.
    pub fn at(&self, offset: u64) -> Result<(Vec<u8>, u64), Error> {
        let head = self.bytes(offset..offset.saturating_add(member::HEAD_LENGTH as u64))?;
        let length = member::length(&head.read()?).map_err(|damage| damage.at(offset))?;
        let end = offset + u64::from(length);
        Ok((self.read(offset..end, MAX_PAYLOAD)?, end))
    }

    /// The payload of the member that is exactly these bytes, if it is no larger than `limit`.
    pub fn read(&self, range: Range<u64>, limit: usize) -> Result<Vec<u8>, Error> {
        payload(&self.bytes(range)?, limit)
    }

    pub fn bytes(&self, range: Range<u64>) -> Result<Chunk, Error> {
        match range.start <= range.end && range.end <= self.length() {
            true => Ok(self.0.slice(range)),
            false => Err(Damage("a part reaches past the end of the file").at(range.start)),
        }
    }
}

/// Reads, checks and inflates a member, if its payload is no larger than `limit`.
pub(super) fn payload(member: &Chunk, limit: usize) -> Result<Vec<u8>, Error> {
    // Deflate adds very little to bytes that it cannot shrink.
    if member.size() > limit + limit / 64 + 64 {
        return Err(Damage("a part claims a size past the limit").at(member.offset()));
    }
    member::read(&member.read()?, limit).map_err(|damage| damage.at(member.offset()))
}
