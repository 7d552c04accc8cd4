use headcount_report::Measure;

use crate::data::Projection;
use crate::expression::{Condition, Expression};
use crate::{Error, names};

/// Which responses a question is about, how they are grouped, and which rows are kept.
///
/// ```
/// use headcount_runner::{Measure, Query};
///
/// let query = Query::new().filter(":main=true")?.by(":rank")?.sort(Measure::Origins).limit(10);
/// # Ok::<(), headcount_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    pub(crate) filters: Vec<Condition>,
    pub(crate) by: Vec<Expression>,
    pub(crate) limit: usize,
    pub(crate) sort: Measure,
    pub(crate) for_every_sort: bool,
    pub(crate) same_origins: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            filters: Vec::new(),
            by: Vec::new(),
            limit: Self::DEFAULT_LIMIT,
            sort: Measure::Responses,
            for_every_sort: false,
            same_origins: false,
        }
    }
}

impl Query {
    /// The rows that a table keeps unless [`limit`](Self::limit) is given.
    pub const DEFAULT_LIMIT: usize = 25;

    /// All responses, in one group.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the responses that meet a condition, as `--where` does. All conditions must hold.
    pub fn filter(mut self, condition: &str) -> Result<Self, Error> {
        self.filters.push(condition.parse()?);
        Ok(self)
    }

    /// Gives each table once for each value of a field, as `--by` does.
    pub fn by(mut self, field: &str) -> Result<Self, Error> {
        self.by.push(Expression::Field(names::field_name(field)?));
        Ok(self)
    }

    /// Keeps this many rows of each table, or all of them for 0.
    pub fn limit(mut self, rows: usize) -> Self {
        self.limit = if rows == 0 { usize::MAX } else { rows };
        self
    }

    /// Keeps the rows that lead in this measure, and sorts by it. Ties go to the row with more
    /// responses, and then to the lower key.
    pub fn sort(mut self, measure: Measure) -> Self {
        self.sort = measure;
        self
    }

    /// Keeps the leaders in the other two measures as well, for the HTML page, whose reader can
    /// switch among them.
    pub fn for_every_sort(mut self) -> Self {
        self.for_every_sort = true;
        self
    }

    /// In a comparison, counts only the origins that all sides have.
    pub fn same_origins(mut self) -> Self {
        self.same_origins = true;
        self
    }

    /// The fields that the filters and groups read.
    pub(crate) fn projection(&self) -> Projection {
        let mut projection = Projection::default();
        let filtered = self.filters.iter().map(|filter| filter.field.as_str());
        for field in filtered.chain(self.by.iter().map(Expression::field)) {
            projection.require_typed(field);
        }
        projection
    }
}
