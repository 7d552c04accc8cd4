//! One block, whose columns are decoded when they are first asked for.

use std::rc::Rc;

use foldhash::HashMap;
use headcount_convert::Input;
use headcount_fields::any_field::name::is_misread;
use headcount_store::digest::{digested, needs_digest};
use headcount_store::{Block, Codes, Coverage, Dictionary, Entity, Fact, Shapes, Values};

use super::place::{BlockPlace, StoredEntities};
use super::{PageSet, PageSets};
use crate::{Error, names};

pub(crate) struct Frame<'a> {
    input: &'a Input,
    block: Block,
    /// Records that are being streamed have none.
    pub(super) place: Option<BlockPlace>,
    /// The records that are wanted, from the first. `--first` can leave out the rest.
    pub records: usize,
    pub coverage: Coverage,
    pub page_sets: PageSets,
    shapes: Option<Rc<Shapes>>,
    /// By column.
    values: HashMap<usize, Rc<Values>>,
    /// By name.
    codes: HashMap<String, Rc<Vec<u16>>>,
    presence: HashMap<String, Rc<Vec<u16>>>,
    derived: HashMap<String, (Rc<Values>, Rc<Vec<u16>>)>,
    ids: Option<Rc<[Vec<u32>; 2]>>,
}

impl<'a> Frame<'a> {
    pub fn new(input: &'a Input, block: Block, records: usize, coverage: Coverage) -> Self {
        Self {
            input,
            block,
            place: None,
            records,
            coverage,
            page_sets: PageSets::default(),
            shapes: None,
            values: HashMap::default(),
            codes: HashMap::default(),
            presence: HashMap::default(),
            derived: HashMap::default(),
            ids: None,
        }
    }

    /// The name of each column.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.block.names()
    }

    pub fn name(&self, column: usize) -> &[u8] {
        self.block.name(column)
    }

    /// The columns of headers. One that only some inputs could capture would have a false share,
    /// and is left out, as is a line that a capture took for a header.
    pub fn header_columns(&self) -> Vec<usize> {
        let is_header = |name: &[u8]| {
            !name.starts_with(b":")
                && !is_misread(name)
                && self.coverage.has_header(&String::from_utf8_lossy(name))
        };
        let columns = self.names().enumerate().filter(|(_, name)| is_header(name));
        columns.map(|(column, _)| column).collect()
    }

    /// Whether any record of the block has this field.
    pub fn has(&self, name: &str) -> bool {
        let stored = names::stored_name(name);
        self.block.find(stored.as_bytes()).is_some()
    }

    /// The distinct stored values of a field.
    pub fn values(&mut self, name: &str) -> Result<Rc<Values>, Error> {
        match self.block.find(name.as_bytes()) {
            Some(column) => self.values_at(column),
            None if names::DERIVED.contains(&name) => Ok(self.derive(name)?.0),
            None => Ok(Rc::default()),
        }
    }

    pub fn values_at(&mut self, column: usize) -> Result<Rc<Values>, Error> {
        if let Some(values) = self.values.get(&column) {
            return Ok(Rc::clone(values));
        }
        let values = Rc::new(self.block.values(column).map_err(|e| self.failed(e))?);
        self.values.insert(column, Rc::clone(&values));
        Ok(values)
    }

    /// A header's [`digested`] values, unless none of them is long.
    pub fn digests(&mut self, name: &str) -> Result<Option<Values>, Error> {
        let Some(column) = self.block.find(name.as_bytes()) else {
            return Ok(None);
        };
        if let Some(kept) = self.block.digests(column).map_err(|e| self.failed(e))? {
            return Ok(Some(kept));
        }
        let values = self.values_at(column)?;
        Ok(values
            .iter()
            .any(needs_digest)
            .then(|| digested(values.iter())))
    }

    /// Each record's code for a field, which is 0 where it is absent.
    pub fn codes(&mut self, name: &str) -> Result<Rc<Vec<u16>>, Error> {
        if let Some(codes) = self.codes.get(name) {
            return Ok(Rc::clone(codes));
        }
        let codes = match self.block.find(name.as_bytes()) {
            Some(column) => self.codes_at(column)?.into_dense(self.records),
            None if names::DERIVED.contains(&name) => return Ok(self.derive(name)?.1),
            None => vec![0; self.records],
        };
        let codes = Rc::new(codes);
        self.codes.insert(name.into(), Rc::clone(&codes));
        Ok(codes)
    }

    pub fn codes_at(&mut self, column: usize) -> Result<Codes, Error> {
        let mut codes = self.block.codes(column).map_err(|e| self.failed(e))?;
        let is_wanted = |&record: &u16| usize::from(record) < self.records;
        let wanted = codes
            .records
            .as_ref()
            .map_or(self.records, |it| it.partition_point(is_wanted));
        codes
            .records
            .iter_mut()
            .chain([&mut codes.codes])
            .for_each(|it| it.truncate(wanted));
        Ok(codes)
    }

    /// For each record, 1 if it has the field and 0 if not.
    pub fn presence(&mut self, name: &str) -> Result<Rc<Vec<u16>>, Error> {
        let name = names::stored_name(name);
        if let Some(presence) = self.presence.get(name) {
            return Ok(Rc::clone(presence));
        }
        let mut presence = match (self.codes.get(name), self.block.find(name.as_bytes())) {
            (Some(codes), _) => codes.iter().map(|&code| code.min(1)).collect(),
            (None, Some(column)) => self.block.presence(column).map_err(|e| self.failed(e))?,
            (None, None) => Vec::new(),
        };
        presence.resize(self.records, 0);
        let presence = Rc::new(presence);
        self.presence.insert(name.into(), Rc::clone(&presence));
        Ok(presence)
    }

    pub fn shapes(&mut self) -> Result<Rc<Shapes>, Error> {
        if self.shapes.is_none() {
            let shapes = self.block.shapes().map_err(|error| self.failed(error))?;
            self.shapes = Some(Rc::new(shapes));
        }
        Ok(self.shapes.clone().unwrap_or_default())
    }

    /// By entity: the dataset's id for each code of its column, from code 1 up.
    pub fn ids(&mut self) -> Result<Rc<[Vec<u32>; 2]>, Error> {
        if self.ids.is_none() {
            let ids = self.stored_entities()?.ids(Entity::ALL);
            self.ids = Some(Rc::new(ids.map_err(|error| self.failed(error))?));
        }
        Ok(self.ids.clone().unwrap_or_default())
    }

    pub fn stored_entities(&self) -> Result<StoredEntities, Error> {
        let place = self.place.clone().expect("only stored blocks are counted");
        StoredEntities::new(place, &self.block).map_err(|error| self.failed(error))
    }

    /// By the code of a page, 1 if some response of it meets the condition, and 0 if not.
    pub fn pages_meeting(&mut self, condition: &str) -> Result<Vec<u16>, Error> {
        let (pages, mut meets) = (self.page_sets.get(condition), vec![0]);
        match &*pages.expect("the pages are found before a scan") {
            PageSet::ById(is_in) => {
                let ids = &self.ids()?[Entity::Page as usize];
                meets.extend(ids.iter().map(|&id| u16::from(is_in[id as usize])));
            }
            PageSet::ByName(pages) => {
                let names = self.values(Fact::Page.name())?;
                meets.extend(names.iter().map(|name| u16::from(pages.contains(name))));
            }
        }
        Ok(meets)
    }

    pub fn failed(&self, error: headcount_store::Error) -> Error {
        self.input.error(error).into()
    }

    /// Works a field out from the origins.
    fn derive(&mut self, name: &str) -> Result<(Rc<Values>, Rc<Vec<u16>>), Error> {
        if !self.derived.contains_key(name) {
            let (mut values, mut code_of) = (Dictionary::default(), vec![0]);
            for origin in self.values(Fact::Origin.name())?.iter() {
                code_of.push(values.intern(&names::derive(name, origin)) as u16 + 1);
            }
            let origins = self.codes(Fact::Origin.name())?;
            let codes = crate::combinations::gather(&code_of, &origins);
            let field = (Rc::new(values.iter().collect()), Rc::new(codes));
            self.derived.insert(name.into(), field);
        }
        Ok(self.derived[name].clone())
    }
}
