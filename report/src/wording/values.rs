//! How a key or an example is shown.

use std::borrow::Cow;

use crate::escape;
use crate::model::Text;
use crate::number::grouped;

pub(crate) const EMPTY: &str = "(empty)";
pub(crate) const ABSENT: &str = "(field absent)";
pub(crate) const KEY_CHARS: usize = 1_000;
pub(crate) const SAMPLE_CHARS: usize = 200;

/// A row's key or a group.
pub(crate) fn key(text: &Text) -> Cow<'_, str> {
    shown(text, KEY_CHARS)
}

/// An example value, or a key that is mentioned outside its row.
pub(crate) fn brief(text: &Text) -> Cow<'_, str> {
    shown(text, SAMPLE_CHARS)
}

/// A value cut at `limit` characters.
pub(crate) fn shown(text: &Text, limit: usize) -> Cow<'_, str> {
    if text.0.is_empty() {
        return EMPTY.into();
    }
    let mut shown = unlike_stand_ins(text);
    if shown.starts_with(' ') {
        shown.to_mut().replace_range(..1, "\\x20");
    }
    if let Some(rest) = shown.strip_suffix(' ') {
        shown = format!("{rest}\\x20").into();
    }
    if shown.len() > limit
        && let Some((end, _)) = shown.char_indices().nth(limit)
    {
        return format!(
            "{}… ({} bytes)",
            &shown[..end],
            grouped(text.0.len() as u64)
        )
        .into();
    }
    shown
}

/// A whole value, which cannot pass for [`EMPTY`] or [`ABSENT`].
pub(crate) fn unlike_stand_ins(text: &Text) -> Cow<'_, str> {
    let value = escape::value(&text.0);
    match &*value {
        EMPTY | ABSENT => value.replacen('(', "\\x28", 1).into(),
        _ => value,
    }
}
