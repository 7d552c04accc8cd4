//! The blocks of format version 1, which are only ever read whole.

use bincode::{Decode, Encode};

use super::assemble::{Column, TOO_LARGE, assemble};
use super::decode::{MALFORMED, bounded};
use super::layout::{MAX_PAYLOAD, Tagged};
use super::members::Members;
use super::{MAX_BLOCK_BYTES, MAX_BLOCK_RECORDS, Shapes, Values};
use crate::error::Damage;
use crate::{Batch, Error};

#[derive(Encode, Decode)]
struct Directory {
    records: u16,
    /// The length of each following member. The first holds the shapes alone.
    members: Vec<u32>,
    columns: Vec<ColumnPlace>,
}

#[derive(Encode, Decode)]
struct ColumnPlace {
    name: Vec<u8>,
    member: u32,
    /// Where the column lies in the member's payload.
    start: u32,
    length: u32,
}

impl Tagged for Directory {
    const TAG: u8 = b'B';
}

pub(super) struct Block<'a> {
    file: &'a Members,
    offset: u64,
    directory: Directory,
    /// Where each member begins, and where the last one ends.
    offsets: Vec<u64>,
}

impl<'a> Block<'a> {
    pub fn read(file: &'a Members, offset: u64) -> Result<Self, Error> {
        let (directory, end) = file.at(offset)?;
        let directory = Directory::from_bytes(&directory).map_err(|damage| damage.at(offset))?;
        let mut offsets = vec![end];
        for &length in &directory.members {
            offsets.push(offsets[offsets.len() - 1] + u64::from(length));
        }
        Ok(Self {
            file,
            offset,
            directory,
            offsets,
        })
    }

    pub fn len(&self) -> usize {
        self.directory.records.into()
    }

    pub fn end(&self) -> u64 {
        self.offsets[self.offsets.len() - 1]
    }

    pub fn read_into(self, batch: &mut Batch) -> Result<(), Error> {
        let (mut payloads, mut room) = (Vec::new(), 2 * MAX_PAYLOAD);
        for member in self.offsets.windows(2) {
            let payload = self.file.read(member[0]..member[1], room)?;
            room -= payload.len();
            payloads.push(payload);
        }
        self.decode(payloads, batch)
            .map_err(|damage| damage.at(self.offset))
    }

    fn decode(&self, payloads: Vec<Vec<u8>>, batch: &mut Batch) -> Result<(), Damage> {
        let places = &self.directory.columns;
        let (values, codes) = column(payloads.first().ok_or(MALFORMED)?)?;
        if codes.len() != self.len() {
            return Err(MALFORMED);
        }
        let shapes = Shapes::decode(&values, codes, places.len())?;
        let (mut columns, mut room) = (Vec::new(), 4 * MAX_PAYLOAD);
        for place in places {
            let payload = payloads.get(place.member as usize);
            let bytes = payload.and_then(|payload| payload.get(place.start as usize..));
            let bytes = bytes.and_then(|bytes| bytes.get(..place.length as usize));
            let (values, codes) = column(bytes.ok_or(MALFORMED)?)?;
            let size = values.size() + size_of_val(&codes[..]);
            room = room.checked_sub(size).ok_or(TOO_LARGE)?;
            columns.push(Column {
                name: &place.name,
                values,
                codes,
            });
        }
        drop(payloads);
        assemble(&shapes, &columns, batch)
    }
}

/// A column's values, and the code of each record that has the field.
fn column(mut input: &[u8]) -> Result<(Values, Vec<u16>), Damage> {
    let layout = *input.split_off_first().ok_or(MALFORMED)?;
    let distinct = bounded(&mut input, MAX_BLOCK_RECORDS)?;
    let count = bounded(&mut input, MAX_BLOCK_RECORDS)?;
    let values = match layout {
        0 => whole_values(&mut input, distinct)?,
        1 => Values::read_sorted(&mut input, distinct)?,
        _ => return Err(MALFORMED),
    };
    let (low, high) = input.split_at_checked(count).ok_or(MALFORMED)?;
    if high.len() != if distinct > 255 { count } else { 0 } {
        return Err(MALFORMED);
    }
    // The nth 0 stands for the code n.
    let mut zeros = 0;
    let code = |(at, &low)| {
        let code = u16::from_le_bytes([low, high.get(at).copied().unwrap_or(0)]);
        zeros += u16::from(code == 0);
        if code == 0 { zeros } else { code }
    };
    let codes = Vec::from_iter(low.iter().enumerate().map(code));
    match codes.iter().all(|&code| usize::from(code) <= distinct) {
        true => Ok((values, codes)),
        false => Err(MALFORMED),
    }
}

fn whole_values(input: &mut &[u8], distinct: usize) -> Result<Values, Damage> {
    let lengths = (0..distinct).map(|_| bounded(input, MAX_BLOCK_BYTES));
    let lengths = lengths.collect::<Result<Vec<_>, _>>()?;
    let value = |length| input.split_off(..length).ok_or(MALFORMED);
    lengths.into_iter().map(value).collect()
}
