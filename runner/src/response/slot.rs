use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use elsa::FrozenVec;
use headcount_fields::syntax::StructuredType;
use headcount_store::{Irregular, Values};

use super::memo::Memos;
use crate::Error;
use crate::names::Form;

/// One field of a block, and what has been worked out about its values.
pub(crate) struct Slot {
    pub(super) name: Vec<u8>,
    pub(super) form: Form,
    /// See [`Values::irregular`].
    pub(super) irregular: Rc<Vec<Option<Irregular>>>,
    pub(super) structured: Option<StructuredType>,
    /// `None` if only presence was asked for.
    pub(super) values: Option<Rc<Values>>,
    /// What functions have counted, which only this part's tally can repeat.
    pub(super) memos: Memos,
    /// What functions have returned, which all parts of an analysis can share.
    pub(super) shared_memos: Rc<Memos>,
    /// What closures that capture something have returned. It is lent out, and never used again.
    pub(super) uncached: FrozenVec<Box<dyn Any>>,
    pub misuse: Misuse,
}

impl Slot {
    pub fn new(
        name: &[u8],
        values: Option<Rc<Values>>,
        structured: Option<StructuredType>,
    ) -> Self {
        let form = Form::of(name);
        let of_header = values.as_ref().filter(|_| form != Form::Fact);
        Self {
            name: name.to_vec(),
            form,
            irregular: Rc::new(of_header.map_or(Vec::new(), |values| values.irregular())),
            structured,
            values,
            memos: Memos::default(),
            shared_memos: Rc::default(),
            uncached: FrozenVec::new(),
            misuse: Misuse::default(),
        }
    }

    /// Whether this is the field with this name, read as this type.
    pub fn is(&self, name: &[u8], structured: Option<StructuredType>) -> bool {
        self.name == name && self.structured == structured
    }

    /// The same field for another part of the analysis.
    pub fn share(&self) -> Self {
        Self {
            name: self.name.clone(),
            values: self.values.clone(),
            irregular: Rc::clone(&self.irregular),
            memos: Memos::default(),
            shared_memos: Rc::clone(&self.shared_memos),
            uncached: FrozenVec::new(),
            misuse: Misuse::default(),
            ..*self
        }
    }

    /// Whether the source cut any value short.
    pub fn has_truncated(&self) -> bool {
        self.irregular.contains(&Some(Irregular::Truncated))
    }

    /// One more than the highest code.
    pub fn range(&self) -> usize {
        self.values.as_ref().map_or(1, |values| values.len()) + 1
    }
}

/// The first thing that an analysis read without having declared it.
#[derive(Clone, Default)]
pub(crate) struct Misuse(Rc<OnceCell<String>>);

impl Misuse {
    #[cold]
    pub(super) fn record(&self, what: impl FnOnce() -> String) {
        self.0.get_or_init(what);
    }

    pub fn check(&self) -> Result<(), Error> {
        let misuse = self.0.get();
        misuse.map_or(Ok(()), |misuse| Err(Error::Misuse(misuse.clone())))
    }
}
