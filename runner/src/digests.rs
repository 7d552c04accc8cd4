//! Counts long values under their digests, and reads again the few that are shown.
//!
//! Most policies and URLs occur once and are never shown. Without their text, a counted block is a
//! fraction of the size. A digest has 128 bits, so two values among a trillion share one with a
//! chance of one in 10^14.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};
use headcount_report::{Measure, Report, Row, Text};

use crate::count::digest::{Digests, digest, is_digest};
use crate::count::key::RowKey;
use crate::count::sums;
use crate::data::{Frame, Storage};
use crate::executor::{Executor, lock};
use crate::expression::Expression;
use crate::plan::{Plan, Scanned};
use crate::question::Subject;
use crate::rank::Candidate;
use crate::tabulation::Rows;
use crate::{Error, Query, rank};

/// Rows with equal counts are ranked by their text, so all that tie at the limit are read again.
const MOST_TIED: usize = if cfg!(test) { 300 } else { 5000 };

/// The report of a `top` whose result is one list of leaders. None for any other question, and
/// where thousands of rows tie at the limit.
pub(crate) fn report(
    plan: &mut Plan<'_>,
    query: &Query,
    storage: &Storage,
    executor: &Executor,
) -> Result<Option<Report>, Error> {
    let is_one_list = query.by.is_empty() && !query.for_every_sort && !query.wide;
    if !is_one_list || query.sort != Measure::Responses || query.limit == usize::MAX {
        return Ok(None);
    }
    let has_made_any = Arc::<AtomicBool>::default();
    let Some(expression) = use_digests(plan, Digests(Some(Arc::clone(&has_made_any)))) else {
        return Ok(None);
    };
    let scanned = plan.scan(storage, storage.coverage(), None, executor)?;
    use_digests(plan, Digests(None));
    if !has_made_any.load(Relaxed) {
        return rank::report(&plan.description, &[&scanned], query, executor).map(Some);
    }
    let mut longer = query.clone();
    longer.limit = query.limit.saturating_add(MOST_TIED);
    let mut found = None;
    let mut choose = |rows: &mut Vec<Candidate>| {
        let last = rows.get(query.limit - 1).map_or(0, Candidate::responses);
        rows.retain(|row| row.responses() >= last);
        if rows.len() == longer.limit {
            rows.clear();
            return Ok(());
        }
        let keys = rows.iter().map(Candidate::own_key);
        let values = found.insert(restore(keys, &expression, &scanned, storage, executor)?);
        let text = |key: &[u8]| values.get(key).map_or(key, Vec::as_slice).to_vec();
        rows.sort_by_cached_key(|row| (Reverse(row.responses()), text(row.own_key())));
        rows.truncate(query.limit);
        Ok(())
    };
    let (description, sides) = (&plan.description, [&scanned]);
    let mut report = rank::report_of_chosen(description, &sides, &longer, executor, &mut choose)?;
    let Some(values) = found else {
        return Ok(None);
    };
    for table in &mut report.tables {
        for row in &mut table.rows {
            if let Some(value) = values.get(&row.key.0[..]) {
                row.key = Text::from(&value[..]);
            }
        }
        let rank = |row: &Row| (Reverse(row.counts.responses), row.key.0.clone());
        table.rows.sort_by_cached_key(rank);
    }
    Ok(Some(report))
}

/// Gives the expression whose values are counted, if the plan can use digests.
fn use_digests(plan: &mut Plan<'_>, digests: Digests) -> Option<Expression> {
    let [job] = &mut plan.jobs[..] else {
        return None;
    };
    let (Subject::Tabulation(tabulation), [table]) = (&mut job.subject, &job.section.tables[..])
    else {
        return None;
    };
    // A table that describes its rows finds them by their text.
    let describes_rows = table.keys_name_fields || !table.rows.is_empty();
    match &tabulation.rows {
        Rows::Values(values) if !describes_rows => {
            tabulation.digests = digests;
            Some(values.expression.clone())
        }
        _ => None,
    }
}

/// The value of each digest among `keys`. Only a block that has a missing one is read again.
fn restore<'a>(
    keys: impl Iterator<Item = &'a [u8]>,
    expression: &Expression,
    scanned: &Scanned,
    storage: &Storage,
    executor: &Executor,
) -> Result<HashMap<Vec<u8>, Vec<u8>>, Error> {
    let missing = Mutex::new(HashSet::from_iter(keys.filter(|key| is_digest(key))));
    let blocks = &scanned.counted.blocks;
    let search = |found: &mut Vec<_>, number, frame: &mut Frame<'_>| {
        let wanted = lock(&missing).clone();
        let at = blocks.binary_search_by_key(&number, |block| block.number);
        let (Ok(at), false) = (at, wanted.is_empty()) else {
            return Ok(());
        };
        let mut has_any = false;
        for (_, counts) in &blocks[at].counts {
            let keys = counts.keys.chunk.read()?;
            let mut rows = sums::read(&keys).filter_map(|sum| RowKey::parse(sum.key));
            has_any = has_any || rows.any(|row| wanted.contains(row.key));
        }
        if has_any {
            for value in expression.evaluate(frame)?.values.iter() {
                if let Some(digest) = digest(value).filter(|it| wanted.contains(&it[..]))
                    && lock(&missing).remove(&digest[..])
                {
                    found.push((digest.to_vec(), value.to_vec()));
                }
            }
        }
        Ok(())
    };
    let found = storage.in_parallel(executor, Vec::new, search)?;
    match lock(&missing).is_empty() {
        true => Ok(found.into_iter().flatten().collect()),
        false => Err(Error::Usage("an input changed while it was read".into())),
    }
}
