//! The values of some expressions for each response, as a stream of Arrow batches.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use headcount_convert::notes;
use headcount_runner::{EncodedColumn, Query};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::arguments::{add_each, filtered};
use crate::arrow::{self, Arena, Frame};
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::task::{self, Task, Watcher};

type Batches = Task<Result<RecordBatch>>;

#[pyclass(frozen, module = "_headcount.native")]
pub struct Selection {
    dataset: Py<Dataset>,
    query: Query,
    schema: SchemaRef,
    #[pyo3(get)]
    notes: Vec<String>,
}

#[pymethods]
impl Selection {
    /// Fails now for what can be known now, since an Arrow stream can pass on only an error's text.
    #[new]
    fn new(
        py: Python<'_>,
        dataset: Py<Dataset>,
        expressions: Vec<String>,
        filters: Vec<String>,
        watcher: Watcher,
    ) -> PyResult<Self> {
        let query = add_each(filtered(&filters)?, &expressions, Query::select)?;
        let schema = arrow::schema(&query.columns());
        task::run(py, watcher, move |link| {
            let metadata = dataset.get().for_task(link).prepare(&query)?.metadata;
            let notes = notes(&metadata);
            let advice = (!metadata.losses.is_empty()).then(|| notes.clone());
            let selection = Self {
                dataset,
                query,
                schema,
                notes,
            };
            Ok((selection, advice.unwrap_or_default()))
        })
    }

    /// The columns, without rows.
    fn empty(&self) -> Frame {
        Frame::new(self.schema.clone(), Vec::new())
    }

    fn scan(this: Py<Self>, watcher: Watcher) -> Result<Scan> {
        let schema = this.get().schema.clone();
        let batches = Mutex::new(Self::start(this, watcher)?);
        Ok(Scan { schema, batches })
    }

    fn stream(this: Bound<'_, Self>, watcher: Watcher) -> PyResult<Bound<'_, PyCapsule>> {
        let reader = Reader {
            schema: this.get().schema.clone(),
            unstarted: Some((this.clone().unbind(), watcher)),
            batches: None,
            thread: thread::current().id(),
        };
        arrow::stream(this.py(), reader)
    }
}

impl Selection {
    fn start(this: Py<Self>, watcher: Watcher) -> Result<Batches> {
        Task::start(watcher, move |link| {
            let send = |batch| match link.send(batch) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let (this, arena) = (this.get(), Arena::default());
            let gather =
                |columns: &[EncodedColumn<'_>]| arrow::batch(&this.schema, columns, &arena);
            let dataset = this.dataset.get().for_task(link);
            Ok(dataset.map_columns(&this.query, gather, send)?)
        })
    }
}

/// One pass over a selection.
#[pyclass(module = "_headcount.native")]
pub struct Scan {
    schema: SchemaRef,
    /// A class must be `Sync`. Only `read` uses this, and it has the object to itself.
    batches: Mutex<Batches>,
}

#[pymethods]
impl Scan {
    /// The next batches, until they have at least this many rows or there are no more.
    fn read(&mut self, py: Python<'_>, rows: Option<usize>) -> PyResult<Frame> {
        let (mut read, mut wanted) = (Vec::new(), rows.unwrap_or(usize::MAX));
        let mut batches = task::lock(&self.batches);
        while wanted > 0
            && let Some(batch) = batches.next(py)?.transpose()?
        {
            wanted = wanted.saturating_sub(batch.num_rows());
            read.push(batch);
        }
        Ok(Frame::new(self.schema.clone(), read))
    }
}

/// A pass that another library drives. It starts with the first batch, since some libraries open a
/// stream just for its schema.
struct Reader {
    schema: SchemaRef,
    unstarted: Option<(Py<Selection>, Watcher)>,
    batches: Option<Batches>,
    /// The one that asked for the stream. Any other may belong to a library that holds the GIL.
    thread: ThreadId,
}

impl Reader {
    fn read(&mut self) -> Result<Option<RecordBatch>> {
        if let Some((selection, watcher)) = self.unstarted.take() {
            self.batches = Some(Selection::start(selection, watcher)?);
        }
        let Some(batches) = &mut self.batches else {
            return Ok(None);
        };
        let next = match thread::current().id() == self.thread {
            true => Python::attach(|py| batches.next(py).map_err(|it| pass_on(py, &it)))?,
            false => batches.next_unwatched()?,
        };
        next.transpose()
    }
}

/// The stream's reader gets only an error's text, so Ctrl-C is also raised again when it returns.
fn pass_on(py: Python<'_>, error: &PyErr) -> Error {
    // This runs Python code, and so comes before the interrupt.
    let text = Error::runtime(error);
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        interrupt();
    }
    text
}

#[allow(unsafe_code)]
fn interrupt() {
    // SAFETY: it only sets a flag, and may be called at any time. `_thread.interrupt_main` would do
    // the same, but calling that can raise the exception here.
    unsafe { pyo3::ffi::PyErr_SetInterrupt() }
}

impl Iterator for Reader {
    type Item = std::result::Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        // The message becomes a C string.
        let external = |it: Error| ArrowError::ExternalError(it.message.replace('\0', "").into());
        self.read().map_err(external).transpose()
    }
}

impl RecordBatchReader for Reader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}
