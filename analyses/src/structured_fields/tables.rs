//! The report's tables, and what each finding means.

use headcount_runner::report::Severity;
use headcount_runner::{Spec, Table};

pub(super) const WITH_FAILURE: &str = "responses with a field that fails to parse";

#[rustfmt::skip]
pub(super) fn all() -> Vec<Table> {
    vec![
        Table::new("present", "Fields with a known Structured Field type")
            .about("Each row shows how many of its responses are invalid, empty or truncated. The rest are valid."),
        Table::new("valid", "Fields that parse strictly"),
        Table::new("invalid", "Fields that fail to parse")
            .about("Each row shows what would rescue its failures. Most of these fields are older than Structured Fields, so a value that fails may be valid HTTP.")
            .top_origins()
            .every_row(Severity::Warning, "A recipient that parses this as a Structured Field ignores the whole field, or rejects the message.", Spec::rfc(9651, "4.2")),
        Table::new("relaxations", "Failures that a looser parser would rescue")
            .of(WITH_FAILURE)
            .about("Each failing value is in one row. Each row shows its commonest fields.")
            .info("keys-in-any-case", "The value parses if keys may have capitals, as HTTP's parameter names may.", Spec::rfc(9110, "5.6.6"))
            .info("space-before-semicolon", "The value parses if whitespace may come before a semicolon, as it may in HTTP's parameters.", Spec::rfc(9110, "5.6.6"))
            .info("empty-members", "The value parses if empty members are skipped, as they are in HTTP's lists.", Spec::rfc(9110, "5.6.1.2"))
            .info("several-together", "The value parses only with two or all three of the relaxations.", Spec::rfc(9651, "4.2"))
            .info("not-rescued", "The value fails even with all three relaxations.", Spec::rfc(9651, "4.2")),
        Table::new("relaxations-by-field", "Failures by field and relaxation").of(WITH_FAILURE),
        Table::new("fields", "The commonest fields, and the bytes that they cost")
            .about("Bytes are those of whole HTTP/1.1 field lines, before any header compression.")
            .needs_other_headers()
            .unit("bytes"),
    ]
}
