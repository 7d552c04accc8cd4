//! Arrow arrays of the libraries' results, and the capsules in which other libraries take them.

mod arena;
mod columns;
mod sheet;
mod values;

use std::io;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::SchemaRef;
use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList};

pub use self::arena::Arena;
pub use self::columns::{batch, schema};
use self::sheet::ArrowSheet;
use crate::error::{Error, Result};

/// Rows that are in memory.
#[pyclass(frozen, module = "_headcount.native")]
pub struct Frame {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Frame {
    pub fn new(schema: SchemaRef, batches: Vec<RecordBatch>) -> Self {
        Self { schema, batches }
    }

    pub fn of_sheet(fill: impl FnOnce(&mut ArrowSheet) -> io::Result<()>) -> Result<Self> {
        let mut sheet = ArrowSheet::default();
        fill(&mut sheet).map_err(Error::runtime)?;
        let batch = sheet.finish().map_err(Error::runtime)?;
        Ok(Self::new(batch.schema(), vec![batch]))
    }
}

#[pymethods]
impl Frame {
    #[getter]
    fn names(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|it| &**it.name()).collect()
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    /// The rows from `start` to before `stop`, as far as there are any.
    fn slice(&self, mut start: usize, mut stop: usize) -> Self {
        let mut batches = Vec::new();
        for batch in &self.batches {
            let rows = batch.num_rows();
            if start < stop.min(rows) {
                batches.push(batch.slice(start, stop.min(rows) - start));
            }
            (start, stop) = (start.saturating_sub(rows), stop.saturating_sub(rows));
        }
        Self::new(self.schema.clone(), batches)
    }

    /// The values of the column at this place.
    fn column<'py>(&self, py: Python<'py>, place: usize) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for batch in &self.batches {
            values::append(&list, batch.column(place))?;
        }
        Ok(list)
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&*self.schema).map_err(Error::runtime)?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let batches = self.batches.clone().into_iter().map(Ok);
        stream(py, RecordBatchIterator::new(batches, self.schema.clone()))
    }
}

/// A capsule that releases the stream, unless its taker has moved that out.
pub fn stream(
    py: Python<'_>,
    reader: impl RecordBatchReader + Send + 'static,
) -> PyResult<Bound<'_, PyCapsule>> {
    let stream = FFI_ArrowArrayStream::new(Box::new(reader));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}
