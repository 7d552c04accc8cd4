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
    /// Records without a page make a page too, whose count nobody reads.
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
            Entity { id, start, end }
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
    let code_of = |record: u16| usize::from(field.codes[usize::from(record)]);
    let mut next = vec![0_u16; field.range()];
    for &record in records {
        next[code_of(record)] += 1;
    }
    let mut total = 0;
    for count in &mut next {
        total += std::mem::replace(count, total);
    }
    let mut sorted = vec![0; records.len()];
    for &record in records {
        let at = &mut next[code_of(record)];
        sorted[usize::from(*at)] = record;
        *at += 1;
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
