//! Small readings of text that several analyses share.

use headcount_fields::LONGEST_JUDGED;
use headcount_fields::headers::cache_control::Directives;
use headcount_runner::Field;

/// The value to judge: none if the field is absent, was cut short or is absurdly long.
pub fn whole(field: Field<'_>) -> Option<&[u8]> {
    field
        .raw()
        .filter(|value| value.len() <= LONGEST_JUDGED && !field.is_truncated())
}

/// The directives of a Cache-Control field, for [`Field::cached`]. One that was cut short has none.
pub fn cache_directives(field: Field<'_>) -> Directives {
    let value = field.raw().filter(|_| !field.is_truncated());
    value.map(Directives::parse).unwrap_or_default()
}
