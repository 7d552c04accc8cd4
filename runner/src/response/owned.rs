//! A response that outlives its block, for an analysis that runs on another thread.

use std::rc::Rc;

use headcount_store::Values;

use super::view::UNLISTED;
use super::{Field, Response, Slot, StructuredType};
use crate::Error;

const TYPES: [Option<StructuredType>; 4] = [
    None,
    Some(StructuredType::Item),
    Some(StructuredType::List),
    Some(StructuredType::Dictionary),
];

/// The interesting fields of a [`Response`], as bytes. Two responses have the same bytes just if an
/// analysis cannot tell them apart, whichever blocks they are in.
#[derive(Clone, Debug)]
pub struct OwnedResponse(Box<[u8]>);

/// One field of an [`OwnedResponse`].
#[derive(Clone, Debug)]
pub struct OwnedField {
    name: Box<[u8]>,
    is_present: bool,
    /// `None` if only presence was asked for.
    stored: Option<Box<[u8]>>,
    structured: Option<StructuredType>,
}

/// It is written as a byte for each of its first four fields, and then the others with their lengths.
struct Entry<'a> {
    /// Whether it is one of [`Response::headers`]. Those follow an entry without a name.
    is_of_headers: bool,
    is_present: bool,
    has_value: bool,
    structured: Option<StructuredType>,
    name: &'a [u8],
    stored: &'a [u8],
}

impl Response<'_> {
    /// Appends the bytes of its [`OwnedResponse`].
    pub fn encode(&self, out: &mut Vec<u8>) {
        let mut write = |field: Field<'_>, is_of_headers: bool| {
            let (slot, code) = field.place();
            let values = slot.values.as_ref();
            let kind = TYPES.iter().position(|&it| it == slot.structured);
            out.extend([is_of_headers, code != 0, values.is_some()].map(u8::from));
            out.push(kind.unwrap_or(0) as u8);
            let stored = values.filter(|_| code != 0).map(|values| values.get(code));
            for bytes in [&slot.name, stored.unwrap_or_default()] {
                out.extend((bytes.len() as u32).to_le_bytes());
                out.extend_from_slice(bytes);
            }
        };
        self.fields().for_each(|field| write(field, false));
        if self.view.has_headers() {
            write(self.view.nameless(), true);
            self.headers().for_each(|field| write(field, true));
        }
    }
}

impl OwnedResponse {
    /// From what [`Response::encode`] wrote.
    pub fn new(encoded: &[u8]) -> Self {
        Self(encoded.into())
    }

    /// As [`Response::field`]. It fails if the analysis did not declare the field.
    pub fn field(&self, name: &str) -> Result<OwnedField, Error> {
        let name = name.as_bytes();
        let mut named = self.entries().take_while(|it| !it.is_of_headers);
        let entry = named.find(|it| it.name.eq_ignore_ascii_case(name));
        let unlisted = || Error::Misuse(format!("read `{}`, {UNLISTED}", name.escape_ascii()));
        entry.map(OwnedField::new).ok_or_else(unlisted)
    }

    /// The fields that the analysis named.
    pub fn fields(&self) -> impl Iterator<Item = OwnedField> {
        let named = self.entries().take_while(|it| !it.is_of_headers);
        named.map(OwnedField::new)
    }

    /// As [`Response::headers`], or `None` if the analysis did not ask for all headers.
    pub fn headers(&self) -> Option<impl Iterator<Item = OwnedField>> {
        let mut headers = self.entries().filter(|it| it.is_of_headers);
        headers.next().map(|_| headers.map(OwnedField::new))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let flags = rest.split_off(..4)?;
            let mut bytes = || {
                let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
                rest.split_off(..length as usize)
            };
            Some(Entry {
                is_of_headers: flags[0] == 1,
                is_present: flags[1] == 1,
                has_value: flags[2] == 1,
                structured: *TYPES.get(usize::from(flags[3]))?,
                name: bytes()?,
                stored: bytes()?,
            })
        })
    }
}

impl OwnedField {
    fn new(entry: Entry<'_>) -> Self {
        Self {
            name: entry.name.into(),
            is_present: entry.is_present,
            stored: entry.has_value.then(|| entry.stored.into()),
            structured: entry.structured,
        }
    }

    /// What `read` makes of the field. It fails if that asks for more than the analysis declared.
    pub fn read<T>(&self, read: impl FnOnce(Field<'_>) -> T) -> Result<T, Error> {
        let values = self.stored.as_ref().map(|it| Values::from_iter([it]));
        let slot = Slot::new(&self.name, values.map(Rc::new), self.structured);
        let result = read(Field::new(&slot, self.is_present.into()));
        slot.misuse.check().map(|()| result)
    }
}
