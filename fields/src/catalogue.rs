//! Finding a header or a finding by name.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::any_field::{bytes, name, repeats};
use crate::{Finding, Header, headers, rules};

impl Header {
    /// The header with this lower-case name, if it is known.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        static BY_NAME: LazyLock<HashMap<&[u8], &Header>> = LazyLock::new(|| {
            let entry = |&header: &&'static Header| (header.name.as_bytes(), header);
            headers::ALL.iter().map(entry).collect()
        });
        BY_NAME.get(name).copied()
    }
}

impl Finding {
    /// The finding with this id.
    pub fn named(id: &str) -> Option<&'static Self> {
        let found = findings().binary_search_by_key(&id, |finding| finding.id);
        found.ok().map(|index| findings()[index])
    }
}

/// Every finding, in the order of their ids.
pub fn findings() -> &'static [&'static Finding] {
    static ALL: LazyLock<Vec<&Finding>> = LazyLock::new(|| {
        let of_headers = headers::ALL.iter().flat_map(|header| header.findings());
        let of_rules = rules::FINDINGS.iter().copied().flatten().copied();
        let mut all = [name::FINDINGS, bytes::FINDINGS, repeats::FINDINGS].concat();
        all.extend(of_headers.chain(of_rules));
        all.sort_by_key(|finding| finding.id);
        // A report-only header shares the findings of its twin.
        all.dedup_by_key(|finding| (finding.id, finding.title));
        all
    });
    &ALL
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_finding_of_a_rule_belongs_to_just_one() {
        let mut raised = Vec::from_iter(
            rules::all()
                .flat_map(|rule| rule.findings)
                .map(|finding| finding.id),
        );
        let mut declared =
            Vec::from_iter(rules::FINDINGS.concat().iter().map(|finding| finding.id));
        raised.sort_unstable();
        declared.sort_unstable();
        assert_eq!(raised, declared);
    }

    #[test]
    fn rules_read_few_fields_and_are_about_known_headers() {
        for rule in rules::all() {
            assert!(rule.inputs.len() <= crate::Rule::MOST_INPUTS);
            let subject = rule.subject();
            assert!(
                subject.starts_with(':') || Header::named(subject.as_bytes()).is_some(),
                "{subject}"
            );
        }
    }

    #[test]
    fn ids_and_titles_are_unique_and_well_formed() {
        let mut titles = std::collections::HashSet::new();
        for pair in findings().windows(2) {
            assert_ne!(pair[0].id, pair[1].id);
        }
        for finding in findings() {
            let is_plain = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
            let words = [finding.header(), finding.fault()];
            assert!(finding.id.contains('/'), "{finding:?}");
            assert!(words.concat().bytes().all(is_plain), "{finding:?}");
            assert!(titles.insert(finding.title), "{finding:?}");
            assert!(finding.sentence.ends_with('.'), "{finding:?}");
        }
    }
}
