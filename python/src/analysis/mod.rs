//! Analyses that are written in Python.
//!
//! The runner calls an analysis for each distinct combination of its fields in a block. Here a
//! combination's verdict is remembered for the whole question, so that Python is asked only once.
//! Each block is gone over twice: first to gather its new combinations, which the caller's thread
//! then gets all together, and again to count their verdicts.

mod parsed;
mod response;
mod table;
mod tally;

use std::sync::{Arc, Mutex};

use headcount_runner::{self as runner, Analyse, Fields, OwnedResponse, Part, StructuredType};
use headcount_store::Dictionary;
use pyo3::prelude::*;

pub use self::parsed::Parsed;
pub use self::response::{Field, Member, Response};
pub use self::table::{Spec, TableDef};
use self::tally::Verdict;
pub use self::tally::{Entry, Tally};
use crate::error::{Error, Result};
use crate::task::{Link, lock};

/// In `interesting` or `presence`, it stands for every header.
const EVERY_HEADER: &str = "*";
/// About what a dictionary takes for an entry, beside its bytes.
const ENTRY_BYTES: usize = 32;

/// What a subclass of `headcount.Analyse` declares.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Definition {
    name: String,
    title: String,
    interesting: Vec<String>,
    presence: Vec<String>,
    optional: Vec<String>,
    types: Vec<(String, String)>,
    tables: Vec<Py<TableDef>>,
    masked: bool,
    #[pyo3(from_py_with = shared)]
    analyse: Arc<Py<PyAny>>,
}

fn shared(object: &Bound<'_, PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(object.clone().unbind()))
}

impl Definition {
    /// Fails if a type is mistyped.
    fn fields(&self) -> Result<Fields> {
        let has_every = |names: &[String]| names.iter().any(|name| name == EVERY_HEADER);
        let is_named = |name: &&String| *name != EVERY_HEADER;
        let fields = match (has_every(&self.interesting), has_every(&self.presence)) {
            (true, _) => Fields::all(),
            (_, true) => Fields::all_names(),
            _ => Fields::default(),
        };
        let mut fields = (fields.and(self.interesting.iter().filter(is_named)))
            .presence(self.presence.iter().filter(is_named))
            .optional(&self.optional);
        for (name, word) in &self.types {
            let structured = match &*word.to_lowercase() {
                "item" => StructuredType::Item,
                "list" => StructuredType::List,
                "dictionary" => StructuredType::Dictionary,
                _ => {
                    let why = format!("{word:?} in `types` is not item, list or dictionary");
                    return Err(Error::usage(why));
                }
            };
            fields = fields.typed(name, structured);
        }
        Ok(fields)
    }
}

pub struct PythonAnalysis<'a, T> {
    definition: &'a Definition,
    fields: Fields,
    link: &'a Link<T>,
    memory: usize,
    memo: Mutex<Memo>,
}

#[derive(Default)]
struct Memo {
    /// The encoded responses.
    combinations: Dictionary,
    /// By combination. Those past the end have yet to be given to Python.
    verdicts: Vec<Verdict>,
    /// What the combinations that have a verdict take.
    bytes: usize,
    buffer: Vec<u8>,
    has_failed: bool,
}

impl Memo {
    fn intern(&mut self, response: &runner::Response) -> usize {
        self.buffer.clear();
        response.encode(&mut self.buffer);
        self.combinations.intern(&self.buffer) as usize
    }

    /// The combinations that have no verdict.
    fn waiting(&self) -> Vec<OwnedResponse> {
        let numbers = self.verdicts.len() as u32..self.combinations.len() as u32;
        (numbers.map(|it| OwnedResponse::new(self.combinations.get(it)))).collect()
    }

    /// Adds the verdict of the first combination that has none.
    fn add(&mut self, verdict: Verdict) {
        let combination = self.combinations.get(self.verdicts.len() as u32);
        self.bytes += ENTRY_BYTES + combination.len() + verdict.size();
        self.verdicts.push(verdict);
    }

    /// Forgets the combinations that have a verdict.
    fn shrink(&mut self) {
        let old = std::mem::take(self);
        for number in old.verdicts.len()..old.combinations.len() {
            let waiting = old.combinations.get(number as u32);
            self.combinations.intern(waiting);
        }
        self.has_failed = old.has_failed;
    }
}

impl<'a, T: Send> PythonAnalysis<'a, T> {
    pub fn new(definition: &'a Definition, link: &'a Link<T>, memory: usize) -> Result<Self> {
        Ok(Self {
            definition,
            fields: definition.fields()?,
            link,
            memory,
            memo: Mutex::default(),
        })
    }

    fn count(&self, response: &runner::Response, tally: &mut runner::Tally) {
        // Other workers wait for the lock while Python runs, as they would for the GIL.
        let mut memo = lock(&self.memo);
        let number = memo.intern(response);
        if number >= memo.verdicts.len() && !memo.has_failed {
            let (responses, analyse) = (memo.waiting(), Arc::clone(&self.definition.analyse));
            let judged = self.link.in_python(move |py| {
                let judge = |response| Verdict::of(analyse.bind(py), response);
                responses
                    .into_iter()
                    .map(judge)
                    .collect::<PyResult<Vec<_>>>()
            });
            memo.has_failed = judged.is_none();
            judged.into_iter().flatten().for_each(|it| memo.add(it));
        }
        if let Some(verdict) = memo.verdicts.get(number) {
            verdict.count(tally);
        }
    }
}

impl<T: Send> Analyse for PythonAnalysis<'_, T> {
    fn interesting(&self) -> Fields {
        self.fields.clone()
    }

    /// Only gathers the combination. The runner calls this for a whole block before any part.
    fn analyse(&self, response: &runner::Response, _: &mut runner::Tally) {
        let mut memo = lock(&self.memo);
        if memo.bytes > self.memory {
            memo.shrink();
        }
        memo.intern(response);
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let count =
            |response: &runner::Response, tally: &mut runner::Tally| self.count(response, tally);
        vec![Part::new(self.interesting(), count)]
    }

    fn name(&self) -> String {
        self.definition.name.clone()
    }

    fn title(&self) -> String {
        self.definition.title.clone()
    }

    fn tables(&self) -> Vec<runner::Table> {
        let tables = self.definition.tables.iter();
        tables.map(|table| table.get().0.clone()).collect()
    }

    fn is_masked(&self) -> bool {
        self.definition.masked
    }
}
