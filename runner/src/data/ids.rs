//! The origins and pages of several files under one numbering.

use headcount_store::gzip::member::Level;
use headcount_store::{Entity, NameTable, Numbered, Numbering};

use crate::Error;
use crate::executor::Executor;

/// The distinct origins or pages of a dataset. An id is a place in the table.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    pub table: NameTable,
    /// Where the table is read from, for an error message.
    pub source: String,
}

impl Names {
    pub fn len(&self) -> usize {
        self.table.len() as usize
    }

    /// Says where the table is, in an error that reading it gave.
    pub fn error(&self, error: headcount_store::Error) -> Error {
        let (path, cause) = (self.source.clone(), error.to_string());
        headcount_convert::Error::Input { path, cause }.into()
    }

    /// Merges the tables of the parts of a dataset, which `table` gives one at a time. Both results
    /// are by [`Entity`], and the second has the new id of each name of each part.
    pub fn join_both(
        parts: usize,
        table: impl Fn(usize, Entity) -> Result<Self, Error> + Sync,
        executor: &Executor,
    ) -> Result<([Self; 2], [Numbered; 2]), Error> {
        let (mut joined, memory) = ([None, None], executor.memory_for_a_stage() / 2);
        let tasks = Entity::ALL.into_iter().zip(&mut joined);
        executor.run(
            tasks,
            || (),
            |(), (entity, joined)| {
                Self::join(parts, memory, entity, &table).map(|done| *joined = Some(done))
            },
        )?;
        let [origins, pages] = joined.map(|joined| joined.expect("both tasks have run"));
        Ok(([origins.0, pages.0], [origins.1, pages.1]))
    }

    fn join(
        parts: usize,
        memory: usize,
        entity: Entity,
        table: impl Fn(usize, Entity) -> Result<Self, Error>,
    ) -> Result<(Self, Numbered), Error> {
        let mut numbering = Numbering::new(memory);
        for part in 0..parts {
            let names = table(part, entity)?;
            let added = numbering.add_table(&names.table);
            added.map_err(|error| names.error(error))?;
        }
        let numbered = numbering.finish(Level::Stored).map_err(Error::temporary)?;
        let names = Self {
            table: numbered.names.clone(),
            source: "a temporary file".into(),
        };
        Ok((names, numbered))
    }

    /// Calls `visit` with the ids that each name which is in both tables has in them.
    pub fn for_each_common(
        &self,
        other: &Self,
        mut visit: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        let (mut own, mut others) = (self.table.cursor(), other.table.cursor());
        let mut has_other = others.advance().map_err(|error| other.error(error))?;
        let (mut own_id, mut other_id) = (0, 0);
        while has_other && own.advance().map_err(|error| self.error(error))? {
            while has_other && others.name() < own.name() {
                has_other = others.advance().map_err(|error| other.error(error))?;
                other_id += 1;
            }
            if has_other && others.name() == own.name() {
                visit(own_id, other_id);
            }
            own_id += 1;
        }
        Ok(())
    }
}
