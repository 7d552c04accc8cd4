//! Counts long values under their digests, and reads again the few that are shown.
//!
//! Most policies and URLs occur once and are never shown. Without their text, a counted block is a
//! fraction of the size. A digest has 128 bits, so two values among a trillion share one with a
//! chance of one in 10^14.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use headcount_report::{Measure, Report, Row, Text};
use headcount_store::digest::{digest, is_digest};

use crate::count::ChosenRows;
use crate::data::{Frame, Storage};
use crate::executor::Executor;
use crate::expression::{Digests, Expression};
use crate::plan::{Plan, Scanned};
use crate::question::Subject;
use crate::rank::{self, Candidate, TieBreak, TopK};
use crate::tabulation::Rows;
use crate::{Error, Query};

/// Rows with equal counts are ranked by their text, so all that tie at the limit are read again.
const MOST_TIED: usize = if cfg!(test) { 300 } else { 200_000 };
/// Among more groups than this, small ones have ties in most blocks, so that nearly all the text
/// would be read again.
pub(crate) const MOST_GROUPS: usize = 16;

/// The report of a `top` that shows each group's leaders by responses. None for any other question,
/// and where too many digests tie at the limit.
pub(crate) fn report(
    plan: &mut Plan<'_>,
    query: &Query,
    storage: &Storage,
    executor: &Executor,
) -> Result<Option<Report>, Error> {
    let is_plain = !query.cumulative && !query.for_every_sort && !query.wide;
    if !is_plain || query.sort != Measure::Responses || query.limit == usize::MAX {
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
    let (most, mut texts) = (MOST_TIED, None);
    let choose = &mut |rows: &mut Vec<Candidate>| {
        let leaders = restore(rows, query.limit, &expression, &scanned, storage, executor)?;
        let keys = HashSet::from_iter(leaders.iter().map(|(row, _)| row.key.clone()));
        let own = leaders
            .into_iter()
            .map(|(row, text)| (row.own_key().to_vec(), text));
        texts = Some(HashMap::from_iter(own));
        rows.retain(|row| keys.contains(&row.key));
        Ok(())
    };
    let tie_break = Some(TieBreak { most, choose });
    let mut report = rank::report_with(
        &plan.description,
        &[&scanned],
        query,
        executor,
        tie_break,
        None,
    )?;
    let Some(texts) = texts else {
        return Ok(None);
    };
    for table in &mut report.tables {
        for row in &mut table.rows {
            row.key = Text::from(&texts[&row.key.0[..]][..]);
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

/// By the prefix of each table, its first rows by responses and then by text.
type Leaders<'a> = HashMap<&'a [u8], TopK<&'a Candidate>>;

/// The first `limit` rows of each table, with their text. Only a block that has a digest whose text
/// is still missing is read again.
fn restore<'a>(
    rows: &'a [Candidate],
    limit: usize,
    expression: &Expression,
    scanned: &Scanned,
    storage: &Storage,
    executor: &Executor,
) -> Result<Vec<(&'a Candidate, Vec<u8>)>, Error> {
    let (digests, plain): (Vec<_>, Vec<_>) = rows.iter().partition(|it| is_digest(it.own_key()));
    let chosen = ChosenRows::new(digests.iter().map(|row| &row.key[..]));
    // Several groups may have the same value.
    let mut numbers = HashMap::<&[u8], Vec<usize>>::default();
    for (number, row) in digests.iter().enumerate() {
        numbers.entry(row.own_key()).or_default().push(number);
    }
    let is_found: Vec<AtomicBool> = bytemuck::zeroed_vec(digests.len());
    let is_missing = |&row: &u32| {
        is_found
            .get(row as usize)
            .is_some_and(|it| !it.load(Relaxed))
    };
    let offer = |leaders: &mut Leaders<'a>, row: &'a Candidate, text: &[u8]| {
        let top = leaders.entry(row.prefix()).or_insert(TopK::new(limit));
        top.offer(row.responses().into(), text, || row);
    };
    let blocks = &scanned.counted.blocks;
    let search = |leaders: &mut Leaders<'a>, number, frame: &mut Frame<'_>| {
        let at = blocks.binary_search_by_key(&number, |block| block.number);
        let mut has_any = false;
        for (_, counts) in at.iter().flat_map(|&at| &blocks[at].counts) {
            has_any = has_any || chosen.locate(counts)?.iter().any(is_missing);
        }
        if has_any {
            for value in expression.evaluate(frame)?.values.iter() {
                let own = digest(value).and_then(|it| numbers.get(&it[..]));
                for &row in own.into_iter().flatten() {
                    if !is_found[row].swap(true, Relaxed) {
                        offer(leaders, digests[row], value);
                    }
                }
            }
        }
        Ok(())
    };
    let mut leaders = Leaders::default();
    for row in plain {
        offer(&mut leaders, row, row.own_key());
    }
    if !digests.is_empty() {
        let found = storage.in_parallel(executor, Leaders::default, search)?;
        for (prefix, own) in found.into_iter().flatten() {
            leaders
                .entry(prefix)
                .or_insert(TopK::new(limit))
                .append(own);
        }
    }
    if !is_found.into_iter().all(AtomicBool::into_inner) {
        return Err(Error::Usage("an input changed while it was read".into()));
    }
    let leaders = leaders.into_values().flat_map(TopK::into_sorted);
    Ok(leaders.map(|(_, text, row)| (row, text)).collect())
}
