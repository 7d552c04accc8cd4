use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use crate::count::{Counted, identity};
use crate::lock::lock;

const PAGE: usize = 32;
const HASH_BYTES: usize = size_of::<u128>();

/// A set of origins of any size. Their sorted hashes are in a temporary file, and only the first
/// of each page is in memory.
pub(crate) struct OriginSet {
    file: Mutex<File>,
    page_starts: Vec<u128>,
    len: usize,
}

impl OriginSet {
    /// The origins that both have counted.
    pub fn in_both(a: Counted, b: Counted) -> io::Result<Self> {
        let (mut a, mut b) = (a.into_origins()?, b.into_origins()?);
        let mut out = BufWriter::new(tempfile::tempfile()?);
        let (mut page_starts, mut len) = (Vec::new(), 0);
        let mut next_b = b.next_origin()?;
        while let Some(hash) = a.next_origin()? {
            while next_b.is_some_and(|other| other < hash) {
                next_b = b.next_origin()?;
            }
            if next_b == Some(hash) {
                if len % PAGE == 0 {
                    page_starts.push(hash);
                }
                len += 1;
                out.write_all(&hash.to_le_bytes())?;
            }
        }
        Ok(Self {
            file: Mutex::new(out.into_inner()?),
            page_starts,
            len,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, origin: &[u8]) -> io::Result<bool> {
        let hash = identity(origin);
        let pages_up_to = self.page_starts.partition_point(|&start| start <= hash);
        let Some(first) = pages_up_to.checked_sub(1).map(|page| page * PAGE) else {
            return Ok(false);
        };
        let mut page = [[0; HASH_BYTES]; PAGE];
        let page = &mut page[..PAGE.min(self.len - first)];
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start((first * HASH_BYTES) as u64))?;
        file.read_exact(page.as_flattened_mut())?;
        Ok(page.contains(&hash.to_le_bytes()))
    }
}
