use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::combinations::marked;
use crate::data::{Frame, Projection, Storage};
use crate::executor::Executor;
use crate::response::View;
use crate::selection::Selection;
use crate::{Dataset, Error, Fields, Query, Response, names};

/// Every response of some inputs, for a question that needs state of its own.
///
/// Live fetches that got no response are left out.
///
/// ```no_run
/// use headcount_runner::{Dataset, Fields, Query};
///
/// let crawl = Dataset::open(["feb.gz"])?;
/// let scan = crawl.scan(Fields::from(["etag"]), &Query::new().filter(":status=200")?)?;
/// let longest = scan.fold(
///     || 0,
///     |longest, response| *longest = response.raw("etag").map_or(0, <[u8]>::len).max(*longest),
///     usize::max,
/// )?;
/// # Ok::<(), headcount_runner::Error>(())
/// ```
pub struct Scan {
    storage: Arc<Storage>,
    executor: Executor,
    fields: Fields,
    query: Query,
}

impl Dataset {
    /// The responses that pass the query's filters, with these fields.
    pub fn scan(&self, fields: Fields, query: &Query) -> Result<Scan, Error> {
        let mut projection = Projection::default();
        fields.add_to(&mut projection);
        projection.required.extend(fields.needs());
        for field in &fields.named {
            names::field_name(&field.name)?;
        }
        let storage = self.storage_for_query(query, projection)?;
        Ok(Scan {
            storage,
            executor: self.executor(),
            fields,
            query: query.clone(),
        })
    }
}

impl Scan {
    /// Short for [`Dataset::open`] and then [`Dataset::scan`]. `filters` are as for `--where`.
    pub fn open(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        fields: Fields,
        filters: &[&str],
    ) -> Result<Self, Error> {
        let query = filters
            .iter()
            .copied()
            .try_fold(Query::new(), Query::filter)?;
        Dataset::open(paths)?.scan(fields, &query)
    }

    /// Visits the responses in input order, on this thread, until `visit` breaks.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(&Response<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let visit = |frame: &mut Frame<'_>| self.visit(frame, &mut visit);
        self.storage.in_order(&self.executor, visit)
    }

    /// Folds the responses on all cores, in no set order. Each thread has a state from `start`,
    /// and `join` brings them together.
    pub fn fold<S: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, &Response<'_>) + Sync,
        join: impl FnMut(S, S) -> S,
    ) -> Result<S, Error> {
        let states = self
            .storage
            .in_parallel(&self.executor, &start, |state, _, frame| {
                let add = |response: &Response<'_>| {
                    add(state, response);
                    ControlFlow::Continue(())
                };
                self.visit(frame, add).map(drop)
            })?;
        Ok(states.into_iter().reduce(join).unwrap_or_else(start))
    }

    fn visit(
        &self,
        frame: &mut Frame<'_>,
        mut visit: impl FnMut(&Response<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Error> {
        let selection = Selection {
            filters: &self.query.filters,
            ..Selection::default()
        };
        let Some(marks) = selection.apply(frame)?.marks else {
            return Ok(ControlFlow::Continue(()));
        };
        let view = View::new(frame, &self.fields, &mut Vec::new())?;
        let mut records = marked(&marks).into_iter();
        let flow = records.try_for_each(|record| visit(&Response::new(&view, record)));
        view.misuse.check().map(|()| flow)
    }
}
