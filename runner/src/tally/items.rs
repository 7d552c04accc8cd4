//! The rows, populations, examples and labels that have been counted in a block, by number.

use headcount_store::Dictionary;

use crate::Key;
use crate::mask::is_changed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Population,
    Row,
    Sample,
    Label,
}

/// Something that a response is counted in at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item<'a> {
    Population(&'a [u8]),
    Row {
        table: &'a [u8],
        key: &'a [u8],
    },
    /// An example or a label of the row that is the item with this number.
    Detail {
        kind: Kind,
        row: u32,
        text: &'a [u8],
    },
}

#[derive(Debug, Default)]
pub(crate) struct Items {
    /// An entry is a tag, a table's id or a population's name, and then a key or text. The tag is
    /// the [`Kind`] in its low byte, under the length of the name or the number of a detail's row.
    entries: Dictionary,
    buffer: Vec<u8>,
    /// Whether keys, examples and labels are [masked](crate::Analyse::is_masked).
    is_masked: bool,
    /// For each item as it was given, its masked twin, once that is known. Most are their own.
    masked: Vec<Option<u32>>,
}

impl Items {
    pub(super) fn new(is_masked: bool) -> Self {
        Self {
            is_masked,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn size(&self) -> usize {
        self.entries.size()
    }

    #[inline]
    pub(super) fn population(&mut self, name: &str) -> u32 {
        self.intern(Kind::Population, name.len() as u32, name, "")
    }

    #[inline]
    pub(super) fn row(&mut self, table: &str, key: impl Key) -> u32 {
        let row = self.intern(Kind::Row, table.len() as u32, table, key);
        self.shown(row, table.len())
    }

    #[inline]
    pub(super) fn detail(&mut self, kind: Kind, row: u32, text: impl Key) -> u32 {
        let detail = self.intern(kind, row, "", text);
        self.shown(detail, 0)
    }

    #[inline]
    pub fn get(&self, item: u32) -> Item<'_> {
        let (tag, rest) = split_tag(self.entries.get(item));
        let number = (tag >> 8) as u32;
        let detail = |kind| Item::Detail {
            kind,
            row: number,
            text: rest,
        };
        match [Kind::Population, Kind::Row, Kind::Sample, Kind::Label][tag as usize & 3] {
            Kind::Population => Item::Population(rest),
            Kind::Row => {
                let (table, key) = rest.split_at(number as usize);
                Item::Row { table, key }
            }
            kind => detail(kind),
        }
    }

    #[inline(always)]
    fn intern(&mut self, kind: Kind, number: u32, name: &str, text: impl Key) -> u32 {
        let tag = u64::from(number) << 8 | kind as u64;
        let text = text.bytes(&mut self.buffer);
        self.entries.intern_parts(tag, name.as_bytes(), text)
    }

    /// The item to count in for `item`, whose text from strangers follows `own` bytes of ours.
    #[inline]
    fn shown(&mut self, item: u32, own: usize) -> u32 {
        match self.masked.get(item as usize) {
            Some(&Some(masked)) => masked,
            _ if self.is_masked => self.mask(item, own),
            _ => item,
        }
    }

    fn mask(&mut self, item: u32, own: usize) -> u32 {
        let (tag, rest) = split_tag(self.entries.get(item));
        let (own, text) = rest.split_at(own);
        let masked = match is_changed(text, &mut self.buffer) {
            false => item,
            true => {
                let own = own.to_vec();
                self.entries.intern_parts(tag, &own, &self.buffer)
            }
        };
        self.masked.resize(self.entries.len(), None);
        self.masked[item as usize] = Some(masked);
        masked
    }
}

#[inline]
fn split_tag(entry: &[u8]) -> (u64, &[u8]) {
    let (tag, rest) = entry.split_first_chunk().expect("an entry has a tag");
    (u64::from_le_bytes(*tag), rest)
}
