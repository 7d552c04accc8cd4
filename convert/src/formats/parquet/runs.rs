//! Parquet's hybrid of run-length encoding and bit-packing, which holds levels and dictionary
//! indices.

use bytes::Bytes;
use headcount_store::varint;
use parquet::errors::Result;

use super::limits::{ends_early, refuse};

/// Numbers of `width` bits. A few bytes can stand for billions, so they are decoded on demand.
#[derive(Default)]
pub(super) struct Runs {
    bytes: Bytes,
    width: usize,
    /// Where the header of the next run is.
    next_run: usize,
    /// How many numbers the current run has left.
    left: usize,
    /// Their value, unless the run is bit-packed.
    repeated: Option<u32>,
    /// Where the next bit-packed number is, in bits.
    bit: usize,
}

impl Runs {
    pub fn new(bytes: Bytes, width: usize) -> Result<Self> {
        match width {
            ..=32 => Ok(Self {
                bytes,
                width,
                ..Self::default()
            }),
            _ => refuse("a page has numbers of more than 32 bits"),
        }
    }

    /// One bit-packed run with no header, which is how the `parquet` crate reads the deprecated
    /// encoding of levels.
    pub fn bit_packed(bytes: Bytes, width: usize, count: usize) -> Result<Self> {
        Ok(Self {
            next_run: bytes.len(),
            left: count,
            ..Self::new(bytes, width)?
        })
    }

    /// Fills `out` with the next numbers.
    pub fn read(&mut self, mut out: &mut [u32]) -> Result<()> {
        while !out.is_empty() {
            if self.left == 0 {
                self.start_run().ok_or_else(ends_early)?;
            }
            let part;
            (part, out) = out.split_at_mut(self.left.min(out.len()));
            self.left -= part.len();
            match self.repeated {
                Some(number) => part.fill(number),
                None => self.unpack(part)?,
            }
        }
        Ok(())
    }

    fn start_run(&mut self) -> Option<()> {
        let mut rest = self.bytes.get(self.next_run..)?;
        let header = varint::read(&mut rest)?;
        let count = u32::try_from(header >> 1).ok()? as usize;
        let start = self.bytes.len() - rest.len();
        if header & 1 == 0 {
            let number = rest.get(..self.width.div_ceil(8))?;
            self.next_run = start + number.len();
            (self.left, self.repeated) = (count, Some(little_endian(number) as u32));
        } else {
            self.next_run = start.checked_add(count.checked_mul(self.width)?)?;
            (self.left, self.repeated, self.bit) = (count.checked_mul(8)?, None, 8 * start);
        }
        Some(())
    }

    #[inline]
    fn unpack(&mut self, out: &mut [u32]) -> Result<()> {
        let (bytes, width, mut bit) = (&self.bytes[..], self.width, self.bit);
        self.bit += out.len() * width;
        // Some writers leave out the padding of the last run, so only what is read must be there.
        if self.bit.div_ceil(8) > bytes.len() {
            return Err(ends_early());
        }
        let mask = (1 << width) - 1;
        for number in out {
            let word = match bytes
                .get(bit / 8..bit / 8 + 8)
                .and_then(<[u8]>::first_chunk)
            {
                Some(word) => u64::from_le_bytes(*word),
                None => little_endian(&bytes[bit / 8..]),
            };
            *number = (word >> (bit % 8) & mask) as u32;
            bit += width;
        }
        Ok(())
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    let bytes = bytes.iter().rev();
    bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_run_are_read_in_any_steps() {
        // 0 to 7 in three bits each, from the lowest bit up, and then five times 6.
        let bytes = Bytes::from_static(&[3, 0b1000_1000, 0b1100_0110, 0b1111_1010, 10, 6]);
        for step in 1..14 {
            let (mut runs, mut numbers) = (Runs::new(bytes.clone(), 3).unwrap(), [0; 13]);
            for part in numbers.chunks_mut(step) {
                runs.read(part).unwrap();
            }
            assert_eq!(numbers, [0, 1, 2, 3, 4, 5, 6, 7, 6, 6, 6, 6, 6]);
            assert!(runs.read(&mut [0]).is_err());
        }
        let mut cut_short = Runs::new(bytes.slice(..3), 3).unwrap();
        assert!(cut_short.read(&mut [0; 5]).is_ok() && cut_short.read(&mut [0]).is_err());
    }
}
