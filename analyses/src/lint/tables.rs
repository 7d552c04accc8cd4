//! A table for each header and each rule, so that each has its own denominator and is left out
//! where the source did not capture what it reads.

use std::collections::HashMap;
use std::sync::LazyLock;

use headcount_fields::{Finding, Header, Rule, findings, headers, rules};
use headcount_runner::Table;
use headcount_store::Coverage;

/// The table of the faults that any header can have, which is also how their ids start.
pub(super) const ANY_FIELD: &str = "field";

/// The denominator of a known header's tables.
pub(super) fn population(name: &[u8]) -> Option<&'static str> {
    static BY_NAME: LazyLock<HashMap<&[u8], String>> = LazyLock::new(|| {
        let words = |header: &Header| format!("responses with {}", header.written());
        let headers = headers::ALL.iter();
        headers
            .map(|header| (header.name.as_bytes(), words(header)))
            .collect()
    });
    BY_NAME.get(name).map(String::as_str)
}

/// A rule's table is named after its first finding.
pub(super) fn id_of(rule: &Rule) -> &'static str {
    rule.findings[0].id
}

pub(super) fn all() -> Vec<Table> {
    let judged = headers::ALL
        .iter()
        .filter(|header| header.findings().next().is_some());
    let mut tables = Vec::from_iter(
        judged
            .map(|header| of_header(header))
            .chain(rules::all().map(of_rule)),
    );
    tables.sort_by(|a, b| a.id().split('/').cmp(b.id().split('/')));
    tables.push(of_any_field());
    tables
}

fn of_header(header: &Header) -> Table {
    table(
        header.name,
        &header.written(),
        &[header.name],
        header.findings(),
    )
}

fn of_rule(rule: &Rule) -> Table {
    let needed = rule.inputs.iter().filter(|input| !input.is_optional);
    let fields = Vec::from_iter(needed.map(|input| input.field));
    let mut names = Vec::from_iter(fields.iter().map(|field| match field.strip_prefix(':') {
        Some(fact) => format!("the {fact}"),
        None => Header::named(field.as_bytes()).map_or(field.to_string(), Header::written),
    }));
    let mut title = names.pop().unwrap_or_default();
    if !names.is_empty() {
        title = format!("{} and {title}", names.join(", "));
    }
    title[..1].make_ascii_uppercase();
    let table = table(id_of(rule), &title, &fields, rule.findings.iter().copied());
    match rule.inputs.iter().any(|input| input.needs_every_line) {
        true => table.needs_repeats(),
        false => table,
    }
}

fn of_any_field() -> Table {
    let own = findings()
        .iter()
        .copied()
        .filter(|finding| finding.header() == ANY_FIELD);
    table(ANY_FIELD, "Any header", &[], own)
        .about("The examples are header names. The unregistered and weird-values reports count each name.")
        .needs_other_headers()
}

/// The first of `fields` is the one that a response must have to be in the denominator.
fn table(
    id: &str,
    title: &str,
    fields: &[&str],
    findings: impl Iterator<Item = &'static Finding>,
) -> Table {
    let mut table = Table::new(id, title).top_origins();
    if let Some(population) = fields
        .first()
        .and_then(|subject| population(subject.as_bytes()))
    {
        table = table.of(population);
    }
    // With this need first, one note covers all the tables that a dump cannot fill without `-o`.
    let is_other = |name: &&str| !name.starts_with(':') && !Coverage::default().has_header(name);
    if fields.iter().any(is_other) {
        table = table.needs_other_headers();
    }
    findings.fold(table.needs(fields), |table, finding| {
        table.with_finding(finding.id, finding)
    })
}
