//! Reading the headers that are defined as Structured Fields.

use sfv::{BareItem, FieldType, Item, ListEntry, Parameters, Parser};

use crate::{Faults, Finding, Parts};

/// The parsed value. If there is none, `invalid` is raised at the place where parsing failed.
pub fn parse_or_raise<T: FieldType>(
    value: &[u8],
    invalid: &'static Finding,
    faults: &mut Faults,
) -> Option<T> {
    let raise = |error: sfv::Error| {
        let rest = value
            .get(error.index().unwrap_or(0)..)
            .filter(|rest| !rest.is_empty());
        faults.raise(invalid, rest.unwrap_or(value));
    };
    Parser::new(value).parse().map_err(raise).ok()
}

/// A member's own value, unless it is an Inner List.
pub fn bare(member: &ListEntry) -> Option<&BareItem> {
    match member {
        ListEntry::Item(item) => Some(&item.bare_item),
        ListEntry::InnerList(_) => None,
    }
}

/// Whether a member is an Inner List of Strings.
pub fn is_strings(member: &ListEntry) -> bool {
    let is_string = |item: &Item| item.bare_item.as_string().is_some();
    matches!(member, ListEntry::InnerList(list) if list.items.iter().all(is_string))
}

/// Raises `invalid` unless the value is a List of Items that all pass.
pub fn check_items(
    value: &[u8],
    passes: fn(&BareItem) -> bool,
    invalid: &'static Finding,
    faults: &mut Faults,
) {
    if let Some(list) = parse_or_raise::<sfv::List>(value, invalid, faults) {
        let all_pass = list.iter().all(|member| bare(member).is_some_and(passes));
        faults.raise_if(!all_pass, invalid, value);
    }
}

/// Raises `invalid` unless the value is a Dictionary whose members all pass. It gives the Dictionary
/// if that parses.
pub fn check_dictionary(
    value: &[u8],
    passes: fn(&str, &ListEntry) -> bool,
    invalid: &'static Finding,
    faults: &mut Faults,
) -> Option<sfv::Dictionary> {
    let members = parse_or_raise::<sfv::Dictionary>(value, invalid, faults)?;
    let all_pass = (members.iter()).all(|(key, member)| passes(key.as_str(), member));
    faults.raise_if(!all_pass, invalid, value);
    Some(members)
}

/// The parts of an Item: its parameters.
pub fn item_parts(value: &[u8], parts: &mut Parts<'_>) {
    if let Ok(item) = Parser::new(value).parse::<Item>() {
        parameter_parts(&item.params, parts);
    }
}

/// The parts of a List, whose members are named by their values.
pub fn structured_list_parts(value: &[u8], parts: &mut Parts<'_>) {
    for member in Parser::new(value).parse::<sfv::List>().unwrap_or_default() {
        let (text, parameters) = read(&member);
        parts.member(text.as_bytes(), b"");
        parameter_parts(parameters, parts);
    }
}

/// The parts of a Dictionary.
pub fn dictionary_parts(value: &[u8], parts: &mut Parts<'_>) {
    for (key, member) in Parser::new(value)
        .parse::<sfv::Dictionary>()
        .unwrap_or_default()
    {
        let (text, parameters) = read(&member);
        parts.member(key.as_str().as_bytes(), text.as_bytes());
        parameter_parts(parameters, parts);
    }
}

fn parameter_parts(parameters: &Parameters, parts: &mut Parts<'_>) {
    for (key, value) in parameters {
        parts.parameter(key.as_str().as_bytes(), plain(value).as_bytes());
    }
}

fn read(member: &ListEntry) -> (String, &Parameters) {
    match member {
        ListEntry::Item(item) => (plain(&item.bare_item), &item.params),
        ListEntry::InnerList(list) => {
            let items = Vec::from_iter(list.items.iter().map(|item| plain(&item.bare_item)));
            (items.join(" "), &list.params)
        }
    }
}

/// A String loses its quotes. True is empty, like any other part without an argument.
fn plain(value: &BareItem) -> String {
    match value {
        BareItem::String(text) => text.as_str().into(),
        BareItem::Boolean(true) => String::new(),
        _ => Item::new(value.clone()).serialize(),
    }
}
