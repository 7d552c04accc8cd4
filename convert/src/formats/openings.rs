//! Completes the fingerprints in a header file from release 0.1.0, which stored only digests.

use headcount_store::{Batch, Fingerprinter, HeaderFile, Metadata, OPENING_RECORDS, Source};

use super::dump;

pub(crate) fn is_missing(source: &Source) -> bool {
    matches!(&source.fingerprints[..], [only] if only.opening.is_empty() && only.records == source.records)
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
            if (start..end).all(|number| cursor.copy(number, &mut opening).is_some()) {
                fingerprinter.update(&opening);
                source.fingerprints[0].opening = fingerprinter.finish(false).opening;
            }
        }
        start = start.saturating_add(source.records);
    }
    metadata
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

    fn copy(&mut self, number: u64, out: &mut Batch) -> Option<()> {
        let block = self.block_ends.partition_point(|&end| end <= number);
        let end = *self.block_ends.get(block)?;
        if self.decoded.as_ref().is_none_or(|(at, _)| *at != block) {
            let (_, batch) = self.decoded.insert((block, Batch::default()));
            self.file.read_block(block, batch).ok()?;
        }
        let (_, batch) = self.decoded.as_ref()?;
        let index = batch.len().checked_sub((end - number) as usize)?;
        out.start_copy(batch.iter().nth(index)?).finish().ok()
    }
}
