//! What the tables of the security headers have in common.

use headcount_fields::Faults;
use headcount_fields::origin;
use headcount_runner::{Finding, Response, TableDef, Tally};

pub(super) const DOCUMENTS: &str = "responses for a main document";

/// The population of the main documents that have a field.
macro_rules! documents_with {
    ($what:literal) => {
        concat!("responses for a main document with ", $what)
    };
}
pub(super) use documents_with;

/// Whether a browser acts on a field, or else the key of the row that says why not.
pub(super) type Effect = Result<(), &'static str>;

/// A table of main documents.
pub(super) const fn table(
    id: &'static str,
    title: &'static str,
    of: &'static str,
    evidence: &'static [&'static str],
) -> TableDef {
    TableDef::new(id, title)
        .of(of)
        .needs(&[":main"])
        .evidence(evidence)
}

/// Counts the value that a browser takes from a field, or the reason why it takes none.
pub(super) fn count_reading(
    table: &TableDef,
    reading: Result<&'static str, &'static Finding>,
    tally: &mut Tally,
) -> Effect {
    let reading = reading.map_err(|finding| table.key_of(finding).unwrap_or(finding.id));
    let (Ok(key) | Err(key)) = reading;
    tally.count(table, key);
    reading.map(drop)
}

/// Counts those of the findings that the table lists.
pub(super) fn count_listed(
    table: &TableDef,
    findings: impl Iterator<Item = &'static Finding>,
    tally: &mut Tally,
) {
    for key in findings.filter_map(|finding| table.key_of(finding)) {
        tally.count(table, key);
    }
}

/// Counts each key that applies.
pub(super) fn count_each<const N: usize>(
    table: &TableDef,
    keys: [(&str, bool); N],
    tally: &mut Tally,
) {
    for (key, _) in keys.into_iter().filter(|&(_, applies)| applies) {
        tally.count(table, key);
    }
}

/// What a parser gives, and the faults that it raises.
pub(super) fn with_faults<T>(parse: impl FnOnce(&mut Faults) -> T) -> (T, Faults) {
    let mut faults = Faults::default();
    (parse(&mut faults), faults)
}

/// Whether the response is from a secure context.
pub(super) fn is_trustworthy(response: &Response) -> bool {
    let [scheme, host] = [":scheme", ":host"].map(|name| response.raw(name).unwrap_or_default());
    origin::is_trustworthy(scheme, host)
}
