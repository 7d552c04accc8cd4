use std::ops::ControlFlow;
use std::path::Path;

use headcount_convert::{Inputs, Options};

use crate::data::{Dataset, Frame, Selection, Wants};
use crate::filter::Filter;
use crate::response::View;
use crate::{Error, Fields, Response, names};

/// Every response of some inputs, for a question that needs state of its own.
///
/// Live fetches that got no response are left out.
///
/// ```no_run
/// use headcount_runner::{Fields, Scan};
///
/// let scan = Scan::open(["feb.gz"], Fields::from(["etag"]), &[":status=200"])?;
/// let longest = scan.fold(
///     || 0,
///     |longest, response| *longest = response.raw("etag").map_or(0, <[u8]>::len).max(*longest),
///     usize::max,
/// )?;
/// # Ok::<(), headcount_runner::Error>(())
/// ```
pub struct Scan {
    dataset: Dataset,
    fields: Fields,
    filters: Vec<Filter>,
}

impl Scan {
    /// Opens files or folders of any format. `filters` are as for `--where`.
    pub fn open(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        fields: Fields,
        filters: &[&str],
    ) -> Result<Self, Error> {
        let filters = filters.iter().map(|filter| filter.parse());
        let filters = filters.collect::<Result<Vec<Filter>, _>>()?;
        let mut wants = Wants::default();
        wants.add(&fields);
        wants.filter(&filters);
        for field in fields.named.iter().filter(|field| !field.optional) {
            wants.require(&names::field_name(&field.name)?);
        }
        let dataset = Dataset::open(&Inputs::list(paths)?, &Options::default(), &wants)?;
        Ok(Self {
            dataset,
            fields,
            filters,
        })
    }

    /// Visits the responses in input order, on this thread, until `visit` breaks.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(&Response<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.dataset.in_order(|frame| self.visit(frame, &mut visit))
    }

    /// Folds the responses on all cores, in no set order. Each thread has a state from `start`,
    /// and `join` brings them together.
    pub fn fold<S: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, &Response<'_>) + Sync,
        join: impl FnMut(S, S) -> S,
    ) -> Result<S, Error> {
        let states = self.dataset.in_parallel(
            &start,
            |state, frame| {
                let add = |response: &Response<'_>| {
                    add(state, response);
                    ControlFlow::Continue(())
                };
                self.visit(frame, add).map(drop)
            },
            Ok,
        )?;
        Ok(states.into_iter().reduce(join).unwrap_or_else(start))
    }

    fn visit(
        &self,
        frame: &mut Frame<'_>,
        mut visit: impl FnMut(&Response<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Error> {
        let selection = Selection {
            filters: &self.filters,
            ..Selection::default()
        };
        let mut records = selection.apply(frame)?.records.into_iter();
        let view = View::new(frame, &self.fields)?;
        let flow = records.try_for_each(|record| visit(&view.response(record)));
        view.check().map(|()| flow)
    }
}
