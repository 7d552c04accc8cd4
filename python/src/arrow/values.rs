//! Arrow arrays as Python's own values, for those who have no data frame library.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_schema::DataType;
use pyo3::prelude::*;
use pyo3::types::PyList;

/// Appends the values of an array that `columns` or `sheet` has made.
pub fn append(list: &Bound<'_, PyList>, array: &dyn Array) -> PyResult<()> {
    fn extend<'py>(
        list: &Bound<'py, PyList>,
        values: impl IntoIterator<Item = impl IntoPyObject<'py>>,
    ) -> PyResult<()> {
        values.into_iter().try_for_each(|value| list.append(value))
    }
    match array.data_type() {
        DataType::Boolean => extend(list, array.as_boolean()),
        DataType::Int64 => extend(list, array.as_primitive::<Int64Type>()),
        DataType::Float64 => extend(list, array.as_primitive::<Float64Type>()),
        DataType::Decimal128(..) => extend(list, array.as_primitive::<Decimal128Type>()),
        DataType::Utf8 => extend(list, array.as_string::<i32>()),
        DataType::LargeUtf8 => extend(list, array.as_string::<i64>()),
        _ => array
            .as_list::<i32>()
            .iter()
            .flatten()
            .try_for_each(|items| {
                let row = PyList::empty(list.py());
                append(&row, &items)?;
                list.append(row)
            }),
    }
}
