//! The column of "other" headers: `Name = value, Name = value`.

use headcount_store::{Line, is_token};

/// The column's type holds no more.
const CUT_AT: usize = 65_535;

/// Values hold commas too, so a new header starts only at `, ` + token + ` = `.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut separators = memchr::memchr_iter(b'=', text)
        .filter(|&at| at > 0 && text[at - 1] == b' ' && text.get(at + 1) == Some(&b' '));
    let mut current = separators.next().map(|equals| (0, equals));
    std::iter::from_fn(move || {
        let (start, equals) = current?;
        let value_start = equals + 2;
        current = separators.find_map(|next| {
            let name = trailing_name(text.get(value_start..next - 1)?)?;
            Some((next - 1 - name, next))
        });
        let end = current.map_or(text.len(), |(next_start, _)| next_start - 2);
        Some(Line {
            name: &text[start..equals - 1],
            value: &text[value_start..end],
            truncated: current.is_none() && text.len() >= CUT_AT,
        })
    })
}

/// The length of the name that `text` ends with, if `, ` comes before it.
#[inline]
fn trailing_name(text: &[u8]) -> Option<usize> {
    let space = text.iter().rposition(|&byte| byte == b' ')?;
    let name = &text[space + 1..];
    let is_name = is_token(name.strip_prefix(b":").unwrap_or(name));
    (is_name && text[..space].ends_with(b",")).then_some(name.len())
}
