//! Structured Fields (RFC 9651).

use StructuredType::{Dictionary, Item, List};
use sfv::Parser;
use sfv::visitor::Ignored;

/// The top-level type of a Structured Field (RFC 9651 §3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructuredType {
    /// One value, with parameters.
    Item,
    /// Values in order.
    List,
    /// Values by key.
    Dictionary,
}

impl StructuredType {
    /// Checks any bytes against this type, without allocating.
    pub fn check(self, value: &[u8]) -> Result<(), sfv::Error> {
        let parser = Parser::new(value);
        match self {
            Item => parser.parse_item_with_visitor(Ignored),
            List => parser.parse_list_with_visitor(Ignored),
            Dictionary => parser.parse_dictionary_with_visitor(Ignored),
        }
    }
}
