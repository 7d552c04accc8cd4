//! What a Python analysis counts into, and the record of that which is replayed for each block.

use headcount_runner::{self as runner, OwnedResponse};
use pyo3::prelude::*;

use super::response::Response;
use crate::error::{Error, Result};
use crate::text::key_bytes;

/// All that one call of an analysis counted.
#[derive(Default)]
pub struct Verdict {
    populations: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    table: String,
    key: Vec<u8>,
    details: Vec<Detail>,
}

enum Detail {
    Sum(u64),
    Observation(i64),
    Sample(Vec<u8>),
    Label(String, Vec<u8>),
}

impl Verdict {
    pub fn of(analyse: &Bound<'_, PyAny>, response: OwnedResponse) -> PyResult<Self> {
        // An analysis that is not written in Python's bytecode would not look for signals itself.
        analyse.py().check_signals()?;
        let tally = Bound::new(analyse.py(), Tally(Some(Self::default())))?;
        analyse.call1((Response(response), &tally))?;
        let mut verdict = tally.try_borrow_mut()?.0.take().unwrap_or_default();
        verdict.populations.shrink_to_fit();
        verdict.rows.shrink_to_fit();
        Ok(verdict)
    }

    pub fn count(&self, tally: &mut runner::Tally) {
        self.populations.iter().for_each(|it| tally.among(it));
        for row in &self.rows {
            let entry = tally.count(&row.table, &row.key);
            row.details
                .iter()
                .fold(entry, |entry, detail| match detail {
                    &Detail::Sum(amount) => entry.sum(amount),
                    &Detail::Observation(value) => entry.observe(value),
                    Detail::Sample(value) => entry.sample(value),
                    Detail::Label(name, value) => entry.label(name, value),
                });
        }
    }

    /// About the memory that it takes, in bytes.
    pub fn size(&self) -> usize {
        let detail = |detail: &Detail| match detail {
            Detail::Sample(value) | Detail::Label(_, value) => value.len(),
            _ => 0,
        };
        let row = |row: &Row| {
            let details = row.details.capacity() * size_of::<Detail>();
            let texts =
                row.table.len() + row.key.len() + row.details.iter().map(detail).sum::<usize>();
            size_of::<Row>() + details + texts
        };
        let populations = self
            .populations
            .iter()
            .map(|it| size_of::<String>() + it.len());
        size_of::<Self>() + populations.chain(self.rows.iter().map(row)).sum::<usize>()
    }
}

/// What an analysis counts into. A response counts once in a row, however often it is counted.
#[pyclass(module = "headcount")]
pub struct Tally(Option<Verdict>);

impl Tally {
    fn verdict(&mut self) -> Result<&mut Verdict> {
        let ended = || Error::analysis("the analysis used a tally after `analyse` had returned");
        self.0.as_mut().ok_or_else(ended)
    }
}

#[pymethods]
impl Tally {
    /// Counts the response in the row `key` of a table.
    ///
    /// A key is text, bytes, a number, a truth value, `None` for the row `(absent)`, or a tuple of
    /// those, which are joined by ` | `.
    fn count(this: Bound<'_, Self>, table: String, key: &Bound<'_, PyAny>) -> PyResult<Entry> {
        let (key, details) = (key_bytes(key)?, Vec::new());
        let mut tally = this.try_borrow_mut()?;
        let rows = &mut tally.verdict()?.rows;
        rows.push(Row {
            table,
            key,
            details,
        });
        Ok(Entry {
            tally: this.clone().unbind(),
            row: rows.len() - 1,
        })
    }

    /// Counts the response in a population, which a `TableDef` can have as its denominator.
    fn among(&mut self, population: String) -> Result<()> {
        self.verdict()?.populations.push(population);
        Ok(())
    }
}

/// A row that the response was just counted in, to which more can be said.
#[pyclass(frozen, module = "headcount")]
pub struct Entry {
    tally: Py<Tally>,
    row: usize,
}

#[pymethods]
impl Entry {
    /// Adds a whole number, which is not negative, to the row's sum.
    fn sum(this: Bound<'_, Self>, amount: u64) -> PyResult<Bound<'_, Self>> {
        add(this, Detail::Sum(amount))
    }

    /// Adds a whole number to the row's distribution, which is reported as exact percentiles.
    fn observe(this: Bound<'_, Self>, value: i64) -> PyResult<Bound<'_, Self>> {
        add(this, Detail::Observation(value))
    }

    /// Offers an example. The row shows the commonest ones.
    fn sample<'py>(
        this: Bound<'py, Self>,
        value: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        add(this, Detail::Sample(key_bytes(value)?))
    }

    /// Adds a named remark, which should be the same whenever the row is counted.
    fn label<'py>(
        this: Bound<'py, Self>,
        name: String,
        value: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        add(this, Detail::Label(name, key_bytes(value)?))
    }
}

fn add(entry: Bound<'_, Entry>, detail: Detail) -> PyResult<Bound<'_, Entry>> {
    let Entry { tally, row } = entry.get();
    (tally.try_borrow_mut(entry.py())?.verdict()?.rows[*row].details).push(detail);
    Ok(entry)
}
