//! Bytes that need not be UTF-8, as Python's strings and back.

use std::borrow::Cow;

use headcount_runner::report::{Text, TextRef};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// A string in which each byte that is not UTF-8 is a lone surrogate, as in `os.environ`.
pub fn decode<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyString>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(PyString::new(py, text)),
        Err(_) => {
            let bytes = PyBytes::new(py, bytes);
            PyString::from_encoded_object(&bytes, Some(c"utf-8"), Some(c"surrogateescape"))
        }
    }
}

/// The reverse of [`decode`].
pub fn encode(text: &Bound<'_, PyString>) -> PyResult<Vec<u8>> {
    match text.to_str() {
        Ok(text) => Ok(text.into()),
        Err(_) => (text.call_method1("encode", ("utf-8", "surrogateescape"))?).extract(),
    }
}

/// The text that stands for these bytes in tables and selections.
#[pyfunction]
pub fn escape(value: &[u8]) -> Cow<'_, str> {
    TextRef(value).escaped()
}

/// The bytes that a server sent, from the text that stands for them in a table or a selection.
#[pyfunction]
pub fn unescape(text: &str) -> Vec<u8> {
    Text::unescape(text).0
}
