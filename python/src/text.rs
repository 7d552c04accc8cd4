//! Bytes that need not be UTF-8, as Python's strings and back, and the bytes of a row's key.

use std::borrow::Cow;

use headcount_runner::Key;
use headcount_runner::report::{Text, TextRef};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString, PyTuple};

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
fn encode(text: &Bound<'_, PyString>) -> PyResult<Vec<u8>> {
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

/// The key of the row that an analysis counts this value in.
#[pyfunction]
pub fn key_bytes(key: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    match key.cast::<PyTuple>() {
        Ok(parts) => {
            let parts = parts.iter().map(|part| part_bytes(&part));
            Ok(parts.collect::<PyResult<Vec<_>>>()?.join(&b" | "[..]))
        }
        Err(_) => part_bytes(key),
    }
}

fn part_bytes(key: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    if let Ok(text) = key.cast::<PyString>() {
        encode(text)
    } else if let Ok(bytes) = key.cast::<PyBytes>() {
        Ok(bytes.as_bytes().into())
    } else if key.is_none() {
        Ok(None::<&str>.bytes(&mut Vec::new()).into())
    } else if let Ok(truth) = key.cast::<PyBool>() {
        Ok(truth.is_true().to_string().into())
    } else if key.is_instance_of::<PyFloat>()
        || key.is_instance_of::<PyInt>()
        || key.hasattr("__index__")?
    {
        encode(&key.str()?)
    } else {
        Err(PyTypeError::new_err(format!(
            "a key is a str, bytes, a number, a bool, None or a tuple of those, and not {}",
            key.get_type().name()?
        )))
    }
}
