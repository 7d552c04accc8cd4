//! Decodes one column of a row group, some rows at a time.

use std::sync::Arc;

use parquet::column::page::Page;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::cells::{Cells, Item};
use super::dictionary::{Dictionary, Role};
use super::limits::{ROWS, check_run, refuse};
use super::page::DataPage;
use crate::formats::json::MAX_HEADERS;

/// How many items of a list are decoded at a time.
const STEP: usize = 2048;

pub(super) struct Decoder {
    column: ColumnDescPtr,
    pages: Box<dyn Iterator<Item = Result<Page>> + Send>,
    role: Role,
    dictionary: Option<Arc<Dictionary>>,
    page: DataPage,
    /// The repetition levels of the page's next items, which were read to find where a row ends.
    repetitions: Vec<u32>,
    definitions: Vec<u32>,
    indices: Vec<u32>,
    /// How many items the rows before had.
    last_items: usize,
}

impl Decoder {
    pub fn new(
        column: ColumnDescPtr,
        role: Role,
        pages: impl Iterator<Item = Result<Page>> + Send + 'static,
    ) -> Self {
        Self {
            column,
            pages: Box::new(pages),
            role,
            dictionary: None,
            page: DataPage::default(),
            repetitions: Vec::new(),
            definitions: Vec::new(),
            indices: Vec::new(),
            last_items: 0,
        }
    }

    /// The next `rows` rows.
    pub fn decode(&mut self, rows: usize) -> Result<Cells> {
        let is_list = self.column.max_rep_level() > 0;
        let mut cells = Cells {
            buffers: vec![Default::default()],
            items: Vec::with_capacity(self.last_items + self.last_items / 4),
            dictionary: self.dictionary.clone().unwrap_or_default(),
            lists: Vec::new(),
        };
        let (mut page_bytes, mut text_bytes) = (0, 0);
        // A list may go on in the next page, so it ends only where another begins.
        while is_list || cells.items.len() < rows {
            if self.page.left == 0 {
                let Some(page) = self.pages.next().transpose()? else {
                    break;
                };
                page_bytes += page.buffer().len();
                if page.is_dictionary_page() && self.dictionary.is_none() {
                    cells.dictionary = Dictionary::read(&page, &self.column, self.role)?;
                    self.dictionary = Some(Arc::clone(&cells.dictionary));
                } else {
                    self.page = DataPage::new(&page, &self.column)?;
                }
            } else {
                let count = match is_list {
                    true => self.find_lists(rows, &mut cells)?,
                    false => self.page.left.min(rows - cells.items.len()),
                };
                if count == 0 {
                    break;
                }
                let added = cells.buffers.len()..;
                self.read_items(count, &mut cells)?;
                text_bytes += cells.buffers[added]
                    .iter()
                    .map(|it| it.len())
                    .sum::<usize>();
            }
            check_run(page_bytes.max(text_bytes))?;
            if is_list && cells.items.len() - cells.lists.len() > MAX_HEADERS {
                return refuse(format!(
                    "{ROWS} rows pass the limit of {MAX_HEADERS} headers"
                ));
            }
        }
        let is_whole = match is_list {
            true => cells.lists.len() == rows && cells.lists.first() == Some(&0),
            false => cells.items.len() == rows,
        };
        if !is_whole {
            let path = self.column.path();
            return refuse(format!("column {path} lacks some of its rows"));
        }
        self.last_items = cells.items.len();
        cells.lists.push(cells.items.len() as u32);
        cells.buffers[0] = cells.dictionary.page.clone();
        Ok(cells)
    }

    /// Notes where lists begin among the page's next items, and says how many of those items belong
    /// to the first `rows` rows.
    fn find_lists(&mut self, rows: usize, cells: &mut Cells) -> Result<usize> {
        if self.repetitions.is_empty() {
            self.repetitions.resize(self.page.left.min(STEP), 0);
            self.page.repetitions.read(&mut self.repetitions)?;
        }
        // Lists have any length, so this has no branch to mispredict.
        let (first, mut found) = (cells.items.len() as u32, cells.lists.len());
        cells.lists.resize(found + self.repetitions.len(), 0);
        let lists = &mut cells.lists[..];
        for (item, &level) in (first..).zip(&self.repetitions) {
            lists[found] = item;
            found += usize::from(level == 0);
        }
        let next_row = lists[..found].get(rows);
        let count = next_row.map_or(self.repetitions.len(), |item| (item - first) as usize);
        cells.lists.truncate(found.min(rows));
        self.repetitions.drain(..count);
        Ok(count)
    }

    fn read_items(&mut self, count: usize, cells: &mut Cells) -> Result<()> {
        self.page.left -= count;
        let (first, defined) = (cells.items.len(), self.column.max_def_level() as u32);
        self.definitions.resize(count, 0);
        if defined > 0 {
            self.page.definitions.read(&mut self.definitions)?;
        }
        let is_defined = |&level: &u32| u32::from(level == defined);
        let mut values = self.definitions.iter().map(is_defined).sum::<u32>() as usize;
        match &mut self.page.values {
            Some(page) => page.read(values, cells)?,
            None => self.look_up(values, cells)?,
        }
        // The values move apart to make room for the nulls, from the last one back.
        cells.items.resize(first + count, Item::Null);
        for (at, &level) in self.definitions.iter().enumerate().rev() {
            if values > at {
                break;
            } else if level == defined {
                values -= 1;
                cells.items.swap(first + values, first + at);
            }
        }
        Ok(())
    }

    /// Appends the dictionary's entries for the page's next `count` indices.
    fn look_up(&mut self, count: usize, cells: &mut Cells) -> Result<()> {
        self.indices.resize(count, 0);
        self.page.indices.read(&mut self.indices)?;
        let (entries, items) = (&cells.dictionary.entries[..], &mut cells.items);
        let end = entries.len() as u32;
        if self
            .indices
            .iter()
            .fold(false, |is_past, &it| is_past | (it >= end))
        {
            return refuse("a page refers past the end of its dictionary");
        }
        items.extend(self.indices.iter().map(|&index| entries[index as usize]));
        Ok(())
    }
}
