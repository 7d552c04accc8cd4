//! Structured Field values (RFC 9651) as Python's values.

use headcount_runner as runner;
use headcount_runner::sfv::{BareItem, Item, ListEntry, Parameters};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

type Value<'py> = PyResult<Bound<'py, PyAny>>;

/// A value as a Structured Field, or why there is none. It is true if the value is valid.
#[pyclass(frozen, module = "headcount")]
pub struct Parsed(pub runner::Parsed);

#[pymethods]
impl Parsed {
    /// `valid`, `invalid`, `absent`, `empty` or `truncated`.
    #[getter]
    fn status(&self) -> &'static str {
        match self.0 {
            runner::Parsed::Absent => "absent",
            runner::Parsed::Empty => "empty",
            runner::Parsed::Truncated => "truncated",
            runner::Parsed::Invalid(_) => "invalid",
            _ => "valid",
        }
    }

    /// Why the value is invalid, if it is.
    #[getter]
    fn error(&self) -> Option<String> {
        match &self.0 {
            runner::Parsed::Invalid(error) => Some(error.to_string()),
            _ => None,
        }
    }

    /// A valid value, or else `None`. An Item is a pair of its value and a dict of parameters, a List
    /// is a list of such pairs, and a Dictionary a dict of them. An Inner List's value is a list.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> Value<'py> {
        match &self.0 {
            runner::Parsed::Item(it) => item(py, it),
            runner::Parsed::List(members) => list(py, members, member),
            runner::Parsed::Dictionary(members) => dict(
                py,
                members.iter().map(|(key, it)| (key.as_str(), it)),
                member,
            ),
            _ => py.None().into_bound_py_any(py),
        }
    }

    /// Whether a Dictionary has this key, or a List or Item has this token.
    fn has(&self, name: &str) -> bool {
        self.0.has(name)
    }

    fn __contains__(&self, name: &str) -> bool {
        self.has(name)
    }

    fn __bool__(&self) -> bool {
        self.status() == "valid"
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(match self.__bool__() {
            true => format!("<Parsed {}>", self.value(py)?.repr()?),
            false => format!("<Parsed {}>", self.status()),
        })
    }
}

fn list<'py, T>(py: Python<'py>, all: &[T], each: fn(Python<'py>, &T) -> Value<'py>) -> Value<'py> {
    let values = all.iter().map(|it| each(py, it));
    Ok(PyList::new(py, values.collect::<PyResult<Vec<_>>>()?)?.into_any())
}

fn dict<'a, 'py, T: 'a>(
    py: Python<'py>,
    all: impl Iterator<Item = (&'a str, &'a T)>,
    each: fn(Python<'py>, &T) -> Value<'py>,
) -> Value<'py> {
    let dict = PyDict::new(py);
    for (key, value) in all {
        dict.set_item(key, each(py, value)?)?;
    }
    Ok(dict.into_any())
}

fn member<'py>(py: Python<'py>, member: &ListEntry) -> Value<'py> {
    match member {
        ListEntry::Item(it) => item(py, it),
        ListEntry::InnerList(it) => with(list(py, &it.items, item)?, &it.params),
    }
}

fn item<'py>(py: Python<'py>, item: &Item) -> Value<'py> {
    with(bare(py, &item.bare_item)?, &item.params)
}

fn with<'py>(value: Bound<'py, PyAny>, parameters: &Parameters) -> Value<'py> {
    let (py, parameters) = (value.py(), parameters.iter());
    let parameters = dict(py, parameters.map(|(key, it)| (key.as_str(), it)), bare)?;
    (value, parameters).into_bound_py_any(py)
}

fn bare<'py>(py: Python<'py>, item: &BareItem) -> Value<'py> {
    let class = |name| py.import("headcount._structured")?.getattr(name);
    match item {
        BareItem::Decimal(it) => f64::from(*it).into_bound_py_any(py),
        BareItem::Integer(it) => i64::from(*it).into_bound_py_any(py),
        BareItem::String(it) => it.as_str().into_bound_py_any(py),
        BareItem::ByteSequence(it) => it.into_bound_py_any(py),
        BareItem::Boolean(it) => it.into_bound_py_any(py),
        BareItem::Token(it) => class("Token")?.call1((it.as_str(),)),
        BareItem::Date(it) => class("Date")?.call1((i64::from(it.unix_seconds()),)),
        BareItem::DisplayString(it) => class("DisplayString")?.call1((it,)),
    }
}
