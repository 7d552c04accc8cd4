//! The origins and pages of a block's records, from the scan until they are counted.

use headcount_store::{Chunk, Entity, EntityCodes, Spool};

use super::block::{get, put};
use crate::Error;
use crate::data::{Entities, Frame, Names, StoredEntities};

pub(crate) enum KeptEntities {
    /// In the dataset's only file, which stays open. Reading them there again is quicker than
    /// faulting in memory for a copy.
    InFile(StoredEntities),
    /// By entity, the codes and the ids.
    Copied([[Chunk; 2]; 2]),
}

impl KeptEntities {
    pub fn of_frame(frame: &Frame<'_>, spool: &Spool) -> Result<Self, Error> {
        let stored = frame.stored_entities()?;
        if stored.place.file.maps.is_none() {
            return Ok(Self::InFile(stored));
        }
        let both = stored.read(Entity::ALL).map_err(|it| frame.failed(it))?;
        let copy = |it: &Entities| {
            Ok::<_, Error>([put(spool, &it.codes.by_record())?, put(spool, &it.ids)?])
        };
        Ok(Self::Copied([copy(&both[0])?, copy(&both[1])?]))
    }

    /// Reads those that are asked for. `names` are the dataset's.
    pub fn read<const N: usize>(
        &self,
        wanted: [Entity; N],
        names: &[Names; 2],
    ) -> Result<Vec<Entities>, Error> {
        let read = |[codes, ids]: &[Chunk; 2]| {
            Ok(Entities {
                codes: EntityCodes::ByRecord(get(codes)?.into_owned()),
                ids: get(ids)?.into_owned(),
            })
        };
        match self {
            Self::InFile(stored) => stored.read(wanted).map_err(|it| names[0].error(it)),
            Self::Copied(both) => wanted.iter().map(|&it| read(&both[it as usize])).collect(),
        }
    }
}
