//! Runs the tables of cases.

use crate::{Fault, Finding, Header, Role, Rule};

/// Makes a property test the same on every run.
pub fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The finding with this id, for those that have no constant.
pub fn named(id: &str) -> &'static Finding {
    Finding::named(id).unwrap()
}

type Cases<'a> = &'a [(&'a str, &'a [&'static Finding])];

fn lines(value: &str) -> impl Iterator<Item = &[u8]> {
    value.split('\n').map(str::as_bytes)
}

/// Each case must raise just its findings, and each of `findings` must have a case.
fn run(cases: Cases<'_>, findings: &[&'static Finding], check: impl Fn(&str) -> Vec<Fault>) {
    for (case, expected) in cases {
        let mut raised = Vec::from_iter(check(case).iter().map(|fault| fault.finding.id));
        let mut expected = Vec::from_iter(expected.iter().map(|finding| finding.id));
        raised.sort_unstable();
        expected.sort_unstable();
        assert_eq!(raised, expected, "{case}");
        for id in raised {
            assert!(Finding::named(id).is_some(), "{id} is not listed");
        }
    }
    for finding in findings {
        let has_case = cases.iter().any(|case| case.1.contains(finding));
        assert!(has_case, "{} has no case", finding.id);
    }
}

/// Checks values, in which a newline separates lines.
pub fn assert_cases(header: &Header, cases: Cases<'_>) {
    let of_values = &header.findings[usize::from(header.retired.is_some())..];
    run(cases, of_values, |value| header.check(lines(value)));
}

/// Checks messages such as `":status: 301\nlocation: /"`.
pub fn assert_rules(rules: &[Rule], cases: Cases<'_>) {
    let findings = Vec::from_iter(rules.iter().flat_map(|rule| rule.findings).copied());
    run(cases, &findings, |message| {
        // Lines are joined as those of Set-Cookie are.
        let value = |field: &str| {
            let lines = message.lines();
            let lines = lines.filter_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
            lines
                .map(|line| line.trim().to_owned())
                .reduce(|all, line| all + "\n" + &line)
        };
        let check = |rule: &Rule| {
            let texts = Vec::from_iter(rule.inputs.iter().map(|input| value(input.field)));
            rule.check_fields(|name| {
                let at = rule.inputs.iter().position(|input| input.field == name)?;
                texts[at].as_deref().map(str::as_bytes)
            })
        };
        rules.iter().flat_map(check).collect()
    });
}

/// The text that each fault of the value marks.
pub fn marked<'a>(header: &Header, value: &'a str) -> Vec<&'a str> {
    let text = |fault: Fault| {
        let place = fault.place(lines(value))?;
        value.split('\n').nth(place.line)?.get(place.bytes)
    };
    let faults = header.check(lines(value));
    faults.into_iter().filter_map(text).collect()
}

/// The value's parts, written `member=value`, `;parameter=value`, `@entry` and `.piece=value`.
pub fn parts_of(header: &Header, value: &str) -> Vec<String> {
    let mut parts = Vec::new();
    header.parts(lines(value), |part| {
        let mark = match part.role {
            Role::Member => "",
            Role::Parameter => ";",
            Role::Entry => "@",
            Role::Piece => ".",
        };
        let equals = if part.value.is_empty() { "" } else { "=" };
        let [name, value] = [part.name, part.value].map(String::from_utf8_lossy);
        parts.push(format!("{mark}{name}{equals}{value}"));
    });
    parts
}
