//! Every finding of every header, and of the rules that span a message.

mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::syntax::split_once;
use headcount_fields::{Fault, Header, Input, Reading, Rule, any_field, rules};
use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::tables::ANY_FIELD;

/// The `lint` report.
#[derive(Clone, Copy, Debug)]
pub struct Lint;

impl Analyse for Lint {
    fn interesting(&self) -> Fields {
        // Where the source lacks one of these, the tables that need it are left out.
        let inputs = rules::all().flat_map(|rule| rule.inputs);
        Fields::all().optional(inputs.map(|input| input.field))
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        for field in response.headers() {
            tally.per_value(field, count_field);
        }
        for rule in rules::all() {
            count_rule(rule, response, tally);
        }
    }

    fn title(&self) -> String {
        "Lint: each header against its specification".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }

    fn is_evidence(&self, table: &str, key: &[u8], response: &Response, line: &[u8]) -> bool {
        let with_line = |name: &str| match name {
            "set-cookie" => Some(line),
            _ => response.raw(name),
        };
        let faults = match rules::all().find(|rule| tables::id_of(rule) == table) {
            // No one line shows that a cookie is set twice.
            Some(_) if key == rules::cookies::SET_TWICE.id.as_bytes() => return true,
            Some(rule) => rule.check_fields(with_line),
            None => any_field::check(b"set-cookie", [line].into_iter()),
        };
        faults
            .iter()
            .any(|fault| fault.finding.id.as_bytes() == key)
    }
}

fn count_field(field: Field<'_>, tally: &mut Tally) {
    if field.is_truncated() {
        return;
    }
    if let Some(population) = tables::population(field.name()) {
        tally.among(population);
    }
    for fault in any_field::check(field.name(), field.lines()) {
        let id = fault.finding.id;
        // A report-only header shares its twin's findings, but has a table of its own.
        match Header::named(field.name()).filter(|_| fault.finding.header() != ANY_FIELD) {
            Some(header) => tally.count(header.name, id).sample(example(field, &fault)),
            None => tally.count(ANY_FIELD, id).sample(field.name()),
        };
    }
}

fn count_rule(rule: &Rule, response: &Response, tally: &mut Tally) {
    if !response.has(rule.subject()) {
        return;
    }
    let faults = rule.check_fields(|name| response.raw(name));
    let is_cut_short = |input: &Input| response.field(input.field).is_truncated();
    if faults.is_empty() || rule.inputs.iter().any(is_cut_short) {
        return;
    }
    for fault in faults {
        let row = tally.count(tables::id_of(rule), fault.finding.id);
        let mut inputs = rule.inputs.iter();
        if let Some(input) = inputs.find(|input| !matches!(input.reading, Reading::Presence)) {
            row.sample(example(response.field(input.field), &fault));
        }
    }
}

/// The field's value if that is short, and otherwise its faulty part. A cookie shows only its name.
fn example<'a>(field: Field<'a>, fault: &Fault) -> &'a [u8] {
    const LONGEST_SHOWN_WHOLE: usize = 80;
    let value = field.raw().unwrap_or_default();
    let place = fault.place(field.lines());
    let line = place
        .as_ref()
        .and_then(|place| field.lines().nth(place.line));
    match (place, line) {
        _ if field.name() == b"set-cookie" => {
            let pair = line.and_then(|line| line.split(|&byte| byte == b';').next());
            pair.and_then(|pair| split_once(pair, b'='))
                .unwrap_or_default()
                .0
        }
        (Some(place), Some(line)) if value.len() > LONGEST_SHOWN_WHOLE => {
            // One character says little without the text that it is in.
            Some(&line[place.bytes])
                .filter(|part| part.len() > 2)
                .unwrap_or(line)
        }
        _ => value,
    }
}
