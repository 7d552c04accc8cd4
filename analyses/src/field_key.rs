//! Row keys that begin with a field's name: `vary`, or `vary: empty-member`.

use headcount_runner::{Field, Key};

/// The key for one kind of thing about a field.
pub fn about<'a>(field: Field<'a>, kind: &'a str) -> impl Key + 'a {
    (field.name(), ": ", kind)
}
