//! The lines that a report has in CSV, as Arrow arrays.

use std::io;
use std::sync::Arc;

use arrow_array::builder::{Float64Builder, Int64Builder, LargeStringBuilder};
use arrow_array::{ArrayRef, Decimal128Array, Float64Array, Int64Array, RecordBatch};
use arrow_schema::{ArrowError, DECIMAL128_MAX_PRECISION};
use headcount_runner::report::{Cell, CellType, Number, Sheet};

#[derive(Default)]
pub struct ArrowSheet {
    names: Vec<String>,
    columns: Vec<Column>,
}

/// The cell that is set, and those of the lines so far.
enum Column {
    Counts(Option<i64>, Int64Builder),
    Numbers(Option<Number>, Vec<Option<Number>>),
    Reals(Option<f64>, Float64Builder),
    Texts(Option<String>, LargeStringBuilder),
}

impl Sheet for ArrowSheet {
    fn begin(&mut self, columns: &[(&str, CellType)]) -> io::Result<()> {
        for &(name, cell_type) in columns {
            self.names.push(name.into());
            self.columns.push(match cell_type {
                CellType::Count => Column::Counts(None, Int64Builder::new()),
                CellType::Number => Column::Numbers(None, Vec::new()),
                CellType::Real => Column::Reals(None, Float64Builder::new()),
                CellType::Text => Column::Texts(None, LargeStringBuilder::new()),
            });
        }
        Ok(())
    }

    fn set(&mut self, column: usize, cell: Cell<'_>) {
        match (&mut self.columns[column], cell) {
            (Column::Counts(set, _), Cell::Count(count)) => *set = count.try_into().ok(),
            (Column::Numbers(set, _), Cell::Number(number)) => *set = Some(number),
            (Column::Reals(set, _), Cell::Real(real)) => *set = Some(real),
            (Column::Texts(set, _), Cell::Text(text)) => {
                (*text).clone_into(set.get_or_insert_default())
            }
            (Column::Counts(set, _), _) => *set = None,
            (Column::Numbers(set, _), _) => *set = None,
            (Column::Reals(set, _), _) => *set = None,
            (Column::Texts(set, _), _) => *set = None,
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        for column in &mut self.columns {
            match column {
                Column::Counts(set, all) => all.append_option(*set),
                Column::Numbers(set, all) => all.push(*set),
                Column::Reals(set, all) => all.append_option(*set),
                Column::Texts(set, all) => all.append_option(set.as_ref()),
            }
        }
        Ok(())
    }
}

impl ArrowSheet {
    pub fn finish(self) -> Result<RecordBatch, ArrowError> {
        let mut arrays = Vec::new();
        for (name, column) in self.names.into_iter().zip(self.columns) {
            let array: ArrayRef = match column {
                Column::Counts(_, mut all) => Arc::new(all.finish()),
                Column::Numbers(_, all) => numbers(&all)?,
                Column::Reals(_, mut all) => Arc::new(all.finish()),
                Column::Texts(_, mut all) => Arc::new(all.finish()),
            };
            arrays.push((name, array, true));
        }
        RecordBatch::try_from_iter_with_nullable(arrays)
    }
}

/// Whole numbers stay exact: in 64 bits if they all fit, and otherwise as decimals.
fn numbers(all: &[Option<Number>]) -> Result<ArrayRef, ArrowError> {
    let whole = |number: &Option<Number>| match *number {
        Some(Number::Real(_)) => None,
        Some(Number::Integer(integer)) => Some(Some(integer)),
        None => Some(None),
    };
    let Some(integers) = all.iter().map(whole).collect::<Option<Vec<_>>>() else {
        let reals = all.iter().map(|it| it.map(Number::to_f64));
        return Ok(Arc::new(Float64Array::from_iter(reals)));
    };
    let small = integers.iter().map(|it| it.map(i64::try_from).transpose());
    Ok(match small.collect::<Result<Int64Array, _>>() {
        Ok(small) => Arc::new(small),
        Err(_) => {
            let decimals = Decimal128Array::from(integers);
            Arc::new(decimals.with_precision_and_scale(DECIMAL128_MAX_PRECISION, 0)?)
        }
    })
}
