//! Zstandard (RFC 8878), and the dictionary frame that the IIPC's "Zstandard Compression for WARC
//! Files" puts first in a `.warc.zst`.

use std::io::{self, BufReader, Read};

use zstd::Decoder;

use crate::error::{OverLimit, Unreadable};
use crate::stream::{READ_BUFFER, Stream};

const MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";
/// The specification has readers accept 8 MiB.
const MAX_DICTIONARY_BYTES: usize = 32 << 20;

/// A file may also begin with a skippable frame, as those of `pzstd` do.
pub(super) fn begins(start: &[u8]) -> bool {
    start.starts_with(MAGIC) || matches!(start, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

pub(super) fn decoder<'a>(mut stream: Stream<'a>) -> io::Result<impl Read + 'a> {
    let mut dictionary = Vec::new();
    if stream.start().starts_with(DICTIONARY_MAGIC) {
        let mut head = [[0; 4]; 2];
        stream.read_exact(head.as_flattened_mut())?;
        dictionary = read_dictionary(stream.by_ref().take(u32::from_le_bytes(head[1]).into()))?;
        if dictionary.starts_with(MAGIC) {
            dictionary = read_dictionary(Decoder::new(&dictionary[..])?)?;
        }
    }
    let compressed = BufReader::with_capacity(READ_BUFFER, stream);
    Decoder::with_dictionary(compressed, &dictionary).map(Explained)
}

fn read_dictionary(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut dictionary = Vec::new();
    bytes
        .take(MAX_DICTIONARY_BYTES as u64 + 1)
        .read_to_end(&mut dictionary)?;
    match dictionary.len() > MAX_DICTIONARY_BYTES {
        true => Err(OverLimit::error(
            "the zstd dictionary",
            MAX_DICTIONARY_BYTES,
        )),
        false => Ok(dictionary),
    }
}

/// Tells the errors of a sound file from damage, and gives their remedy.
struct Explained<R>(R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::*;
        self.0.read(buffer).map_err(|error| {
            // The crate's errors carry only the library's name for their code.
            let is = |code| zstd::zstd_safe::get_error_name((code as usize).wrapping_neg()) == error.to_string();
            if is(ZSTD_error_frameParameter_windowTooLarge) {
                Unreadable::error(
                    "its zstd window is larger than the limit of 128 MiB; pipe `zstd -dc \
                     --long=31 FILE` into the input `-`",
                )
            } else if is(ZSTD_error_dictionary_wrong) {
                Unreadable::error(
                    "it needs a zstd dictionary; pipe `zstd -dc -D DICTIONARY FILE` into the input `-`",
                )
            } else {
                error
            }
        })
    }
}
