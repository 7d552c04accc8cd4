//! The values of `--select`, column by column.

use std::ops::ControlFlow;

use headcount_convert::{Column, ColumnValues};
use headcount_report::Number;

use crate::combinations::marked;
use crate::data::{Frame, Projection};
use crate::expression::{Decimal, Dimension, Expression, Parsed};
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
        mut visit: impl FnMut(Vec<Column>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let selection = Selection {
            filters: &query.filters,
            ..Selection::default()
        };
        let storage = self.storage_for_query(query, Projection::default())?;
        storage.in_order(&self.executor(), |frame| {
            let Some(marks) = selection.apply(frame)?.marks else {
                return Ok(ControlFlow::Continue(()));
            };
            let mut columns = query.columns();
            extend(&mut columns, query, frame, &marks)?;
            Ok(visit(columns))
        })
    }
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
        if let ColumnValues::Texts(texts) = &mut column.values {
            let evaluated = expression.evaluate(frame)?;
            for &record in &records {
                let own = evaluated.texts(evaluated.codes[usize::from(record)]);
                own.take(most).for_each(|text| texts.push(text));
                column.offsets.push(texts.len() as u32);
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
