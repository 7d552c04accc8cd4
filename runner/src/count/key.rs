//! The bytes that name a row across blocks, threads and machines.
//!
//! They are the row's group, its [`Place`] and then its own key.

use headcount_report::Text;
use headcount_store::varint;

/// The group of all selected responses, which is the only one without `--by`.
pub(crate) const UNGROUPED: &[u8] = b"";
/// Stands for all the groups that will not be shown. No real group starts with this byte.
pub(crate) const OTHER_GROUPS: &[u8] = &[2];

/// What a row is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place<'a> {
    /// It is all of a group's responses.
    Totals,
    Population(&'a [u8]),
    /// A table that the analysis did not list, by its id.
    Undeclared(&'a [u8]),
    /// A table by its place in the analysis's list.
    Declared(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RowKey<'a> {
    pub group: &'a [u8],
    pub place: Place<'a>,
    pub key: &'a [u8],
}

impl<'a> RowKey<'a> {
    /// The key of a row that has no key of its own, or the start of those of a table's rows.
    pub fn prefix(group: &'a [u8], place: Place<'a>) -> Vec<u8> {
        let (mut bytes, key) = (Vec::new(), &[]);
        Self { group, place, key }.write(&mut bytes);
        bytes
    }

    #[inline]
    pub fn write(self, out: &mut Vec<u8>) {
        write_text(out, self.group);
        let (tag, name) = match self.place {
            Place::Totals => (0, None),
            Place::Population(name) => (1, Some(name)),
            Place::Undeclared(id) => (2, Some(id)),
            Place::Declared(table) => (3 + table, None),
        };
        varint::write(out, tag as u64);
        name.inspect(|name| write_text(out, name));
        out.extend_from_slice(self.key);
    }

    #[inline]
    pub fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let group = read_text(&mut bytes)?;
        let place = match usize::try_from(varint::read(&mut bytes)?).ok()? {
            0 => Place::Totals,
            1 => Place::Population(read_text(&mut bytes)?),
            2 => Place::Undeclared(read_text(&mut bytes)?),
            tag => Place::Declared(tag - 3),
        };
        let key = bytes;
        Some(Self { group, place, key })
    }
}

/// Appends one of a group's values, or that it is absent.
pub(crate) fn write_group_value(group: &mut Vec<u8>, value: Option<&[u8]>) {
    group.push(value.is_some().into());
    value.inspect(|value| write_text(group, value));
}

/// The group that has these values.
pub(crate) fn group_key(values: &[Option<Text>]) -> Vec<u8> {
    let mut group = Vec::new();
    for value in values {
        write_group_value(&mut group, value.as_ref().map(|it| &it.0[..]));
    }
    group
}

/// A group's value for each `--by`.
pub(crate) fn group_values(mut group: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    std::iter::from_fn(move || match group.split_off_first()? {
        0 => Some(None),
        _ => read_text(&mut group).map(Some),
    })
}

#[inline]
fn write_text(out: &mut Vec<u8>, text: &[u8]) {
    varint::write(out, text.len() as u64);
    if !text.is_empty() {
        out.extend_from_slice(text);
    }
}

#[inline]
fn read_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(varint::read(bytes)?).ok()?;
    bytes.split_off(..length)
}
