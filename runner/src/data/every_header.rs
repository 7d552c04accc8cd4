use headcount_store::Damage;

use super::Frame;
use crate::Error;
use crate::combinations::gather;
use crate::fields::NameTest;
use crate::lists::{DistinctLists, Lists};

/// Which headers each record of a block has. With thousands of rare names, a code for each record
/// and name would be mostly zeros, so each record lists only the ones that it has.
pub(crate) struct EveryHeader {
    /// The column of each header.
    pub columns: Vec<usize>,
    /// Lists of headers without repeats, as indexes into `columns`.
    pub headers: Lists,
    /// For each record, the number of its list.
    pub list_of: Vec<u16>,
    /// For each record, a code for each header of its list. Until values are read, they are all 1.
    codes: Vec<u16>,
    code_starts: Vec<u32>,
}

impl EveryHeader {
    /// With a `test`, only the headers whose names pass it.
    pub fn names(frame: &mut Frame<'_>, test: Option<NameTest>) -> Result<Self, Error> {
        let (shapes, mut columns) = (frame.shapes()?, frame.header_columns());
        columns.retain(|&column| test.is_none_or(|test| test(frame.name(column))));
        // By column: its header, whether it is wanted, and the last shape that has listed it.
        let mut header_of = vec![(0, false, 0); frame.names().len()];
        for (header, &column) in (0..).zip(&columns) {
            header_of[column] = (header, true, 0);
        }
        let (mut headers, mut own) = (Lists::default(), Vec::new());
        headers.end();
        for code in 1..=shapes.distinct() as u16 {
            // Writing every header, and moving on only past those that are wanted, needs no branch.
            let (shape, mut count) = (shapes.shape(code), 0);
            own.resize(own.len().max(shape.len()), 0);
            for &column in shape {
                let (header, is_wanted, last_shape) = &mut header_of[column as usize];
                own[count] = *header;
                count += usize::from(*is_wanted & (std::mem::replace(last_shape, code) != code));
            }
            headers.push(own[..count].iter().copied());
        }
        let mut list_of = shapes.codes()[..frame.records].to_vec();
        if test.is_some() {
            let mut distinct = DistinctLists::default();
            let numbers =
                (0..headers.len()).map(|shape| distinct.intern(headers.get(shape)) as u16);
            list_of = gather(&Vec::from_iter(numbers), &list_of);
            headers = distinct.lists;
        }
        Ok(Self {
            codes: vec![1; columns.len()],
            code_starts: Vec::new(),
            columns,
            headers,
            list_of,
        })
    }

    /// Reads which value each record has for each of its headers.
    pub fn read_codes(&mut self, frame: &mut Frame<'_>) -> Result<(), Error> {
        let mut unread = Vec::new();
        for &column in &self.columns {
            let mut codes = frame.codes_at(column)?.codes;
            codes.retain(|&code| code != 0);
            unread.push(codes.into_iter());
        }
        let mismatch = || frame.failed(Damage("a column does not match the shapes").at(0));
        self.codes.clear();
        for &list in &self.list_of {
            self.code_starts.push(self.codes.len() as u32);
            for &header in self.headers.get(list.into()) {
                let code = unread[header as usize].next();
                self.codes.push(code.ok_or_else(mismatch)?);
            }
        }
        Ok(())
    }

    /// A record's headers, as indexes into `columns`, and their codes. There may be more codes.
    #[inline]
    pub fn of(&self, record: usize) -> (&[u32], &[u16]) {
        let start = self.code_starts.get(record).map_or(0, |&at| at as usize);
        (
            self.headers.get(self.list_of[record].into()),
            &self.codes[start..],
        )
    }
}
