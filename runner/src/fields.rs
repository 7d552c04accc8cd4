use crate::StructuredType;

/// The fields that an analysis reads: header names in any case, and pseudo-fields such as `:status`.
///
/// Ask for no more than you need. Only these columns are read, and the fewer distinct
/// combinations they have, the less often the analysis is called.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub(crate) named: Vec<Named>,
    pub(crate) every: Option<Reading>,
    pub(crate) types: Vec<(String, StructuredType)>,
}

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
