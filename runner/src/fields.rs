use headcount_fields::syntax::StructuredType;

use crate::Field;
use crate::data::Projection;
use crate::names::Need;

/// The fields that an analysis reads: header names in any case, and pseudo-fields such as `:status`.
///
/// Ask for no more than you need. Only these columns are read, and the fewer distinct
/// combinations they have, the less often the analysis is called.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub(crate) named: Vec<Named>,
    pub(crate) every: Option<Reading>,
    /// Which headers `every` is about, unless it is all of them.
    pub(crate) every_where: Option<NameTest>,
    pub(crate) classes: Vec<(String, Classify)>,
    pub(crate) types: Vec<(String, StructuredType)>,
}

pub(crate) type NameTest = fn(&[u8]) -> bool;
type Classify = fn(Field<'_>) -> u8;

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    pub reading: Reading,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Presence,
    Value,
}

impl Fields {
    /// Every header with its value, for [`Response::headers`](crate::Response::headers).
    pub fn all() -> Self {
        Self {
            every: Some(Reading::Value),
            ..Self::default()
        }
    }

    /// Every header's name alone, which is much faster than [`all`](Self::all).
    pub fn all_names() -> Self {
        Self {
            every: Some(Reading::Presence),
            ..Self::default()
        }
    }

    /// Like [`all_names`](Self::all_names), with only the lower-case names that pass a test. It is
    /// faster still, since responses that differ only in other headers are alike.
    pub fn names_where(test: fn(&[u8]) -> bool) -> Self {
        Self {
            every_where: Some(test),
            ..Self::all_names()
        }
    }

    /// Adds every header with its value, as in [`all`](Self::all).
    #[must_use]
    pub fn and_all(mut self) -> Self {
        (self.every, self.every_where) = (Some(Reading::Value), None);
        self
    }

    /// Adds fields whose values are read.
    #[must_use]
    pub fn and(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(names, Reading::Value, false)
    }

    /// Adds fields of which it only matters whether they are there.
    #[must_use]
    pub fn presence(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(names, Reading::Presence, false)
    }

    /// Adds fields that read as absent, instead of failing the run, where the source could not
    /// capture them. If a whole table depends on one, use [`Table::needs`](crate::Table::needs).
    #[must_use]
    pub fn optional(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(names, Reading::Value, true)
    }

    /// Like [`optional`](Self::optional), for fields of which only presence matters.
    #[must_use]
    pub fn optional_presence(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(names, Reading::Presence, true)
    }

    /// Adds a field whose many values fall into a few classes, such as valid and invalid. The
    /// analysis must count the same for all values of one class, and sees only one of them.
    #[must_use]
    pub fn classified(mut self, name: &str, class: fn(Field<'_>) -> u8) -> Self {
        self.classes.push((name.to_ascii_lowercase(), class));
        self.and([name])
    }

    /// Declares how a header parses as a Structured Field, where the runner does not know.
    #[must_use]
    pub fn typed(mut self, name: &str, structured: StructuredType) -> Self {
        self.types.push((name.to_ascii_lowercase(), structured));
        self
    }

    fn add(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        reading: Reading,
        optional: bool,
    ) -> Self {
        for name in names {
            let name = name.as_ref().to_ascii_lowercase();
            match self.named.iter_mut().find(|named| named.name == name) {
                Some(named) => {
                    named.reading = named.reading.max(reading);
                    named.optional &= optional;
                }
                None => self.named.push(Named {
                    name,
                    reading,
                    optional,
                }),
            }
        }
        self
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.named.iter().any(|field| field.name == name)
    }

    /// Adds all that `other` reads.
    pub(crate) fn union(mut self, other: &Self) -> Self {
        for field in &other.named {
            self = self.add([&field.name], field.reading, field.optional);
        }
        self.every_where = match (self.every, other.every) {
            (Some(_), Some(_)) => None,
            _ => self.every_where.or(other.every_where),
        };
        self.every = self.every.max(other.every);
        self.types.extend_from_slice(&other.types);
        self
    }

    /// Adds these fields to those that a question reads.
    pub(crate) fn add_to(&self, projection: &mut Projection) {
        self.named
            .iter()
            .for_each(|field| projection.add(&field.name));
        projection.every_header |= self.every.is_some();
    }

    /// What a source must have captured for these fields to be read.
    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        let required = self.named.iter().filter(|field| !field.optional);
        required.map(|field| Need::Field(field.name.clone()))
    }

    pub(crate) fn type_of(&self, name: &[u8]) -> Option<StructuredType> {
        let declared = self.types.iter().find(|(own, _)| own.as_bytes() == name);
        declared.map_or_else(|| StructuredType::of(name), |&(_, own)| Some(own))
    }
}

impl<const N: usize> From<[&str; N]> for Fields {
    fn from(names: [&str; N]) -> Self {
        Self::default().and(names)
    }
}
