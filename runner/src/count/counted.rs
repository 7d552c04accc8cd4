//! Finished counts, read back one at a time and in order, from memory or from runs.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use headcount_report::{Sample, Text};

use super::id_set::IdSet;
use super::merge::Merge;
use super::run::{Member, RunWriter};
use super::state::{Known, Shard, State};
use super::{Group, RowKey, Run, Spill};

const TOP_ORIGINS: usize = 3;

pub(crate) enum Counted {
    Memory(Box<State>),
    Runs { runs: Vec<Run>, budget: usize },
}

/// A row's origins and pages.
#[derive(Debug, Default)]
pub(crate) struct Distinct {
    pub origins: u64,
    pub pages: u64,
    /// Empty unless the row's table shows them.
    pub top_origins: Vec<Sample>,
}

impl Distinct {
    /// The responses that an origin needs to be among the top ones.
    fn bar(&self) -> u64 {
        let last = self.top_origins.get(TOP_ORIGINS - 1);
        last.map_or(0, |last| last.responses)
    }

    fn offer(&mut self, origin: &[u8], responses: u64) {
        offer(&mut self.top_origins, TOP_ORIGINS, origin, responses);
    }
}

/// Keeps the `most` commonest values, the commonest first and then by their bytes.
#[inline]
pub(crate) fn offer(top: &mut Vec<Sample>, most: usize, value: &[u8], responses: u64) {
    let is_ahead = |other: &Sample| (other.responses, value) > (responses, &other.value.0[..]);
    if top.len() < most || !is_ahead(&top[most - 1]) {
        let value = Text(value.to_vec());
        top.insert(top.partition_point(is_ahead), Sample { value, responses });
        top.truncate(most);
    }
}

impl Counted {
    pub fn into_rows(self) -> io::Result<Rows> {
        Ok(match self {
            Self::Memory(state) => Rows::Memory(Box::new(InMemory::new(*state))),
            Self::Runs { runs, budget } => Rows::Merged(Merge::new(runs, budget)?),
        })
    }

    /// Writes all the counts as one run.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let (mut rows, mut writer) = (self.into_rows()?, RunWriter::new(out));
        while rows.advance()? {
            writer.begin_row(rows.key(), rows.amount())?;
            match &mut rows {
                Rows::Memory(rows) => rows.write_members(&mut writer)?,
                Rows::Merged(rows) => {
                    for _origins_then_pages in 0..2 {
                        while let Some(member) = rows.next_member()? {
                            writer.member(member)?;
                        }
                        writer.end_members();
                    }
                }
            }
        }
        writer.finish()
    }

    /// The identities of all the origins that were counted, in ascending order.
    pub fn into_origins(self) -> io::Result<Origins> {
        let mut spill = Spill::default();
        spill.add(self)?;
        let mut rows = Merge::new(spill.into_runs(), 1 << 20)?;
        while rows.advance()? {
            if RowKey::parse(rows.key()) == Some(RowKey::totals(Group::All)) {
                return Ok(Origins(Some(rows)));
            }
        }
        Ok(Origins(None))
    }
}

pub(crate) struct Origins(Option<Merge>);

impl Origins {
    pub fn next_origin(&mut self) -> io::Result<Option<u128>> {
        let member = self.0.as_mut().map(Merge::next_member).transpose()?;
        let identity = member.flatten().map(|member| member.identity);
        self.0.take_if(|_| identity.is_none());
        Ok(identity)
    }
}

pub(crate) enum Rows {
    Memory(Box<InMemory>),
    Merged(Merge),
}

impl Rows {
    /// Moves to the next count, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        match self {
            Self::Memory(rows) => Ok(rows.advance()),
            Self::Merged(rows) => rows.advance(),
        }
    }

    /// The bytes of a [`RowKey`].
    pub fn key(&self) -> &[u8] {
        match self {
            Self::Memory(rows) => rows.shard.keys.get(rows.current.1),
            Self::Merged(rows) => rows.key(),
        }
    }

    /// What the counts are sorted by.
    pub fn position(&self) -> (u64, &[u8]) {
        match self {
            Self::Memory(rows) => (rows.current.0, self.key()),
            Self::Merged(rows) => (rows.order(), self.key()),
        }
    }

    pub fn amount(&self) -> u64 {
        match self {
            Self::Memory(rows) => rows.shard.rows[rows.current.1 as usize].amount,
            Self::Merged(rows) => rows.amount(),
        }
    }

    /// This takes work, so it is done only for rows that may be shown, and at most once for each.
    pub fn distinct(&mut self) -> io::Result<Distinct> {
        let mut distinct = Distinct::default();
        match self {
            Self::Memory(rows) => {
                let row = &mut rows.shard.rows[rows.current.1 as usize];
                (distinct.origins, distinct.pages) = (row.origins.count(), row.pages.count());
                if row.origins.is_weighted() {
                    let origins = &rows.known[0];
                    row.origins.for_each(|id, responses| {
                        if responses >= distinct.bar() {
                            distinct.offer(origins.text(id), responses);
                        }
                    });
                }
            }
            Self::Merged(rows) => {
                while let Some(origin) = rows.next_member()? {
                    distinct.origins += 1;
                    if origin.responses > 0 {
                        distinct.offer(origin.text, origin.responses);
                    }
                }
                while rows.next_member()?.is_some() {
                    distinct.pages += 1;
                }
            }
        }
        Ok(distinct)
    }
}

pub(crate) struct InMemory {
    /// Origins, and pages.
    known: [Known; 2],
    later_shards: std::vec::IntoIter<Mutex<Shard>>,
    shard: Shard,
    /// The order and number of the current row, and of those after it in its shard.
    current: (u64, u32),
    sorted: std::vec::IntoIter<(u64, u32)>,
    /// Worked out when the first row is written.
    rankings: Option<[Ranking; 2]>,
    members: Vec<(u32, u64)>,
}

/// Ids in the order of their identities, so that a row's members are sorted as small numbers.
struct Ranking {
    by_rank: Vec<(u128, u32)>,
    rank_of: Vec<u32>,
}

impl InMemory {
    fn new(state: State) -> Self {
        Self {
            known: [state.origins, state.pages].map(into_inner),
            later_shards: state.shards.into_iter(),
            shard: Shard::default(),
            current: (0, 0),
            sorted: Vec::new().into_iter(),
            rankings: None,
            members: Vec::new(),
        }
    }

    fn advance(&mut self) -> bool {
        loop {
            if let Some(next) = self.sorted.next() {
                self.current = next;
                return true;
            }
            let Some(shard) = self.later_shards.next() else {
                return false;
            };
            self.shard = into_inner(shard);
            let keys = &self.shard.keys;
            let orders = keys
                .iter()
                .map(|key| RowKey::parse(key).expect("our own key").order());
            let mut sorted = Vec::from_iter(orders.zip(0..));
            sorted.sort_unstable_by(|a, b| {
                let by_key = || keys.get(a.1).cmp(keys.get(b.1));
                a.0.cmp(&b.0).then_with(by_key)
            });
            self.sorted = sorted.into_iter();
        }
    }

    fn write_members(&mut self, writer: &mut RunWriter<'_>) -> io::Result<()> {
        let rankings = self
            .rankings
            .get_or_insert_with(|| self.known.each_ref().map(Ranking::new));
        let row = &self.shard.rows[self.current.1 as usize];
        let sets: [&IdSet; 2] = [&row.origins, &row.pages];
        for ((set, ranking), known) in sets.into_iter().zip(&*rankings).zip(&self.known) {
            let members = &mut self.members;
            members.clear();
            set.for_each(|id, responses| members.push((ranking.rank_of[id as usize], responses)));
            members.sort_unstable_by_key(|&(rank, _)| rank);
            members.dedup();
            for &(rank, responses) in &*members {
                let (identity, id) = ranking.by_rank[rank as usize];
                let text = if responses > 0 { known.text(id) } else { &[] };
                writer.member(Member {
                    identity,
                    responses,
                    text,
                })?;
            }
            writer.end_members();
        }
        Ok(())
    }
}

impl Ranking {
    fn new(known: &Known) -> Self {
        let mut by_rank =
            Vec::from_iter((0..known.len() as u32).map(|id| (known.identity(id), id)));
        by_rank.sort_unstable();
        let mut rank_of = vec![0; by_rank.len()];
        for (&(_, id), rank) in by_rank.iter().zip(0..) {
            rank_of[id as usize] = rank;
        }
        Self { by_rank, rank_of }
    }
}

fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}
