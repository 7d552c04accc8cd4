//! The number that a row is ranked by.

use headcount_report::{Counts, Measure};

/// What rows are ranked by: a count, or in a comparison the size of the change in share.
pub(super) fn score(measure: Measure, counts: &[Counts], of: &[Counts]) -> u128 {
    let [old, new] = [counts[0], counts[counts.len() - 1]].map(|it| measure.of(it).unwrap_or(0));
    let [old, new] = scaled(measure, old, new, of);
    new.abs_diff(old)
}

/// The oldest and newest shares, multiplied by both denominators to stay exact. Where there is only
/// one side, they are 0 and its count.
#[inline]
pub(super) fn scaled(measure: Measure, old: u64, new: u64, of: &[Counts]) -> [u128; 2] {
    let [of_old, .., of_new] = *of else {
        return [0, new.into()];
    };
    let times = |count: u64, of| u128::from(count) * u128::from(measure.of(of).unwrap_or(0).max(1));
    [times(old, of_new), times(new, of_old)]
}
