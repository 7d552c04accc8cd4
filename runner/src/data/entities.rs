//! The origin and page of each record of a block.

use headcount_store::{EntityCodes, Runs};

/// The origins, or the pages, of a block's records.
pub(crate) struct Entities {
    pub codes: EntityCodes,
    /// The dataset's id for each code, from code 1 up.
    pub ids: Vec<u32>,
}

impl Entities {
    /// For each of [`ids`](Self::ids), what its records bring together. Each record brings what
    /// `by_code` has at its place in `codes`. Joining `nothing` changes nothing.
    #[inline(never)]
    pub fn fold<T: Copy>(
        &self,
        codes: &[u16],
        by_code: &[T],
        nothing: T,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut all = vec![nothing; self.ids.len() + 1];
        let (totals, of) = (&mut all[..], |code: u16| by_code[usize::from(code)]);
        let mut add = |entity: u16, more| {
            let total = &mut totals[usize::from(entity)];
            *total = join(*total, more);
        };
        match &self.codes {
            EntityCodes::Runs(runs) => {
                for (entity, run) in by_run(runs, codes) {
                    add(
                        entity,
                        run.iter().fold(nothing, |all, &it| join(all, of(it))),
                    );
                }
            }
            EntityCodes::ByRecord(entities) => {
                let read = |entity, code| (entity, of(code));
                in_batches::<4, _>(entities, codes, read, |(entity, more)| add(entity, more));
            }
        }
        all.remove(0);
        all
    }

    /// Like [`fold`](Self::fold) for sums, which must fit.
    #[inline(never)]
    pub fn sums(&self, codes: &[u16], by_code: &[i64]) -> Vec<i64> {
        let EntityCodes::Runs(runs) = &self.codes else {
            return self.fold(codes, by_code, 0, i64::wrapping_add);
        };
        // A run's sum is the difference of two running totals, which need no loop for each run.
        let mut total = 0_i64;
        let totals = Vec::from_iter(codes.iter().map(|&code| {
            total = total.wrapping_add(by_code[usize::from(code)]);
            total
        }));
        let (mut all, mut before) = (vec![0; self.ids.len() + 1], 0);
        for (entity, run) in by_run(runs, &totals) {
            let after = run.last().copied().unwrap_or(before);
            all[usize::from(entity)] += after.wrapping_sub(before);
            before = after;
        }
        all.split_off(1)
    }

    /// For each of [`ids`](Self::ids), whether `by_code` holds for any of its records.
    pub fn any(&self, codes: &[u16], by_code: &[bool]) -> Vec<bool> {
        let mut all = vec![false; self.ids.len() + 1];
        match &self.codes {
            EntityCodes::Runs(runs) => {
                for (entity, run) in by_run(runs, codes) {
                    all[usize::from(entity)] |= run.iter().any(|&it| by_code[usize::from(it)]);
                }
            }
            // The other records mark entity 0, so each record is one store, with no branch or load.
            EntityCodes::ByRecord(entities) => {
                let keep = Vec::from_iter(by_code.iter().map(|&it| u16::MAX * u16::from(it)));
                let (all, keep) = (&mut all[..], &keep[..]);
                let read = |entity, code| entity & keep[usize::from(code)];
                in_batches::<8, _>(entities, codes, read, |it| all[usize::from(it)] = true);
            }
        }
        all.split_off(1)
    }
}

/// Gives `write` what `read` makes of each record's entity and code. On some processors a load waits
/// until it is known where earlier stores go, so reading several records first is up to three times as fast.
#[inline(always)]
fn in_batches<const RECORDS: usize, T>(
    entities: &[u16],
    codes: &[u16],
    read: impl Fn(u16, u16) -> T,
    mut write: impl FnMut(T),
) {
    let [(entities, last_entities), (codes, last_codes)] =
        [&entities[..codes.len()], codes].map(<[_]>::as_chunks::<RECORDS>);
    for (entities, codes) in entities.iter().zip(codes) {
        let batch: [T; RECORDS] = std::array::from_fn(|at| read(entities[at], codes[at]));
        batch.into_iter().for_each(&mut write);
    }
    for (&entity, &code) in last_entities.iter().zip(last_codes) {
        write(read(entity, code));
    }
}

/// The code of each run, and its part of something that there is one of for each record.
fn by_run<'a, T>(runs: &Runs, mut rest: &'a [T]) -> impl Iterator<Item = (u16, &'a [T])> {
    (runs.codes.iter().zip(&runs.lengths)).map(move |(&entity, &length)| {
        let run;
        (run, rest) = rest.split_at(length.into());
        (entity, run)
    })
}

#[test]
fn both_layouts_give_what_a_plain_loop_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (0..300).step_by(7) {
        let runs = Runs {
            codes: (0..count).map(|_| random.u16(..=40)).collect(),
            lengths: (0..count)
                .map(|_| random.u8(..) >> random.u8(..8))
                .collect(),
        };
        let by_record = runs.to_dense();
        let codes = Vec::from_iter(by_record.iter().map(|_| random.u16(..100)));
        let amounts = Vec::from_iter((0..100).map(|_| random.i64(-1 << 47..1 << 47)));
        let holds = Vec::from_iter((0..100).map(|code| code < 3));
        let (mut sums, mut any) = (vec![0; 41], vec![false; 41]);
        for (&entity, &code) in by_record.iter().zip(&codes) {
            sums[usize::from(entity)] += amounts[usize::from(code)];
            any[usize::from(entity)] |= holds[usize::from(code)];
        }
        for layout in [EntityCodes::Runs(runs), EntityCodes::ByRecord(by_record)] {
            let entities = Entities {
                codes: layout,
                ids: (0..40).collect(),
            };
            assert_eq!(entities.fold(&codes, &amounts, 0, |a, b| a + b), sums[1..]);
            assert_eq!(entities.sums(&codes, &amounts), sums[1..]);
            assert_eq!(entities.any(&codes, &holds), any[1..]);
        }
    }
}
