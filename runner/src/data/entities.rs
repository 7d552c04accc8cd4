//! The origin and page of each record of a block.

use std::borrow::Cow;
use std::sync::Arc;

use headcount_store::{Block, Damage, Entity, HeaderFile, Runs};

/// A header file, and the dataset's ids for the file's own, by [`Entity`], if they differ.
pub(crate) struct FileIds {
    pub file: Arc<HeaderFile>,
    pub maps: Option<[Vec<u32>; 2]>,
}

/// The origins, or the pages, of a block's records.
pub(crate) struct Entities {
    /// Code 0 is for a record without a page.
    pub codes: EntityCodes,
    /// The dataset's id for each code, from code 1 up.
    pub ids: Vec<u32>,
}

pub(crate) enum EntityCodes {
    ByRecord(Vec<u16>),
    Runs(Runs),
}

impl Entities {
    /// The code of each record.
    pub fn by_record(&self) -> Cow<'_, [u16]> {
        match &self.codes {
            EntityCodes::ByRecord(codes) => codes.into(),
            EntityCodes::Runs(runs) => runs.to_dense().into(),
        }
    }

    /// For each of [`ids`](Self::ids), what its records bring together. Each record brings what
    /// `by_code` has at its place in `codes`. Joining `nothing` changes nothing.
    #[inline(never)]
    pub fn fold<T: Copy>(
        &self,
        codes: &[u16],
        by_code: &[T],
        nothing: T,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut all = vec![nothing; self.ids.len() + 1];
        let (totals, of) = (&mut all[..], |code: u16| by_code[usize::from(code)]);
        let mut add = |entity: u16, more| {
            let total = &mut totals[usize::from(entity)];
            *total = join(*total, more);
        };
        match &self.codes {
            EntityCodes::Runs(runs) => {
                let mut rest = codes;
                for (&entity, &length) in runs.codes.iter().zip(&runs.lengths) {
                    let run;
                    (run, rest) = rest.split_at(length.into());
                    add(
                        entity,
                        run.iter().fold(nothing, |all, &it| join(all, of(it))),
                    );
                }
            }
            // Neighbours often share an entity, so each would wait for the one before. Records from
            // the four quarters of the block can be taken at the same time.
            EntityCodes::ByRecord(entities) => {
                let quarter = codes.len() / 4;
                let parts = [0, 1, 2, 3]
                    .map(|part| [codes, entities].map(|it| &it[part * quarter..][..quarter]));
                for at in 0..quarter {
                    for [codes, entities] in parts {
                        add(entities[at], of(codes[at]));
                    }
                }
                (4 * quarter..codes.len()).for_each(|at| add(entities[at], of(codes[at])));
            }
        }
        all.remove(0);
        all
    }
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
        let column = block.find(entity.fact().name().as_bytes());
        let runs = column
            .filter(|_| self.records == block.len())
            .map(|it| block.runs(it));
        let codes = match runs.transpose()?.flatten() {
            Some(runs) => EntityCodes::Runs(runs),
            None => {
                let codes = column.map(|it| block.codes(it)).transpose()?;
                let mut codes = codes.unwrap_or_default().into_dense(block.len());
                codes.resize(self.records, 0);
                EntityCodes::ByRecord(codes)
            }
        };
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
