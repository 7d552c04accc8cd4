//! The bytes that name a count across blocks, threads and machines, and their order.

use headcount_store::varint;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

/// What tells origins, or pages, apart across runs. 64 bits would collide among billions of pages.
pub(crate) fn identity(text: &[u8]) -> u128 {
    xxh3_128(text)
}

/// Counts are read back in this order, so denominators are known before the rows that need them,
/// and a row's details follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Totals,
    Population,
    Row,
    Sum,
    Observations,
    Value,
    Sample,
    Label,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Totals,
        Self::Population,
        Self::Row,
        Self::Sum,
        Self::Observations,
        Self::Value,
        Self::Sample,
        Self::Label,
    ];

    /// A detail belongs to a row, and has an amount but no origins or pages.
    pub fn is_detail(self) -> bool {
        self as u8 > Self::Row as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group<'a> {
    /// Not grouped.
    All,
    /// Responses without the `--by` field.
    Absent,
    Value(&'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RowKey<'a> {
    pub kind: Kind,
    pub analysis: u8,
    pub group: Group<'a>,
    /// The table's id, or the population's name.
    pub table: &'a [u8],
    pub key: &'a [u8],
    pub detail: &'a [u8],
}

impl<'a> RowKey<'a> {
    pub fn totals(group: Group<'a>) -> Self {
        Self {
            kind: Kind::Totals,
            analysis: 0,
            group,
            table: &[],
            key: &[],
            detail: &[],
        }
    }

    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        let (tag, group) = match self.group {
            Group::All => (0, &[][..]),
            Group::Absent => (1, &[][..]),
            Group::Value(value) => (2, value),
        };
        out.extend([self.row_kind() as u8, self.analysis, tag]);
        for part in [group, self.table, self.key] {
            varint::write(out, part.len() as u64);
            out.extend_from_slice(part);
        }
        if self.kind.is_detail() {
            out.push(self.kind as u8);
            out.extend_from_slice(self.detail);
        }
    }

    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (&[row_kind, analysis, tag], mut rest) = bytes.split_first_chunk()?;
        let mut part = || {
            let length = usize::try_from(varint::read(&mut rest)?).ok()?;
            rest.split_off(..length)
        };
        let (group, table, key) = (part()?, part()?, part()?);
        let kind = rest.split_off_first().copied().unwrap_or(row_kind);
        Some(Self {
            kind: *Kind::ALL.get(usize::from(kind))?,
            analysis,
            group: *[Group::All, Group::Absent, Group::Value(group)].get(usize::from(tag))?,
            table,
            key,
            detail: rest,
        })
    }

    /// Keys are sorted by this, and then by their bytes. It is the kind and then a hash, which is
    /// quicker to sort by than long keys, and is the same for a row and its details.
    #[inline(always)]
    pub fn order(self) -> u64 {
        let mut hash = xxh3_64_with_seed(self.table, self.analysis.into());
        if let Group::Value(value) = self.group {
            hash ^= xxh3_64(value).rotate_left(21);
        }
        hash ^= xxh3_64(self.key).rotate_left(42);
        (self.row_kind() as u64) << 62 | hash >> 2
    }

    fn row_kind(self) -> Kind {
        if self.kind.is_detail() {
            Kind::Row
        } else {
            self.kind
        }
    }
}
