//! Splits a row into cells, 64 bytes at a time.
//!
//! Searching for each of 61 short cells in turn takes several times longer than making bit masks
//! of a row's quotes, backslashes and separators, and working on those.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u64x8};

use super::syntax::{CUT_SHORT, Dialect, unescape};

const LANE: usize = 64;
/// The masks of this many lanes fill a vector.
const GROUP: usize = 8;

/// One row's cells. Its buffers are used again for the next row.
pub(super) struct Cells<'a> {
    dialect: Dialect,
    level: Level,
    row: &'a [u8],
    /// Where each cell starts, and where one more would.
    starts: Vec<u32>,
    masks: Vec<Masks>,
}

impl<'a> Cells<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            level: Level::new(),
            row: &[],
            starts: vec![0],
            masks: Vec::new(),
        }
    }

    pub fn split(&mut self, row: &'a [u8]) -> Result<(), String> {
        dispatch!(self.level, simd => self.split_with(simd, row))
    }

    /// This is compiled for each width of vectors, with all that it inlines.
    #[inline(always)]
    fn split_with(&mut self, simd: impl Simd, row: &'a [u8]) -> Result<(), String> {
        self.row = row;
        let (lanes, rest) = row.as_chunks();
        // A separator after the last cell makes it like the others.
        let mut last = [0; LANE];
        last[..rest.len()].copy_from_slice(rest);
        last[rest.len()] = self.dialect.separator();

        self.masks.clear();
        self.masks.resize(lanes.len() / GROUP + 1, Masks::default());
        let mut scanner = Scanner::new(self.dialect);
        for (number, lane) in lanes.iter().enumerate() {
            scanner.scan(simd, lane, number, &mut self.masks);
        }
        scanner.scan(simd, &last, lanes.len(), &mut self.masks);
        if self.dialect == Dialect::Quoted {
            apply_quotes(simd, &mut self.masks);
        }
        let fault = self.list_starts(lanes.len() + 1);
        if fault.is_some_and(|at| at < row.len()) {
            Err(self.fault("a value is neither in quotes nor \\N"))
        } else if self.starts[self.len()] as usize != row.len() + 1 {
            Err(self.fault(CUT_SHORT))
        } else {
            Ok(())
        }
    }

    /// Lists the cells that start before the first fault, and gives that fault's offset.
    #[inline(always)]
    fn list_starts(&mut self, lanes: usize) -> Option<usize> {
        self.starts.clear();
        self.starts.push(0);
        for number in 0..lanes {
            let (masks, at) = (&self.masks[number / GROUP], number % GROUP);
            let faults = masks.faults[at];
            let mut separators = masks.separators[at] & !faults & faults.wrapping_sub(1);
            let count = self.starts.len() + separators.count_ones() as usize;
            // This writes eight at a time and drops the excess, since a loop for each separator
            // would end where the processor cannot foresee.
            loop {
                self.starts.extend([(); 8].map(|()| {
                    let start = (number * LANE + 1) as u32 + separators.trailing_zeros();
                    separators &= separators.wrapping_sub(1);
                    start
                }));
                if separators == 0 {
                    break;
                }
            }
            self.starts.truncate(count);
            if faults != 0 {
                return Some(number * LANE + faults.trailing_zeros() as usize);
            }
        }
        None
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
        let of = |lane: usize| {
            self.masks
                .get(lane / GROUP)
                .map_or(0, |it| it.backslashes[lane % GROUP])
        };
        let bits = u128::from(of(first + 1)) << LANE | u128::from(of(first));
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

/// For each lane of a group, a bit for each byte. An escaped byte is no backslash, quote or separator.
#[derive(Clone, Copy, Default)]
struct Masks {
    backslashes: [u64; GROUP],
    separators: [u64; GROUP],
    /// Bit 0 is flipped if the lane begins inside quotes, so that each lane can be read alone.
    quotes: [u64; GROUP],
    /// Each `N`.
    letters: [u64; GROUP],
    /// Bytes that cannot be where they are.
    faults: [u64; GROUP],
}

/// Makes the masks of a row's lanes, in order.
struct Scanner {
    separator: u8,
    /// These are 1 if they hold for the first byte of the next lane.
    escaped: u64,
    in_quotes: u64,
}

impl Scanner {
    fn new(dialect: Dialect) -> Self {
        Self {
            separator: dialect.separator(),
            escaped: 0,
            in_quotes: 0,
        }
    }

    #[inline(always)]
    fn scan(&mut self, simd: impl Simd, lane: &[u8; LANE], number: usize, masks: &mut [Masks]) {
        let backslashes = positions(simd, lane, b'\\');
        let escaped = self.escaped_by(backslashes);
        let quotes = (positions(simd, lane, b'"') & !escaped) ^ self.in_quotes;
        self.in_quotes = u64::from(quotes.count_ones() % 2);
        let (masks, at) = (&mut masks[number / GROUP], number % GROUP);
        masks.backslashes[at] = backslashes & !escaped;
        masks.separators[at] = positions(simd, lane, self.separator) & !escaped;
        masks.quotes[at] = quotes;
        masks.letters[at] = positions(simd, lane, b'N');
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
        escaping << 1 | std::mem::replace(&mut self.escaped, escaping >> 63)
    }
}

#[inline(always)]
fn positions<S: Simd>(simd: S, lane: &[u8; LANE], byte: u8) -> u64 {
    let found = u8x64::from_slice(simd, lane).simd_eq(u8x64::splat(simd, byte));
    found.to_bitmask()
}

/// Drops the separators that are inside quotes, and finds the faults.
#[inline(always)]
fn apply_quotes<S: Simd>(simd: S, row: &mut [Masks]) {
    let [mut last_inside, mut last_nulls, mut last_ends] = [u64x8::splat(simd, 0); _];
    // The first cell starts as if it followed a separator.
    let mut last_separators = u64x8::splat(simd, u64::MAX);
    for masks in row {
        // A byte is inside if the quotes up to and including it are odd in number.
        let mut inside = u64x8::from_slice(simd, &masks.quotes);
        for shift in [1, 2, 4, 8, 16, 32] {
            inside ^= inside << shift;
        }
        let separators = u64x8::from_slice(simd, &masks.separators) & !inside;
        let nulls = u64x8::from_slice(simd, &masks.backslashes) & !inside;
        let was_inside = following(inside, &mut last_inside);
        let after_nulls = following(nulls, &mut last_nulls);
        let starts = inside & !was_inside | nulls;
        let ends = was_inside & !inside | after_nulls;
        let faults = after_nulls & !u64x8::from_slice(simd, &masks.letters)
            | starts ^ following(separators, &mut last_separators)
            | separators ^ following(ends, &mut last_ends);
        (masks.separators, masks.faults) = (separators.into(), faults.into());
    }
}

/// The positions just after these. `last` holds the group before, and is then set to this one.
#[inline(always)]
fn following<S: Simd>(group: u64x8<S>, last: &mut u64x8<S>) -> u64x8<S> {
    let lanes_before = std::mem::replace(last, group).slide::<{ GROUP - 1 }>(group);
    group << 1 | lanes_before >> 63
}
