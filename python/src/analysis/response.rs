//! What a Python analysis sees of one response.

use headcount_runner::{self as runner, OwnedField, OwnedResponse};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::parsed::Parsed;
use crate::error::{Error, Result};
use crate::text::decode;

type Text<'py> = Bound<'py, PyString>;

/// One response. Only the fields that the analysis declared can be read.
#[pyclass(frozen, module = "headcount")]
pub struct Response(pub OwnedResponse);

#[pymethods]
impl Response {
    /// A header, or a pseudo-field such as `:status`. It may be absent.
    fn field(&self, name: &str) -> Result<Field> {
        Ok(Field(self.0.field(name)?))
    }

    /// Whether the response has the field, even with an empty value.
    fn has(&self, name: &str) -> Result<bool> {
        self.field(name)?.is_present()
    }

    fn __contains__(&self, name: &str) -> Result<bool> {
        self.has(name)
    }

    /// Short for `field(name).raw()`.
    fn raw<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Text<'py>>> {
        self.field(name)?.raw(py)
    }

    /// Short for `field(name).parsed()`.
    fn parsed(&self, name: &str) -> Result<Parsed> {
        self.field(name)?.parsed()
    }

    /// Each header that the response has, once. It needs `"*"` in `interesting` or `presence`.
    fn headers(&self) -> Result<Vec<Field>> {
        let undeclared = "the analysis read `headers` without \"*\" in `interesting` or `presence`";
        let headers = self
            .0
            .headers()
            .ok_or_else(|| Error::analysis(undeclared))?;
        Ok(headers.map(Field).collect())
    }

    fn __repr__(&self) -> String {
        let fields = self.0.fields().map(|it| Field(it).describe());
        format!("<Response {}>", Vec::from_iter(fields).join("; "))
    }
}

/// All that one response has under one name. It is true if it is present.
#[pyclass(frozen, module = "headcount")]
pub struct Field(OwnedField);

impl Field {
    fn read<T>(&self, read: impl FnOnce(runner::Field<'_>) -> T) -> Result<T> {
        Ok(self.0.read(read)?)
    }

    fn describe(&self) -> String {
        let name = self.read(|it| it.name().escape_ascii().to_string());
        let value = self.read(|it| match it.is_present() {
            true => it.raw().unwrap_or_default().escape_ascii().to_string(),
            false => "(absent)".into(),
        });
        let value = value.unwrap_or_else(|_| "(present)".into());
        format!("{}: {value}", name.unwrap_or_default())
    }
}

#[pymethods]
impl Field {
    /// The name, in lower case.
    #[getter]
    fn name<'py>(&self, py: Python<'py>) -> PyResult<Text<'py>> {
        self.read(|it| decode(py, it.name()))?
    }

    /// Whether the field is there, even with an empty value.
    fn is_present(&self) -> Result<bool> {
        self.read(|it| it.is_present())
    }

    fn __bool__(&self) -> Result<bool> {
        self.is_present()
    }

    /// The lines joined by `, `, or `None` if the field is absent. For `set-cookie`, use `lines`.
    ///
    /// Bytes that are not UTF-8 are lone surrogates, as in `os.environ`.
    fn raw<'py>(&self, py: Python<'py>) -> PyResult<Option<Text<'py>>> {
        self.read(|it| it.raw().map(|raw| decode(py, raw)).transpose())?
    }

    /// The value, if it is an integer.
    fn number(&self) -> Result<Option<i64>> {
        self.read(|it| it.number())
    }

    /// The value of each line, in order.
    fn lines<'py>(&self, py: Python<'py>) -> PyResult<Vec<Text<'py>>> {
        self.read(|it| it.lines().map(|line| decode(py, line)).collect())?
    }

    /// The list as a recipient reads it: split at commas outside quotes, with repeats, and without
    /// empty members. A value that was cut short has none.
    fn members(&self, py: Python<'_>) -> PyResult<Vec<Member>> {
        self.read(|it| it.members().map(|member| Member::new(py, member)).collect())?
    }

    /// The value as a Structured Field (RFC 9651), or why there is none.
    fn parsed(&self) -> Result<Parsed> {
        self.read(|it| match it.structured_type() {
            Some(_) => Ok(Parsed(it.parsed().clone())),
            None => Err(Error::analysis(format!(
                "the analysis parsed `{}`, whose type it did not give in `types`",
                it.name().escape_ascii()
            ))),
        })?
    }

    /// Whether the source cut the value short.
    fn is_truncated(&self) -> Result<bool> {
        self.read(|it| it.is_truncated())
    }

    fn __repr__(&self) -> String {
        format!("<Field {}>", self.describe())
    }
}

/// One member of a list, such as `max-age=60`.
#[pyclass(frozen, get_all, module = "headcount")]
pub struct Member {
    /// The member as it was sent, without the whitespace around it.
    text: Py<PyString>,
    /// What stands before `=`, in lower case. `None` unless it is a token.
    name: Option<Py<PyString>>,
    /// What stands after `=`. A quoted string is given without its quotes and escapes.
    value: Option<Py<PyString>>,
    /// The value as a non-negative integer, quoted or not.
    number: Option<u64>,
    /// Whether the member is anything but a token, with or without `=` and a token or quoted string.
    is_malformed: bool,
}

impl Member {
    fn new(py: Python<'_>, member: runner::Member<'_>) -> PyResult<Self> {
        let text = |bytes: &[u8]| decode(py, bytes).map(Bound::unbind);
        Ok(Self {
            text: text(member.text())?,
            name: member.name().as_deref().map(text).transpose()?,
            value: member.value().as_deref().map(text).transpose()?,
            number: member.number(),
            is_malformed: member.is_malformed(),
        })
    }
}

#[pymethods]
impl Member {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<Member {}>", self.text.bind(py).repr()?))
    }
}
