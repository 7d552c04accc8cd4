//! Both decoders agree with flate2's own reader of members, on sound and on damaged files.

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use headcount_store::gzip::{Decoder, ParallelDecoder};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

fn content(mut decoder: impl Read) -> Option<Vec<u8>> {
    let mut content = Vec::new();
    decoder.read_to_end(&mut content).ok().map(|_| content)
}

/// A member of some bytes that are repeated, at any level of compression.
fn member() -> impl Strategy<Value = Vec<u8>> {
    let bytes = prop::collection::vec(any::<u8>(), 0..300);
    (bytes, 1..600_usize, 0..10_u32).prop_map(|(bytes, times, level)| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(level));
        encoder.write_all(&bytes.repeat(times)).unwrap();
        encoder.finish().unwrap()
    })
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn decoders_agree(
        members in prop::collection::vec(member(), 1..30),
        flip in any::<Option<(Index, u8)>>(),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let mut file = members.concat();
        if let Some((at, bits)) = flip {
            *at.get_mut(&mut file) ^= bits;
        }
        if let Some(at) = cut {
            file.truncate(at.index(file.len()) + 1);
        }
        let expected = content(MultiGzDecoder::new(&file[..]));
        let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
        prop_assert!(content(Decoder::new(&file[..])) == expected);
        prop_assert!(content(ParallelDecoder::new(&file[..], pool)) == expected);
    }
}
