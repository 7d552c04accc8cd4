//! Completes the fingerprints in a header file from release 0.1.0, which stored only digests.

use headcount_store::{
    Batch, Fact, Fingerprinter, HeaderFile, Metadata, OPENING_RECORDS, Record, Source,
};

use super::browser::{Header, Reported};
use super::scalar::integer;
use super::{dump, har};

pub(crate) fn is_missing(source: &Source) -> bool {
    matches!(&source.fingerprints[..], [only] if only.is_version_1 && only.opening.is_empty() && only.records == source.records)
}

/// The file's metadata, with missing openings worked out from its records. Those in a damaged
/// block stay missing; the damage is reported when the block is read.
pub(crate) fn metadata_with_openings(file: &HeaderFile) -> Metadata {
    let mut metadata = file.metadata().clone();
    let mut cursor = Cursor::new(file);
    let mut start = 0_u64;
    for source in &mut metadata.sources {
        if is_missing(source) {
            let mut fingerprinter = match source.format == dump::FORMAT.name {
                true => Fingerprinter::for_dump(true),
                false => Fingerprinter::default(),
            };
            let end = start.saturating_add(source.records.min(OPENING_RECORDS as u64));
            let mut opening = Batch::default();
            let copy = |number| match source.format == har::FORMAT.name {
                true => copy_what_was_sent(cursor.record(number)?, &mut opening),
                false => opening.start_copy(cursor.record(number)?).finish().ok(),
            };
            if (start..end).map(copy).all(|copied| copied.is_some()) {
                fingerprinter.update(&opening);
                source.fingerprints[0].opening = fingerprinter.finish(false).opening;
            }
        }
        start = start.saturating_add(source.records);
    }
    metadata
}

/// Release 0.1.0 kept the entries and lines of a HAR that no server sent.
fn copy_what_was_sent(record: Record<'_>, out: &mut Batch) -> Option<()> {
    let lines = Vec::from_iter(
        record
            .lines()
            .map(|line| Header::new(line.name, line.value)),
    );
    let reported = Reported {
        url: record.fact(Fact::Url)?,
        status: record.fact(Fact::Status).and_then(integer),
        version: record.fact(Fact::Version).unwrap_or_default(),
        headers: lines.into_iter(),
    };
    reported.start(out).map_or(Some(()), |mut copy| {
        record
            .facts()
            .for_each(|(fact, value)| copy.fact(fact, value));
        copy.finish().ok()
    })
}

/// Finds records by their rising numbers, and decodes only the blocks that hold them.
struct Cursor<'a> {
    file: &'a HeaderFile,
    /// The number of the record that follows each block.
    block_ends: Vec<u64>,
    decoded: Option<(usize, Batch)>,
}

impl<'a> Cursor<'a> {
    fn new(file: &'a HeaderFile) -> Self {
        let block_ends = file.block_records().scan(0, |end, records| {
            *end += records as u64;
            Some(*end)
        });
        Self {
            file,
            block_ends: block_ends.collect(),
            decoded: None,
        }
    }

    fn record(&mut self, number: u64) -> Option<Record<'_>> {
        let block = self.block_ends.partition_point(|&end| end <= number);
        let end = *self.block_ends.get(block)?;
        if self.decoded.as_ref().is_none_or(|(at, _)| *at != block) {
            let (_, batch) = self.decoded.insert((block, Batch::default()));
            self.file.read_block(block, batch).ok()?;
        }
        let (_, batch) = self.decoded.as_ref()?;
        let index = batch.len().checked_sub((end - number) as usize)?;
        batch.iter().nth(index)
    }
}
