//! What an analysis sees of one response.

mod field;
mod memo;
mod owned;
mod slot;
mod structured;
mod view;

pub use field::Field;
pub use headcount_fields::syntax::{Member, StructuredType};
pub(crate) use memo::FunctionId;
pub use owned::{OwnedField, OwnedResponse};
pub(crate) use slot::Slot;
pub use structured::{Parsed, Syntax};
pub(crate) use view::View;

/// One response. Only the [interesting](crate::Analyse::interesting) fields can be read.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    view: &'a View,
    record: usize,
}

impl<'a> Response<'a> {
    pub(crate) fn new(view: &'a View, record: u16) -> Self {
        let record = record.into();
        Self { view, record }
    }

    /// A header or pseudo-field, which may be absent.
    #[inline]
    pub fn field(&self, name: &str) -> Field<'a> {
        self.view.named(name, self.record)
    }

    /// The fields that were named, in the order in which they first were.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.view.all_named(self.record)
    }

    /// Whether the response has the field, even with an empty value.
    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.field(name).is_present()
    }

    /// Short for [`Field::raw`].
    #[inline]
    pub fn raw(&self, name: &str) -> Option<&'a [u8]> {
        self.field(name).raw()
    }

    /// Short for [`Field::parsed`].
    pub fn parsed(&self, name: &str) -> &'a Parsed {
        self.field(name).parsed()
    }

    /// Each header that the response has, once, in the order of first lines. It needs
    /// [`Fields::all`](crate::Fields::all) or [`all_names`](crate::Fields::all_names). A cookie or a
    /// status line that the capture took for a header is left out.
    #[inline]
    pub fn headers(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.view.headers(self.record)
    }
}
