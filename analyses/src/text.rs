//! Small readings of text that several analyses share.

use std::borrow::Cow;

use headcount_fields::LONGEST_JUDGED;
pub use headcount_fields::syntax::{MOST_WORDS_CHECKED, meant};
use headcount_runner::Field;

/// The value to judge: none if the field is absent, was cut short or is absurdly long.
pub fn whole(field: Field<'_>) -> Option<&[u8]> {
    field
        .raw()
        .filter(|value| value.len() <= LONGEST_JUDGED && !field.is_truncated())
}

/// A Content-Type's `type/subtype` in lower case, without parameters. Of several, the first.
pub fn media_type(value: &[u8]) -> Cow<'_, [u8]> {
    let end = value.iter().position(|byte| b";,".contains(byte));
    let essence = value[..end.unwrap_or(value.len())].trim_ascii();
    match essence.iter().any(u8::is_ascii_uppercase) {
        true => essence.to_ascii_lowercase().into(),
        false => essence.into(),
    }
}

/// The keys whose condition holds.
pub fn applying<const N: usize>(keys: [(&str, bool); N]) -> impl Iterator<Item = &str> {
    keys.into_iter()
        .filter_map(|(key, applies)| applies.then_some(key))
}
