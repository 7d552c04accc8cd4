//! The lines of a response that show a finding.

use headcount_fields::{Fault, any_field, rules};
use headcount_runner::report::{Example, FieldLine};
use headcount_runner::{Field, Fields, Response};

use super::any_header::PREFIX;
use super::targets::Target;

/// The URL shows these already.
const IN_URL: [&str; 4] = [":url", ":origin", ":scheme", ":host"];

/// All that [`example`] reads, besides the fields of the finding's own analysis.
pub(super) fn fields(required: Fields) -> Fields {
    let inputs = rules::all().flat_map(|rule| rule.inputs);
    let named = inputs.map(|input| input.field).chain(IN_URL);
    required.optional(named).and_all()
}

/// `fields` are those that the finding concerns.
pub(super) fn example(target: &Target<'_>, fields: &[String], response: &Response) -> Example {
    let id = &target.finding.id;
    let located = locate(id, fields, response);
    let mut lines = Vec::new();
    if let Some((field, fault)) = &located {
        lines = faulty_lines(*field, fault);
    }
    let is_shown = |name: &str| {
        let is_located = |(field, _): &(Field, Fault)| field.name() == name.as_bytes();
        IN_URL.contains(&name) || located.as_ref().is_some_and(is_located)
    };
    // Where any header can have the fault, the fields are those of all the responses that do.
    let is_general = id.starts_with(PREFIX);
    let others = fields.iter().filter(|name| !is_shown(name));
    for name in others.filter(|_| !is_general || located.is_none()) {
        let field = match name.starts_with(':') {
            true => Some(response.field(name)),
            false => response.headers().find(|it| it.name() == name.as_bytes()),
        };
        let Some(field) = field.filter(|it| !is_general || it.lines().count() > 1) else {
            continue;
        };
        let (table, key) = &target.row;
        let is_evidence =
            |line: &&[u8]| (target.analysis).is_evidence(table, key.as_bytes(), response, line);
        match name == "set-cookie" {
            true => lines.extend(field.lines().find(is_evidence).map(|it| line(field, it))),
            false => lines.extend(field.lines().map(|value| line(field, value))),
        }
    }
    let url = response.raw(":url").or(response.raw(":origin"));
    Example {
        url: url.unwrap_or_default().into(),
        lines,
    }
}

/// The field that has the finding, if a header's grammar or a rule raises it.
fn locate<'a>(id: &str, fields: &[String], response: &Response<'a>) -> Option<(Field<'a>, Fault)> {
    let among = |faults: Vec<Fault>| faults.into_iter().find(|fault| fault.finding.id == id);
    if let Some(rule) = rules::all().find(|rule| rule.findings.iter().any(|it| it.id == id)) {
        let fault = among(rule.check_fields(|name| response.raw(name)))?;
        return Some((response.field(rule.subject()), fault));
    }
    let is_concerned = |header: &Field| {
        id.starts_with(PREFIX) || fields.iter().any(|name| name.as_bytes() == header.name())
    };
    let mut headers = response.headers().filter(is_concerned);
    headers.find_map(|header| {
        let faults = any_field::check(header.name(), header.lines());
        Some((header, among(faults)?))
    })
}

/// The field's lines, with the fault marked. Of several cookies, only the faulty one is shown.
fn faulty_lines(field: Field<'_>, fault: &Fault) -> Vec<FieldLine> {
    if str::from_utf8(field.name()).is_ok_and(|name| IN_URL.contains(&name)) {
        return Vec::new();
    }
    let mut lines = Vec::from_iter(field.lines().map(|value| line(field, value)));
    if let Some(place) = fault.place(field.lines()) {
        lines[place.line].fault = Some(place.bytes);
        if field.name() == b"set-cookie" {
            return vec![lines.swap_remove(place.line)];
        }
    }
    lines
}

fn line(field: Field<'_>, value: &[u8]) -> FieldLine {
    FieldLine {
        name: field.name().into(),
        value: value.into(),
        fault: None,
    }
}
