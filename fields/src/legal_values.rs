//! Values that specifications allow must raise no mistake.

use std::collections::HashSet;

use crate::{Severity, any_field, headers};

#[test]
fn no_legal_value_is_a_mistake_and_every_header_with_mistakes_has_one() {
    let lines = include_str!("legal_values.txt").lines();
    let mut covered = HashSet::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (name, value) = line.split_once(':').unwrap();
        let name = name.to_ascii_lowercase();
        for fault in any_field::check(name.as_bytes(), [value.trim().as_bytes()].into_iter()) {
            let finding = fault.finding;
            assert_ne!(
                finding.severity,
                Severity::Mistake,
                "{line} is {}",
                finding.id
            );
        }
        covered.insert(name);
    }
    for header in headers::ALL {
        let has_mistakes = header
            .findings
            .iter()
            .any(|it| it.severity == Severity::Mistake);
        assert!(
            !has_mistakes || covered.contains(header.name),
            "{}",
            header.name
        );
    }
}
