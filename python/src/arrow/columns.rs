//! A block's selected columns as Arrow arrays. Their text is moved, and not copied.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, LargeStringArray, ListArray, RecordBatch,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, Field};
use headcount_runner::{Column, ColumnValues};

use crate::error::{Error, Result};

/// The columns' text must be [escaped](headcount_runner::Query::escaped).
pub fn batch(columns: Vec<Column>) -> Result<RecordBatch> {
    let named = |column: Column| Ok((column.name.clone(), array(column)?, true));
    let arrays = columns.into_iter().map(named);
    let arrays = arrays.collect::<std::result::Result<Vec<_>, ArrowError>>();
    (arrays.and_then(RecordBatch::try_from_iter_with_nullable)).map_err(Error::runtime)
}

fn array(column: Column) -> std::result::Result<ArrayRef, ArrowError> {
    let offsets = &column.offsets;
    if !column.is_list {
        return single(column.values, Some(offsets));
    }
    let items = single(column.values, None)?;
    let field = Field::new_list_field(items.data_type().clone(), true);
    let offsets = OffsetBuffer::new(offsets.iter().map(|&at| at as i32).collect());
    Ok(Arc::new(ListArray::try_new(
        field.into(),
        offsets,
        items,
        None,
    )?))
}

/// The values one by one, or with `rows` spread over rows of which each has one or none.
fn single(values: ColumnValues, rows: Option<&[u32]>) -> std::result::Result<ArrayRef, ArrowError> {
    let rows = rows.filter(|rows| rows[rows.len() - 1] as usize != rows.len() - 1);
    let is_valid =
        |rows: &[u32]| BooleanBuffer::collect_bool(rows.len() - 1, |at| rows[at] < rows[at + 1]);
    let nulls = rows.map(is_valid).map(NullBuffer::new);
    Ok(match values {
        ColumnValues::Texts(texts) => {
            let offsets = match rows {
                Some(rows) => {
                    (rows.iter().map(|&at| i64::from(texts.offsets[at as usize]))).collect()
                }
                None => texts.offsets.iter().copied().map(i64::from).collect(),
            };
            let offsets = OffsetBuffer::new(offsets);
            Arc::new(LargeStringArray::try_new(
                offsets,
                texts.bytes.into(),
                nulls,
            )?)
        }
        ColumnValues::Integers(all) => Arc::new(Int64Array::new(spread(all, rows).into(), nulls)),
        ColumnValues::Reals(all) => Arc::new(Float64Array::new(spread(all, rows).into(), nulls)),
        ColumnValues::Truths(all) => Arc::new(BooleanArray::new(spread(all, rows).into(), nulls)),
    })
}

/// A row without a value gets any, since it is null.
fn spread<T: Copy + Default>(values: Vec<T>, rows: Option<&[u32]>) -> Vec<T> {
    let Some([starts @ .., _]) = rows else {
        return values;
    };
    let value = |&at: &u32| values.get(at as usize).copied().unwrap_or_default();
    starts.iter().map(value).collect()
}
