//! The origins or pages of a block's records.

use std::borrow::Cow;
use std::ops::Range;

use super::decode::MALFORMED;
use super::layout::MAX_PAYLOAD;
use super::members::payload;
use super::{Codes, Runs};
use crate::{Chunk, Error};

/// Where a block's `:origin` or `:page` codes lie. They are read long after the block was opened, and
/// this spares reading its directory again.
#[derive(Clone, Debug)]
pub struct EntityColumn {
    /// The member, and the codes' place in its payload. `None` if no record has the field.
    pub(super) place: Option<(Chunk, Range<usize>)>,
    pub(super) records: usize,
    /// The number of distinct origins or pages.
    pub distinct: usize,
}

/// The code of each record's origin or page. Code 0 is for a record without a page.
#[derive(Clone, Debug)]
pub enum EntityCodes {
    /// A code for each record.
    ByRecord(Vec<u16>),
    /// A code for each run of records.
    Runs(Runs),
}

impl EntityColumn {
    /// Reads the codes of the block's first `records` records.
    pub fn read(&self, records: usize) -> Result<EntityCodes, Error> {
        let Some((member, within)) = &self.place else {
            return Ok(EntityCodes::ByRecord(vec![0; records]));
        };
        let payload = payload(member, MAX_PAYLOAD)?;
        let decode = |bytes| {
            if records == self.records
                && let Some(runs) = Runs::decode(bytes, records, self.distinct)?
            {
                return Ok(EntityCodes::Runs(runs));
            }
            let codes = Codes::decode(bytes, self.records, self.distinct)?;
            let mut codes = codes.into_dense(self.records);
            codes.truncate(records);
            Ok(EntityCodes::ByRecord(codes))
        };
        let bytes = payload.get(within.clone()).ok_or(MALFORMED);
        bytes.and_then(decode).map_err(|it| it.at(member.offset()))
    }
}

impl EntityCodes {
    /// A code for each record.
    pub fn by_record(&self) -> Cow<'_, [u16]> {
        match self {
            Self::ByRecord(codes) => codes.into(),
            Self::Runs(runs) => runs.to_dense().into(),
        }
    }
}
