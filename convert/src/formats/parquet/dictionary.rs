//! A column's dictionary. What depends on a text alone is worked out once for each entry.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use headcount_store::{CommonName, ValueHash};
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::errors::Result;
use parquet::schema::types::ColumnDescPtr;

use super::cells::{Cells, Item};
use super::limits::{MAX_DICTIONARY, ends_early, refuse};
use super::values::Values;

/// Keeping what more entries than this are parsed to would take much memory and save little.
const MAX_PARSED: usize = 1 << 14;

/// What a column holds, which decides what is worked out for its entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    HeaderNames,
    HeaderValues,
    /// Texts that take long to parse.
    Parsed,
    Other,
}

/// What an entry was parsed to, by whichever thread first met it.
type Parse = OnceLock<Box<dyn Any + Send + Sync>>;

#[derive(Default)]
pub(super) struct Dictionary {
    /// What the entries' texts point into.
    pub page: Bytes,
    pub entries: Vec<Item>,
    parses: Vec<Parse>,
}

impl Dictionary {
    pub fn read(page: &Page, column: &ColumnDescPtr, role: Role) -> Result<Arc<Self>> {
        let (bytes, count) = (page.buffer().clone(), page.num_values());
        // Each entry takes a byte or more.
        if count as usize > bytes.len() {
            return Err(ends_early());
        }
        if count as usize > MAX_DICTIONARY {
            return refuse(format!(
                "a dictionary passes the limit of {MAX_DICTIONARY} entries"
            ));
        }
        let mut cells = Cells::default();
        Values::new(column, Encoding::PLAIN, bytes, count).read(count as usize, &mut cells)?;
        let (page, mut entries) = (cells.buffers.remove(0), cells.items);
        let mut parses = Vec::new();
        for entry in &mut entries {
            let Item::Text { start, length, .. } = *entry else {
                break;
            };
            let text = &page[start as usize..][..length as usize];
            let known = match role {
                Role::HeaderNames => CommonName::of(text).map(Item::Name),
                Role::HeaderValues => ValueHash::of(text).map(|hash| Item::Hashed {
                    start,
                    length,
                    hash,
                }),
                Role::Parsed if parses.len() < MAX_PARSED => {
                    let number = parses.len() as u32;
                    parses.push(Parse::new());
                    Some(Item::Parsed {
                        start,
                        length,
                        number,
                    })
                }
                Role::Parsed | Role::Other => break,
            };
            *entry = known.unwrap_or(*entry);
        }
        Ok(Arc::new(Self {
            page,
            entries,
            parses,
        }))
    }

    /// What `parse` gives for the entry with this number. It is `None` if the entry was first
    /// parsed to another type.
    #[inline]
    pub fn parsed<T: Any + Send + Sync>(
        &self,
        number: u32,
        parse: impl FnOnce() -> T,
    ) -> Option<&T> {
        let parsed = self.parses[number as usize].get_or_init(|| Box::new(parse()));
        parsed.downcast_ref()
    }
}
