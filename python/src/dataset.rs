//! Opening inputs, asking them questions, and converting them.

use std::path::PathBuf;

use headcount_convert::{OutputKind, create_output, notes};
use headcount_runner::{self as runner, Inputs, Query};
use pyo3::prelude::*;

use crate::arguments::{Reading, Shape, filtered};
use crate::error::{Error, Result};
use crate::question::Question;
use crate::results::Report;
use crate::task::{self, Link, Watcher};

#[pyclass(frozen, module = "_headcount.native")]
pub struct Dataset {
    dataset: runner::Dataset,
    memory: usize,
}

#[pymethods]
impl Dataset {
    #[new]
    fn new(py: Python<'_>, paths: Vec<PathBuf>, reading: Reading) -> Result<Self> {
        let options = reading.args()?.options();
        let inputs = py.detach(|| Inputs::list(paths))?;
        Ok(Self {
            memory: options.resources.memory(),
            dataset: runner::Dataset::new(inputs, options),
        })
    }

    fn report(
        this: Bound<'_, Self>,
        question: Py<Question>,
        shape: Shape,
        watcher: Watcher,
    ) -> PyResult<Report> {
        ask(
            vec![this],
            question,
            shape,
            watcher,
            |datasets, question, query| datasets[0].report(question, query),
        )
    }

    fn explain(
        this: Bound<'_, Self>,
        table: String,
        key: Vec<u8>,
        question: Py<Question>,
        shape: Shape,
        watcher: Watcher,
    ) -> PyResult<Report> {
        ask(
            vec![this],
            question,
            shape,
            watcher,
            move |datasets, question, query| datasets[0].explain(question, &table, key, query),
        )
    }

    fn diff<'py>(
        this: Bound<'py, Self>,
        later: Bound<'py, Self>,
        question: Py<Question>,
        shape: Shape,
        watcher: Watcher,
    ) -> PyResult<Report> {
        ask(
            vec![this, later],
            question,
            shape,
            watcher,
            |datasets, question, query| datasets[0].diff(&datasets[1], question, query),
        )
    }

    #[staticmethod]
    fn trend(
        points: Vec<(String, Bound<'_, Self>)>,
        question: Py<Question>,
        shape: Shape,
        watcher: Watcher,
    ) -> PyResult<Report> {
        let (names, datasets): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        ask(
            datasets,
            question,
            shape,
            watcher,
            move |datasets, question, query| {
                runner::Dataset::trend(
                    names.iter().map(String::as_str).zip(datasets),
                    question,
                    query,
                )
            },
        )
    }
}

impl Dataset {
    /// The dataset, reporting to a task.
    pub fn for_task<T>(&self, link: &Link<T>) -> runner::Dataset {
        self.dataset.with_progress(link.progress())
    }
}

type Answer = std::result::Result<runner::Report, runner::Error>;

fn ask(
    datasets: Vec<Bound<'_, Dataset>>,
    question: Py<Question>,
    shape: Shape,
    watcher: Watcher,
    answer: impl FnOnce(&[runner::Dataset], runner::Question<'_>, &Query) -> Answer + Send + 'static,
) -> PyResult<Report> {
    let query = shape.query()?;
    // Python analyses' verdicts may take a quarter of the bound.
    let memory = datasets.first().map_or(0, |it| it.get().memory / 4);
    let datasets = Vec::from_iter(datasets.into_iter().map(Bound::unbind));
    Python::attach(|py| {
        task::run(py, watcher, move |link| {
            let watched = Vec::from_iter(datasets.iter().map(|it| it.get().for_task(link)));
            let report = (question.get()).with(link, memory, |it| answer(&watched, it, &query))?;
            let advice = report.advice.clone();
            Ok((Report::new(report, shape.wide), advice))
        })
    })
}

/// Names for the points of a trend.
#[pyfunction]
pub fn short_names(paths: Vec<PathBuf>) -> Vec<String> {
    runner::short_names(&paths)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Conversion {
    inputs: Vec<PathBuf>,
    output: PathBuf,
    filters: Vec<String>,
    other_headers: bool,
    force: bool,
    reading: Reading,
}

/// Gives the number of records written, and notes on what was left out.
#[pyfunction]
pub fn convert(py: Python<'_>, job: Conversion, watcher: Watcher) -> PyResult<(u64, Vec<String>)> {
    let query = filtered(&job.filters)?;
    let mut options = job.reading.args()?.options_to_store(job.other_headers);
    task::run(py, watcher, move |link| {
        options.progress = link.progress();
        let (paths, path) = (&job.inputs, &job.output);
        let dataset = runner::Dataset::new(Inputs::list_for(paths, Some(path))?, options);
        let mut output = create_output(path, OutputKind::HeaderFile, paths, job.force)?;
        let streamed = dataset.convert(&query, &mut output);
        let streamed = streamed.map_err(|error| Error::writing(path, error))?;
        output.commit()?;

        let (metadata, mut advice) = (streamed.summary.metadata, streamed.hints);
        if !metadata.losses.is_empty() {
            advice.extend(notes(&metadata));
        }
        let records = metadata.sources.iter().map(|it| it.records).sum();
        Ok(((records, notes(&metadata)), advice))
    })
}
