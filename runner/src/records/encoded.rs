//! A block's selected columns, with each value worked out once however many records have it.

use std::borrow::Cow;

use headcount_convert::{Column, ColumnValues};
use headcount_report::Number;

use crate::combinations::{gather, marked};
use crate::data::Frame;
use crate::expression::{Decimal, Evaluated, Numbers};
use crate::selection::count;
use crate::{Error, Query};

/// The values of one expression for the responses of a block, as a dictionary and its codes.
#[derive(Debug)]
pub struct EncodedColumn<'a> {
    /// For each response, its row of the dictionary.
    pub codes: Cow<'a, [u16]>,
    /// It may have rows that no response uses.
    pub dictionary: Column<Vec<&'a [u8]>>,
}

enum Source {
    Texts(Evaluated),
    Numbers(Numbers),
}

/// Gives `take` the query's columns for the records that are marked.
pub(super) fn with_columns<T>(
    query: &Query,
    frame: &mut Frame<'_>,
    marks: &[u16],
    take: impl FnOnce(&[EncodedColumn<'_>]) -> T,
) -> Result<T, Error> {
    let (columns, mut sources) = (query.columns(), Vec::new());
    for (column, selected) in columns.iter().zip(&query.selected) {
        sources.push(match column.values {
            ColumnValues::Texts(_) => Source::Texts(selected.expression.evaluate(frame)?),
            _ => Source::Numbers(selected.expression.numbers(frame)?),
        });
    }
    let records = (count(marks) < marks.len()).then(|| marked(marks));
    let encoded = columns.into_iter().zip(&sources).map(|(column, source)| {
        let (Source::Texts(Evaluated { codes, .. }) | Source::Numbers(Numbers { codes, .. })) =
            source;
        EncodedColumn {
            codes: (records.as_ref()).map_or(codes[..].into(), |it| gather(codes, it).into()),
            dictionary: dictionary(column, source),
        }
    });
    Ok(take(&Vec::from_iter(encoded)))
}

/// A row for each code. `column` has no rows, and gives the name and the type.
fn dictionary(column: Column, source: &Source) -> Column<Vec<&[u8]>> {
    let mut rows = Rows {
        offsets: column.offsets,
        most: if column.is_list { usize::MAX } else { 1 },
    };
    let values = match (source, column.values) {
        (Source::Texts(it), _) => {
            ColumnValues::Texts(rows.of(it.range(), |code| it.texts(code), Some))
        }
        (Source::Numbers(it), ColumnValues::Reals(_)) => {
            ColumnValues::Reals(rows.of_numbers(it, |it| Some(Number::from(it).to_f64())))
        }
        (Source::Numbers(it), ColumnValues::Truths(_)) => {
            ColumnValues::Truths(rows.of_numbers(it, |it| Some(it != Decimal(0))))
        }
        (Source::Numbers(it), _) => {
            ColumnValues::Integers(rows.of_numbers(it, Decimal::to_integer))
        }
    };
    Column {
        name: column.name,
        is_list: column.is_list,
        offsets: rows.offsets,
        values,
    }
}

/// Where the rows of a dictionary end, and how many values each may have.
struct Rows {
    offsets: Vec<u32>,
    most: usize,
}

impl Rows {
    /// Adds a row for each code below `range`, and gives their values end to end.
    fn of<I: Iterator, T>(
        &mut self,
        range: usize,
        values: impl Fn(u16) -> I,
        convert: impl Fn(I::Item) -> Option<T>,
    ) -> Vec<T> {
        let mut all = Vec::with_capacity(range);
        self.offsets.reserve(range);
        for code in 0..range {
            for value in values(code as u16).take(self.most) {
                all.extend(convert(value));
            }
            self.offsets.push(all.len() as u32);
        }
        all
    }

    fn of_numbers<T>(
        &mut self,
        numbers: &Numbers,
        convert: impl Fn(Decimal) -> Option<T>,
    ) -> Vec<T> {
        self.of(
            numbers.range(),
            |it| numbers.get(it).iter().copied(),
            convert,
        )
    }
}

/// Adds a row for each response to the columns that the same query has.
pub(super) fn decode(encoded: &[EncodedColumn<'_>], columns: &mut [Column]) {
    use ColumnValues::{Integers, Reals, Texts, Truths};
    for (EncodedColumn { codes, dictionary }, column) in encoded.iter().zip(columns) {
        for &code in codes.iter() {
            let row = dictionary.row(code.into());
            match (&dictionary.values, &mut column.values) {
                (Texts(from), Texts(to)) => from[row].iter().for_each(|text| to.push(text)),
                (Integers(from), Integers(to)) => to.extend(&from[row]),
                (Reals(from), Reals(to)) => to.extend(&from[row]),
                (Truths(from), Truths(to)) => to.extend(&from[row]),
                _ => unreachable!("a query's columns have the same types in every block"),
            }
            column.end_row();
        }
    }
}
