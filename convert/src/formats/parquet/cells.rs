//! One column of some rows, whose texts stay in the pages that they came in.

use std::sync::Arc;

use bytes::Bytes;
use headcount_store::{CommonName, ValueHash};

use super::dictionary::Dictionary;
use crate::formats::scalar::Scalar;

#[derive(Default)]
pub(super) struct Cells {
    /// What the texts point into. The first is the dictionary's page.
    pub buffers: Vec<Bytes>,
    pub dictionary: Arc<Dictionary>,
    /// A row has one item, unless it is a list.
    pub items: Vec<Item>,
    /// Where each list begins among the items, and where the last ends.
    pub lists: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Item {
    Null,
    Boolean(bool),
    Integer(i64),
    Text {
        buffer: u32,
        start: u32,
        length: u32,
    },
    // The others are entries of the dictionary, with what is known of them.
    Name(CommonName),
    Hashed {
        start: u32,
        length: u32,
        hash: ValueHash,
    },
    Parsed {
        start: u32,
        length: u32,
        number: u32,
    },
}

impl Item {
    #[inline]
    pub fn text(buffer: usize, start: usize, length: usize) -> Self {
        Self::Text {
            buffer: buffer as u32,
            start: start as u32,
            length: length as u32,
        }
    }
}

impl Cells {
    /// About what the cells take once they are in records.
    pub fn size(&self) -> usize {
        let size = |item: &Item| match item {
            Item::Text { length, .. }
            | Item::Hashed { length, .. }
            | Item::Parsed { length, .. } => 4 + *length as usize,
            _ => 2,
        };
        self.items.iter().map(size).sum()
    }

    /// The items of a row, if the column is a list.
    #[inline]
    pub fn list(&self, row: usize) -> &[Item] {
        &self.items[self.lists[row] as usize..self.lists[row + 1] as usize]
    }

    #[inline(always)]
    pub fn bytes(&self, item: Item) -> Option<&[u8]> {
        let (buffer, start, length) = match item {
            Item::Text {
                buffer,
                start,
                length,
            } => (buffer, start, length),
            Item::Hashed { start, length, .. } | Item::Parsed { start, length, .. } => {
                (0, start, length)
            }
            Item::Name(name) => return Some(name.text()),
            Item::Null | Item::Boolean(_) | Item::Integer(_) => return None,
        };
        Some(&self.buffers[buffer as usize][start as usize..][..length as usize])
    }

    #[inline(always)]
    pub fn get(&self, item: Item) -> Scalar<'_> {
        match (self.bytes(item), item) {
            (Some(text), _) => Scalar::Text(text.into()),
            (_, Item::Boolean(value)) => Scalar::Boolean(value),
            (_, Item::Integer(value)) => Scalar::Integer(value),
            _ => Scalar::Null,
        }
    }
}
