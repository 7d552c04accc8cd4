//! Sentences that quote values.

use std::borrow::Cow;

/// Something that a report says, in which each format sets values apart from words.
#[derive(Clone, Default)]
pub(crate) struct Phrase<'a>(pub Vec<Part<'a>>);

#[derive(Clone)]
pub(crate) enum Part<'a> {
    Words(Cow<'a, str>),
    Value(Cow<'a, str>),
}

impl<'a> Phrase<'a> {
    pub fn of_value(value: Cow<'a, str>) -> Self {
        Self(vec![Part::Value(value)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn words(&mut self, words: impl Into<Cow<'a, str>>) {
        self.0.push(Part::Words(words.into()));
    }

    pub fn value(&mut self, value: Cow<'a, str>) {
        self.0.push(Part::Value(value));
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Appends nothing if `other` is empty.
    pub fn append_in_brackets(&mut self, other: Self) {
        if !other.is_empty() {
            self.words(" (");
            self.append(other);
            self.words(")");
        }
    }

    pub fn list<T>(
        items: impl IntoIterator<Item = T>,
        separator: &'static str,
        add: impl Fn(&mut Self, T),
    ) -> Self {
        let mut phrase = Self::default();
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                phrase.words(separator);
            }
            add(&mut phrase, item);
        }
        phrase
    }

    pub fn plain(&self) -> String {
        self.0
            .iter()
            .map(|(Part::Words(text) | Part::Value(text))| &**text)
            .collect()
    }
}

impl<'a, T: Into<Cow<'a, str>>> From<T> for Phrase<'a> {
    fn from(words: T) -> Self {
        Self(vec![Part::Words(words.into())])
    }
}
