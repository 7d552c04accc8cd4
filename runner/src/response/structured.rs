//! Structured Field values (RFC 9651).

use sfv::{BareItem, ListEntry, Parser};

use super::StructuredType;

/// Whether a value is a valid Structured Field.
#[derive(Debug)]
pub enum Syntax {
    /// The response does not have the field.
    Absent,
    /// The value is empty, and so is not parsed.
    Empty,
    /// The source cut the value short, so it is not parsed.
    Truncated,
    /// It parses strictly.
    Valid,
    /// It does not.
    Invalid(sfv::Error),
}

/// A value as a Structured Field, or why there is none.
#[derive(Clone, Debug)]
pub enum Parsed {
    /// The response does not have the field.
    Absent,
    /// The value is empty, and so is not parsed.
    Empty,
    /// The source cut the value short, so it is not parsed.
    Truncated,
    /// The value does not parse.
    Invalid(sfv::Error),
    /// An Item.
    Item(sfv::Item),
    /// A List.
    List(sfv::List),
    /// A Dictionary.
    Dictionary(sfv::Dictionary),
}

impl Parsed {
    /// Whether a Dictionary has this key, or a List or Item has this token.
    pub fn has(&self, name: &str) -> bool {
        let is_named = |item: &sfv::Item| matches!(&item.bare_item, BareItem::Token(token) if token.as_str() == name);
        match self {
            Self::Dictionary(members) => members.keys().any(|key| key.as_str() == name),
            Self::List(members) => members
                .iter()
                .any(|member| matches!(member, ListEntry::Item(item) if is_named(item))),
            Self::Item(item) => is_named(item),
            _ => false,
        }
    }
}

type Parsable<'a> = Result<(&'a [u8], StructuredType), Syntax>;

pub(super) fn syntax(parsable: Parsable<'_>) -> Syntax {
    match parsable.map(|(value, structured)| structured.check(value)) {
        Ok(Ok(())) => Syntax::Valid,
        Ok(Err(error)) => Syntax::Invalid(error),
        Err(reason) => reason,
    }
}

pub(super) fn parse(parsable: Parsable<'_>) -> Parsed {
    let parsed = match parsable.map(|(value, structured)| (Parser::new(value), structured)) {
        Ok((parser, StructuredType::Item)) => parser.parse().map(Parsed::Item),
        Ok((parser, StructuredType::List)) => parser.parse().map(Parsed::List),
        Ok((parser, StructuredType::Dictionary)) => parser.parse().map(Parsed::Dictionary),
        Err(Syntax::Empty) => Ok(Parsed::Empty),
        Err(Syntax::Truncated) => Ok(Parsed::Truncated),
        Err(_) => Ok(Parsed::Absent),
    };
    parsed.unwrap_or_else(Parsed::Invalid)
}
