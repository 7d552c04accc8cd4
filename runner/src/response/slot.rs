use std::cell::OnceCell;
use std::rc::Rc;

use headcount_fields::syntax::StructuredType;
use headcount_store::Values;

use super::memo::Memos;
use crate::names::Form;
use crate::{Error, Fields};

/// One field of a block, and what has been worked out about its values.
pub(crate) struct Slot {
    pub(super) name: Vec<u8>,
    pub(super) form: Form,
    /// Whether this is a header that no response of the block repeats, as is true of most.
    pub(super) is_one_line: bool,
    pub(super) structured: Option<StructuredType>,
    /// `None` if only presence was asked for.
    pub(super) values: Option<Rc<Values>>,
    pub(super) memos: Memos,
    pub misuse: Misuse,
}

impl Slot {
    pub fn new(name: &[u8], values: Option<Rc<Values>>, fields: &Fields, misuse: &Misuse) -> Self {
        Self {
            name: name.to_vec(),
            form: Form::of(name),
            is_one_line: Form::of(name) != Form::Fact
                && values.as_ref().is_some_and(|values| !values.has_repeats()),
            structured: fields.type_of(name),
            values,
            memos: Memos::default(),
            misuse: misuse.clone(),
        }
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
