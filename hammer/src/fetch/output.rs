//! From the journal to the header file.

use std::collections::BTreeMap;
use std::path::Path;

use headcount_store::{
    Batch, EncodedBlock, Fact, Fingerprinter, MAX_BLOCK_RECORDS, Metadata, Output, Source, Writer,
};

use super::config::Config;
use super::frame::Frame;
use super::journal::Journal;
use super::page;
use super::summary::Summary;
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
    let (mut has_version, mut has_cause) = (true, true);
    let (end, is_whole) = journal.read(|frame| {
        let Frame::Page(page) = frame else {
            has_version &= !matches!(frame, Frame::VersionNotCaptured);
            return Ok(());
        };
        summary.urls += 1;
        metadata.coverage = metadata.coverage.with_cookies(page.cookies());
        for record in page.iter() {
            let rank = record.fact(Fact::Rank).map(|_| Fact::Rank);
            metadata.coverage = metadata.coverage.with(rank);
            if let Some(error) = record.fact(Fact::Error) {
                count(&mut summary.errors, error);
                let cause = record.fact(Fact::Cause);
                has_cause &= cause
                    .inspect(|cause| count(&mut summary.causes, cause))
                    .is_some();
            } else {
                summary.responses += 1;
                has_version &= record.fact(Fact::Version).is_some();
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
    if !is_whole {
        return Err(Error::file(
            &journal.path,
            format!("the journal is damaged at byte {end}"),
        ));
    }
    append(&mut block)?;
    let captured = [
        has_version.then_some(Fact::Version),
        has_cause.then_some(Fact::Cause),
    ];
    metadata.coverage = metadata.coverage.with(captured.into_iter().flatten());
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

fn count(counts: &mut BTreeMap<String, u64>, word: &[u8]) {
    *counts
        .entry(String::from_utf8_lossy(word).into())
        .or_default() += 1;
}
