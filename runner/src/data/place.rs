//! Where a block is stored, and where its origins and pages are.

use std::sync::Arc;

use headcount_store::{Block, Damage, Entity, EntityColumn, Error, HeaderFile};

use super::Entities;

/// A header file, and the dataset's ids for the file's own, by [`Entity`], if they differ.
pub(crate) struct FileIds {
    pub file: Arc<HeaderFile>,
    pub maps: Option<[Vec<u32>; 2]>,
}

/// A block of a header file.
#[derive(Clone)]
pub(crate) struct BlockPlace {
    pub file: Arc<FileIds>,
    pub number: usize,
    /// The records that are wanted, from the first. `--first` can leave out the rest.
    pub records: usize,
}

/// The origins and pages of a block, before they are read.
pub(crate) struct StoredEntities {
    pub place: BlockPlace,
    /// By [`Entity`].
    columns: [EntityColumn; 2],
}

impl StoredEntities {
    pub fn new(place: BlockPlace, block: &Block) -> Result<Self, Error> {
        let [origins, pages] = Entity::ALL.map(|entity| block.entity_column(entity));
        let columns = [origins?, pages?];
        Ok(Self { place, columns })
    }

    /// Reads those that are asked for.
    pub fn read<const N: usize>(&self, wanted: [Entity; N]) -> Result<Vec<Entities>, Error> {
        let read = |(entity, ids): (Entity, Vec<u32>)| {
            let codes = self.columns[entity as usize].read(self.place.records)?;
            Ok(Entities { codes, ids })
        };
        wanted
            .into_iter()
            .zip(self.ids(wanted)?)
            .map(read)
            .collect()
    }

    /// Reads only their [ids](Entities::ids).
    pub fn ids<const N: usize>(&self, wanted: [Entity; N]) -> Result<[Vec<u32>; N], Error> {
        let mismatch = || Damage("a block's ids do not match it, or the file has changed").at(0);
        let FileIds { file, maps } = &*self.place.file;
        let mut all = file.ids(self.place.number, wanted)?;
        for (entity, ids) in wanted.into_iter().zip(&mut all) {
            if ids.len() != self.columns[entity as usize].distinct {
                return Err(mismatch());
            }
            if let Some(map) = maps.as_ref().map(|maps| &maps[entity as usize]) {
                for id in ids {
                    *id = *map.get(*id as usize).ok_or_else(mismatch)?;
                }
            }
        }
        Ok(all)
    }
}
