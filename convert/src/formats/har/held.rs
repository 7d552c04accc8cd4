//! Records that cannot be handed on yet. Past a few megabytes they wait in a temporary file.

use std::collections::BTreeMap;
use std::fs::File;

use headcount_store::{Batch, EncodedBlock, HeaderFile, Metadata, Writer};

use crate::error::Stop;

const BYTES_IN_MEMORY: usize = 4 << 20;

pub(super) struct Held {
    batch: Batch,
    spilled: Option<Writer<File>>,
    spilled_skips: BTreeMap<&'static str, u64>,
}

impl Held {
    /// Secrets are redacted before they are held, unless `keep_secrets` is set.
    pub fn new(keep_secrets: bool) -> Self {
        Self {
            batch: Batch::new(keep_secrets),
            spilled: None,
            spilled_skips: BTreeMap::new(),
        }
    }

    /// The batch for the next record.
    pub fn batch(&mut self) -> &mut Batch {
        &mut self.batch
    }

    /// Whether it is time to drain or spill.
    pub fn is_full(&self) -> bool {
        self.batch.size() >= BYTES_IN_MEMORY
    }

    /// Gives all that is held to `take`, in order.
    pub fn drain(&mut self, mut take: impl FnMut(&Batch) -> Result<(), Stop>) -> Result<(), Stop> {
        let mut earlier = Batch::new(true);
        if let Some(writer) = self.spilled.take() {
            let file = HeaderFile::new(writer.finish(Metadata::default())?)?;
            for number in 0..file.block_records().len() {
                file.read_block(number, &mut earlier)?;
                take(&earlier)?;
                earlier.clear();
            }
        }
        for (reason, count) in std::mem::take(&mut self.spilled_skips) {
            earlier.skip(reason);
            (0..count).try_for_each(|_| take(&earlier))?;
            earlier.clear();
        }
        let taken = take(&self.batch);
        self.batch.clear();
        taken
    }

    /// Moves what is in memory to the temporary file.
    pub fn spill(&mut self) -> Result<(), Stop> {
        for reason in self.batch.skipped() {
            *self.spilled_skips.entry(reason).or_default() += 1;
        }
        if !self.batch.is_empty() {
            let writer = match &mut self.spilled {
                Some(writer) => writer,
                none => none.insert(Writer::new(tempfile::tempfile()?)?),
            };
            writer.append(&EncodedBlock::new(std::slice::from_ref(&self.batch)))?;
        }
        self.batch.clear();
        Ok(())
    }
}
