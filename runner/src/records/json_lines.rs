//! A record as one line of JSON.

use headcount_convert::{Column, ColumnValues};
use headcount_report::TextRef;
use headcount_store::{Fact, Record};

use crate::names::{DERIVED, derive};

/// `row` is the record's in the derived `columns`.
pub(super) fn write_line(record: Record<'_>, columns: &[Column], row: usize, out: &mut Vec<u8>) {
    let mut facts = [None; Fact::ALL.len()];
    for (fact, value) in record.facts() {
        facts[fact as usize] = Some(value);
    }
    let [url, origin, status, others @ ..] = facts;
    for (start, fact, value) in [
        (&b"{\"url\":"[..], Fact::Url, url),
        (b",\"origin\":", Fact::Origin, origin),
        (b",\"status\":", Fact::Status, status),
    ] {
        out.extend_from_slice(start);
        write_fact(fact, value, out);
    }

    let mut truncated = Vec::new();
    write_key("headers", out);
    write_list(record.lines(), out, |line, out| {
        write_list([line.name, line.value], out, |text, out| {
            TextRef(text).write_json(out);
        });
        if line.truncated {
            truncated.push(TextRef(line.name));
        }
    });
    if !truncated.is_empty() {
        truncated.dedup();
        write_key("truncated", out);
        write_list(truncated, out, TextRef::write_json);
    }

    for name in DERIVED {
        write_key(&name[1..], out);
        TextRef(&derive(name, origin.unwrap_or_default())).write_json(out);
    }
    for (&fact, value) in Fact::ALL[3..].iter().zip(others) {
        if value.is_some() {
            write_key(&fact.name()[1..], out);
            write_fact(fact, value, out);
        }
    }
    for column in columns {
        out.push(b',');
        TextRef(column.name.as_bytes()).write_json(out);
        out.push(b':');
        let write = |at: usize, out: &mut Vec<u8>| match &column.values {
            ColumnValues::Texts(texts) => TextRef(texts.at(at)).write_json(out),
            ColumnValues::Integers(numbers) => out.extend(numbers[at].to_string().bytes()),
            ColumnValues::Reals(numbers) => out.extend(numbers[at].to_string().bytes()),
            ColumnValues::Truths(truths) => out.extend(truths[at].to_string().bytes()),
        };
        match column.row(row) {
            all if column.is_list => write_list(all, out, write),
            none if none.is_empty() => out.extend_from_slice(b"null"),
            one => write(one.start, out),
        }
    }
    out.extend_from_slice(b"}\n");
}

#[inline]
fn write_key(key: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(key.as_bytes());
    out.extend_from_slice(b"\":");
}

fn write_fact(fact: Fact, value: Option<&[u8]>, out: &mut Vec<u8>) {
    let is_integer = |text: &[u8]| match text.strip_prefix(b"-").unwrap_or(text) {
        [] | [b'0', _, ..] => false,
        digits => digits.iter().all(u8::is_ascii_digit),
    };
    match value {
        None => out.extend_from_slice(b"null"),
        Some(truth @ (b"true" | b"false")) if fact == Fact::Main => out.extend_from_slice(truth),
        Some(number) if fact.is_number() && is_integer(number) => out.extend_from_slice(number),
        Some(text) => TextRef(text).write_json(out),
    }
}

#[inline]
fn write_list<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>),
) {
    out.push(b'[');
    for item in items {
        write(item, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}
