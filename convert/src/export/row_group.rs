//! Takes records apart into the columns of a row group.

use headcount_store::{Fact, Origin, Record};
use parquet::errors::Result;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::schema::types::ColumnDescPtr;

use super::column::{Encoded, Values};
use crate::formats::parquet::schema::DERIVED;
use crate::{Column, ColumnValues};

pub(super) fn encode<'a>(
    records: impl Iterator<Item = Record<'a>>,
    derived: &[Column],
    columns: &[ColumnDescPtr],
    properties: &WriterPropertiesPtr,
) -> Result<Vec<Encoded>> {
    let mut rows = Rows::default();
    records.for_each(|record| rows.push(record));
    let values = rows
        .columns()
        .map(std::mem::take)
        .chain(derived.iter().map(values_of));
    let encode = |(values, column): (Values, _)| values.encode(column, properties);
    values.zip(columns).map(encode).collect()
}

fn values_of(column: &Column) -> Values {
    let mut values = Values::default();
    for row in 0..column.offsets.len() - 1 {
        for at in column.row(row) {
            match &column.values {
                ColumnValues::Texts(texts) => {
                    values.bytes(String::from_utf8_lossy(texts.at(at)).as_bytes())
                }
                ColumnValues::Integers(numbers) => values.number(numbers[at]),
                ColumnValues::Reals(numbers) => values.number(numbers[at].to_bits() as i64),
                ColumnValues::Truths(truths) => values.number(truths[at].into()),
            }
        }
        values.end_row();
    }
    values
}

#[derive(Default)]
struct Rows {
    facts: [Values; Fact::ALL.len()],
    derived: [Values; DERIVED.len()],
    names: Values,
    values: Values,
    truncated: Values,
    originals: Values,
    /// The origin of the row before, and its site.
    origin: Vec<u8>,
    site: Vec<u8>,
}

impl Rows {
    fn push(&mut self, record: Record<'_>) {
        let mut facts = [None; Fact::ALL.len()];
        record
            .facts()
            .for_each(|(fact, value)| facts[fact as usize] = Some(value));
        for ((fact, value), column) in Fact::ALL.into_iter().zip(facts).zip(&mut self.facts) {
            match (fact, value) {
                (_, None) => {}
                (Fact::Origin, Some(origin)) => {
                    column.bytes(String::from_utf8_lossy(origin).as_bytes())
                }
                (Fact::Main, Some(main)) => column.number((main == b"true").into()),
                (_, Some(digits)) if fact.is_number() => {
                    number(fact, digits)
                        .into_iter()
                        .for_each(|number| column.number(number));
                }
                (_, Some(text)) => push_text(text, column, &mut self.originals),
            }
        }
        self.push_derived(facts[Fact::Origin as usize].unwrap_or_default());
        for (position, line) in (1..).zip(record.lines()) {
            push_text(line.name, &mut self.names, &mut self.originals);
            push_text(line.value, &mut self.values, &mut self.originals);
            if line.truncated {
                self.truncated.number(position);
            }
        }
        self.columns().for_each(Values::end_row);
    }

    /// In the schema's order.
    fn columns(&mut self) -> impl Iterator<Item = &mut Values> {
        let lists = [
            &mut self.names,
            &mut self.values,
            &mut self.truncated,
            &mut self.originals,
        ];
        self.facts.iter_mut().chain(&mut self.derived).chain(lists)
    }

    fn push_derived(&mut self, text: &[u8]) {
        let Some(origin) = Origin::of(text) else {
            return;
        };
        if self.origin != text {
            text.clone_into(&mut self.origin);
            self.site = origin.site();
        }
        let derived = [origin.scheme().as_bytes(), origin.host(), &self.site];
        for (column, text) in self.derived.iter_mut().zip(derived) {
            column.bytes(String::from_utf8_lossy(text).as_bytes());
        }
    }
}

fn number(fact: Fact, digits: &[u8]) -> Option<i64> {
    let number: i64 = str::from_utf8(digits).ok()?.parse().ok()?;
    number.checked_mul(if fact == Fact::Time { 1000 } else { 1 })
}

#[inline]
fn push_text(text: &[u8], column: &mut Values, originals: &mut Values) {
    if text.is_ascii() {
        return column.bytes(text);
    }
    let shown = String::from_utf8_lossy(text);
    if shown.contains(char::REPLACEMENT_CHARACTER) {
        originals.bytes(text);
    }
    column.bytes(shown.as_bytes());
}
