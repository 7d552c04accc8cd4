//! The kinds of fault, each of which is a constant.

use std::hash::{Hash, Hasher};

use headcount_report::Severity;

/// One kind of fault.
#[derive(Debug)]
pub struct Finding {
    /// `header/fault`, such as `etag/unquoted`.
    pub id: &'static str,
    /// A mistake breaks a MUST or the grammar, or makes every recipient ignore or misread what the
    /// sender plainly meant. A warning is legal but likely unmeant.
    pub severity: Severity,
    /// It names the header, and makes sense alone.
    pub title: &'static str,
    /// One sentence on what a recipient does.
    pub sentence: &'static str,
    /// Where the rule is written.
    pub reference: Reference,
}

impl Finding {
    /// The part of the id before the slash.
    pub fn header(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |id| id.0)
    }

    /// The part of the id after the slash.
    pub fn fault(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |id| id.1)
    }
}

impl PartialEq for Finding {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Finding {}

impl Hash for Finding {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// The section of a specification that a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// An RFC's number and section.
    Rfc(u32, &'static str),
    /// Any other document's label and URL.
    Other(&'static str, &'static str),
}

/// A section of an RFC, such as `rfc(9111, "5.2")`.
pub const fn rfc(number: u32, section: &'static str) -> Reference {
    Reference::Rfc(number, section)
}

/// A document that is not an RFC.
pub const fn spec(label: &'static str, url: &'static str) -> Reference {
    Reference::Other(label, url)
}

impl From<Reference> for headcount_report::Reference {
    fn from(reference: Reference) -> Self {
        let (label, url) = match reference {
            Reference::Rfc(number, section) => (
                format!("RFC {number} §{section}"),
                format!("https://www.rfc-editor.org/rfc/rfc{number}.html#section-{section}"),
            ),
            Reference::Other(label, url) => (label.into(), url.into()),
        };
        Self { label, url }
    }
}

/// Declares a constant for each finding, and `FINDINGS`, which lists them all. An entry is its
/// severity, name, id and reference, then its title, then its sentence.
#[macro_export]
macro_rules! findings {
    ($($severity:ident $name:ident = $id:expr, $reference:expr, $title:expr, $sentence:expr;)*) => {
        $(
            #[doc = $title]
            pub const $name: &$crate::Finding = &$crate::Finding {
                id: $id,
                severity: $crate::Severity::$severity,
                title: $title,
                sentence: $sentence,
                reference: $reference,
            };
        )*
        #[allow(dead_code)]
        pub(crate) const FINDINGS: &[&$crate::Finding] = &[$($name),*];
    };
}

/// Two lists of findings as one, for a header that declares them in two files. `N` is their total.
pub(crate) const fn joined<const N: usize>(
    first: &[&'static Finding],
    second: &[&'static Finding],
) -> [&'static Finding; N] {
    let mut all = [first[0]; N];
    let (start, end) = all.split_at_mut(first.len());
    start.copy_from_slice(first);
    end.copy_from_slice(second);
    all
}
