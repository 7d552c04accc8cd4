//! The first member of a block, which says where its columns lie.
//!
//! A block can have thousands of columns and a scan wants few, so entries have a fixed size and
//! are read only when they are asked for.

use std::ops::Range;

use crate::error::Damage;

const TAG: u8 = b'D';
const MALFORMED: Damage = Damage("a block's directory cannot be decoded");
const HEAD_NUMBERS: usize = 3;
const MEMBER_NUMBERS: usize = 2;
const COLUMN_NUMBERS: usize = 5;

/// Where a column lies in the block's *content*, which is its members' payloads end to end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ColumnPlace {
    pub distinct: u32,
    /// The values begin here, and the codes follow them.
    pub start: u32,
    pub values_length: u32,
    pub codes_length: u32,
}

impl ColumnPlace {
    pub fn values(self) -> Range<u32> {
        self.start..self.start.saturating_add(self.values_length)
    }

    pub fn codes(self) -> Range<u32> {
        let start = self.values().end;
        start..start.saturating_add(self.codes_length)
    }
}

/// Where a member ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MemberEnd {
    pub in_content: u32,
    /// Counted from the end of the directory.
    pub in_file: u32,
}

#[derive(Debug)]
pub(super) struct Directory {
    pub records: u16,
    pub members: Vec<MemberEnd>,
    /// The number of columns.
    pub columns: usize,
    bytes: Vec<u8>,
    columns_start: usize,
}

impl Directory {
    pub fn encode(
        records: u16,
        members: &[MemberEnd],
        columns: &[(&[u8], ColumnPlace)],
    ) -> Vec<u8> {
        let mut numbers = vec![records.into(), members.len() as u32, columns.len() as u32];
        numbers.extend(members.iter().flat_map(|end| [end.in_content, end.in_file]));
        // Numbers of one kind are next to each other, where they compress better.
        numbers.extend(columns.iter().scan(0, |end, (name, _)| {
            *end += name.len() as u32;
            Some(*end)
        }));
        let places = columns.iter().map(|(_, place)| place);
        numbers.extend(places.clone().map(|place| place.distinct));
        numbers.extend(places.clone().map(|place| place.start));
        numbers.extend(places.clone().map(|place| place.values_length));
        numbers.extend(places.map(|place| place.codes_length));
        let mut bytes = vec![TAG];
        bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(columns.iter().flat_map(|(name, _)| *name));
        bytes
    }

    pub fn decode(bytes: Vec<u8>) -> Result<Self, Damage> {
        let numbers = bytes.strip_prefix(&[TAG]).ok_or(MALFORMED)?.as_chunks().0;
        let (head, rest) = numbers.split_first_chunk().ok_or(MALFORMED)?;
        let [records, members, columns]: [u32; HEAD_NUMBERS] = head.map(u32::from_le_bytes);
        let (members, columns) = (members as usize, columns as usize);
        let ends = rest.as_chunks::<MEMBER_NUMBERS>().0.get(..members);
        let end = |numbers: &[[u8; 4]; MEMBER_NUMBERS]| MemberEnd {
            in_content: u32::from_le_bytes(numbers[0]),
            in_file: u32::from_le_bytes(numbers[1]),
        };
        let this = Self {
            records: records.try_into().map_err(|_| MALFORMED)?,
            members: ends.ok_or(MALFORMED)?.iter().map(end).collect(),
            columns,
            columns_start: 1 + 4 * (HEAD_NUMBERS + MEMBER_NUMBERS * members),
            bytes,
        };
        let names = this.bytes.len().checked_sub(this.names_start());
        let is_sound = names.is_some_and(|names| {
            let name_ends = (0..columns).map(|column| this.number(0, column) as usize);
            columns > 0 && name_ends.chain([names]).is_sorted()
        }) && this.members.is_sorted_by_key(|end| end.in_content)
            && this.members.is_sorted_by_key(|end| end.in_file);
        is_sound.then_some(this).ok_or(MALFORMED)
    }

    #[inline]
    pub fn name(&self, column: usize) -> &[u8] {
        let start = column.checked_sub(1).map_or(0, |it| self.number(0, it));
        &self.bytes[self.names_start()..][start as usize..self.number(0, column) as usize]
    }

    pub fn place(&self, column: usize) -> ColumnPlace {
        ColumnPlace {
            distinct: self.number(1, column),
            start: self.number(2, column),
            values_length: self.number(3, column),
            codes_length: self.number(4, column),
        }
    }

    #[inline]
    fn number(&self, kind: usize, column: usize) -> u32 {
        let numbers = self.bytes[self.columns_start..].as_chunks().0;
        u32::from_le_bytes(numbers[kind * self.columns + column])
    }

    #[inline]
    fn names_start(&self) -> usize {
        self.columns_start + 4 * COLUMN_NUMBERS * self.columns
    }
}
