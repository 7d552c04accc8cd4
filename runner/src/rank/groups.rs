//! Chooses the groups of `--by` that a report shows.

use super::top_k::TopK;
use crate::Error;
use crate::count::key::{Place, RowKey, UNGROUPED, group_values};
use crate::count::{Blocks, sums};
use crate::executor::Executor;

/// Unless the limit is larger or lifted, a report has tables for no more groups than this.
const MAX_GROUPS: usize = 1000;

/// The largest groups, largest first, and how many others there are.
pub(super) fn largest(
    executor: &Executor,
    sides: &[Blocks<'_>],
    limit: usize,
) -> Result<(Vec<Vec<u8>>, u64), Error> {
    let start = || TopK::new(limit.max(MAX_GROUPS));
    let offer = |top: &mut TopK<Vec<u8>>, key: &[u8], responses: &[u64]| {
        if let Some(RowKey {
            group,
            place: Place::Totals,
            ..
        }) = RowKey::parse(key)
            && group != UNGROUPED
        {
            let score = responses.iter().map(|&it| u128::from(it)).sum();
            top.offer(score, &sort_key(group), || group.to_vec());
        }
    };
    let totals = Blocks::sums(sides, |block| &block.denominators);
    let mut largest = start();
    for top in sums::add_up(executor, &totals, start, offer)? {
        largest.append(top);
    }
    let all = largest.offered;
    let shown = Vec::from_iter(largest.into_sorted().map(|(.., group)| group));
    let left_out = all - shown.len() as u64;
    Ok((shown, left_out))
}

/// Bytes that are in the order of the group's values, with an absent one first.
fn sort_key(group: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    for value in group_values(group) {
        key.push(value.is_some().into());
        key.extend_from_slice(value.unwrap_or_default());
        key.push(0);
    }
    key
}
