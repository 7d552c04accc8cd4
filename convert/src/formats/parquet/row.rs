//! One row of the columns that a [`Table`](super::Table) has chosen.

use std::any::Any;
use std::iter::Zip;
use std::slice::Iter;

use super::cells::{Cells, Item};
use crate::formats::browser::Header;
use crate::formats::scalar::Scalar;

/// A chosen column. One that the file lacks is all null.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Column(pub(super) Option<usize>);

impl Column {
    pub fn present(self) -> Option<Self> {
        self.0.map(|_| self)
    }
}

/// A chosen list of names and values.
#[derive(Clone, Copy)]
pub(in crate::formats) struct HeaderColumns(pub(super) [usize; 2]);

#[derive(Clone, Copy)]
pub(in crate::formats) struct Row<'a> {
    pub(super) columns: &'a [Cells],
    pub(super) row: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn get(self, column: Column) -> Scalar<'a> {
        match column.0.map(|column| &self.columns[column]) {
            Some(cells) => cells.get(cells.items[self.row]),
            None => Scalar::Null,
        }
    }

    /// What `parse` gives for a text that is in the column's dictionary. It is called once for each
    /// entry. For any other text this is `None`.
    #[inline]
    pub fn parsed<T: Any + Send + Sync>(
        self,
        column: Column,
        parse: impl FnOnce(&[u8]) -> T,
    ) -> Option<&'a T> {
        let cells = &self.columns[column.0?];
        let item @ Item::Parsed { number, .. } = cells.items[self.row] else {
            return None;
        };
        let text = cells.bytes(item)?;
        cells.dictionary.parsed(number, || parse(text))
    }

    /// The items of a list that are not null.
    pub fn list(self, column: Column) -> impl Iterator<Item = Scalar<'a>> {
        let cells = column
            .0
            .into_iter()
            .map(move |column| &self.columns[column]);
        let items =
            cells.flat_map(move |cells| cells.list(self.row).iter().map(|&item| cells.get(item)));
        items.filter(|item| !item.is_null())
    }

    #[inline]
    pub fn headers(self, columns: HeaderColumns) -> Headers<'a> {
        let [names, values] = columns.0.map(|column| &self.columns[column]);
        Headers {
            names,
            values,
            items: names.list(self.row).iter().zip(values.list(self.row)),
        }
    }
}

/// The headers of a row whose names are not null.
#[derive(Clone)]
pub(in crate::formats) struct Headers<'a> {
    names: &'a Cells,
    values: &'a Cells,
    items: Zip<Iter<'a, Item>, Iter<'a, Item>>,
}

impl<'a> Iterator for Headers<'a> {
    type Item = Header<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Header<'a>> {
        loop {
            let (&name, &value) = self.items.next()?;
            // Finding a common name's text takes no check, so it is free where it is not used.
            let (common, name) = match name {
                Item::Name(common) => (Some(common), Some(common.text())),
                other => (None, self.names.bytes(other)),
            };
            if let Some(name) = name {
                return Some(Header {
                    name,
                    value: self.values.bytes(value).unwrap_or_default(),
                    common,
                    hash: match value {
                        Item::Hashed { hash, .. } => Some(hash),
                        _ => None,
                    },
                });
            }
        }
    }
}
