//! Every finding of every header, and of the rules that span a message.

mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::freshness::first_age;
use headcount_fields::headers::cache_control::Directives;
use headcount_fields::syntax::split_once;
use headcount_fields::{Fault, Header, Input, Reading, Rule, Value, any_field, rules};
use headcount_runner::{Analyse, Field, Fields, Part, Response, Table, Tally};

use self::tables::ANY_FIELD;

/// The `lint` report.
#[derive(Clone, Copy, Debug)]
pub struct Lint;

impl Analyse for Lint {
    fn interesting(&self) -> Fields {
        Fields::default()
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {}

    fn parts(&self) -> Vec<Part<'_>> {
        let headers = Part::each_header(|name| Some(counter_of(name))).and_each_name(count_name);
        let (coarse, others): (Vec<_>, _) = rules::all().partition(|rule| is_coarse(rule));
        let others = others.into_iter().map(part_of);
        others.chain([shared_part(coarse), headers]).collect()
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

/// What to count for each value of the header with this name.
fn counter_of(name: &[u8]) -> impl Fn(Field<'_>, &mut Tally) + use<> {
    let header = Header::named(name);
    let retired = header.and_then(|header| header.retired);
    move |field, tally| {
        if field.is_truncated() {
            return;
        }
        // A report-only header shares its twin's findings, but has a table of its own.
        let mut count = |fault: Fault, raiser: Option<&Header>| {
            let id = fault.finding.id;
            if let Some(header) = raiser {
                tally.count(header.name, id).sample(example(field, &fault));
            } else {
                tally.count(ANY_FIELD, id).sample(field.name());
            }
        };
        any_field::check_value(field.name(), header, field.lines(), &mut count);
        if let Some(finding) = retired {
            let bytes = None;
            count(Fault { finding, bytes }, header);
        }
    }
}

fn count_name(name: &[u8], tally: &mut Tally) {
    if let Some(population) = tables::population(name) {
        tally.among(population);
    }
    for finding in any_field::name::check(name).filter(|it| it.header() == ANY_FIELD) {
        tally.count(ANY_FIELD, finding.id).sample(name);
    }
}

/// Whether all that the rule reads has only a handful of values.
fn is_coarse(rule: &Rule) -> bool {
    rule.inputs.iter().all(|input| {
        matches!(input.reading, Reading::Presence)
            || matches!(
                input.field,
                ":status" | ":method" | ":version" | "transfer-encoding"
            )
    })
}

/// Each part costs some passes over all records, so rules with few combinations share one.
fn shared_part(rules: Vec<&'static Rule>) -> Part<'static> {
    let fields = fields_of(rules.iter().flat_map(|rule| rule.inputs));
    Part::new(fields, move |response: &Response<'_>, tally: &mut Tally| {
        for rule in rules.iter().filter(|rule| response.has(rule.subject())) {
            let fields = rule.inputs.iter().map(|input| response.field(input.field));
            count_rule(rule, fields, response, tally);
        }
    })
}

fn part_of(rule: &'static Rule) -> Part<'static> {
    let count = move |response: &Response<'_>, tally: &mut Tally| {
        count_rule(rule, response.fields(), response, tally);
    };
    let part = Part::new(fields_of(rule.inputs), count);
    if rule.findings == [rules::caching::OUTLIVED] {
        return only_if_maybe_outlived(part);
    }
    // A rule about the request's time finds nothing without it, and many sources have none.
    let needs_time = (rule.inputs.iter()).any(|it| it.field == ":time" && !it.is_optional);
    let needed = if needs_time { ":time" } else { rule.subject() };
    let tested = move || rule.inputs.iter().filter(|it| it.condition.is_some());
    if tested().next().is_none() {
        return part.only_with(needed);
    }
    let passes = move |response: &Response<'_>| {
        let mut inputs = tested().zip(response.fields());
        inputs.all(|(input, field)| input.passes(read(input, field))) && response.has(needed)
    };
    part.only_if(fields_of(tested()).optional_presence([needed]), passes)
}

/// Nearly every Age is different, but its number of bits shows that most are far below `max-age`.
fn only_if_maybe_outlived(part: Part<'static>) -> Part<'static> {
    let bits = |field: Field<'_>| {
        let age = field.raw().and_then(first_age).unwrap_or(0);
        (i64::BITS - age.leading_zeros()) as u8
    };
    let fields = Fields::default().classified("age", bits);
    let fields = fields
        .optional(["cache-control"])
        .optional_presence(["expires"]);
    part.only_if(fields, move |response: &Response<'_>| {
        let directives = response.field("cache-control").cached(directives).as_ref();
        let bound = 1 << bits(response.field("age"));
        rules::caching::may_be_outlived(bound, directives, response.has("expires"))
    })
}

/// Where the source lacks an input, the tables that need it are left out.
fn fields_of<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Fields {
    let add = |fields: Fields, input: &Input| match input.reading {
        Reading::Presence => fields.optional_presence([input.field]),
        _ => fields.optional([input.field]),
    };
    inputs.into_iter().fold(Fields::default(), add)
}

#[inline(always)]
fn read<'a>(input: &Input, field: Field<'a>) -> Value<'a> {
    debug_assert_eq!(field.name(), input.field.as_bytes());
    if !field.is_present() {
        return Value::Absent;
    }
    input.read(
        || field.raw().unwrap_or_default(),
        || *field.cached(date),
        || field.cached(directives).as_ref(),
    )
}

/// `fields` are those of the rule's inputs, in order.
fn count_rule<'a>(
    rule: &Rule,
    fields: impl Iterator<Item = Field<'a>>,
    response: &Response,
    tally: &mut Tally,
) {
    let mut values = [Value::Absent; Rule::MOST_INPUTS];
    for ((input, field), value) in rule.inputs.iter().zip(fields).zip(&mut values) {
        *value = read(input, field);
    }
    let faults = rule.check(&values[..rule.inputs.len()]);
    let is_cut_short = |input: &Input| {
        !matches!(input.reading, Reading::Presence) && response.field(input.field).is_truncated()
    };
    if faults.is_empty() || rule.inputs.iter().any(is_cut_short) {
        return;
    }
    for fault in faults {
        let row = tally.count(tables::id_of(rule), fault.finding.id);
        // Nearly every Age is different, so the commonest would say nothing.
        let is_telling =
            |it: &&Input| !matches!(it.reading, Reading::Presence) && it.field != "age";
        if let Some(input) = rule.inputs.iter().find(is_telling) {
            row.sample(example(response.field(input.field), &fault));
        }
    }
}

fn date(field: Field<'_>) -> Option<i64> {
    Reading::date(field.raw()?)
}

fn directives(field: Field<'_>) -> Option<Directives> {
    Reading::directives(field.raw()?)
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
