//! Open inputs, and the questions that they answer.

use std::path::Path;
use std::sync::{Arc, Mutex};

use headcount_convert::{self as convert, Inputs, Options, Secrets, Summary};
use headcount_report::Report;
use headcount_store::{FORMAT_VERSION, HeaderFile, Progress};

use crate::compare::compare;
use crate::data::{Projection, Storage, require};
use crate::executor::{Executor, lock};
use crate::plan::Plan;
use crate::{Error, Partial, Per, Query, Question, pages};

/// Files or folders in any format that headcount reads, which answer any number of questions.
///
/// Header files are scanned where they lie. Other inputs are converted to a temporary file: for the
/// first question with just the fields that it reads, and once more with all of them if a later
/// question needs others. If a header file is replaced after the first question, later ones fail.
///
/// ```
/// use headcount_runner::{Dataset, Query};
///
/// # std::env::set_current_dir("..").unwrap();
/// let crawl = Dataset::open(["samples/requests.csv.gz"])?;
/// let servers = crawl.top("server", &Query::new().filter(":status=200")?)?;
/// for row in &servers["server"].rows {
///     println!("{} is on {} origins", row.key, row.counts.origins);
/// }
/// # assert!(!servers["server"].rows.is_empty());
/// # Ok::<(), headcount_runner::Error>(())
/// ```
pub struct Dataset {
    pub(crate) inputs: Inputs,
    pub(crate) options: Options,
    /// Whether [`convert`](Self::convert) keeps a dump's other headers. Questions always read them.
    pub(crate) keeps_other_headers: bool,
    storage: Arc<Mutex<Option<Arc<Storage>>>>,
}

impl Dataset {
    /// Lists files and folders. `-` is standard input.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let options = Options {
            secrets: Secrets::KeepStored,
            other_headers: true,
            ..Options::default()
        };
        Ok(Self::new(Inputs::list(paths)?, options))
    }

    /// Like [`open`](Self::open), with a choice of threads, memory, progress and so on.
    pub fn new(inputs: Inputs, mut options: Options) -> Self {
        Self {
            keeps_other_headers: std::mem::replace(&mut options.other_headers, true),
            inputs,
            options,
            storage: Arc::default(),
        }
    }

    /// The same dataset for a call that has its own progress, and can be cancelled alone. What either
    /// converts serves both.
    #[must_use]
    pub fn with_progress(&self, progress: Arc<dyn Progress>) -> Self {
        Self {
            inputs: self.inputs.clone(),
            options: Options {
                progress,
                ..self.options.clone()
            },
            keeps_other_headers: self.keeps_other_headers,
            storage: Arc::clone(&self.storage),
        }
    }

    /// What the inputs hold. For header files only the index is read, unless `verify` is set. Also
    /// says whether every record was read.
    pub fn summary(&self, verify: bool) -> Result<(Summary, bool), Error> {
        match convert::plan_header_files(&self.inputs, &self.options)? {
            Some(summary) if !verify => Ok((summary, false)),
            _ => {
                let summary = convert::read(&self.inputs, &self.options, |_| (), Ok);
                Ok((summary?, true))
            }
        }
    }

    /// Runs an analysis, or any other [`Question`].
    pub fn report<'a>(
        &self,
        question: impl Into<Question<'a>>,
        query: &Query,
    ) -> Result<Report, Error> {
        compare(&[self], question.into(), query)
    }

    /// Counts the commonest values of an expression, such as a header. The table's id is the expression.
    pub fn top(&self, expression: &str, query: &Query) -> Result<Report, Error> {
        self.report(Question::top(expression)?, query)
    }

    /// Counts the responses that meet each condition, in the table `count`.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let report = crawl.count(["etag", "not etag"], &Query::new())?;
    /// let responses = |key| report["count"][key].counts.responses;
    /// assert_eq!(responses("etag") + responses("not etag"), report.totals.responses);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn count(
        &self,
        conditions: impl IntoIterator<Item = impl AsRef<str>>,
        query: &Query,
    ) -> Result<Report, Error> {
        self.report(Question::count(conditions)?, query)
    }

    /// Describes a number in the tables `stats` and `histogram`. With `per`, the expression is a `sum`,
    /// `mean`, `min` or `max` over each page or origin.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Per, Query};
    /// # let crawl = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let report = crawl.stats("sum(1)", Some(Per::Page), &Query::new())?;
    /// let row = &report["stats"].rows[0];
    /// println!("The median page has {:?} responses", row.percentiles.as_ref().unwrap().p50);
    /// assert_eq!(row.sum.unwrap(), report.totals.responses as i64);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn stats(
        &self,
        expression: &str,
        per: Option<Per>,
        query: &Query,
    ) -> Result<Report, Error> {
        self.report(Question::stats(expression, per)?, query)
    }

    /// Follows each row's share through two or more datasets, oldest first, each with a short name.
    ///
    /// ```
    /// # use headcount_runner::{Dataset, Query, Question};
    /// let old = Dataset::open(["../samples/requests.csv.gz"])?;
    /// let new = Dataset::open(["../samples/requests-later.csv.gz"])?;
    /// let report = Dataset::trend([("2020", &old), ("2021", &new)], Question::top(":scheme")?, &Query::new())?;
    /// assert_eq!(report.trend, ["2020", "2021"]);
    /// # Ok::<(), headcount_runner::Error>(())
    /// ```
    pub fn trend<'a, 'b>(
        points: impl IntoIterator<Item = (&'b str, &'b Self)>,
        question: impl Into<Question<'a>>,
        query: &Query,
    ) -> Result<Report, Error> {
        let (names, datasets): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        if datasets.len() < 2 {
            return Err(Error::Usage("a trend needs at least two inputs".into()));
        }
        let trend = names.into_iter().map(String::from).collect();
        compare(
            &datasets,
            question.into(),
            &Query {
                trend,
                ..query.clone()
            },
        )
    }

    /// Compares each row's share here with that in a `later` dataset.
    pub fn diff<'a>(
        &self,
        later: &Self,
        question: impl Into<Question<'a>>,
        query: &Query,
    ) -> Result<Report, Error> {
        compare(&[self, later], question.into(), query)
    }

    /// Counts for a question, to be [merged](Partial::merge) with the counts of other inputs.
    pub fn partial<'a>(
        &self,
        question: impl Into<Question<'a>>,
        query: &Query,
    ) -> Result<Partial, Error> {
        let plan = Plan::new(question.into(), query)?;
        let storage = self.storage(&plan.projection)?;
        // Another shard may show a field that this one could have had, so `merge` decides on those.
        if let Some(need) = plan.description.lacks(storage.coverage().at_most()) {
            require(&storage.inputs, need)?;
        }
        let executor = self.executor();
        plan.find_pages(&storage, &executor)?;
        let scanned = plan.scan(&storage, storage.coverage(), None, &executor)?;
        Ok(Partial::new(plan.description, scanned, executor))
    }

    pub(crate) fn executor(&self) -> Executor {
        Executor::new(self.options.resources, Arc::clone(&self.options.progress))
    }

    /// The inputs as header files, unless they can answer no part of the question.
    pub(crate) fn storage_for(&self, plan: &Plan<'_>) -> Result<Arc<Storage>, Error> {
        let storage = self.storage(&plan.projection)?;
        plan.projection.check(&storage.inputs)?;
        if let Some(need) = plan.description.lacks(storage.coverage()) {
            require(&storage.inputs, need)?;
        }
        plan.find_pages(&storage, &self.executor())?;
        Ok(storage)
    }

    /// The inputs as header files from which the query's records can be selected, with `more` fields.
    pub(crate) fn storage_for_query(
        &self,
        query: &Query,
        more: Projection,
    ) -> Result<Arc<Storage>, Error> {
        let mut projection = query.projection();
        projection.add_counted();
        projection.extend(more);
        let storage = self.storage(&projection)?;
        projection.check(&storage.inputs)?;
        pages::find(
            &pages::conditions(query.expressions()),
            &storage,
            &self.executor(),
        )?;
        Ok(storage)
    }

    /// The inputs as header files that have at least these fields.
    pub(crate) fn storage(&self, projection: &Projection) -> Result<Arc<Storage>, Error> {
        let (inputs, options) = (&self.inputs, &self.options);
        let mut cached = lock(&self.storage);
        let storage = match &*cached {
            Some(it)
                if it
                    .projection
                    .as_ref()
                    .is_none_or(|own| own.covers(projection)) =>
            {
                it.check_unchanged()?;
                return Ok(Arc::clone(it));
            }
            Some(_) => match inputs.files.iter().find(|it| it.regular_file().is_none()) {
                Some(pipe) => {
                    let cause = "a pipe can be read only once; convert it to ask more questions";
                    return Err(pipe.error(cause).into());
                }
                None => Storage::convert(inputs, options, Projection::everything())?,
            },
            None => match Storage::of_header_files(inputs, options, &self.executor())? {
                Some(storage) => storage,
                None => Storage::convert(inputs, options, projection.clone())?,
            },
        };
        Ok(Arc::clone(cached.insert(Arc::new(storage))))
    }

    pub(crate) fn advice_to_upgrade(&self) -> Option<String> {
        lock(&self.storage).as_ref()?.projection.as_ref()?;
        let mut paths = self.inputs.files.iter().filter_map(|it| it.regular_file());
        let old = paths
            .find(|path| HeaderFile::version_at(path).is_some_and(|it| it < FORMAT_VERSION))?;
        Some(format!(
            "{0} has format version 1, which is much slower to read; upgrade it with `headcount \
             convert {0} NEW.gz`.",
            old.display()
        ))
    }
}
