//! Row keys that begin with a field's name: `vary`, or `vary: empty-member`.

use headcount_runner::{Field, Key, is_token};

/// The key for one kind of thing about a field.
pub fn about<'a>(field: Field<'a>, kind: &'a str) -> impl Key + 'a {
    (field.name(), ": ", kind)
}

/// The field that a key names, as evidence for `explain`. A masked name names none.
pub fn evidence(key: &[u8]) -> Vec<String> {
    let name = key.split(|&byte| byte == b':').next();
    let name = name.filter(|name| is_token(name));
    Vec::from_iter(name.map(|name| String::from_utf8_lossy(name).into_owned()))
}
