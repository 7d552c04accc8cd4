//! From the journal to the header file.

use std::path::Path;

use headcount_store::{
    Batch, EncodedBlock, Fact, Fingerprinter, MAX_BLOCK_RECORDS, Metadata, Output, Source, Writer,
};

use super::config::Config;
use super::journal::Journal;
use super::{Summary, page};
use crate::error::Error;

/// The source's format in the file's metadata.
pub(super) const FORMAT: &str = "fetch";
const BLOCK_BYTES: usize = 8 << 20;

/// Writes all of the journal's records, and counts them in `summary`.
pub(super) fn write(
    journal: &Journal,
    config: &Config,
    list: &str,
    summary: &mut Summary,
) -> Result<(), Error> {
    let failed = Error::io("write", &config.output);
    let mut writer = Writer::new(Output::create(&config.output, config.existing.replaces())?)
        .map_err(&failed)?;
    let mut metadata = Metadata::new(page::coverage());
    let mut fingerprinter = Fingerprinter::default();
    let mut append = |block: &mut Batch| {
        fingerprinter.update(block);
        writer
            .append(&EncodedBlock::new(std::slice::from_ref(block)))
            .map_err(&failed)?;
        block.clear();
        Ok::<_, Error>(())
    };
    let mut block = Batch::new(true);
    let end = journal.read(|page| {
        summary.urls += 1;
        metadata.coverage = metadata.coverage.with_cookies(page.cookies());
        for record in page.iter() {
            metadata.coverage = metadata
                .coverage
                .with(record.fact(Fact::Rank).map(|_| Fact::Rank));
            match record.fact(Fact::Error) {
                Some(word) => {
                    *summary
                        .errors
                        .entry(String::from_utf8_lossy(word).into())
                        .or_default() += 1
                }
                None => summary.responses += 1,
            }
            block
                .start_copy(record)
                .finish()
                .map_err(|error| Error::file(&journal.path, error))?;
            if block.len() == MAX_BLOCK_RECORDS || block.size() >= BLOCK_BYTES {
                append(&mut block)?;
            }
        }
        Ok(())
    })?;
    if end != journal.length()? {
        return Err(Error::file(
            &journal.path,
            format!("the journal is damaged at byte {end}"),
        ));
    }
    append(&mut block)?;
    for (reason, count) in [
        ("no http or https URL", summary.skipped.lines),
        ("no route from the fetching machine", summary.unreachable),
        ("not fetched before the run was stopped", summary.left),
    ] {
        if count > 0 {
            metadata.skip(reason, count);
        }
    }
    metadata.sources.push(Source {
        name: Path::new(list)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        format: FORMAT.into(),
        records: summary.responses + summary.errors.values().sum::<u64>(),
        is_whole: true,
        fingerprints: vec![fingerprinter.finish(true)],
    });
    Ok(writer.finish(metadata).map_err(&failed)?.commit()?)
}
