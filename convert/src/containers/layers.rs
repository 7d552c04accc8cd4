//! Removes the compression and the text encoding from a file's bytes.

use std::io::{self, BufReader};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use headcount_store::{HeaderFile, gzip};
use rayon::ThreadPool;

use super::budget::Budget;
use super::zstd;
use crate::stream::{READ_BUFFER, Stream};

/// A compressed file is sometimes compressed again on its way.
const MAX_COMPRESSION_LAYERS: usize = 2;

/// The content of a file. With a `pool`, a file of many gzip members is inflated on it.
pub(crate) fn unwrap<'a>(
    mut stream: Stream<'a>,
    budget: &'a Budget,
    is_in_archive: bool,
    pool: Option<&Arc<ThreadPool>>,
) -> io::Result<Stream<'a>> {
    let parallel = |stream, pool| gzip::ParallelDecoder::new(stream, Arc::clone(pool));
    let serial = |stream| gzip::Decoder::new(BufReader::with_capacity(READ_BUFFER, stream));
    for _ in 0..MAX_COMPRESSION_LAYERS {
        let start = stream.start();
        if gzip::begins(start) && !HeaderFile::begins(start) {
            // One layer of gzip expands at most 1,032 times, so it needs no limit of its own.
            let is_metered = is_in_archive || stream.was_compressed;
            let pool = pool.filter(|_| !stream.is_short() && gzip::has_small_members(start));
            stream = match (pool, is_metered) {
                (Some(pool), false) => Stream::of_members(parallel(stream, pool)),
                (Some(pool), true) => Stream::new(budget.meter(parallel(stream, pool))),
                (None, false) => Stream::new(serial(stream)),
                (None, true) => Stream::new(budget.meter(serial(stream))),
            };
        } else if zstd::begins(start) {
            stream = Stream::new(budget.meter(zstd::decoder(stream)?));
        } else {
            break;
        }
        stream.was_compressed = true;
    }
    // Windows PowerShell's `>` and Notepad write UTF-16, with a byte order mark.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = stream.start() {
        let was_compressed = stream.was_compressed;
        stream = Stream::new(
            DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(stream),
        );
        stream.was_compressed = was_compressed;
    }
    Ok(stream)
}
