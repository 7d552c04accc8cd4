//! How a Python analysis's tables are presented.

use headcount_runner::{self as runner, Table};
use pyo3::prelude::*;

/// How one table of an analysis is presented.
///
/// `id` is what `Tally.count` is given. `of` is the denominator: a population of `Tally.among`, such
/// as "responses with Age". `unit` is that of sums and percentiles. `bins` makes it a histogram with
/// its keys in that order. Where the source lacks a field in `needs`, only this table is left out.
#[pyclass(frozen, module = "headcount")]
pub struct TableDef(pub Table);

#[pymethods]
impl TableDef {
    #[new]
    #[pyo3(signature = (id, title=None, *, about=None, of=None, unit=None, bins=None, needs=None, top_origins=false))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        id: &str,
        title: Option<&str>,
        about: Option<&str>,
        of: Option<&str>,
        unit: Option<&str>,
        bins: Option<Vec<String>>,
        needs: Option<Vec<String>>,
        top_origins: bool,
    ) -> Self {
        let table = Table::new(id, title.unwrap_or(id));
        let table = about.into_iter().fold(table, Table::about);
        let table = of.into_iter().fold(table, Table::of);
        let table = unit.into_iter().fold(table, Table::unit);
        let table = (table.histogram(bins.unwrap_or_default())).needs(needs.unwrap_or_default());
        Self(if top_origins {
            table.top_origins()
        } else {
            table
        })
    }

    /// The same table, in which the row `key` is a mistake: the sender does not get what it meant.
    fn mistake(&self, key: &str, consequence: &str, spec: &Spec) -> Self {
        Self(self.0.clone().mistake(key, consequence, spec.0.clone()))
    }

    /// The same table, in which the row `key` is allowed, but wasteful or risky.
    fn warning(&self, key: &str, consequence: &str, spec: &Spec) -> Self {
        Self(self.0.clone().warning(key, consequence, spec.0.clone()))
    }

    /// The same table, which says what the row `key` means.
    fn info(&self, key: &str, meaning: &str, spec: &Spec) -> Self {
        Self(self.0.clone().info(key, meaning, spec.0.clone()))
    }

    fn __repr__(&self) -> String {
        format!("<TableDef {}>", self.0.id())
    }
}

/// The section of a specification that a finding rests on.
#[pyclass(frozen, module = "headcount")]
pub struct Spec(runner::Spec);

#[pymethods]
impl Spec {
    #[new]
    fn new(label: &str, url: &str) -> Self {
        Self(runner::Spec::new(label, url))
    }

    /// A section of an RFC, such as `Spec.rfc(9111, "5.2")`.
    #[staticmethod]
    fn rfc(number: u32, section: &str) -> Self {
        Self(runner::Spec::rfc(number, section))
    }
}
