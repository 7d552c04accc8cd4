//! Faults that a field of any name can have. Their ids start with `field/`.

pub mod bytes;
mod lookalikes;
pub mod name;
mod registry;
pub mod repeats;

pub use registry::UPDATED as REGISTRY_DATE;

use crate::{Fault, Header};

/// A name's status in IANA's registry.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Permanent,
    Provisional,
    Deprecated,
    Obsoleted,
}

/// Every fault of one field, known or not: those of its name, bytes, lines and own grammar.
///
/// `name` is in lower case. Over many values, use a [`Checker`].
pub fn check<'a>(name: &[u8], lines: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Fault> {
    Checker::of(name).check(lines)
}

/// Does what [`check`] does for many values of one field, and looks at its name only once.
#[derive(Debug)]
pub struct Checker<'a> {
    name: &'a [u8],
    header: Option<&'static Header>,
    of_name: Vec<Fault>,
}

impl<'a> Checker<'a> {
    /// `name` is in lower case.
    pub fn of(name: &'a [u8]) -> Self {
        let unplaced = |finding| Fault {
            finding,
            bytes: None,
        };
        Self {
            name,
            header: Header::named(name),
            of_name: name::check(name).map(unplaced).collect(),
        }
    }

    /// Every fault of the field with these lines.
    pub fn check<'b>(&self, lines: impl Iterator<Item = &'b [u8]> + Clone) -> Vec<Fault> {
        let mut faults = self.of_name.clone();
        check_value(self.name, self.header, lines, |fault, _| faults.push(fault));
        faults
    }
}

/// Gives `found` each fault that is not the name's, with the header if its own grammar raised it.
/// `header` is what [`Header::named`] gives for `name`.
#[inline]
pub fn check_value<'a>(
    name: &[u8],
    header: Option<&'static Header>,
    lines: impl Iterator<Item = &'a [u8]> + Clone,
    mut found: impl FnMut(Fault, Option<&'static Header>),
) {
    if !lines.clone().all(bytes::is_ordinary) {
        for fault in bytes::check(lines.clone()) {
            found(fault, None);
        }
    }
    if let Some(header) = header {
        for fault in header.check(lines) {
            found(fault, Some(header));
        }
    } else if let Some(fault) = repeats::check(name, lines) {
        found(fault, None);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Finding, headers};

    #[test]
    fn the_registry_is_sorted() {
        assert!(registry::FIELDS.is_sorted_by(|a, b| a.0 < b.0));
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn the_registry_is_ianas() {
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../shared/data/iana/http-fields.xml"
        );
        let xml = std::fs::read_to_string(path).unwrap().to_lowercase();
        let text = |xml: &str, tag| {
            xml.split(tag)
                .nth(1)
                .unwrap()
                .split('<')
                .next()
                .unwrap()
                .to_owned()
        };
        let records = xml.split("<record").skip(1);
        let mut expected =
            Vec::from_iter(records.map(|at| (text(at, "<value>"), text(at, "<status>"))));
        expected.sort();
        let own = registry::FIELDS.iter();
        let own =
            own.map(|(name, status)| (name.to_string(), format!("{status:?}").to_lowercase()));
        assert_eq!(Vec::from_iter(own), expected);
        assert_eq!(registry::UPDATED, text(&xml, "<updated>"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn any_value_gives_listed_findings_at_real_places(
            value in r#"([ \t,;=\n"'<>(){}\[\]:/*%\\@?é0a-]|rel|max-age|https://|filename|bytes ){0,12}"#,
        ) {
            let lines = || value.split('\n').map(str::as_bytes);
            for header in headers::ALL {
                header.parts(lines(), |_| {});
                for fault in check(header.name.as_bytes(), lines()) {
                    assert!(Finding::named(fault.finding.id).is_some(), "{fault:?}");
                    assert_eq!(fault.place(lines()).is_some(), fault.bytes.is_some());
                }
            }
        }
    }
}
