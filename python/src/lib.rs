//! The extension module behind the Python package `headcount`. It turns Python's values into library
//! calls, and their results into Python's values or Arrow arrays. `_headcount/native.pyi` has its types.

mod analysis;
mod arguments;
mod arrow;
mod dataset;
mod error;
mod live;
mod question;
mod results;
mod selection;
mod task;
mod text;

use std::ffi::OsString;
use std::io::{self, Write};

use pyo3::prelude::*;

/// Runs the `headcount` command with `sys.argv`, and ends the process with its status.
#[pyfunction]
fn main(py: Python<'_>) -> PyResult<()> {
    let mut words: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    words.splice(..words.len().min(1), ["headcount".into()]);
    let status = py.detach(|| headcount::main(&words));
    // A Rust program does this as it returns from `main`, and has nobody to tell of a failure.
    let _ = io::stdout().flush();
    std::process::exit(status.into())
}

#[pymodule]
mod native {
    #[pymodule_export]
    use super::analysis::{Entry, Field, Member, Parsed, Response, Spec, TableDef, Tally};
    #[pymodule_export]
    use super::arrow::Frame;
    #[pymodule_export]
    use super::dataset::{Dataset, convert, short_names};
    #[pymodule_export]
    use super::live::{check, fetch};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::question::{Question, analyses};
    #[pymodule_export]
    use super::results::{Findings, Report, format_of};
    #[pymodule_export]
    use super::selection::{Scan, Selection};
    #[pymodule_export]
    use super::text::{escape, key_bytes, unescape};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
