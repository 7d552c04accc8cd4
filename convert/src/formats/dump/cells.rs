//! Splits a row into cells, 64 bytes at a time.
//!
//! Searching for each of 61 short cells in turn takes several times longer than making bit masks
//! of a row's quotes, backslashes and separators, and working on those.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::syntax::{CUT_SHORT, Dialect, unescape};

const LANE: usize = 64;

/// One row's cells. Its buffers are used again for the next row.
pub(super) struct Cells<'a> {
    dialect: Dialect,
    level: Level,
    row: &'a [u8],
    /// Where each cell starts, and where one more would.
    starts: Vec<u32>,
    /// These have a bit for each byte of the row.
    backslashes: Vec<u64>,
    separators: Vec<u64>,
}

impl<'a> Cells<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            level: Level::new(),
            row: &[],
            starts: vec![0],
            backslashes: Vec::new(),
            separators: Vec::new(),
        }
    }

    pub fn split(&mut self, row: &'a [u8]) -> Result<(), String> {
        dispatch!(self.level, simd => self.split_with(simd, row))
    }

    /// This is compiled for each width of vectors, with all that it inlines.
    #[inline(always)]
    fn split_with(&mut self, simd: impl Simd, row: &'a [u8]) -> Result<(), String> {
        self.row = row;
        self.starts.clear();
        self.starts.push(0);
        self.backslashes.clear();
        let (lanes, rest) = row.as_chunks();
        // A separator after the last cell makes it like the others.
        let mut last = [0; LANE];
        last[..rest.len()].copy_from_slice(rest);
        last[rest.len()] = self.dialect.separator();

        let mut scanner = Scanner::new(self.dialect);
        let mut fault = usize::MAX;
        self.separators.clear();
        for (number, lane) in lanes.iter().chain([&last]).enumerate() {
            let masks = scanner.scan(simd, lane);
            self.backslashes.push(masks.backslashes);
            if masks.faults != 0 {
                fault = number * LANE + masks.faults.trailing_zeros() as usize;
                self.separators
                    .push(masks.separators & !masks.faults & (masks.faults - 1));
                break;
            }
            self.separators.push(masks.separators);
        }
        self.list_starts();
        if fault < row.len() {
            Err(self.fault("a value is neither in quotes nor \\N"))
        } else if self.starts[self.len()] as usize != row.len() + 1 {
            Err(self.fault(CUT_SHORT))
        } else {
            Ok(())
        }
    }

    /// Writes eight at a time and drops the excess, since a loop for each separator would end
    /// where the processor cannot foresee.
    #[inline(always)]
    fn list_starts(&mut self) {
        for (mut separators, offset) in self.separators.iter().copied().zip((1..).step_by(LANE)) {
            let count = self.starts.len() + separators.count_ones() as usize;
            loop {
                self.starts.extend([(); 8].map(|()| {
                    let start = offset + separators.trailing_zeros();
                    separators &= separators.wrapping_sub(1);
                    start
                }));
                if separators == 0 {
                    break;
                }
            }
            self.starts.truncate(count);
        }
    }

    fn fault(&self, cause: &str) -> String {
        format!("{cause} (column {}, counting from 0)", self.len())
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// A cell's text with its escapes still in it. It is empty for NULL, or past the last cell.
    #[inline]
    pub fn raw(&self, column: usize) -> &'a [u8] {
        self.span(column).map_or(&[], |span| &self.row[span])
    }

    /// A cell's value, unless it is NULL. `buffer` holds it if it has escapes.
    #[inline(always)]
    pub fn value<'b>(&'b self, column: usize, buffer: &'b mut Vec<u8>) -> Option<&'b [u8]> {
        let span = self.span(column)?;
        let has_escape = self.has_backslash(&span);
        let raw = &self.row[span];
        Some(if has_escape {
            unescape(raw, buffer)
        } else {
            raw
        })
    }

    #[inline(always)]
    fn has_backslash(&self, span: &std::ops::Range<usize>) -> bool {
        // Most cells are shorter than a lane, and where they cross into the next is unpredictable.
        let first = span.start / LANE;
        let next = self.backslashes.get(first + 1).copied().unwrap_or(0);
        let bits = u128::from(next) << LANE | u128::from(self.backslashes[first]);
        let clear = ((bits >> (span.start % LANE)) as u64).trailing_zeros() as usize;
        clear < span.len()
            && (clear < LANE || memchr::memchr(b'\\', &self.row[span.clone()]).is_some())
    }

    #[inline(always)]
    fn span(&self, column: usize) -> Option<std::ops::Range<usize>> {
        let &[start, next] = self.starts.get(column..)?.first_chunk()?;
        let (start, end) = (start as usize, next as usize - 1);
        let quote = usize::from(self.dialect == Dialect::Quoted);
        (&self.row[start..end] != b"\\N").then_some(start + quote..end - quote)
    }
}

struct Masks {
    backslashes: u64,
    separators: u64,
    /// Bytes that cannot be where they are.
    faults: u64,
}

/// What the last byte of one lane means for the first of the next, as bit 0.
struct Scanner {
    dialect: Dialect,
    escaped: u64,
    in_quotes: u64,
    starts_cell: u64,
    in_null: u64,
    ends_cell: u64,
}

impl Scanner {
    fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            escaped: 0,
            in_quotes: 0,
            starts_cell: 1,
            in_null: 0,
            ends_cell: 0,
        }
    }

    #[inline(always)]
    fn scan(&mut self, simd: impl Simd, lane: &[u8; LANE]) -> Masks {
        let backslashes = positions(simd, lane, b'\\');
        let escaped = self.escaped_by(backslashes);
        let mut separators = positions(simd, lane, self.dialect.separator()) & !escaped;
        let mut faults = 0;
        if self.dialect == Dialect::Quoted {
            let quotes = positions(simd, lane, b'"') & !escaped;
            // From an opening quote up to, but without, its closing one.
            let inside = running_parity(quotes) ^ self.in_quotes.wrapping_neg();
            self.in_quotes = inside >> 63;
            separators &= !inside;
            let nulls = backslashes & !inside & !escaped;
            let letters = following(nulls, &mut self.in_null);
            let starts = quotes & inside | nulls;
            let ends = quotes & !inside | letters;
            faults = letters & !positions(simd, lane, b'N')
                | starts ^ following(separators, &mut self.starts_cell)
                | separators ^ following(ends, &mut self.ends_cell);
        }
        Masks {
            backslashes,
            separators,
            faults,
        }
    }

    /// The bytes that follow a backslash which is not itself escaped.
    #[inline]
    fn escaped_by(&mut self, backslashes: u64) -> u64 {
        let mut escaping = backslashes & !self.escaped;
        let mut pairs = escaping & escaping >> 1;
        while pairs != 0 {
            let first = pairs & pairs.wrapping_neg();
            escaping &= !(first << 1);
            pairs &= !(first | first << 1);
        }
        following(escaping, &mut self.escaped)
    }
}

#[inline(always)]
fn positions<S: Simd>(simd: S, lane: &[u8; LANE], byte: u8) -> u64 {
    let found = u8x64::from_slice(simd, lane).simd_eq(u8x64::splat(simd, byte));
    found.to_bitmask()
}

/// The positions just after these, with `carry` coming from the last lane and going to the next.
#[inline]
fn following(mask: u64, carry: &mut u64) -> u64 {
    mask << 1 | std::mem::replace(carry, mask >> 63)
}

/// Each bit says whether an odd number of the bits up to it are set.
#[inline]
fn running_parity(mask: u64) -> u64 {
    [1, 2, 4, 8, 16, 32]
        .iter()
        .fold(mask, |parity, shift| parity ^ parity << shift)
}
