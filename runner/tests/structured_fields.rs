//! The HTTP working group's test suite for Structured Fields, run as an analysis would meet it.

use std::fs;

use headcount_runner::sfv::{BareItem, Item, ListEntry, Parameters};
use headcount_runner::{Analyse, Fields, Parsed, Response, StructuredType, Syntax, Tally, try_out};
use serde::Deserialize;
use serde_json::{Value, json};

const SUITE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../shared/data/structured-field-tests"
);
/// The suite's name for each type is also the header that carries it here.
const TYPES: [(&str, StructuredType); 3] = [
    ("item", StructuredType::Item),
    ("list", StructuredType::List),
    ("dictionary", StructuredType::Dictionary),
];

/// Cases that the suite lets a parser fail are held to `expected` like the rest.
#[derive(Deserialize)]
struct Case {
    name: String,
    raw: Vec<String>,
    header_type: String,
    #[serde(default)]
    must_fail: bool,
    #[serde(default)]
    expected: Value,
}

impl Case {
    /// A stored value is trimmed and split at newlines and NULs, and an empty one is not parsed.
    fn reaches_the_parser_unchanged(&self) -> bool {
        let is_kept = |line: &String| line.trim_ascii() == line && !line.contains(['\n', '\0']);
        self.raw.iter().all(is_kept) && self.raw != [""]
    }
}

/// Counts each response under `[case, whether its syntax is valid, its parsed value]`.
struct Parse;

impl Analyse for Parse {
    fn interesting(&self) -> Fields {
        let add = |fields: Fields, (name, structured)| fields.and([name]).typed(name, structured);
        TYPES.into_iter().fold(Fields::from(["case"]), add)
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let fields = TYPES.map(|(name, _)| response.field(name));
        for field in fields.into_iter().filter(|field| field.is_present()) {
            let is_valid = match field.syntax() {
                Syntax::Valid => true,
                Syntax::Invalid(_) => false,
                unparsed => panic!("{unparsed:?}"),
            };
            let result = json!([
                response.field("case").number(),
                is_valid,
                parsed(field.parsed())
            ]);
            tally.count("results", result.to_string());
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_working_groups_suite_passes() {
    let (stored, direct): (Vec<_>, Vec<_>) = cases().partition(Case::reaches_the_parser_unchanged);
    assert_eq!((stored.len(), direct.len()), (1549, 42));

    let numbers = Vec::from_iter((0..stored.len()).map(|number| number.to_string()));
    let responses = Vec::from_iter(stored.iter().zip(&numbers).map(|(case, number)| {
        let lines = case.raw.iter().map(|line| (&*case.header_type, &**line));
        Vec::from_iter(lines.chain([("case", &**number)]))
    }));
    let report = try_out(&Parse, &Vec::from_iter(responses.iter().map(Vec::as_slice))).unwrap();
    let result = |key: &[u8]| serde_json::from_slice::<(usize, bool, Value)>(key).unwrap();
    let mut results = Vec::from_iter(report.tables[0].rows.iter().map(|row| result(&row.key.0)));
    results.sort_by_key(|&(number, ..)| number);
    assert_eq!(results.len(), stored.len());
    for (number, (case, result)) in stored.into_iter().zip(results).enumerate() {
        assert_eq!(
            result,
            (number, !case.must_fail, case.expected),
            "{}",
            case.name
        );
    }

    for case in direct {
        let (_, structured) = TYPES
            .iter()
            .find(|(name, _)| *name == case.header_type)
            .unwrap();
        let result = structured.check(case.raw.join(", ").as_bytes());
        assert_eq!(result.is_err(), case.must_fail, "{}", case.name);
    }
}

fn cases() -> impl Iterator<Item = Case> {
    let paths = fs::read_dir(SUITE)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .flat_map(|path| serde_json::from_slice::<Vec<Case>>(&fs::read(path).unwrap()).unwrap())
}

/// The value in the suite's notation, or null for an error.
fn parsed(value: &Parsed) -> Value {
    match value {
        Parsed::Item(one) => item(one),
        Parsed::List(members) => members.iter().map(member).collect(),
        Parsed::Dictionary(members) => {
            let pairs = members.iter();
            pairs
                .map(|(key, value)| json!([key.as_str(), member(value)]))
                .collect()
        }
        Parsed::Invalid(_) => Value::Null,
        unparsed => panic!("{unparsed:?}"),
    }
}

fn member(member: &ListEntry) -> Value {
    match member {
        ListEntry::Item(one) => item(one),
        ListEntry::InnerList(list) => {
            json!([
                Value::from_iter(list.items.iter().map(item)),
                parameters(&list.params)
            ])
        }
    }
}

fn item(item: &Item) -> Value {
    json!([bare(&item.bare_item), parameters(&item.params)])
}

fn parameters(parameters: &Parameters) -> Value {
    let pairs = parameters.iter();
    pairs
        .map(|(key, value)| json!([key.as_str(), bare(value)]))
        .collect()
}

fn bare(item: &BareItem) -> Value {
    let tagged = |tag: &str, value: Value| json!({"__type": tag, "value": value});
    match item {
        BareItem::Integer(number) => i64::from(*number).into(),
        BareItem::Decimal(number) => f64::from(*number).into(),
        BareItem::String(text) => text.as_str().into(),
        BareItem::Boolean(truth) => (*truth).into(),
        BareItem::Token(token) => tagged("token", token.as_str().into()),
        BareItem::ByteSequence(bytes) => {
            tagged("binary", data_encoding::BASE32.encode(bytes).into())
        }
        BareItem::Date(date) => tagged("date", i64::from(date.unix_seconds()).into()),
        BareItem::DisplayString(text) => tagged("displaystring", text.as_str().into()),
    }
}
