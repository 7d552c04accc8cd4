//! What is kept of a block once its records are judged.

use std::borrow::Cow;

use bytemuck::Pod;
use foldhash::HashMap;
use headcount_store::{Chunk, Entity, EntityCodes, Spool};

use super::groups::Groups;
use super::key::{Place, RowKey};
use super::outcomes::{Limit, Outcomes, Stop};
use super::spooled::{BYTE_CODES, get, pack, put, unpack};
use super::sums::{Sums, SumsBuilder};
use crate::Error;
use crate::combinations::{Combinations, gather};
use crate::data::{Entities, Frame, Names, StoredEntities};
use crate::lists::{DistinctLists, Lists};
use crate::tally::Item;

/// The origins and pages of a block's records, from the scan until they are counted.
pub(crate) enum KeptEntities {
    /// In the dataset's only file, which stays open. Reading them there again is quicker than
    /// faulting in memory for a copy.
    InFile(StoredEntities),
    /// By entity, the codes and the ids.
    Copied([[Chunk; 2]; 2]),
}

impl KeptEntities {
    pub fn of_frame(frame: &Frame<'_>, spool: &Spool) -> Result<Self, Error> {
        let stored = frame.stored_entities()?;
        if stored.place.file.maps.is_none() {
            return Ok(Self::InFile(stored));
        }
        let both = stored.read(Entity::ALL).map_err(|it| frame.failed(it))?;
        let copy = |it: &Entities| {
            Ok::<_, Error>([put(spool, &it.codes.by_record())?, put(spool, &it.ids)?])
        };
        Ok(Self::Copied([copy(&both[0])?, copy(&both[1])?]))
    }

    /// Reads those that are asked for. `names` are the dataset's.
    pub fn read<const N: usize>(
        &self,
        wanted: [Entity; N],
        names: &[Names; 2],
    ) -> Result<Vec<Entities>, Error> {
        let read = |[codes, ids]: &[Chunk; 2]| {
            Ok(Entities {
                codes: EntityCodes::ByRecord(get(codes)?.into_owned()),
                ids: get(ids)?.into_owned(),
            })
        };
        match self {
            Self::InFile(stored) => stored.read(wanted).map_err(|it| names[0].error(it)),
            Self::Copied(both) => wanted.iter().map(|&it| read(&both[it as usize])).collect(),
        }
    }
}

/// One analysis's counts for one block. Its rows are numbered in the order in which they lie in
/// `denominators` and then in `keys`.
pub(crate) struct CountedBlock {
    /// Each record's code, [packed](pack).
    pub codes: Chunk,
    /// By code, the rows that its records are in: the `bounds` and `items` of [`Lists`].
    pub bounds: Chunk,
    pub items: Chunk,
    /// The responses of each group and population.
    pub denominators: Sums,
    /// The responses of each row of a table.
    pub keys: Sums,
    /// The responses with each example or label. A key is a row, a `Kind`, and the text.
    pub details: Sums,
    /// `[i128; 2]`: a row and its sum.
    pub sums: Chunk,
    /// `[i64; 3]`: a row, a value, and how often it was observed.
    pub observations: Chunk,
    /// For `stats`, each number of each code, [`Kept`] with the code and its records.
    pub numbers: Chunk,
}

/// A number, where it belongs, and how often it is there.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Kept {
    /// The bits of a `Decimal`.
    pub value: i128,
    pub place: u64,
    pub times: u64,
}

impl CountedBlock {
    /// The counts of one layer. Only the first has the totals. `tables` gives the place of each
    /// declared table by its id.
    pub fn new(
        outcomes: &Outcomes<'_>,
        layer: usize,
        groups: &Groups,
        tables: &HashMap<&[u8], usize>,
        limit: Limit,
        spool: &Spool,
    ) -> Result<Self, Stop> {
        let (is_first, layer) = (layer == 0, &outcomes.layers[layer]);
        let columns = [layer.column(), groups.column()];
        let combinations = Combinations::of(&columns, groups.codes.len());
        let (mut rows, mut lists) = (Rows::new(outcomes, groups, tables), Lists::default());
        // Few combinations keep their codes. Otherwise those in use are numbered without gaps, after
        // a code 0 for the records that are not selected.
        let keeps_codes = combinations.range <= BYTE_CODES;
        let (mut code_of, mut numbers) = (vec![0; combinations.range], Vec::new());
        if !keeps_codes {
            lists.end();
        }
        // Numbers that fall in the same bins share a code, which then mostly fits in a byte.
        let mut shared = (outcomes.may_share_codes && !keeps_codes).then(DistinctLists::default);
        for pair in combinations.pairs(&columns) {
            let ([outcome, group], responses) = (pair.parts, pair.records);
            let own_groups = groups.lists.get(group.into());
            if !own_groups.is_empty() {
                if keeps_codes {
                    lists.pad_to(pair.code);
                }
                let (code, start) = (&mut code_of[pair.code], lists.items.len());
                if is_first && groups.are_several() {
                    rows.count(0, rows.totals, responses, &mut lists.items);
                }
                for &group in own_groups {
                    if is_first {
                        rows.count(group, rows.totals, responses, &mut lists.items);
                    }
                    for &item in layer.lists.get(outcome.into()) {
                        rows.count(group, item, responses, &mut lists.items);
                    }
                }
                limit.check(rows.size() + lists.size())?;
                let known = shared.as_mut().map(|it| it.intern(&lists.items[start..]));
                *code = known.map_or(lists.len(), |number| number as usize + 1) as u16;
                match usize::from(*code) == lists.len() {
                    true => lists.end(),
                    false => lists.items.truncate(start),
                }
                if let Some(all) = &outcomes.numbers {
                    let (place, times) = (u64::from(*code), responses);
                    let own = all.get(outcome).iter();
                    numbers.extend(own.map(|it| Kept {
                        value: it.0,
                        place,
                        times,
                    }));
                }
            }
        }
        if keeps_codes {
            lists.pad_to(combinations.range);
        }

        let (denominators, keys) = (rows.denominators, rows.keys);
        let (denominators, denominator_places) = denominators.finish(spool)?;
        let (keys, key_places) = keys.finish(spool)?;
        let place = |local: Local| match local.kind() {
            DENOMINATOR => denominator_places[local.number()],
            _ => denominators.len as u32 + key_places[local.number()],
        };
        for row in &mut lists.items {
            *row = place(Local(*row));
        }
        let row_in = |group: u32, item: u32| place(rows.numbers.get(group, item));
        let mut details = SumsBuilder::default();
        for (group, item, responses) in rows.details {
            if let Item::Detail { kind, row, text } = outcomes.item(item) {
                let row = row_in(group, row).to_le_bytes();
                details.push(responses, |key| {
                    [&row[..], &[kind as u8], text]
                        .iter()
                        .for_each(|part| key.extend_from_slice(part))
                });
            }
        }
        let groups_of = |code: u16| groups.lists.get(code.into()).iter().filter(|_| is_first);
        let sums = outcomes
            .amounts
            .sums
            .iter()
            .flat_map(|(&(code, row), &sum)| {
                groups_of(code).map(move |&group| [row_in(group, row).into(), sum])
            });
        let observations = outcomes.amounts.observations.iter();
        let observations = observations.flat_map(|(&(code, row, value), &times)| {
            groups_of(code).map(move |&group| [row_in(group, row).into(), value, times as i64])
        });
        let codes = match keeps_codes {
            true => combinations.codes,
            false => gather(&code_of, &combinations.codes),
        };
        Ok(Self {
            codes: pack(&codes, lists.len(), spool)?,
            bounds: put(spool, &lists.bounds)?,
            items: put(spool, &lists.items)?,
            details: details.finish(spool)?.0,
            sums: put(spool, &Vec::from_iter(sums))?,
            observations: put(spool, &Vec::from_iter(observations))?,
            numbers: put(spool, &numbers)?,
            denominators,
            keys,
        })
    }

    /// The number of codes.
    pub fn range(&self) -> usize {
        (self.bounds.size() / size_of::<u32>()).saturating_sub(1)
    }

    /// Each record's code.
    pub fn read_codes(&self) -> Result<Cow<'_, [u16]>, Error> {
        unpack(&self.codes, self.range())
    }

    pub fn rows(&self) -> usize {
        self.denominators.len + self.keys.len
    }
}

/// What an item of one group is while the block is counted: its kind, under its number among those
/// of that kind. 0 is an item that has not been met.
#[derive(Clone, Copy, Default)]
struct Local(u32);

const DENOMINATOR: u32 = 1;
const KEY: u32 = 2;
const DETAIL: u32 = 3;

impl Local {
    fn new(kind: u32, number: usize) -> Self {
        Self((number as u32) << 2 | kind)
    }

    fn kind(self) -> u32 {
        self.0 & 3
    }

    fn number(self) -> usize {
        self.0 as usize >> 2
    }
}

/// The [`Local`] of each group and item.
struct Numbers {
    /// Those of group 0, which without `--by` is the only one.
    ungrouped: Vec<Local>,
    grouped: HashMap<(u32, u32), Local>,
}

impl Numbers {
    fn get(&self, group: u32, item: u32) -> Local {
        match group {
            0 => self.ungrouped[item as usize],
            _ => self.grouped[&(group, item)],
        }
    }

    #[inline]
    fn get_mut(&mut self, group: u32, item: u32) -> &mut Local {
        match group {
            0 => &mut self.ungrouped[item as usize],
            _ => self.grouped.entry((group, item)).or_default(),
        }
    }
}

/// The rows of a block, and their responses so far.
struct Rows<'a> {
    outcomes: &'a Outcomes<'a>,
    groups: &'a Groups,
    tables: &'a HashMap<&'a [u8], usize>,
    /// The id and place of the table that had the last new row. It most often has the next too.
    last_table: Option<(&'a [u8], Place<'a>)>,
    /// An extra item, which stands for all of a group's responses.
    totals: u32,
    numbers: Numbers,
    denominators: SumsBuilder,
    keys: SumsBuilder,
    /// A group, an item and its responses.
    details: Vec<(u32, u32, u64)>,
}

impl<'a> Rows<'a> {
    fn new(
        outcomes: &'a Outcomes<'a>,
        groups: &'a Groups,
        tables: &'a HashMap<&[u8], usize>,
    ) -> Self {
        Self {
            outcomes,
            groups,
            tables,
            last_table: None,
            totals: outcomes.items() as u32,
            numbers: Numbers {
                ungrouped: vec![Local::default(); outcomes.items() + 1],
                grouped: HashMap::default(),
            },
            denominators: SumsBuilder::default(),
            keys: SumsBuilder::default(),
            details: Vec::new(),
        }
    }

    /// Adds responses to an item of a group, and lists it in `rows` if it has origins and pages.
    #[inline(always)]
    fn count(&mut self, group: u32, item: u32, responses: u64, rows: &mut Vec<u32>) {
        let mut local = *self.numbers.get_mut(group, item);
        if local.0 == 0 {
            local = self.add(group, item);
            *self.numbers.get_mut(group, item) = local;
        }
        match local.kind() {
            DENOMINATOR => self.denominators.add(local.number(), responses),
            KEY => self.keys.add(local.number(), responses),
            _ => return self.details[local.number()].2 += responses,
        }
        rows.push(local.0);
    }

    fn add(&mut self, group: u32, item: u32) -> Local {
        let (place, key) = match (item != self.totals).then(|| self.outcomes.item(item)) {
            None => (Place::Totals, &[][..]),
            Some(Item::Population(name)) => (Place::Population(name), &[][..]),
            Some(Item::Row { table, key }) => (self.place_of(table), key),
            Some(Item::Detail { .. }) => {
                self.details.push((group, item, 0));
                return Local::new(DETAIL, self.details.len() - 1);
            }
        };
        let (kind, sums) = match place {
            Place::Totals | Place::Population(_) => (DENOMINATOR, &mut self.denominators),
            Place::Undeclared(_) | Place::Declared(_) => (KEY, &mut self.keys),
        };
        let group = self.groups.keys.get(group);
        Local::new(
            kind,
            sums.push(0, |out| RowKey { group, place, key }.write(out)),
        )
    }

    #[inline]
    fn place_of(&mut self, table: &'a [u8]) -> Place<'a> {
        match self.last_table {
            Some((last, place)) if std::ptr::eq(last, table) => place,
            _ => {
                let declared = self.tables.get(table);
                let place = declared.map_or(Place::Undeclared(table), |&it| Place::Declared(it));
                self.last_table.insert((table, place)).1
            }
        }
    }

    fn size(&self) -> usize {
        let others = self.numbers.grouped.len() + self.details.len();
        self.denominators.size() + self.keys.size() + 24 * others
    }
}
