//! Findings as they are raised on one value.

use std::ops::Range;

use crate::Finding;

/// What joins a field's lines into its combined value (RFC 9110 §5.3).
pub(crate) const JOINER: &[u8] = b", ";

/// A finding that was raised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What is wrong.
    pub finding: &'static Finding,
    /// The faulty bytes, if they are known, as offsets into the field's lines joined by `, `. For a
    /// [`Rule`](crate::Rule), the field is its subject.
    pub bytes: Option<Range<usize>>,
}

/// Some bytes of one of a field's lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Which of the field's lines, from 0.
    pub line: usize,
    /// Offsets into that line's value.
    pub bytes: Range<usize>,
}

impl Fault {
    /// Where the fault is, given the lines that were checked. One that spans lines is cut at the end
    /// of the first.
    pub fn place<'a>(&self, lines: impl IntoIterator<Item = &'a [u8]>) -> Option<Place> {
        let bytes = self.bytes.as_ref()?;
        let mut start = 0;
        for (line, value) in lines.into_iter().enumerate() {
            if bytes.start <= start + value.len() {
                let within = |offset: usize| offset.saturating_sub(start).min(value.len());
                let bytes = within(bytes.start)..within(bytes.end);
                return Some(Place { line, bytes });
            }
            start += value.len() + JOINER.len();
        }
        None
    }
}

/// Collects what a check raises. It keeps the first of each finding, and allocates only then.
#[derive(Debug, Default)]
pub struct Faults {
    pub(crate) raised: Vec<Fault>,
    /// The addresses of the text being checked, from which a slice of it gives its own offsets.
    text: Range<usize>,
    /// Where that text starts in the combined value.
    offset: usize,
}

impl Faults {
    /// Runs `check` on `value`, and returns what it raised.
    pub fn of(value: &[u8], check: impl FnOnce(&[u8], &mut Self)) -> Vec<Fault> {
        let mut faults = Self::default();
        faults.look_at(value, 0);
        check(value, &mut faults);
        faults.raised
    }

    /// Raises `finding` at `part`. The place is known if `part` is a slice of the checked value,
    /// and not if it is a copy or `b""`.
    #[cold]
    pub fn raise(&mut self, finding: &'static Finding, part: &[u8]) {
        if self.raised.iter().any(|fault| fault.finding == finding) {
            return;
        }
        let part = addresses(part);
        let is_slice = self.text.start <= part.start && part.end <= self.text.end;
        let offset = |address| address - self.text.start + self.offset;
        let bytes = is_slice.then(|| offset(part.start)..offset(part.end));
        self.raised.push(Fault { finding, bytes });
    }

    /// Like [`raise`](Self::raise), if `condition` holds.
    #[inline]
    pub fn raise_if(&mut self, condition: bool, finding: &'static Finding, part: &[u8]) {
        if condition {
            self.raise(finding, part);
        }
    }

    /// What has been raised.
    #[inline]
    pub fn findings(&self) -> impl Iterator<Item = &'static Finding> + Clone {
        self.raised.iter().map(|fault| fault.finding)
    }

    pub(crate) fn look_at(&mut self, text: &[u8], offset: usize) {
        (self.text, self.offset) = (addresses(text), offset);
    }
}

fn addresses(text: &[u8]) -> Range<usize> {
    let start = text.as_ptr().addr();
    start..start + text.len()
}
