use std::rc::Rc;

use headcount_store::{Damage, Shapes};

use super::Frame;
use crate::Error;
use crate::lists::Lists;

/// Which headers each record of a block has. With thousands of rare names, a code for each record
/// and name would be mostly zeros, so each record lists only the ones that it has.
pub(crate) struct EveryHeader {
    pub shapes: Rc<Shapes>,
    /// The column of each header.
    pub columns: Vec<usize>,
    /// By the code of a shape: its headers without repeats, as indexes into `columns`.
    pub headers: Lists,
    /// For each record, a code for each header of its shape. Until values are read, they are all 1.
    codes: Vec<u16>,
    code_starts: Vec<u32>,
}

impl EveryHeader {
    pub fn names(frame: &mut Frame<'_>) -> Result<Self, Error> {
        let (shapes, columns) = (frame.shapes()?, frame.header_columns());
        // By column: its header, and the last shape that has listed it.
        let mut header_of = vec![None; frame.names().len()];
        for (header, &column) in (0..).zip(&columns) {
            header_of[column] = Some((header, 0));
        }
        let mut headers = Lists::default();
        headers.end();
        for shape in 1..=shapes.distinct() as u16 {
            headers.push(shapes.shape(shape).iter().filter_map(|&column| {
                let (header, last_shape) = header_of[column as usize].as_mut()?;
                (std::mem::replace(last_shape, shape) != shape).then_some(*header)
            }));
        }
        Ok(Self {
            codes: vec![1; columns.len()],
            code_starts: Vec::new(),
            shapes,
            columns,
            headers,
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
        for &shape in &self.shapes.codes()[..frame.records] {
            self.code_starts.push(self.codes.len() as u32);
            for &header in self.headers.get(shape.into()) {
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
        let shape = self.shapes.codes()[record];
        (self.headers.get(shape.into()), &self.codes[start..])
    }
}
