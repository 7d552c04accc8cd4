//! The origin and page of each record of a block.

use std::sync::Arc;

use headcount_store::{Block, Damage, Entity, HeaderFile};

/// A header file, and the dataset's ids for the file's own, by [`Entity`], if they differ.
pub(crate) struct FileIds {
    pub file: Arc<HeaderFile>,
    pub maps: Option<[Vec<u32>; 2]>,
}

/// The origins, or the pages, of a block's records.
#[derive(Default)]
pub(crate) struct Entities {
    /// For each record. It is 0 for a record without a page.
    pub codes: Vec<u16>,
    /// The dataset's id for each code, from code 1 up.
    pub ids: Vec<u32>,
}

/// A block of a header file.
#[derive(Clone)]
pub(crate) struct BlockPlace {
    pub file: Arc<FileIds>,
    pub number: usize,
    /// The records that are wanted, from the first. `--first` can leave out the rest.
    pub records: usize,
}

impl BlockPlace {
    pub fn open(&self) -> Result<Block, headcount_store::Error> {
        self.file.file.block(self.number)
    }

    /// By [`Entity`].
    pub fn entities(&self) -> Result<[Entities; 2], headcount_store::Error> {
        let mut block = self.open()?;
        let [origins, pages] = self.ids(&block)?;
        Ok([
            self.with_codes(&mut block, Entity::Origin, origins)?,
            self.with_codes(&mut block, Entity::Page, pages)?,
        ])
    }

    pub fn entities_of(&self, entity: Entity) -> Result<Entities, headcount_store::Error> {
        let mut block = self.open()?;
        let ids = std::mem::take(&mut self.ids(&block)?[entity as usize]);
        self.with_codes(&mut block, entity, ids)
    }

    fn with_codes(
        &self,
        block: &mut Block,
        entity: Entity,
        ids: Vec<u32>,
    ) -> Result<Entities, headcount_store::Error> {
        let mut codes = match block.find(entity.fact().name().as_bytes()) {
            Some(column) => block.codes(column)?.into_dense(block.len()),
            None => Vec::new(),
        };
        codes.resize(self.records, 0);
        Ok(Entities { codes, ids })
    }

    /// By [`Entity`]: the [ids](Entities::ids) of the block.
    pub fn ids(&self, block: &Block) -> Result<[Vec<u32>; 2], headcount_store::Error> {
        let mismatch = || Damage("a block's ids do not match it, or the file has changed").at(0);
        let mut all = self.file.file.ids(self.number)?;
        for (entity, ids) in Entity::ALL.into_iter().zip(&mut all) {
            let column = block.find(entity.fact().name().as_bytes());
            if ids.len() != column.map_or(0, |column| block.distinct(column)) {
                return Err(mismatch());
            }
            if let Some(maps) = &self.file.maps {
                for id in ids {
                    *id = *maps[entity as usize]
                        .get(*id as usize)
                        .ok_or_else(mismatch)?;
                }
            }
        }
        Ok(all)
    }
}
