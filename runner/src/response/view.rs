//! The columns of a block that one analysis may read.

use std::cell::OnceCell;
use std::rc::Rc;

use headcount_store::Column;

use super::memo::Memos;
use super::{Field, Response, StructuredType};
use crate::data::{Coded, EveryHeader, Frame};
use crate::fields::Reading;
use crate::names::Form;
use crate::{Error, Fields};

pub(crate) struct View {
    named: Vec<(Slot, Rc<Coded>)>,
    /// By [`bucket`]: where to start looking in `named`.
    starts: [u8; 256],
    every: Option<(Vec<Slot>, Rc<EveryHeader>)>,
    undeclared: Slot,
    misuse: OnceCell<String>,
}

/// One field, and what has been worked out about its values.
pub(super) struct Slot {
    pub name: Vec<u8>,
    pub form: Form,
    /// Whether this is a header that no response of the block repeats, as is true of most.
    pub is_one_line: bool,
    pub structured: Option<StructuredType>,
    /// `None` if only presence was asked for.
    pub column: Option<Rc<Column>>,
    pub memos: Memos,
}

impl Slot {
    fn new(name: &[u8], column: Option<Rc<Column>>, fields: &Fields) -> Self {
        Self {
            name: name.to_vec(),
            form: Form::of(name),
            is_one_line: Form::of(name) != Form::Fact
                && column.as_ref().is_some_and(|column| !column.has_repeats()),
            structured: fields.type_of(name),
            column,
            memos: Memos::default(),
        }
    }
}

/// A hash so simple that it costs nothing for a name that is a literal.
#[inline]
fn bucket(name: &[u8]) -> usize {
    let byte = |at: usize| name.get(at).map_or(0, |&byte| usize::from(byte));
    let length = name.len();
    (length * 37 + byte(length / 2) * 11 + byte(length.wrapping_sub(1))) % 256
}

impl View {
    pub fn new(frame: &mut Frame<'_>, fields: &Fields) -> Result<Self, Error> {
        let mut named = Vec::new();
        for field in &fields.named {
            let coded = frame.field(&field.name, field.reading)?;
            let slot = Slot::new(field.name.as_bytes(), coded.column.clone(), fields);
            named.push((slot, coded));
        }
        let every = fields.every.map(|reading| frame.every_header(reading));
        let every = every.transpose()?.map(|every| {
            let slot =
                |(name, column): &(Vec<u8>, Option<_>)| Slot::new(name, column.clone(), fields);
            (every.columns.iter().map(slot).collect(), every)
        });
        let mut starts = [u8::MAX; 256];
        for (at, (slot, _)) in (0..u8::MAX).zip(&named) {
            let start = &mut starts[bucket(&slot.name)];
            *start = at.min(*start);
        }
        Ok(Self {
            named,
            starts,
            every,
            undeclared: Slot::new(b"", None, fields),
            misuse: OnceCell::new(),
        })
    }

    pub fn response(&self, record: u16) -> Response<'_> {
        let record = record.into();
        Response { view: self, record }
    }

    /// The codes that tell responses apart, and how many there can be of each. `None` if all
    /// responses should be taken as different.
    pub fn distinguishing_codes(&self) -> Option<Vec<(&[u16], usize)>> {
        let named = self.named.iter();
        let mut codes = Vec::from_iter(named.map(|(_, coded)| (&coded.codes[..], coded.range())));
        match &self.every {
            Some((_, every)) if every.reading == Reading::Value => return None,
            Some((_, every)) => codes.push((every.shapes.codes(), every.shapes.distinct() + 1)),
            None => {}
        }
        Some(codes)
    }

    /// The columns, unless the analysis reads every header too.
    pub fn only_columns(&self) -> Option<Vec<&Coded>> {
        let columns = self.named.iter().map(|(_, coded)| &**coded);
        self.every.is_none().then(|| columns.collect())
    }

    /// Fails if the analysis has read what it did not declare.
    pub fn check(&self) -> Result<(), Error> {
        self.misuse
            .get()
            .map_or(Ok(()), |misuse| Err(Error::Misuse(misuse.clone())))
    }

    #[cold]
    pub(super) fn misused(&self, what: impl FnOnce() -> String) {
        self.misuse.get_or_init(what);
    }

    #[inline]
    pub(super) fn named(&self, name: &str, record: usize) -> Field<'_> {
        let name = name.as_bytes();
        let start = usize::from(self.starts[bucket(name)]);
        let mut candidates = self.named.get(start..).unwrap_or_default().iter();
        let found = candidates.find(|(slot, _)| slot.name == name);
        match found.or_else(|| self.named_in_other_case(name)) {
            Some((slot, coded)) => Field::new(self, slot, coded.codes[record]),
            None => Field::new(self, &self.undeclared, 0),
        }
    }

    #[cold]
    fn named_in_other_case(&self, name: &[u8]) -> Option<&(Slot, Rc<Coded>)> {
        let mut named = self.named.iter();
        let found = named.find(|(slot, _)| slot.name.eq_ignore_ascii_case(name));
        if found.is_none() {
            let name = name.escape_ascii();
            self.misused(|| format!("read `{name}`, which it did not list in `interesting`"));
        }
        found
    }

    #[inline]
    pub(super) fn headers(&self, record: usize) -> impl Iterator<Item = Field<'_>> {
        let (slots, (columns, codes)) = match &self.every {
            Some((slots, every)) => (&slots[..], every.of(record)),
            None => {
                self.misused(|| "read `headers` without `Fields::all` or `all_names`".into());
                Default::default()
            }
        };
        let field = |(&column, &code): (&u32, _)| Field::new(self, &slots[column as usize], code);
        columns.iter().zip(codes).map(field)
    }
}
