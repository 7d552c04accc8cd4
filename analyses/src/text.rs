//! Small readings of text that several analyses share.

use std::borrow::Cow;

use headcount_runner::Field;

/// The value to judge: none if the field is absent or was cut short.
pub fn whole(field: Field<'_>) -> Option<&[u8]> {
    field.raw().filter(|_| !field.is_truncated())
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

/// The known word that `word` is probably a misspelling of. `word` is in lower case and not known.
///
/// Hyphens and underscores are free; beyond them, one slip is allowed, or two in a long word.
pub fn meant<'a>(word: &[u8], known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |word: &[u8]| Vec::from_iter(word.iter().copied().filter(|b| !b"-_".contains(b)));
    let word = letters(word);
    let slips = |candidate: &str| {
        let candidate = letters(candidate.as_bytes());
        let allowed = match candidate.len() {
            ..5 => 0,
            5..12 => 1,
            _ => 2,
        };
        (word.len().abs_diff(candidate.len()) <= allowed)
            .then(|| strsim::generic_damerau_levenshtein(&word, &candidate))
            .filter(|&slips| slips <= allowed)
    };
    let near = known
        .into_iter()
        .filter_map(|word| Some((slips(word)?, word)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// The keys whose condition holds.
pub fn applying<const N: usize>(keys: [(&str, bool); N]) -> impl Iterator<Item = &str> {
    keys.into_iter()
        .filter_map(|(key, applies)| applies.then_some(key))
}
