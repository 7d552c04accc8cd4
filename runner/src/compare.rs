//! Runs a question over one dataset, or over each of several that are compared.

use std::sync::Arc;

use headcount_report::{Report, grouped};
use headcount_store::{Coverage, Entity, Fact};

use crate::data::{Frame, Storage};
use crate::executor::Executor;
use crate::hints::note_if_nothing_passes;
use crate::plan::Plan;
use crate::selection::{Narrow, entities_selected, keep_entities};
use crate::{Dataset, Error, Query, Question, digests, rank};

/// The report of one dataset, or of how several differ. They are oldest first.
pub(crate) fn compare(
    datasets: &[&Dataset],
    question: Question<'_>,
    query: &Query,
) -> Result<Report, Error> {
    let plan = Plan::new(question, query)?;
    let storages = datasets.iter().map(|dataset| dataset.storage_for(&plan));
    let storages = storages.collect::<Result<Vec<_>, _>>()?;
    let executor = datasets[0].executor();
    let common = query
        .same_origins
        .then(|| common_origins(&plan, &storages, &executor));
    let common = common.transpose()?;
    let compared = Compared {
        storages: &storages,
        origins: common.as_deref(),
        executor: &executor,
    };
    let mut report = compared.report(plan, query)?;
    note_if_nothing_passes(&mut report);
    report.notes.extend(common.map(|_| {
        let sides = if datasets.len() == 2 {
            "both"
        } else {
            "every input"
        };
        let which = match report.totals.origins {
            1 => format!("one origin that is in {sides} is"),
            many => format!("{} origins that are in {sides} are", grouped(many)),
        };
        format!("Only the {which} compared.")
    }));
    report
        .advice
        .extend(datasets.iter().filter_map(|it| it.advice_to_upgrade()));
    Ok(report)
}

/// The inputs of a comparison, oldest first.
struct Compared<'a> {
    storages: &'a [Arc<Storage>],
    /// For each input, by id: whether the origin is compared.
    origins: Option<&'a [Vec<bool>]>,
    executor: &'a Executor,
}

impl Compared<'_> {
    fn report(&self, mut plan: Plan<'_>, query: &Query) -> Result<Report, Error> {
        // Where most groups will not be shown, finding the largest first spares the rows of the rest.
        let mut largest = None;
        let groups = plan.sample_groups(&self.storages[0], self.executor)?;
        if groups > rank::most_groups(query.limit) {
            let totals = self.scan_each(&plan, Plan::scan_groups)?;
            let totals = Vec::from_iter(totals.iter().map(Vec::from_iter));
            let found = largest.insert(rank::largest_groups(self.executor, &totals, query.limit)?);
            plan.grouping.shown = Some(found.shown.iter().cloned().collect());
        } else if let [only] = self.storages
            && groups <= digests::MOST_GROUPS
            && let Some(report) = digests::report(&mut plan, query, only, self.executor)?
        {
            return Ok(report);
        }
        let scanned = self.scan_each(&plan, Plan::scan)?;
        let scanned = Vec::from_iter(&scanned);
        rank::report_with(
            &plan.description,
            &scanned,
            query,
            self.executor,
            None,
            largest,
        )
    }

    fn scan_each<'p, T>(
        &self,
        plan: &Plan<'p>,
        scan: impl Fn(&Plan<'p>, &Storage, Coverage, Option<&Narrow<'_>>, &Executor) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        // A header that one side could not capture would seem to have come or gone.
        let coverages = self.storages.iter().map(|storage| storage.coverage());
        let headers = coverages
            .reduce(Coverage::and)
            .unwrap_or_default()
            .with(Fact::ALL);
        let executor = self.executor.shared_by(self.storages.len());
        let scan = |(side, storage): (usize, &Arc<Storage>)| {
            let narrow = self.origins.map(|origins| {
                move |frame: &mut Frame<'_>, marks: &mut [u16]| {
                    keep_entities(frame, marks, Entity::Origin, &origins[side])
                }
            });
            let narrow = narrow.as_ref().map(|narrow| narrow as &Narrow<'_>);
            let coverage = match self.storages.len() {
                1 => storage.coverage(),
                _ => storage.coverage().and(headers),
            };
            scan(plan, storage, coverage, narrow, &executor)
        };
        self.storages.iter().enumerate().map(scan).collect()
    }
}

/// For each side, by id: whether every side has a selected response from the origin.
fn common_origins(
    plan: &Plan<'_>,
    storages: &[Arc<Storage>],
    executor: &Executor,
) -> Result<Vec<Vec<bool>>, Error> {
    let selected =
        |it: &Arc<_>| entities_selected(it, Entity::Origin, plan.selection(None), executor);
    let mut sides = storages
        .iter()
        .map(selected)
        .collect::<Result<Vec<_>, _>>()?;
    let names = |side: usize| &storages[side].names[Entity::Origin as usize];
    // The first side is narrowed by each other one, and then narrows them in turn.
    let others = 1..sides.len();
    for (side, by) in (others.clone().map(|it| (0, it))).chain(others.map(|it| (it, 0))) {
        let mut both = vec![false; sides[side].len()];
        names(side).for_each_common(names(by), |own, other| {
            both[own] = sides[side][own] && sides[by][other];
        })?;
        sides[side] = both;
    }
    let filtered = !plan.description.filters.is_empty();
    match sides[0].contains(&true) {
        true => Ok(sides),
        false => Err(Error::NoCommonOrigin { filtered }),
    }
}
