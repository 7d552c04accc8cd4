//! Chooses the groups of `--by` that a report shows.

use foldhash::HashMap;

use super::top_k::TopK;
use crate::Error;
use crate::count::add_up;
use crate::count::key::{Place, RowKey, UNGROUPED, group_values};
use crate::count::sums::Sums;
use crate::executor::Executor;
use crate::expression::number_or_time;

/// Unless the limit is larger or lifted, a report has tables for no more groups than this.
const MAX_GROUPS: usize = if cfg!(test) { 40 } else { 1000 };

pub(crate) fn most_groups(limit: usize) -> usize {
    limit.max(MAX_GROUPS)
}

pub(crate) struct LargestGroups {
    /// The largest first.
    pub shown: Vec<Vec<u8>>,
    pub left_out: u64,
}

/// `totals` has the responses of each side's groups, among any other denominators.
pub(crate) fn largest_groups(
    executor: &Executor,
    totals: &[Vec<&Sums>],
    limit: usize,
) -> Result<LargestGroups, Error> {
    let start = || (TopK::new(most_groups(limit)), Vec::new());
    let offer = |(top, sort_key): &mut (TopK<Vec<u8>>, _), key: &[u8], responses: &[u64]| {
        if let Some(RowKey {
            group,
            place: Place::Totals,
            ..
        }) = RowKey::parse(key)
            && group != UNGROUPED
        {
            let score = responses.iter().map(|&it| u128::from(it)).sum();
            write_sort_key(group, sort_key);
            top.offer(score, sort_key, || group.to_vec());
        }
    };
    let (mut largest, _) = start();
    for (top, _) in add_up(executor, totals, start, offer)? {
        largest.append(top);
    }
    let all = largest.offered;
    let shown = Vec::from_iter(largest.into_sorted().map(|(.., group)| group));
    let left_out = all - shown.len() as u64;
    Ok(LargestGroups { shown, left_out })
}

/// Puts groups of numbers or dates in their order, with other values after them. Where several
/// `--by` mix those with text, the values of text are in the order of their largest groups.
pub(super) fn with_numbers_in_order(largest_first: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let values = Vec::from_iter(
        largest_first
            .iter()
            .map(|it| Vec::from_iter(group_values(it))),
    );
    let is_numeric = Vec::from_iter((0..values.first().map_or(0, Vec::len)).map(|by| {
        let present = values.iter().filter_map(|group| *group.get(by)?);
        2 * present.clone().filter_map(number_or_time).count() > present.count()
    }));
    if !is_numeric.contains(&true) {
        return largest_first;
    }
    let mut first_seen = HashMap::default();
    let mut ordered = Vec::from_iter(values.iter().enumerate().map(|(at, group)| {
        let rank = |(by, (&value, &is_numeric)): (usize, (&Option<_>, &bool))| {
            let number = value.filter(|_| is_numeric).and_then(number_or_time);
            (
                is_numeric && value.is_none(),
                number.ok_or(*first_seen.entry((by, value)).or_insert(at)),
            )
        };
        (
            Vec::from_iter(group.iter().zip(&is_numeric).enumerate().map(rank)),
            at,
        )
    }));
    ordered.sort_unstable();
    ordered
        .into_iter()
        .map(|(_, at)| largest_first[at].clone())
        .collect()
}

/// Fills `key` with bytes that are in the order of the group's values, with an absent one first.
fn write_sort_key(group: &[u8], key: &mut Vec<u8>) {
    key.clear();
    for value in group_values(group) {
        key.push(value.is_some().into());
        key.extend_from_slice(value.unwrap_or_default());
        key.push(0);
    }
}
