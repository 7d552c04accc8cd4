//! The values of `--select`, column by column.

use std::ops::ControlFlow;
use std::sync::Mutex;

use headcount_convert::{Column, ColumnValues, Summary};

use super::encoded::{self, EncodedColumn};
use crate::data::{Frame, Projection};
use crate::executor::lock;
use crate::expression::{Dimension, Expression, Parsed};
use crate::hints::{Hints, nothing_passes};
use crate::selection::Selection;
use crate::{Dataset, Error, Query};

impl Dataset {
    /// Gives `visit` the values that the query [selects](Query::select), for the responses that pass
    /// its filters: a block at a time, in input order, until it breaks. Only the fields behind those
    /// values are read.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use headcount_runner::{ColumnValues, Dataset, Query};
    ///
    /// let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let query = Query::new().filter("cache-control.max-age>1d")?.select("cache-control.max-age")?;
    /// let mut ages = Vec::new();
    /// crawl.columns(&query, |columns| {
    ///     if let ColumnValues::Integers(seconds) = &columns[0].values {
    ///         ages.extend_from_slice(seconds);
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert!(!ages.is_empty() && ages.iter().all(|&age| age > 86_400));
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn columns(
        &self,
        query: &Query,
        visit: impl FnMut(Vec<Column>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let decode = |encoded: &[EncodedColumn<'_>]| {
            let mut columns = query.columns();
            encoded::decode(encoded, &mut columns);
            columns
        };
        self.map_columns(query, decode, visit).map(drop)
    }

    /// Like [`columns`](Self::columns), where `map` gets each block's columns on any thread and still
    /// encoded, and `visit` its results on this one. It gives signs that the query is not the one
    /// that was meant.
    pub fn map_columns<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(&[EncodedColumn<'_>]) -> T + Sync,
        mut visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<Vec<String>, Error> {
        let selection = Selection {
            filters: &query.filters,
            ..Selection::default()
        };
        let storage = self.storage_for_query(query, Projection::default())?;
        let hints = Mutex::new(Hints::new(&query.projection()));
        let map = |frame: &mut Frame<'_>| {
            Hints::observe(&hints, frame, selection, &[])?;
            let Some(marks) = selection.apply(frame)?.marks else {
                return Ok(None);
            };
            encoded::with_columns(query, frame, &marks, &map).map(Some)
        };
        let mut has_kept_any = query.filters.is_empty();
        let end = storage.map_in_order(&self.executor(), map, |mapped| {
            has_kept_any |= mapped.is_some();
            mapped.map_or(ControlFlow::Continue(()), &mut visit)
        })?;
        // A header that has not been seen may be in the blocks that are left.
        let hints = end
            .is_continue()
            .then(|| notes(&hints, query, has_kept_any));
        Ok(hints.unwrap_or_default())
    }

    /// Does all that comes before the first of the query's [`columns`](Self::columns): it converts
    /// the inputs if they need that, and fails if they lack a field. It says what they hold.
    pub fn prepare(&self, query: &Query) -> Result<Summary, Error> {
        let storage = self.storage_for_query(query, Projection::default())?;
        Ok(storage.summary())
    }
}

/// What the hints say once every record has been read.
pub(super) fn notes(hints: &Mutex<Hints>, query: &Query, has_kept_any: bool) -> Vec<String> {
    let hints = lock(hints);
    let mut notes = Vec::from_iter(hints.notes().chain(hints.advice()));
    if !has_kept_any {
        notes.extend(nothing_passes(query.filters.iter().map(|it| &it.text)));
    }
    notes
}

impl Query {
    /// A column without rows for each expression that it [selects](Self::select), which shows the
    /// names and types before anything is read.
    pub fn columns(&self) -> Vec<Column> {
        let column = |Parsed { text, expression }: &Parsed| {
            let is_amount = matches!(
                expression.dimension(),
                Some(Dimension::Seconds | Dimension::Bytes)
            );
            let values = match expression {
                Expression::Condition(_) => ColumnValues::Truths(Vec::new()),
                Expression::Field(name) if name == ":main" => ColumnValues::Truths(Vec::new()),
                _ if expression.may_have_fraction() => ColumnValues::Reals(Vec::new()),
                _ if expression.is_number() || is_amount => ColumnValues::Integers(Vec::new()),
                _ => ColumnValues::Texts(Default::default()),
            };
            Column::new(text, expression.is_list(), values)
        };
        self.selected.iter().map(column).collect()
    }
}
