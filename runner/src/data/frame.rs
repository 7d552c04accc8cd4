//! One block, whose columns are decoded when they are first asked for.

use std::rc::Rc;

use headcount_convert::Input;
use headcount_store::{Block, Column, Coverage, Dictionary, Shapes};

use super::EveryHeader;
use crate::fields::Reading;
use crate::{Error, names};

pub(crate) struct Frame<'a> {
    input: &'a Input,
    pub(super) block: Block<'a>,
    /// The records that are wanted, from the first. `--first` can leave out the rest.
    pub records: usize,
    pub(super) coverage: Coverage,
    shapes: Option<Rc<Shapes>>,
    columns: Vec<Option<Rc<Column>>>,
    fields: Vec<(String, Reading, Rc<Coded>)>,
    every: Vec<Rc<EveryHeader>>,
}

/// A field, with a code for every record of the block. 0 is absent.
pub(crate) struct Coded {
    /// `None` if only presence was asked for. The codes are then 0 and 1.
    pub column: Option<Rc<Column>>,
    pub codes: Vec<u16>,
}

impl Coded {
    /// One more than the highest code.
    pub fn range(&self) -> usize {
        self.column.as_ref().map_or(1, |column| column.distinct()) + 1
    }

    /// The stored bytes for a code. They are empty where only presence is known.
    #[inline]
    pub fn stored(&self, code: u16) -> Option<&[u8]> {
        let column = self.column.as_deref();
        (code != 0).then(|| column.map_or(&[][..], |column| column.value(code)))
    }

    /// Keeps the records whose stored bytes pass a test, which is made once for each value.
    pub fn retain(&self, records: &mut Vec<u16>, mut test: impl FnMut(Option<&[u8]>) -> bool) {
        let passes = Vec::from_iter((0..self.range()).map(|code| test(self.stored(code as u16))));
        let mut kept = 0;
        for index in 0..records.len() {
            let record = records[index];
            records[kept] = record;
            kept += usize::from(passes[usize::from(self.codes[usize::from(record)])]);
        }
        records.truncate(kept);
    }
}

impl<'a> Frame<'a> {
    pub(super) fn new(
        input: &'a Input,
        block: Block<'a>,
        records: usize,
        coverage: Coverage,
    ) -> Self {
        let columns = vec![None; block.names().len()];
        Self {
            input,
            columns,
            block,
            records,
            coverage,
            shapes: None,
            fields: Vec::new(),
            every: Vec::new(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.block.names()
    }

    /// Whether any record of the block has this stored field.
    pub fn has(&self, name: &str) -> bool {
        self.block.find(name.as_bytes()).is_some()
    }

    pub fn field(&mut self, name: &str, reading: Reading) -> Result<Rc<Coded>, Error> {
        let mut known = self.fields.iter();
        if let Some((.., coded)) = known.find(|field| field.0 == name && field.1 == reading) {
            return Ok(Rc::clone(coded));
        }
        let stored = names::stored_name(name);
        let coded = Rc::new(match (self.block.find(stored.as_bytes()), reading) {
            (None, _) => Coded {
                column: (reading == Reading::Value).then(Rc::default),
                codes: vec![0; self.block.len()],
            },
            (Some(number), Reading::Presence) => Coded {
                column: None,
                codes: self.shapes()?.presence(number),
            },
            (Some(_), Reading::Value) if stored != name => {
                derived(name, &*self.field(stored, reading)?)
            }
            (Some(number), Reading::Value) => self.stored_field(number)?,
        });
        self.fields.push((name.into(), reading, Rc::clone(&coded)));
        Ok(coded)
    }

    pub fn every_header(&mut self, reading: Reading) -> Result<Rc<EveryHeader>, Error> {
        if let Some(every) = self.every.iter().find(|every| every.reading == reading) {
            return Ok(Rc::clone(every));
        }
        let every = Rc::new(EveryHeader::read(self, reading)?);
        self.every.push(Rc::clone(&every));
        Ok(every)
    }

    pub(super) fn shapes(&mut self) -> Result<Rc<Shapes>, Error> {
        if self.shapes.is_none() {
            let shapes = self.block.shapes().map_err(|error| self.failed(error))?;
            self.shapes = Some(Rc::new(shapes));
        }
        Ok(self.shapes.clone().unwrap_or_default())
    }

    pub(super) fn column(&mut self, number: usize) -> Result<Rc<Column>, Error> {
        if self.columns[number].is_none() {
            let column = self.block.column(number).map_err(|e| self.failed(e))?;
            self.columns[number] = Some(Rc::new(column));
        }
        Ok(self.columns[number].clone().unwrap_or_default())
    }

    pub(super) fn failed(&self, error: headcount_store::Error) -> Error {
        self.input.error(error).into()
    }

    fn stored_field(&mut self, number: usize) -> Result<Coded, Error> {
        let column = self.column(number)?;
        let codes = if column.codes().len() == self.block.len() {
            column.codes().to_vec()
        } else {
            let presence = self.shapes()?.presence(number);
            let spread = self.block.spread(&column, presence);
            spread.map_err(|error| self.failed(error))?
        };
        let column = Some(column);
        Ok(Coded { column, codes })
    }
}

fn derived(name: &str, origins: &Coded) -> Coded {
    let mut values = Dictionary::default();
    let code_of = |origin: usize| match origins.stored(origin as u16) {
        Some(origin) => values.intern(&names::derive(name, origin)) as u16 + 1,
        None => 0,
    };
    let code_of = Vec::from_iter((0..origins.range()).map(code_of));
    let codes = origins.codes.iter();
    Coded {
        codes: codes.map(|&origin| code_of[usize::from(origin)]).collect(),
        column: Some(Rc::new(Column::of_values(&values))),
    }
}
