use headcount_report::Measure;

use crate::Error;
use crate::data::Projection;
use crate::expression::{Expression, Parsed};
use crate::tabulation::Weight;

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
    pub(crate) filters: Vec<Parsed>,
    pub(crate) by: Vec<Parsed>,
    pub(crate) selected: Vec<Parsed>,
    pub(crate) weight: Option<Weight>,
    pub(crate) tables: Vec<String>,
    /// In a trend, the name of each side.
    pub(crate) trend: Vec<String>,
    pub(crate) limit: usize,
    pub(crate) sort: Measure,
    pub(crate) cumulative: bool,
    pub(crate) wide: bool,
    pub(crate) for_every_sort: bool,
    pub(crate) same_origins: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            filters: Vec::new(),
            by: Vec::new(),
            selected: Vec::new(),
            weight: None,
            tables: Vec::new(),
            trend: Vec::new(),
            limit: Self::DEFAULT_LIMIT,
            sort: Measure::Responses,
            cumulative: false,
            wide: false,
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
        self.filters.push(Parsed::condition("--where", condition)?);
        Ok(self)
    }

    /// Gives each table once for each value of an expression, as `--by` does.
    pub fn by(mut self, expression: &str) -> Result<Self, Error> {
        self.by.push(Parsed::new("--by", expression)?);
        Ok(self)
    }

    /// Makes each group of a number or a date hold the responses of the lower ones too.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let report = crawl.count(["etag"], &Query::new().by(":status")?.cumulative())?;
    /// assert_eq!(report.tables.last().unwrap().of, report.totals);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn cumulative(mut self) -> Self {
        self.cumulative = true;
        self
    }

    /// Gives every group the keys that lead in any group, so that groups can be drawn as columns
    /// with [`Style::wide`](headcount_report::Style::wide).
    pub fn wide(mut self) -> Self {
        self.wide = true;
        self
    }

    /// Gives each row of `top` or `count` the sum of an expression over its responses, and the table
    /// that over its denominator.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let types = &crawl.top(":mime", &Query::new().weight(":bytes")?)?[":mime"];
    /// assert!(types.rows[0].sum.unwrap().to_f64() <= types.of_sum.unwrap().to_f64());
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn weight(self, expression: &str) -> Result<Self, Error> {
        self.weigh("--weight", expression, false)
    }

    /// Gives each row of `top` or `count` the number of times that its value occurs, and the table the
    /// sum of an expression. With `count(set-cookie)`, shares are then of cookies.
    pub fn out_of(self, expression: &str) -> Result<Self, Error> {
        self.weigh("--out-of", expression, true)
    }

    fn weigh(mut self, option: &str, text: &str, counts_occurrences: bool) -> Result<Self, Error> {
        let mut amount = Parsed::new(option, text)?;
        amount.expression = amount.expression.into_amount();
        self.weight = Some(Weight {
            amount,
            counts_occurrences,
        });
        Ok(self)
    }

    /// Keeps only this table of a report, and any others that are named in the same way.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let report = crawl.stats(":bytes", None, &Query::new().table("histogram"))?;
    /// assert_eq!(report.tables.len(), 1);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn table(mut self, id: &str) -> Self {
        self.tables.push(id.into());
        self
    }

    /// Adds a derived column to [JSON Lines](crate::Dataset::write_json_lines), to an
    /// [export](crate::Dataset::export), or to a stream of [columns](crate::Dataset::columns).
    pub fn select(mut self, expression: &str) -> Result<Self, Error> {
        let parsed = Parsed::new("--select", expression)?;
        if self.selected.iter().all(|other| other.text != parsed.text) {
            self.selected.push(parsed);
        }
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

    /// Those of the filters, groups and derived columns.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let all = self.filters.iter().chain(&self.by).chain(&self.selected);
        all.map(|parsed| &parsed.expression)
    }

    /// The fields that its [expressions](Self::expressions) read.
    pub(crate) fn projection(&self) -> Projection {
        let mut projection = Projection::default();
        self.expressions().for_each(|it| it.add_to(&mut projection));
        projection
    }
}
