//! A block's records, gathered by group and then by origin, or by page.

use std::sync::Mutex;

use super::state::Known;
use crate::data::Coded;

pub(super) struct Entities {
    records: Vec<u16>,
    entities: Vec<Entity>,
    /// Each group's code, and where its entities end.
    groups: Vec<(u16, usize)>,
}

/// One origin or page within one group.
#[derive(Clone, Copy)]
struct Entity {
    id: u32,
    is_absent: bool,
    start: u16,
    end: u16,
}

#[derive(Clone, Copy)]
pub(super) struct GroupEntities<'a> {
    pub code: u16,
    records: &'a [u16],
    entities: &'a [Entity],
}

impl<'a> GroupEntities<'a> {
    /// The records of all its entities, in their order.
    pub fn records(self) -> &'a [u16] {
        let start = self.entities.first().map_or(0, |first| first.start);
        let end = self.entities.last().map_or(0, |last| last.end);
        &self.records[usize::from(start)..usize::from(end)]
    }

    /// Each entity's id, and its records.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (u32, &'a [u16])> {
        self.entities.iter().map(move |entity| {
            let records = &self.records[usize::from(entity.start)..usize::from(entity.end)];
            (entity.id, records)
        })
    }
}

impl Entities {
    pub fn new(field: &Coded, by: Option<&Coded>, records: &[u16], known: &Mutex<Known>) -> Self {
        let (mut records, mut ends) = sort_by_code(field, records);
        let mut ids = vec![0; ends.len()];
        let codes = || spans(&ends).map(|(code, ..)| code);
        let texts = Vec::from_iter(codes().map(|code| field.stored(code).unwrap_or_default()));
        for (code, id) in codes().zip(Known::ids(known, &texts)) {
            ids[usize::from(code)] = id;
        }
        let entity = |(code, start, end): (u16, u16, u16)| {
            let id = ids[usize::from(code)];
            Entity {
                id,
                is_absent: code == 0,
                start,
                end,
            }
        };

        let Some(by) = by else {
            let entities = Vec::from_iter(spans(&ends).map(entity));
            return Self {
                records,
                groups: vec![(0, entities.len())],
                entities,
            };
        };
        (records, ends) = sort_by_code(by, &records);
        let (mut entities, mut groups) = (Vec::new(), Vec::new());
        let code_of = |record: u16| field.codes[usize::from(record)];
        for (group, mut start, end) in spans(&ends) {
            let in_group = &records[usize::from(start)..usize::from(end)];
            for same in in_group.chunk_by(|&a, &b| code_of(a) == code_of(b)) {
                let end = start + same.len() as u16;
                entities.push(entity((code_of(same[0]), start, end)));
                start = end;
            }
            groups.push((group, entities.len()));
        }
        Self {
            records,
            entities,
            groups,
        }
    }

    /// Records that have no page are in no page, not in one of their own.
    pub fn without_absent(mut self) -> Self {
        let (all, mut start) = (std::mem::take(&mut self.entities), 0);
        for (_, end) in &mut self.groups {
            let in_group = &all[std::mem::replace(&mut start, *end)..*end];
            self.entities
                .extend(in_group.iter().filter(|entity| !entity.is_absent));
            *end = self.entities.len();
        }
        self
    }

    /// The groups that have records, in order of their codes.
    pub fn groups(&self) -> impl Iterator<Item = GroupEntities<'_>> {
        let mut start = 0;
        self.groups.iter().map(move |&(code, end)| GroupEntities {
            code,
            records: &self.records,
            entities: &self.entities[std::mem::replace(&mut start, end)..end],
        })
    }
}

/// A stable counting sort. With the records comes where those of each code end.
fn sort_by_code(field: &Coded, records: &[u16]) -> (Vec<u16>, Vec<u16>) {
    let code_of = |&record: &u16| field.codes[usize::from(record)];
    let codes = Vec::from_iter(records.iter().map(code_of));
    let mut next = vec![0_u16; field.range()];
    let mut take_next = |&code: &u16| {
        let at = &mut next[usize::from(code)];
        std::mem::replace(at, *at + 1)
    };
    let within_code = Vec::from_iter(codes.iter().map(&mut take_next));
    let (mut starts, mut total) = (next.clone(), 0);
    for (start, end) in starts.iter_mut().zip(&mut next) {
        *start = total;
        total += *end;
        *end = total;
    }
    // Places are worked out first, so that no load comes after a store that must wait for one.
    let place = |(&code, within): (&u16, u16)| starts[usize::from(code)] + within;
    let places = Vec::from_iter(codes.iter().zip(within_code).map(place));
    let mut sorted = vec![0; records.len()];
    for (&place, &record) in places.iter().zip(records) {
        sorted[usize::from(place)] = record;
    }
    (sorted, next)
}

/// Each code that has records, with where they start and end.
fn spans(ends: &[u16]) -> impl Iterator<Item = (u16, u16, u16)> {
    let starts = std::iter::once(&0).chain(ends);
    let all = starts.zip(ends).enumerate();
    all.filter(|(_, (start, end))| start < end)
        .map(|(code, (&start, &end))| (code as u16, start, end))
}
