//! `:finding`: the mistakes and warnings that `report lint` counts, for each record.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashMap;
use headcount_fields::headers::cache_control::Directives;
use headcount_fields::{
    Fault, Finding, Header, Input, Reading, Rule, Severity, Value, any_field, rules,
};
use headcount_store::{Cell, Values};

use super::{Evaluated, keep_passing};
use crate::Error;
use crate::combinations::{Combinations, gather, marked};
use crate::data::{Frame, Projection};
use crate::names::{Form, Need};

/// How the ids of the findings that any header can have begin.
const ANY_FIELD: &str = "field";

fn rules_for(only: Option<&'static Finding>) -> impl Iterator<Item = &'static Rule> {
    rules::all().filter(move |rule| only.is_none_or(|only| rule.findings.contains(&only)))
}

/// What a source must have captured for a rule to be right.
fn needs(rule: &Rule) -> impl Iterator<Item = Need> {
    let needs_repeats = rule.inputs.iter().any(|input| input.needs_every_line);
    let needed = rule.inputs.iter().filter(|input| !input.is_optional);
    let fields = needed.map(|input| Need::Field(input.field.into()));
    fields.chain(needs_repeats.then_some(Need::Repeats))
}

/// The fields that a finding is raised on, unless it can be any.
pub(super) fn sources(finding: &'static Finding) -> Vec<&'static str> {
    match rules_for(Some(finding)).next() {
        Some(rule) => {
            let needed = rule.inputs.iter().filter(|input| !input.is_optional);
            needed.map(|input| input.field).collect()
        }
        None => Vec::from_iter(Header::named(finding.header().as_bytes()).map(|it| it.name)),
    }
}

pub(super) fn add_to(projection: &mut Projection, only: Option<&'static Finding>) {
    // A report-only header has the findings of its twin, so one finding can be on several headers.
    projection.every_header = true;
    for rule in rules_for(only) {
        rule.inputs.iter().for_each(|it| projection.add(it.field));
        (projection.required).extend(needs(rule).filter(|_| only.is_some()));
    }
    if only.is_some_and(|finding| finding.header() == ANY_FIELD) {
        projection.required.push(Need::OtherHeaders);
    }
}

pub(super) fn evaluate(
    frame: &mut Frame<'_>,
    only: Option<&'static Finding>,
) -> Result<Evaluated, Error> {
    let mut found = Found {
        only,
        has_other_headers: frame.coverage.other_headers,
        lists: vec![0; frame.records],
        links: vec![(0, "")],
    };
    for column in frame.header_columns() {
        let can_have = |only: &Finding| {
            let header = Header::named(frame.name(column));
            only.header() == ANY_FIELD
                || header.is_some_and(|it| it.findings().any(|own| own == only))
        };
        if only.is_none_or(can_have) {
            found.check_header(frame, column)?;
        }
    }
    for rule in rules_for(only) {
        if frame.has(rule.subject()) && needs(rule).all(|need| need.is_met(frame.coverage)) {
            found.check_rule(frame, rule)?;
        }
    }
    Ok(found.finish())
}

/// A field's combined value, and its directives if a rule reads those.
type Text<'a> = (Cow<'a, [u8]>, Option<Directives>);

/// Each of the values of an input's field, unless the source cut it short.
fn texts<'a>(input: &Input, values: &'a Values) -> Vec<Option<Text<'a>>> {
    let form = Form::of(input.field.as_bytes());
    let text = |stored| {
        let text = form.value(stored);
        let directives =
            matches!(input.reading, Reading::Directives).then(|| Reading::directives(&text));
        (text, directives.flatten())
    };
    let is_whole = |stored| form == Form::Fact || !Cell(stored).is_truncated();
    Vec::from_iter(values.iter().map(|it| is_whole(it).then(|| text(it))))
}

/// By code: what a rule sees of each of those.
fn readings<'a>(input: &Input, texts: &'a [Option<Text<'_>>]) -> Vec<Option<Value<'a>>> {
    let read = |(text, directives): &'a Text<'_>| {
        input.read(|| text, || Reading::date(text), || directives.as_ref())
    };
    let read = texts.iter().map(|text| text.as_ref().map(read));
    Vec::from_iter([Some(Value::Absent)].into_iter().chain(read))
}

/// The findings of each record so far, as linked lists that records share.
struct Found {
    only: Option<&'static Finding>,
    has_other_headers: bool,
    /// For each record, the last link of its list. Link 0 is the empty list.
    lists: Vec<u32>,
    /// The link before, and a finding's id.
    links: Vec<(u32, &'static str)>,
}

impl Found {
    fn ids(&self, faults: Vec<Fault>) -> Vec<&'static str> {
        let is_wanted = |finding: &&Finding| {
            finding.severity != Severity::Info
                && self.only.is_none_or(|only| only == *finding)
                && (self.has_other_headers || finding.header() != ANY_FIELD)
        };
        let findings = faults.into_iter().map(|fault| fault.finding);
        findings.filter(is_wanted).map(|it| it.id).collect()
    }

    fn check_header(&mut self, frame: &mut Frame<'_>, column: usize) -> Result<(), Error> {
        let values = frame.values_at(column)?;
        let checker = any_field::Checker::of(frame.name(column));
        let check = |cell: Cell<'_>| match cell.is_truncated() {
            true => Vec::new(),
            false => self.ids(checker.check(cell.lines())),
        };
        let checked = values.iter().map(Cell).map(check);
        let by_code = Vec::from_iter([Vec::new()].into_iter().chain(checked));
        if by_code.iter().any(|ids| !ids.is_empty()) {
            let codes = frame.codes_at(column)?;
            match codes.records {
                Some(records) => self.add(records.into_iter().zip(codes.codes), &by_code),
                None => self.add((0..=u16::MAX).zip(codes.codes), &by_code),
            }
        }
        Ok(())
    }

    fn check_rule(&mut self, frame: &mut Frame<'_>, rule: &Rule) -> Result<(), Error> {
        let mut columns = Vec::new();
        for input in rule.inputs {
            let (values, codes) = (frame.values(input.field)?, frame.codes(input.field)?);
            columns.push((input, values, codes));
        }
        let texts = Vec::from_iter(columns.iter().map(|it| texts(it.0, &it.1)));
        let readings = Vec::from_iter(
            rule.inputs
                .iter()
                .zip(&texts)
                .map(|it| readings(it.0, it.1)),
        );
        let mut wanted = frame.presence(rule.subject())?.to_vec();
        for ((input, _, codes), values) in columns.iter().zip(&readings) {
            let passes =
                |value: &Option<Value<'_>>| u16::from(value.is_some_and(|it| input.passes(it)));
            let passes = Vec::from_iter(values.iter().map(passes));
            if passes.contains(&0) {
                keep_passing(&mut wanted, codes, &passes);
            }
        }
        let records = marked(&wanted);
        let codes = Vec::from_iter(columns.iter().map(|it| gather(&it.2, &records)));
        // Records differ for the rule only in what it reads of them.
        let as_read =
            (rule.inputs.iter().zip(&codes).zip(&readings)).map(|((input, codes), values)| {
                match input.reading {
                    Reading::Presence => (codes.iter().map(|&code| code.min(1)).collect(), 2),
                    _ => (codes.clone(), values.len()),
                }
            });
        let as_read = Vec::from_iter(as_read);
        let as_read = Vec::from_iter(as_read.iter().map(|(codes, range)| (&codes[..], *range)));
        let combinations = Combinations::of(&as_read, records.len());
        let check = |example: usize| {
            let mut values = [Value::Absent; Rule::MOST_INPUTS];
            for ((value, readings), codes) in values.iter_mut().zip(&readings).zip(&codes) {
                *value = readings[usize::from(codes[example])].unwrap_or(Value::Absent);
            }
            self.ids(rule.check(&values[..codes.len()]))
        };
        let examples = combinations.examples().into_iter();
        let by_code =
            Vec::from_iter(examples.map(|it| it.map_or(Vec::new(), |it| check(it.into()))));
        self.add(records.into_iter().zip(combinations.codes), &by_code);
        Ok(())
    }

    /// Gives each record the findings of its code.
    fn add(&mut self, codes: impl Iterator<Item = (u16, u16)>, by_code: &[Vec<&'static str>]) {
        let mut extended = HashMap::default();
        for (record, code) in codes {
            let ids = &by_code[usize::from(code)];
            if !ids.is_empty() {
                let list = &mut self.lists[usize::from(record)];
                *list = *extended.entry((*list, code)).or_insert_with(|| {
                    ids.iter().fold(*list, |before, &id| {
                        self.links.push((before, id));
                        self.links.len() as u32 - 1
                    })
                });
            }
        }
    }

    fn finish(self) -> Evaluated {
        let (mut code_of, mut used) = (vec![None; self.links.len()], Vec::new());
        let codes = Vec::from_iter(self.lists.iter().map(|&list| {
            *code_of[list as usize].get_or_insert_with(|| {
                used.push(list);
                used.len() as u16 - 1
            })
        }));
        let ids = Evaluated::build(Rc::new(codes), used.len(), |code, add| {
            let (mut link, mut ids) = (used[usize::from(code)], Vec::new());
            while link != 0 {
                ids.push(self.links[link as usize].1);
                link = self.links[link as usize].0;
            }
            ids.sort_unstable();
            ids.iter().for_each(|id| add(id.as_bytes()));
        });
        ids.distinct()
    }
}
