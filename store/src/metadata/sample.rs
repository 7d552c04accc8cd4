//! Notices responses that several inputs share, in whatever order they have them.
//!
//! Each response is hashed, and only the lowest hashes are kept (a bottom-k sketch). A response that
//! is sampled in one input is therefore sampled in every other input that has it.
//!
//! One shared response proves nothing. A page may request a URL twice and get the same answer, and
//! the two rows may lie in different shards. In real captures that holds for up to 4% of the
//! responses of one type. So inputs overlap only if they share a much larger part of one of them,
//! or a *run* of [`RUN_RECORDS`] different responses in the same order.

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64;

use crate::Batch;

const RUN_RECORDS: usize = 8;
/// At least this many hashes are kept while inputs are read, and at most twice as many.
const HASHES_IN_MEMORY: usize = 1 << 17;
/// A file stores one hash for this many records, within the two bounds that follow.
const RECORDS_PER_STORED_HASH: u64 = 8;
const FEWEST_STORED: usize = 256;
const MOST_STORED: usize = 4096;
/// An input this small is a copy if all of its responses are shared. A smaller one may be chance.
const SMALLEST_COPY: u32 = 3;

/// What a hash is of. This is kept in its lowest two bits.
#[derive(Clone, Copy)]
enum Kind {
    Run,
    Response,
    ResponseByTime,
}

const KINDS: u64 = 4;

impl Kind {
    fn mark(self, hash: u64) -> u64 {
        hash - hash % KINDS + self as u64
    }
}

/// The hashes that a file stores of its responses. Both lists are in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Sample {
    /// The lowest hashes of responses and of runs.
    pub lowest: Vec<u64>,
    /// The hashes of the runs that are lower than all before them in their input, or than all after
    /// them. An input of *n* records has about 2 ln *n*. If two inputs each begin or end with a
    /// stretch that they share, its lowest run is an edge of both, however short the stretch is.
    pub edges: Vec<u64>,
}

impl Sample {
    /// Adds the sample of other responses.
    pub(super) fn append(&mut self, other: Self) {
        for (own, others) in [
            (&mut self.lowest, other.lowest),
            (&mut self.edges, other.edges),
        ] {
            if !others.is_empty() {
                own.extend(others);
                own.sort();
                own.dedup();
            }
        }
        self.lowest.truncate(MOST_STORED);
    }
}

/// Samples the responses of several inputs, which are known by the numbers that the caller gives them.
#[derive(Default)]
pub struct Sampler {
    /// Each hash, with its input.
    lowest: Vec<(u64, usize)>,
    edges: Vec<(u64, usize)>,
    /// Only hashes below this are kept, once there are too many to keep all.
    ceiling: Option<u64>,
    runs: Runs,
}

/// The runs of the input that is being read.
#[derive(Default)]
struct Runs {
    input: usize,
    /// The hashes of the latest responses, newest first.
    latest: [u64; RUN_RECORDS],
    /// How many of those are all different.
    distinct: usize,
    /// The runs that are lower than all before them.
    from_start: Vec<u64>,
    /// The runs that are lower than all after them so far.
    from_end: Vec<u64>,
}

impl Runs {
    /// The hash of the run that ends with this response. There is none if a response recurs in it,
    /// since a page that polls makes equal runs, and a split into shards may fall between them.
    #[inline]
    fn ending_with(&mut self, response: u64) -> Option<u64> {
        let before = &self.latest[..self.distinct.min(RUN_RECORDS - 1)];
        self.distinct = 1 + before.iter().take_while(|&&it| it != response).count();
        self.latest = std::array::from_fn(|at| match at {
            0 => response,
            _ => self.latest[at - 1],
        });
        let all = (self.latest.iter()).fold(0, |all: u64, it| all.rotate_left(7) ^ it);
        (self.distinct == RUN_RECORDS).then(|| Kind::Run.mark(xxh3_64(&all.to_le_bytes())))
    }

    #[inline]
    fn add(&mut self, run: u64) {
        if self.from_start.last().is_none_or(|&lowest| run < lowest) {
            self.from_start.push(run);
        }
        while self.from_end.pop_if(|higher| *higher >= run).is_some() {}
        self.from_end.push(run);
    }
}

impl Sampler {
    /// Adds the next records of an input. [`Batch::hash_exchanges`] must have been called.
    pub fn add_records(&mut self, input: usize, batch: &Batch) {
        if input != self.runs.input {
            self.start_input(input);
        }
        for exchange in batch.exchanges() {
            let run = (self.runs).ending_with(exchange.hash_by_time.unwrap_or(exchange.hash));
            if let Some(run) = run.filter(|_| exchange.is_dated) {
                self.runs.add(run);
                self.offer(run, input);
            }
            if exchange.is_dated && exchange.has_page {
                self.offer(Kind::Response.mark(exchange.hash), input);
                if let Some(hash) = exchange.hash_by_time {
                    self.offer(Kind::ResponseByTime.mark(hash), input);
                }
            }
        }
    }

    /// Adds the sample that an input has stored.
    pub fn add_sample(&mut self, input: usize, sample: &Sample) {
        for &hash in &sample.lowest {
            self.offer(hash, input);
        }
        self.edges
            .extend(sample.edges.iter().map(|&hash| (hash, input)));
    }

    /// The sample to store with all these records.
    ///
    /// # Errors
    ///
    /// The numbers of two inputs that overlap, in ascending order.
    pub fn finish(mut self, records: u64) -> Result<Sample, [usize; 2]> {
        self.start_input(0);
        let edges = Vec::from_iter(self.edges.iter().map(|&(hash, _)| hash));
        sort_distinct(&mut self.lowest);
        let wanted = usize::try_from(records / RECORDS_PER_STORED_HASH).unwrap_or(usize::MAX);
        let lowest = self.lowest.chunk_by(|a, b| a.0 == b.0).map(|it| it[0].0);
        let lowest = Vec::from_iter(lowest.take(wanted.clamp(FEWEST_STORED, MOST_STORED)));
        let mut sample = Sample::default();
        sample.append(Sample { lowest, edges });
        self.overlap().map_or(Ok(sample), Err)
    }

    /// The numbers of two inputs that overlap, in ascending order, if any do.
    pub(super) fn overlap(mut self) -> Option<[usize; 2]> {
        self.lowest.extend(self.edges);
        // One input overlaps no other, and sorting would only delay a short question.
        let &(_, first) = self.lowest.first()?;
        self.lowest.iter().find(|it| it.1 != first)?;
        // This sort is quick for sorted lists that follow each other.
        self.lowest.sort();
        self.lowest.dedup();
        let [one, other] = find_overlap(&self.lowest, self.ceiling.is_none())?;
        Some([one.min(other), one.max(other)])
    }

    fn start_input(&mut self, input: usize) {
        let done = std::mem::take(&mut self.runs);
        let edges = done.from_start.into_iter().chain(done.from_end);
        self.edges.extend(edges.map(|hash| (hash, done.input)));
        self.runs.input = input;
    }

    #[inline]
    fn offer(&mut self, hash: u64, input: usize) {
        if self.ceiling.is_none_or(|ceiling| hash < ceiling) {
            self.lowest.push((hash, input));
            if self.lowest.len() == 2 * HASHES_IN_MEMORY {
                self.drop_highest();
            }
        }
    }

    #[cold]
    fn drop_highest(&mut self) {
        let (_, &mut (ceiling, _), _) = self.lowest.select_nth_unstable(HASHES_IN_MEMORY);
        self.lowest.retain(|&(hash, _)| hash < ceiling);
        self.ceiling = Some(ceiling);
    }
}

fn sort_distinct(hashes: &mut Vec<(u64, usize)>) {
    hashes.sort_unstable_by_key(|&(hash, input)| u128::from(hash) << 64 | input as u128);
    hashes.dedup();
}

/// How many of an input's hashes of one kind were seen so far, and how many other inputs have too.
#[derive(Clone, Copy, Default)]
struct Share {
    seen: u32,
    shared: u32,
    /// The input that the latest was shared with.
    other: usize,
}

impl Share {
    /// Whether more than an eighth is shared, by six standard deviations. That takes 6 of 6, 33 of
    /// 100, or 189 of 1,000.
    fn is_beyond_chance(self) -> bool {
        let seen = f64::from(self.seen);
        f64::from(self.shared) >= seen / 8.0 + 2.0 * seen.sqrt()
    }
}

/// Goes through the hashes in ascending order, and tests each input's share at every step, because
/// the stored sample of a large input ends sooner than that of a small one.
fn find_overlap(hashes: &[(u64, usize)], has_all: bool) -> Option<[usize; 2]> {
    let inputs = hashes.iter().map(|&(_, input)| input + 1).max()?;
    let mut shares = vec![[Share::default(); KINDS as usize]; inputs];
    for equal in hashes.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(hash, input)) in equal.iter().enumerate() {
            let share = &mut shares[input][(hash % KINDS) as usize];
            share.seen += 1;
            if let Some(&(_, other)) = equal.get(usize::from(at == 0)) {
                (share.shared, share.other) = (share.shared + 1, other);
                if hash % KINDS == Kind::Run as u64 || share.is_beyond_chance() {
                    return Some([input, other]);
                }
            }
        }
    }
    let is_copy = |it: &&Share| has_all && it.shared == it.seen && it.shared >= SMALLEST_COPY;
    let mut by_input = shares.iter().enumerate();
    by_input.find_map(|(input, kinds)| Some([input, kinds.iter().find(is_copy)?.other]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fact;

    /// How a response is told from others. Its URL recurs every three responses.
    #[derive(Clone, Copy)]
    enum Mark {
        PageAndDate,
        DateOnly,
        PageOnly,
    }

    fn add(sampler: &mut Sampler, input: usize, responses: &[usize], mark: Mark) {
        for responses in responses.chunks(50 + input) {
            let mut batch = Batch::default();
            for number in responses {
                let url = format!("https://a.example/{}", number % 3);
                let mut record = batch.start(url.as_bytes(), Some(200)).unwrap();
                if !matches!(mark, Mark::DateOnly) {
                    record.fact(Fact::Page, format!("page {number}").as_bytes());
                }
                if !matches!(mark, Mark::PageOnly) {
                    record.header(b"date", number.to_string().as_bytes());
                }
                record.finish().unwrap();
            }
            batch.hash_exchanges();
            sampler.add_records(input, &batch);
        }
    }

    /// Whether the inputs are found to overlap when they are read, and from their stored samples.
    fn overlap(inputs: &[Vec<usize>], mark: Mark) -> [bool; 2] {
        let (mut read, mut stored) = (Sampler::default(), Sampler::default());
        for (input, responses) in inputs.iter().enumerate() {
            let mut alone = Sampler::default();
            add(&mut read, input, responses, mark);
            add(&mut alone, 0, responses, mark);
            stored.add_sample(input, &alone.finish(responses.len() as u64).unwrap());
        }
        [read, stored].map(|sampler| sampler.finish(0).is_err())
    }

    #[test]
    fn a_stretch_at_the_ends_is_always_noticed_if_it_has_a_date() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..10 {
            let (start, length) = (random.usize(1..3000), random.usize(8..20));
            let (end, last) = (start + length, start + length + random.usize(1..3000));
            for (second, mark, expected) in [
                (start..last, Mark::DateOnly, true),
                (start..end, Mark::DateOnly, true),
                (end - 7..last, Mark::DateOnly, false),
                (start..end, Mark::PageOnly, false),
            ] {
                let inputs = [Vec::from_iter(0..end), Vec::from_iter(second)];
                assert_eq!(overlap(&inputs, mark), [expected; 2]);
            }
        }
    }

    #[test]
    fn a_filtered_or_shuffled_copy_is_noticed() {
        let random = &mut fastrand::Rng::with_seed(2);
        for (whole, copied, expected) in [
            (5000, 5000, [true, true]),
            (5000, 400, [true, true]),
            (5000, 3, [true, false]),
            (100, 3, [true, true]),
            (100, 2, [false, false]),
            (200_000, 30, [true, false]),
        ] {
            let mut copy = Vec::from_iter(0..whole);
            random.shuffle(&mut copy);
            copy.truncate(copied);
            let inputs = [copy, Vec::from_iter(0..whole)];
            let found = overlap(&inputs, Mark::PageAndDate);
            assert_eq!(found, expected, "{copied} of {whole}");
        }
    }

    #[test]
    fn a_copy_that_draws_on_many_shards_is_noticed() {
        let shards = (0..40).map(|shard| Vec::from_iter(shard * 100..(shard + 1) * 100));
        let mut inputs = Vec::from_iter(shards);
        assert_eq!(overlap(&inputs, Mark::PageAndDate), [false; 2]);
        inputs.push(Vec::from_iter((0..4000).step_by(100)));
        assert_eq!(overlap(&inputs, Mark::PageAndDate), [true; 2]);
    }

    #[test]
    fn shards_may_share_the_responses_that_a_page_repeats() {
        let random = &mut fastrand::Rng::with_seed(3);
        for (shards, one_in, expected) in [(2, 20, false), (300, 20, false), (2, 2, true)] {
            let mut responses = Vec::from_iter((0..6000).chain((0..6000).step_by(one_in)));
            random.shuffle(&mut responses);
            let inputs = responses
                .chunks(responses.len() / shards)
                .map(<[_]>::to_vec);
            let found = overlap(&Vec::from_iter(inputs), Mark::PageAndDate);
            assert_eq!(found, [expected; 2], "{shards} shards, 1 in {one_in}");
        }
    }

    #[test]
    fn two_visits_are_distinct_unless_eight_responses_in_a_row_are_equal() {
        for (period, expected) in [(8, false), (9, true)] {
            let visit = |month: usize| {
                let own = |it| if it % period == 0 { 3000 * month } else { 0 };
                Vec::from_iter((0..1000).map(|it| it + own(it)))
            };
            assert_eq!(overlap(&[1, 2].map(visit), Mark::DateOnly), [expected; 2]);
        }
    }
}
