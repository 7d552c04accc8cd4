//! The columns of a block that one analysis may read.

use std::rc::Rc;

use headcount_store::is_same;

use super::field::Field;
use super::slot::{Misuse, Slot};
use crate::combinations::{Column, gather};
use crate::data::{EveryHeader, Frame};
use crate::fields::Reading;
use crate::{Error, Fields};

pub(super) const UNLISTED: &str = "which it did not list in `interesting`";

pub(crate) struct View {
    /// Each with a code for every record.
    named: Vec<(Slot, Rc<Vec<u16>>)>,
    /// For each of those that is classified, the class of every record and their range.
    classes: Vec<Option<(Vec<u16>, usize)>>,
    /// By [`bucket`]: where to start looking in `named`.
    starts: [u8; 256],
    every: Option<(Vec<Slot>, EveryHeader, Reading)>,
    undeclared: Slot,
    pub misuse: Misuse,
}

/// A hash so simple that it costs nothing for a name that is a literal.
#[inline]
fn bucket(name: &[u8]) -> usize {
    let byte = |at: usize| name.get(at).map_or(0, |&byte| usize::from(byte));
    let length = name.len();
    (length * 37 + byte(length / 2) * 11 + byte(length.wrapping_sub(1))) % 256
}

fn classify(slot: &Slot, codes: &[u16], class: fn(Field<'_>) -> u8) -> (Vec<u16>, usize) {
    let of_code = (0..slot.range()).map(|code| u16::from(class(Field::new(slot, code as u16))));
    let of_code: Vec<u16> = of_code.collect();
    let range = of_code
        .iter()
        .max()
        .map_or(1, |&class| usize::from(class) + 1);
    (gather(&of_code, codes), range)
}

impl View {
    /// `known` has the fields that earlier views of this frame have read.
    pub fn new(
        frame: &mut Frame<'_>,
        fields: &Fields,
        known: &mut Vec<Slot>,
    ) -> Result<Self, Error> {
        let misuse = Misuse::default();
        let own = |slot: Slot| Slot {
            misuse: misuse.clone(),
            ..slot
        };
        let slot = |name: &[u8], values| own(Slot::new(name, values, fields.type_of(name)));
        let (mut named, mut classes) = (Vec::new(), Vec::new());
        for field in &fields.named {
            let (name, bytes) = (&field.name, field.name.as_bytes());
            if field.reading == Reading::Presence {
                named.push((slot(bytes, None), frame.presence(name)?));
                classes.push(None);
                continue;
            }
            let is_same = |it: &Slot| it.is(bytes, fields.type_of(bytes));
            let at = known.iter().position(is_same).unwrap_or(known.len());
            if at == known.len() {
                known.push(slot(bytes, Some(frame.values(name)?)));
            }
            let (slot, codes) = (own(known[at].share()), frame.codes(name)?);
            let class = fields.classes.iter().find(|(own, _)| own == name);
            classes.push(class.map(|&(_, class)| classify(&slot, &codes, class)));
            named.push((slot, codes));
        }
        let mut every = None;
        if let Some(reading) = fields.every {
            let (mut headers, mut slots) =
                (EveryHeader::names(frame, fields.every_where)?, Vec::new());
            if reading == Reading::Value {
                headers.read_codes(frame)?;
            }
            for &column in &headers.columns {
                let values = (reading == Reading::Value).then(|| frame.values_at(column));
                let values = values.transpose()?;
                slots.push(slot(frame.name(column), values));
            }
            every = Some((slots, headers, reading));
        }
        let mut starts = [u8::MAX; 256];
        for (at, (slot, _)) in (0..u8::MAX).zip(&named) {
            let start = &mut starts[bucket(&slot.name)];
            *start = at.min(*start);
        }
        Ok(Self {
            named,
            classes,
            starts,
            every,
            undeclared: slot(b"", None),
            misuse,
        })
    }

    /// The columns that tell responses apart. `None` if all should be taken as different.
    pub fn columns(&self) -> Option<Vec<Column<'_>>> {
        let named = self.named.iter().zip(&self.classes);
        let mut columns = Vec::from_iter(named.map(|((slot, codes), classes)| match classes {
            Some((classes, range)) => (&classes[..], *range),
            None => (&codes[..], slot.range()),
        }));
        match &self.every {
            Some((.., Reading::Value)) => return None,
            Some((_, every, _)) => columns.push((&every.list_of, every.headers.len())),
            None => {}
        }
        Some(columns)
    }

    #[inline]
    pub(super) fn named(&self, name: &str, record: usize) -> Field<'_> {
        let name = name.as_bytes();
        let start = usize::from(self.starts[bucket(name)]);
        let mut candidates = self.named.get(start..).unwrap_or_default().iter();
        let found = candidates.find(|(slot, _)| is_same(&slot.name, name));
        match found.or_else(|| self.named_in_other_case(name)) {
            Some((slot, codes)) => Field::new(slot, codes[record]),
            None => self.nameless(),
        }
    }

    /// A field that is always absent.
    #[inline]
    pub(super) fn nameless(&self) -> Field<'_> {
        Field::new(&self.undeclared, 0)
    }

    pub(super) fn all_named(&self, record: usize) -> impl Iterator<Item = Field<'_>> {
        (self.named.iter()).map(move |(slot, codes)| Field::new(slot, codes[record]))
    }

    pub(super) fn has_headers(&self) -> bool {
        self.every.is_some()
    }

    #[cold]
    fn named_in_other_case(&self, name: &[u8]) -> Option<&(Slot, Rc<Vec<u16>>)> {
        let mut named = self.named.iter();
        let found = named.find(|(slot, _)| slot.name.eq_ignore_ascii_case(name));
        if found.is_none() {
            let name = name.escape_ascii();
            let what = || format!("read `{name}`, {UNLISTED}");
            self.misuse.record(what);
        }
        found
    }

    #[inline]
    pub(super) fn headers(&self, record: usize) -> impl Iterator<Item = Field<'_>> {
        let (slots, (headers, codes)) = match &self.every {
            Some((slots, every, _)) => (&slots[..], every.of(record)),
            None => {
                let what = || "read `headers` without `Fields::all` or `all_names`".into();
                self.misuse.record(what);
                Default::default()
            }
        };
        let field = |(&header, &code): (&u32, _)| Field::new(&slots[header as usize], code);
        headers.iter().zip(codes).map(field)
    }
}
