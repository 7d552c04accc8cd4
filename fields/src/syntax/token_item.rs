//! Structured Fields whose value is one of a few tokens.

use super::{StructuredType, members};

/// Why a value is none of the known tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotToken {
    /// It is some other Item.
    Unknown,
    /// It is a list.
    Several,
    /// It does not parse.
    Invalid,
}

/// Which of the `known` tokens the value is, as an Item with any parameters.
pub fn token_item(value: &[u8], known: &[&'static str]) -> Result<&'static str, NotToken> {
    if StructuredType::Item.check(value).is_err() {
        return Err(members(value)
            .nth(1)
            .map_or(NotToken::Invalid, |_| NotToken::Several));
    }
    let token = value
        .split(|&byte| byte == b';')
        .next()
        .unwrap_or(value)
        .trim_ascii();
    let found = known.iter().find(|known| known.as_bytes() == token);
    found.copied().ok_or(NotToken::Unknown)
}
