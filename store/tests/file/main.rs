//! Records survive the header file, and damage never goes unnoticed.

mod damage;
mod round_trip;

use std::fs::File;
use std::io::Write;

use headcount_store::{Batch, Coverage, EncodedBlock, Error, HeaderFile, Metadata, Writer};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A file with a block for each batch.
fn write(batches: &[Batch]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new()).unwrap();
    for block in batches.chunks(1) {
        writer.append(&EncodedBlock::new(block)).unwrap();
    }
    writer
        .finish(Metadata::new(Coverage::everything()))
        .unwrap()
}

fn on_disk(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn read(bytes: &[u8]) -> Result<Vec<Batch>, Error> {
    let file = HeaderFile::new(on_disk(bytes))?;
    file.check_ids()?;
    batches(&file)
}

fn batches(file: &HeaderFile) -> Result<Vec<Batch>, Error> {
    let read_block = |number| {
        let mut batch = Batch::default();
        file.read_block(number, &mut batch)?;
        Ok(batch)
    };
    (0..file.block_records().len()).map(read_block).collect()
}

/// Records that differ in their URL and in one header.
fn numbered(records: usize) -> Batch {
    let mut batch = Batch::default();
    for number in 0..records {
        let url = format!("https://{}.example/{number}", number % 7);
        let mut record = batch.start(url.as_bytes(), Some(200)).unwrap();
        record.header(b"age", number.to_string().as_bytes());
        if number % 2 == 0 {
            record.header(b"vary", b"a\nb");
        }
        record.finish().unwrap();
    }
    batch
}
