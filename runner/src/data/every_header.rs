use std::rc::Rc;

use headcount_store::{Column, Shapes};

use super::Frame;
use crate::Error;
use crate::fields::Reading;

/// All the headers of a block. With thousands of rare names, a code for each record and name
/// would be mostly zeros, so each record lists only the ones that it has.
pub(crate) struct EveryHeader {
    pub reading: Reading,
    pub shapes: Rc<Shapes>,
    /// Each header's name, and its values if they are read.
    pub columns: Vec<(Vec<u8>, Option<Rc<Column>>)>,
    /// For each shape, its headers without repeats. The one with code `c` ends at `shape_ends[c]`.
    shape_headers: Vec<u32>,
    shape_ends: Vec<u32>,
    /// For each record, a code for each header of its shape. Without values, they are all 1.
    codes: Vec<u16>,
    code_starts: Vec<u32>,
}

impl EveryHeader {
    pub(super) fn read(frame: &mut Frame<'_>, reading: Reading) -> Result<Self, Error> {
        let mut every = Self {
            reading,
            shapes: frame.shapes()?,
            columns: Vec::new(),
            shape_headers: Vec::new(),
            shape_ends: vec![0],
            codes: Vec::new(),
            code_starts: Vec::new(),
        };
        let names = Vec::from_iter(frame.names().map(<[u8]>::to_vec));
        let mut header_of_column = vec![None; names.len()];
        for (number, name) in names.into_iter().enumerate() {
            // A header that only some inputs could capture would have a false share.
            let is_covered = frame.coverage.has_header(&String::from_utf8_lossy(&name));
            if is_covered && !name.starts_with(b":") {
                header_of_column[number] = Some(every.columns.len() as u32);
                let column = (reading == Reading::Value).then(|| frame.column(number));
                every.columns.push((name, column.transpose()?));
            }
        }
        every.list_headers(&header_of_column);
        match reading {
            Reading::Presence => every.codes = vec![1; every.columns.len()],
            Reading::Value => every
                .gather_codes()
                .ok_or_else(|| frame.failed(frame.block.mismatch()))?,
        }
        Ok(every)
    }

    /// A record's headers, as indexes into `columns`, and their codes. There may be more codes.
    #[inline]
    pub fn of(&self, record: usize) -> (&[u32], &[u16]) {
        let start = self.code_starts.get(record).map_or(0, |&at| at as usize);
        (
            self.headers(self.shapes.codes()[record]),
            &self.codes[start..],
        )
    }

    #[inline]
    fn headers(&self, shape: u16) -> &[u32] {
        let ends = &self.shape_ends[usize::from(shape) - 1..];
        &self.shape_headers[ends[0] as usize..ends[1] as usize]
    }

    fn list_headers(&mut self, header_of_column: &[Option<u32>]) {
        let mut last_shape = vec![0; self.columns.len()];
        for shape in 1..=self.shapes.distinct() as u16 {
            for &column in self.shapes.shape(shape) {
                if let Some(header) = header_of_column[column as usize]
                    && std::mem::replace(&mut last_shape[header as usize], shape) != shape
                {
                    self.shape_headers.push(header);
                }
            }
            self.shape_ends.push(self.shape_headers.len() as u32);
        }
    }

    fn gather_codes(&mut self) -> Option<()> {
        let columns = self.columns.iter().flat_map(|(_, column)| column);
        let mut unread = Vec::from_iter(columns.map(|column| column.codes().iter()));
        let mut codes = Vec::with_capacity(unread.iter().map(ExactSizeIterator::len).sum());
        let mut starts = Vec::with_capacity(self.shapes.codes().len());
        for &shape in self.shapes.codes() {
            starts.push(codes.len() as u32);
            for &header in self.headers(shape) {
                codes.push(*unread[header as usize].next()?);
            }
        }
        let all_used = unread.iter().all(|codes| codes.len() == 0);
        (self.codes, self.code_starts) = (codes, starts);
        all_used.then_some(())
    }
}
