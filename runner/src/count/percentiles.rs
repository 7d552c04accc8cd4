//! Exact percentiles by nearest rank, without keeping every number: one pass counts the numbers in
//! narrow classes, and a second looks into the classes that hold a wanted rank.

use std::hash::Hash;

use foldhash::HashMap;
use headcount_report::Percentiles;

use crate::Error;
use crate::executor::Executor;

/// Receives a row, a number, and how often the row has it.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(u32, i128, u64);

/// By row, its numbers at [`Percentiles::RANKS`]. A row without a number is left out.
pub(crate) type Found = HashMap<u32, [i128; 8]>;

/// How often a row has a number, or a number of a class.
type Frequency<T> = ((u32, T), u64);

/// Classes are in the order of their numbers, and each is under 1% wide.
#[inline]
fn class(number: i128) -> i32 {
    let size = number.unsigned_abs();
    let shift = (i128::BITS - size.leading_zeros()).saturating_sub(8);
    ((shift << 7) + (size >> shift) as u32) as i32 * number.signum() as i32
}

/// Finds the percentiles of the numbers that `read` gives for the tasks.
///
/// `observe` gets each of those once, with a state from `start`. Each thread's state is returned.
pub(crate) fn find<T: Sync, S: Send>(
    executor: &Executor,
    tasks: &[T],
    read: impl Fn(&T, Visit<'_>) -> Result<(), Error> + Sync,
    start: impl Fn() -> S + Sync,
    observe: impl Fn(&mut S, u32, i128, u64) + Sync,
) -> Result<(Found, Vec<S>), Error> {
    let start = || (HashMap::default(), start());
    let first_pass = executor.run(tasks.iter(), start, |(classes, state), task| {
        read(task, &mut |row, number, times| {
            add(classes, (row, class(number)), times);
            observe(state, row, number, times);
        })
    })?;
    let (classes, states) = first_pass.into_iter().unzip();
    // By row: for each percentile its class, and its rank within that.
    let mut wanted = HashMap::default();
    for classes in in_order(classes).chunk_by(is_same_row) {
        let all: u128 = classes.iter().map(|it| u128::from(it.1)).sum();
        let rank = |percent: u8| (all * u128::from(percent)).div_ceil(100).max(1);
        let found = Percentiles::RANKS.map(|percent| at_rank(classes, rank(percent)));
        let ((row, _), _) = classes[0];
        wanted.insert(row, (found.map(|it| it.0), found.map(|it| it.1)));
    }
    let numbers = executor.run(tasks.iter(), HashMap::default, |numbers, task| {
        read(task, &mut |row, number, times| {
            if wanted[&row].0.contains(&class(number)) {
                add(numbers, (row, number), times);
            }
        })
    })?;
    let of_row = |numbers: &[Frequency<i128>]| {
        let ((row, _), _) = numbers[0];
        let (classes, ranks) = wanted[&row];
        let percentile = |at: usize| {
            let first = numbers.partition_point(|&((_, number), _)| class(number) < classes[at]);
            at_rank(&numbers[first..], ranks[at]).0
        };
        (row, std::array::from_fn(percentile))
    };
    let numbers = in_order(numbers);
    Ok((numbers.chunk_by(is_same_row).map(of_row).collect(), states))
}

#[inline]
fn add<K: Hash + Eq>(frequencies: &mut HashMap<K, u64>, key: K, times: u64) {
    let total = frequencies.entry(key).or_default();
    *total = total.saturating_add(times);
}

/// What all threads have counted. A key appears once for each thread that met it.
fn in_order<T: Ord>(counted: Vec<HashMap<(u32, T), u64>>) -> Vec<Frequency<T>> {
    let mut all = Vec::from_iter(counted.into_iter().flatten());
    all.sort_unstable();
    all
}

fn is_same_row<T>(((a, _), _): &Frequency<T>, ((b, _), _): &Frequency<T>) -> bool {
    a == b
}

/// What stands at this rank, counting from 1, and the rank among its own equals.
fn at_rank<T: Copy + Default + Eq>(frequencies: &[Frequency<T>], mut rank: u128) -> (T, u128) {
    for equals in frequencies.chunk_by(|a, b| a.0 == b.0) {
        let times: u128 = equals.iter().map(|it| u128::from(it.1)).sum();
        if rank <= times {
            let ((_, found), _) = equals[0];
            return (found, rank);
        }
        rank -= times;
    }
    (T::default(), 0)
}

#[test]
fn classes_are_in_the_order_of_their_numbers() {
    let near_powers = (0..127).flat_map(|power| [-1, 0, 1].map(|step| (1_i128 << power) + step));
    let mut numbers = Vec::from_iter(near_powers.chain(0..2000).flat_map(|it| [it, -it]));
    numbers.extend([i128::MIN, i128::MAX]);
    numbers.sort_unstable();
    assert!(numbers.into_iter().map(class).is_sorted());
    assert_ne!(class(100_000), class(101_000));
}
