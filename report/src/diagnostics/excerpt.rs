//! Header lines as people are shown them: escaped, and cut to the part around the fault.

use unicode_width::UnicodeWidthStr;

use super::{Example, FieldLine};
use crate::escape::value;

const MOST_LINES: usize = 6;
const URL_BYTES: usize = 200;
const NAME_BYTES: usize = 60;
/// However narrow the screen, this much of a value is shown.
const LEAST_VALUE_BYTES: usize = 24;
/// The length of a line where no terminal sets it.
pub(super) const USUAL_COLUMNS: usize = 160;

pub(super) struct Excerpt {
    /// The name, and the value up to the fault.
    pub before: String,
    /// It is empty where something is missing from the value.
    pub fault: Option<String>,
    pub after: String,
}

impl Excerpt {
    fn of(line: &FieldLine, columns: usize) -> Self {
        let name = shortened(&line.name.0, NAME_BYTES);
        let room = columns.saturating_sub(name.width() + ": ……".width());
        let room = room.max(LEAST_VALUE_BYTES);
        let bytes = &line.value.0[..];
        let fault = line.fault.clone().unwrap_or(0..0);
        let start = match bytes.len() <= room || fault.end <= room {
            true => 0,
            false => boundary(bytes, fault.start.saturating_sub(room / 3)),
        };
        let end = boundary(bytes, start + room);
        let [from, to] = [fault.start, fault.end].map(|at| boundary(bytes, at).clamp(start, end));
        // A fault may be one byte of a character, which is then marked whole.
        let rest = bytes[from..end].iter().skip(1);
        let character = rest.take_while(|&&byte| continues_character(byte)).count() + 1;
        let to = match fault.is_empty() {
            true => from,
            false => to.max(from + character).min(end),
        };
        let gap = ellipsis(start > 0);
        Self {
            before: format!("{name}: {gap}{}", value(&bytes[start..from])),
            fault: line.fault.as_ref().map(|_| value(&bytes[from..to]).into()),
            after: value(&bytes[to..end]).into_owned() + ellipsis(end < bytes.len()),
        }
    }

    pub fn text(&self) -> String {
        let fault = self.fault.as_deref().unwrap_or_default();
        format!("{}{fault}{}", self.before, self.after)
    }

    /// The line that marks the fault when it stands under the text.
    pub fn underline(&self) -> Option<String> {
        let carets = "^".repeat(self.fault.as_ref()?.width().max(1));
        Some(" ".repeat(self.before.width()) + &carets)
    }
}

impl Example {
    /// Of many lines, the first few and the faulty one.
    pub(super) fn excerpts(&self, columns: usize) -> impl Iterator<Item = Excerpt> {
        let lines = self.lines.iter().enumerate();
        let shown = lines.filter(|(number, line)| *number < MOST_LINES || line.fault.is_some());
        shown.map(move |(_, line)| Excerpt::of(line, columns))
    }

    pub(super) fn short_url(&self) -> String {
        shortened(&self.url.0, URL_BYTES)
    }
}

fn shortened(bytes: &[u8], most: usize) -> String {
    let end = boundary(bytes, most);
    value(&bytes[..end]).into_owned() + ellipsis(end < bytes.len())
}

/// The offset `at`, moved back to the start of a UTF-8 character.
fn boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    let is_start = |&at: &usize| bytes.get(at).is_none_or(|&it| !continues_character(it));
    let mut near = (at.saturating_sub(3)..=at).rev();
    near.find(is_start).unwrap_or(at)
}

fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

fn ellipsis(is_cut: bool) -> &'static str {
    if is_cut { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn excerpt(value: &[u8], fault: std::ops::Range<usize>) -> Excerpt {
        let line = FieldLine {
            name: "a".into(),
            value: value.into(),
            fault: Some(fault),
        };
        Excerpt::of(&line, 77)
    }

    #[test]
    fn carets_stand_under_the_fault() {
        let long = format!("{}bad{}", "x".repeat(100), "y".repeat(100));
        let cut = format!("a: …{}bad{}…", "x".repeat(24), "y".repeat(45));
        for (value, fault, text, indent, carets) in [
            ("one; two", 3..4, "a: one; two", 6, 1),
            ("one=", 4..4, "a: one=", 7, 1),
            ("\x1b語 b", 5..6, "a: \\x1b語 b", 10, 1),
            ("x語", 1..2, "a: x語", 4, 2),
            (&long, 100..103, &cut, 28, 3),
        ] {
            let excerpt = excerpt(value.as_bytes(), fault);
            assert_eq!(excerpt.text(), text);
            let expected = " ".repeat(indent) + &"^".repeat(carets);
            assert_eq!(excerpt.underline(), Some(expected), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]
        #[test]
        fn any_bytes_give_a_short_harmless_line(
            bytes in prop::collection::vec(any::<u8>(), 0..200),
            start in 0..200_usize,
            length in 0..200_usize,
        ) {
            let text = excerpt(&bytes, start..start + length).text();
            prop_assert!(!text.contains(char::is_control) && text.len() < 5 * 77);
        }
    }
}
