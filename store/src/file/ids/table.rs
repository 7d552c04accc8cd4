use std::sync::Arc;

use crate::error::Damage;
use crate::file::layout::MAX_PAYLOAD;
use crate::file::members::payload;
use crate::file::values::encode_sorted;
use crate::gzip::member::{self, Level};
use crate::{Chunk, Error, Spool, Values};

/// A page of a table ends at the first name that takes it to this many bytes.
const PAGE_BYTES: usize = 32 << 10;

/// Distinct names in ascending order, of any number. A name's id is its place, from 0.
#[derive(Clone, Debug, Default)]
pub struct NameTable {
    /// Gzip members that hold the names, each with the id that follows its last. A crawl has
    /// thousands, which copies of the table share.
    pages: Arc<Vec<(Chunk, u32)>>,
}

impl NameTable {
    /// The number of names.
    pub fn len(&self) -> u32 {
        self.pages.last().map_or(0, |page| page.1)
    }

    /// Whether there is no name.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The gzip members that hold the names, each with its number of names.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (&Chunk, u32)> {
        (0..self.pages.len()).map(|page| (&self.pages[page].0, self.ids_of(page).len() as u32))
    }

    /// Adds one of another table's [`members`](Self::members).
    pub fn push_member(&mut self, member: Chunk, names: u32) -> Result<(), Error> {
        let end = self.len().checked_add(names).ok_or(Error::TooManyIds)?;
        Arc::make_mut(&mut self.pages).push((member, end));
        Ok(())
    }

    /// The names with these ids, which are in ascending order and below [`len`](Self::len).
    pub fn names(&self, ids: &[u32]) -> Result<Vec<Vec<u8>>, Error> {
        let page_of = |id: u32| self.pages.partition_point(|page| page.1 <= id);
        let mut names = Vec::new();
        for ids in ids.chunk_by(|&a, &b| page_of(a) == page_of(b)) {
            let page = page_of(ids[0]);
            let (values, first) = (self.page(page)?, self.ids_of(page).start);
            let name = |id: &u32| values.get((id - first) as u16 + 1).to_vec();
            names.extend(ids.iter().map(name));
        }
        Ok(names)
    }

    /// Reads the names in order.
    pub fn cursor(&self) -> NameCursor<'_> {
        NameCursor {
            table: self,
            next_page: 0,
            values: Values::default(),
            code: 0,
        }
    }

    fn ids_of(&self, page: usize) -> std::ops::Range<u32> {
        page.checked_sub(1).map_or(0, |it| self.pages[it].1)..self.pages[page].1
    }

    fn page(&self, page: usize) -> Result<Values, Error> {
        let member = &self.pages[page].0;
        let values = Values::decode(
            payload(member, MAX_PAYLOAD)?.into(),
            self.ids_of(page).len(),
        );
        values.map_err(|_| Damage("a table of names cannot be decoded").at(member.offset()))
    }
}

/// A place in a [`NameTable`], which starts before the first name.
#[derive(Debug)]
pub struct NameCursor<'a> {
    table: &'a NameTable,
    next_page: usize,
    values: Values,
    code: u16,
}

impl NameCursor<'_> {
    /// Moves to the next name, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Error> {
        while usize::from(self.code) == self.values.len() {
            if self.next_page == self.table.pages.len() {
                return Ok(false);
            }
            (self.values, self.code) = (self.table.page(self.next_page)?, 0);
            self.next_page += 1;
        }
        self.code += 1;
        Ok(true)
    }

    /// The name that the last [`advance`](Self::advance) found.
    #[inline]
    pub fn name(&self) -> &[u8] {
        self.values.get(self.code)
    }
}

/// Makes a table of names that come in ascending order.
pub(super) struct TableWriter<'a> {
    spool: &'a Spool,
    level: Level,
    table: NameTable,
    page: Values,
}

impl<'a> TableWriter<'a> {
    pub fn new(spool: &'a Spool, level: Level) -> Self {
        Self {
            spool,
            level,
            table: NameTable::default(),
            page: Values::default(),
        }
    }

    /// Adds the name, unless it is the one before again, and gives its id.
    #[inline]
    pub fn add(&mut self, name: &[u8]) -> Result<u32, Error> {
        if self.page.is_empty() || self.page.get(self.page.len() as u16) != name {
            if self.page.size() >= PAGE_BYTES {
                self.write_page()?;
            }
            self.page.push(name);
        }
        Ok(self.table.len().wrapping_add(self.page.len() as u32 - 1))
    }

    pub fn finish(mut self) -> Result<NameTable, Error> {
        if !self.page.is_empty() {
            self.write_page()?;
        }
        Ok(self.table)
    }

    fn write_page(&mut self) -> Result<(), Error> {
        let (page, mut bytes) = (std::mem::take(&mut self.page), Vec::new());
        let packed = encode_sorted(page.iter());
        member::write_in_parts(&mut bytes, &packed.digits, &packed.rest, self.level);
        let member = self.spool.put(&bytes)?;
        self.table.push_member(member, page.len() as u32)
    }
}
