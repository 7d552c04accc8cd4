//! Distinct counts by lists, for the rows that have no bit in the masks. The lists also give the
//! origins with the most responses.
//!
//! Each block lists the origins and pages that it has in each row. An entry goes to the *partition*
//! that the lowest byte of its id names, and each partition is counted alone.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use headcount_store::{Entity, Spool};

use super::spooled::Pile;
use crate::Error;
use crate::combinations::{gather, marked};
use crate::data::Entities;
use crate::executor::Executor;
use crate::lists::Lists;

const PARTITIONS: usize = 1 << u8::BITS;
const CHUNK_BYTES: usize = if cfg!(test) { 32 } else { 16 << 10 };
const TOP_ORIGINS: usize = 3;

/// Some of the responses that one origin or page has in one row.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// Twice the row's number, plus the [`Entity`].
    counter: u32,
    /// The id, with the number of responses in place of its lowest byte.
    id_and_responses: u32,
}

impl Entry {
    /// The id without its lowest byte.
    fn high_bytes(self) -> u32 {
        self.id_and_responses >> u8::BITS
    }
}

/// What one thread has listed, by partition.
#[derive(Default)]
pub(super) struct Listing(Vec<Pile<Entry>>);

/// The responses and ids of a row's largest origins. Ids are in the order of the names, so they break
/// ties as the names would.
pub(super) type TopOrigins = Vec<(Reverse<u64>, u32)>;

/// What the lists say of the rows.
pub(super) struct Found {
    /// By row and [`Entity`].
    pub counts: Vec<[u64; 2]>,
    pub top_origins: HashMap<u32, TopOrigins>,
}

impl Listing {
    /// Lists a block's origins or pages. `rows` has the rows of each of the records' `codes`.
    pub fn add(
        &mut self,
        codes: &[u16],
        rows: &Lists,
        entity: Entity,
        entities: &Entities,
        spool: &Spool,
    ) -> Result<(), Error> {
        if rows.items.is_empty() {
            return Ok(());
        }
        self.0.resize(PARTITIONS, Pile::default());
        let has_rows =
            Vec::from_iter((0..rows.len()).map(|it| u16::from(!rows.get(it).is_empty())));
        let records = marked(&gather(&has_rows, codes));
        let by_record = entities.codes.by_record();
        let pair = |&record: &u16| [codes, &by_record].map(|it| it[usize::from(record)].into());
        // By code: the entity of each of its records. Those count from 1, and 0 stands for none.
        let members = Lists::grouped(rows.len(), records.iter().map(pair));
        let mut pairs = Vec::with_capacity(rows.items.len());
        for code in 0..rows.len() {
            pairs.extend(rows.get(code).iter().map(|&row| (row, code)));
        }
        pairs.sort_unstable_by_key(|&(row, _)| row);

        let mut responses = vec![0_u16; entities.ids.len() + 1];
        let mut seen = vec![0; responses.len() + 1];
        for of_row in pairs.chunk_by(|a, b| a.0 == b.0) {
            // Writing every member, and moving on only past new ones, needs no branch.
            let mut count = 0;
            for &(_, code) in of_row {
                for &member in members.get(code) {
                    let responses = &mut responses[member as usize];
                    (seen[count], *responses) = (member as usize, *responses + 1);
                    count += usize::from(*responses == 1);
                }
            }
            for &member in &seen[..count] {
                let responses = std::mem::take(&mut responses[member]);
                if let Some(&id) = entities.ids.get(member.wrapping_sub(1)) {
                    self.push(2 * of_row[0].0 + entity as u32, id, responses, spool)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, counter: u32, id: u32, mut left: u16, spool: &Spool) -> Result<(), Error> {
        let pile = &mut self.0[id as usize % PARTITIONS];
        while left > 0 {
            let responses = left.min(u8::MAX.into());
            left -= responses;
            pile.newest.push(Entry {
                counter,
                id_and_responses: id & !0xff | u32::from(responses),
            });
            pile.spool_past(CHUNK_BYTES, spool)?;
        }
        Ok(())
    }
}

/// One thread's count of some partitions.
struct Counter<'a> {
    with_top: &'a [bool],
    found: Found,
    /// By [`Entry::counter`]: the responses of the id that is being counted.
    responses: Vec<u64>,
    entries: Vec<Entry>,
}

/// Counts all that was listed. `ids` is one more than the highest id, and `with_top` says for each
/// row whether its top origins are wanted.
pub(super) fn count(
    executor: &Executor,
    listings: &[Listing],
    ids: usize,
    with_top: &[bool],
) -> Result<Found, Error> {
    let listings = Vec::from_iter(listings.iter().filter(|it| !it.0.is_empty()));
    let partitions = if listings.is_empty() { 0 } else { PARTITIONS };
    let start = || Counter {
        with_top,
        found: Found {
            counts: bytemuck::zeroed_vec(with_top.len()),
            top_origins: HashMap::default(),
        },
        responses: vec![0; 2 * with_top.len()],
        entries: Vec::new(),
    };
    let counters = executor.run(0..partitions, start, |counter, number| {
        let piles = listings.iter().map(|it| &it.0[number]);
        let bytes: usize = piles.clone().map(Pile::size).sum();
        // A partition that does not fit is counted in several rounds, each for some of its ids.
        let rounds = bytes
            .div_ceil(executor.memory_for_a_workers_stage())
            .next_power_of_two() as u32;
        for round in 0..rounds {
            let is_own = |entry: &&Entry| entry.high_bytes() & (rounds - 1) == round;
            counter.entries.clear();
            for pile in piles.clone() {
                pile.for_each(|entries| counter.entries.extend(entries.iter().filter(is_own)))?;
            }
            counter.count_entries(number as u32, ids);
        }
        Ok(())
    })?;
    let all = counters.into_iter().map(|it| it.found).reduce(Found::and);
    Ok(all.expect("the calling thread has a state"))
}

impl Counter<'_> {
    fn count_entries(&mut self, partition: u32, ids: usize) {
        let places = self.entries.iter().zip(0..);
        let places = places.map(|(entry, place)| [entry.high_bytes(), place]);
        let by_id = Lists::grouped(ids.div_ceil(PARTITIONS), places);
        for high in 0..by_id.len() {
            let entries = by_id.get(high).iter().map(|&it| self.entries[it as usize]);
            for entry in entries.clone() {
                self.responses[entry.counter as usize] += u64::from(entry.id_and_responses as u8);
            }
            for entry in entries {
                let responses = std::mem::take(&mut self.responses[entry.counter as usize]);
                let (row, entity) = (entry.counter / 2, entry.counter as usize % 2);
                self.found.counts[row as usize][entity] += u64::from(responses > 0);
                if entity == Entity::Origin as usize && responses > 0 && self.with_top[row as usize]
                {
                    let id = (high as u32) << u8::BITS | partition;
                    self.found.offer(row, (Reverse(responses), id));
                }
            }
        }
    }
}

impl Found {
    fn offer(&mut self, row: u32, origin: (Reverse<u64>, u32)) {
        let top = self.top_origins.entry(row).or_default();
        let at = top.partition_point(|&other| other < origin);
        if at < TOP_ORIGINS {
            top.insert(at, origin);
            top.truncate(TOP_ORIGINS);
        }
    }

    /// Adds what was found in other partitions.
    fn and(mut self, other: Self) -> Self {
        let counts = self.counts.as_flattened_mut().iter_mut();
        for (own, more) in counts.zip(other.counts.as_flattened()) {
            *own += more;
        }
        for (row, top) in other.top_origins {
            top.into_iter().for_each(|origin| self.offer(row, origin));
        }
        self
    }
}
