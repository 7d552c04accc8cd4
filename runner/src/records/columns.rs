//! The values of `--select`, column by column.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Mutex;

use headcount_convert::{Column, ColumnValues, Summary};
use headcount_report::{Number, TextRef};

use crate::combinations::marked;
use crate::data::{Frame, Projection};
use crate::executor::lock;
use crate::expression::{Decimal, Dimension, Expression, Parsed};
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
        self.map_columns(query, |columns| columns, visit).map(drop)
    }

    /// Like [`columns`](Self::columns), where `map` gets each block's columns on any thread, and `visit`
    /// its results on this one. It gives signs that the query is not the one that was meant.
    pub fn map_columns<T: Send>(
        &self,
        query: &Query,
        map: impl Fn(Vec<Column>) -> T + Sync,
        mut visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<Vec<String>, Error> {
        let selection = Selection {
            filters: &query.filters,
            ..Selection::default()
        };
        let storage = self.storage_for_query(query, Projection::default())?;
        let hints = Mutex::new(Hints::new(&query.projection().typed));
        let map = |frame: &mut Frame<'_>| {
            Hints::observe(&hints, frame, selection)?;
            let Some(marks) = selection.apply(frame)?.marks else {
                return Ok(None);
            };
            let mut columns = query.columns();
            extend(&mut columns, query, frame, &marks)?;
            Ok(Some(map(columns)))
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
        Ok(storage.summary.clone())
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

/// Adds a row for each record that is marked.
pub(super) fn extend(
    columns: &mut [Column],
    query: &Query,
    frame: &mut Frame<'_>,
    marks: &[u16],
) -> Result<(), Error> {
    let records = marked(marks);
    for (column, Parsed { expression, .. }) in columns.iter_mut().zip(&query.selected) {
        let most = if column.is_list { usize::MAX } else { 1 };
        column.offsets.reserve(records.len());
        if let ColumnValues::Texts(texts) = &mut column.values {
            let evaluated = expression.evaluate(frame)?;
            let values = evaluated.values.iter().map(|value| match query.escapes {
                true => into_bytes(TextRef(value).escaped()),
                false => Cow::Borrowed(value),
            });
            let values = Vec::from_iter(values);
            let of = |&record: &u16| {
                let places = evaluated.places(evaluated.codes[usize::from(record)]);
                places.take(most).map(|at| &*values[at as usize])
            };
            (texts.bytes).reserve(records.iter().flat_map(of).map(<[u8]>::len).sum());
            texts.offsets.reserve(records.len());
            for record in &records {
                of(record).for_each(|text| texts.push(text));
                column.offsets.push(texts.offsets.len() as u32 - 1);
            }
            continue;
        }
        let numbers = expression.numbers(frame)?;
        for &record in &records {
            let own = numbers
                .get(numbers.codes[usize::from(record)])
                .iter()
                .take(most);
            match &mut column.values {
                ColumnValues::Integers(all) => all.extend(own.filter_map(|it| it.to_integer())),
                ColumnValues::Reals(all) => all.extend(own.map(|&it| Number::from(it).to_f64())),
                ColumnValues::Truths(all) => all.extend(own.map(|&it| it != Decimal(0))),
                ColumnValues::Texts(_) => {}
            }
            column.end_row();
        }
    }
    Ok(())
}

fn into_bytes(text: Cow<'_, str>) -> Cow<'_, [u8]> {
    match text {
        Cow::Borrowed(text) => text.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    }
}
