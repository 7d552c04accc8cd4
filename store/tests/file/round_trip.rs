use std::io::Read;

use headcount_store::{Batch, Fact, Line, MAGIC, MAX_BLOCK_RECORDS, MAX_RECORD_BYTES, ValueHash};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{numbered, read, seeded, write};

fn bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(prop::sample::select(&b"abA: \t\r\n\0\xff"[..]), 0..most)
}

fn batch() -> impl Strategy<Value = Batch> {
    let facts = vec((prop::sample::select(&Fact::ALL[..]), bytes(4)), 0..4);
    let lines = vec((bytes(3), bytes(6), any::<bool>()), 0..8);
    vec((bytes(8), facts, lines), 1..40).prop_map(|records| {
        let mut batch = Batch::default();
        for (path, facts, lines) in &records {
            let url = [b"http://a.example/", &path[..]].concat();
            let mut record = batch.start(&url, None).unwrap();
            for (name, value, truncated) in lines {
                let truncated = *truncated;
                record.line(Line {
                    name,
                    value,
                    truncated,
                });
            }
            for (fact, value) in facts {
                record.fact(*fact, value);
            }
            record.finish().unwrap();
        }
        batch
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_records_survive(batches in vec(batch(), 0..3)) {
        prop_assert_eq!(read(&write(&batches)).unwrap(), batches);
    }
}

#[test]
fn given_hashes_change_nothing_when_records_are_dropped_or_split_off() {
    let [plain, hashed] = [false, true].map(|gives_hashes| {
        let (mut batch, mut random) = (Batch::default(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let mut record = batch.start(b"http://a.example/", None).unwrap();
            let value = [random.u8(b'a'..=b'z')];
            match ValueHash::of(&value).filter(|_| random.bool() & gives_hashes) {
                Some(hash) => record.hashed_header(b"age", None, &value, hash),
                None => record.header(b"age", &value),
            }
            if random.bool() {
                record.finish().unwrap();
            }
        }
        let rest = batch.split_off(700);
        write(&[batch, rest])
    });
    assert!(plain == hashed);
}

#[test]
fn blocks_at_the_edges_of_code_widths_survive() {
    let batches = [255, 256, 257, MAX_BLOCK_RECORDS].map(numbered);
    assert!(read(&write(&batches)).unwrap() == batches);
}

#[test]
fn thousands_of_rare_names_survive_and_stay_small() {
    let mut batch = Batch::default();
    for number in 0..5000 {
        let mut record = batch.start(b"http://a.example/", None).unwrap();
        record.header(format!("x-{number}").as_bytes(), b"1");
        record.finish().unwrap();
    }
    let batches = [batch];
    let file = write(&batches);
    assert!(file.len() < 5000 * 10, "{} bytes", file.len());
    assert!(read(&file).unwrap() == batches);
}

#[test]
fn another_gzip_reader_accepts_the_file() {
    let (file, mut unzipped) = (write(&[numbered(3000), numbered(2)]), Vec::new());
    let mut decoder = flate2::read::MultiGzDecoder::new(&file[..]);
    decoder.read_to_end(&mut unzipped).unwrap();
    assert!(unzipped.starts_with(MAGIC));
}

#[test]
fn a_record_past_the_limit_is_refused_and_leaves_nothing() {
    let mut batch = numbered(1);
    let mut record = batch.start(b"http://a.example/", None).unwrap();
    record.header(b"x", &vec![b'x'; MAX_RECORD_BYTES]);
    assert!(record.finish().is_err());
    assert_eq!(batch, numbered(1));
}
