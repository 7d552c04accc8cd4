//! Inputs that are header files already, and so can be scanned where they lie.

use std::cmp::Reverse;

use headcount_store::{HeaderFile, Metadata, Verdict, find_duplicates};

use crate::formats::openings;
use crate::inputs::{Input, Inputs};
use crate::recognise::is_passed_over;
use crate::summary::Summary;
use crate::{Error, Options};

/// What one header file's index says.
struct Indexed<'a> {
    input: &'a Input,
    records: u64,
    metadata: Metadata,
}

/// Says which header files to scan, and how many of the first records of each, from their indexes.
/// Duplicates and files that are no captures are left out, and `--first` is applied.
///
/// `None` means that the inputs must go through [`read`](crate::read()) instead: one is no header
/// file, only some of its records may be counted, or only its records can tell whether it is a copy.
pub fn plan_header_files(inputs: &Inputs, options: &Options) -> Result<Option<Summary>, Error> {
    if options.salvage {
        return Ok(None);
    }
    let (mut summary, mut files) = (Summary::new(inputs), Vec::new());
    for input in &inputs.files {
        if input.regular_file().is_some_and(HeaderFile::is_at) {
            let file = open(input)?;
            files.push(Indexed {
                input,
                records: file.records(),
                metadata: file.metadata().clone(),
            });
        } else if is_passed_over(input) {
            summary.metadata.not_captures.add(input.name());
        } else {
            return Ok(None);
        }
    }
    let mut sources = files.iter().flat_map(|file| &file.metadata.sources);
    if files.len() > 1 && sources.any(openings::is_missing) {
        return Ok(None);
    }
    let verdicts = judge(&files);
    let overlaps = |verdict: &Verdict| matches!(verdict, Verdict::Overlaps(_));
    if files.is_empty() || verdicts.iter().any(overlaps) {
        return Ok(None);
    }

    let names = Vec::from_iter(files.iter().map(|file| file.input.name()));
    let (mut wanted, mut is_cut) = (options.first.unwrap_or(u64::MAX), false);
    for ((mut file, verdict), name) in files.into_iter().zip(verdicts).zip(&names) {
        if let Verdict::HeldBy(holder) = verdict {
            summary.metadata.add_duplicate(name, &names[holder]);
            continue;
        }
        let records = file.records.min(wanted);
        if records < file.records {
            is_cut = true;
            if records == 0 {
                break;
            }
            file.metadata.truncate_sources(records);
        }
        wanted -= records;
        summary.add(file.input, records, file.metadata);
    }
    summary.finish(is_cut);
    Ok(Some(summary))
}

/// The verdict on each file. Of two conversions of one dump, the one made with `-o` is counted.
fn judge(files: &[Indexed<'_>]) -> Vec<Verdict> {
    let mut order = Vec::from_iter(0..files.len());
    order.sort_by_key(|&file| Reverse(files[file].metadata.coverage.other_headers));
    let metadata = order.iter().map(|&file| &files[file].metadata);
    let mut verdicts = vec![Verdict::New; files.len()];
    for (&file, verdict) in order.iter().zip(find_duplicates(&Vec::from_iter(metadata))) {
        verdicts[file] = match verdict {
            Verdict::HeldBy(holder) => Verdict::HeldBy(order[holder]),
            other => other,
        };
    }
    verdicts
}

fn open(input: &Input) -> Result<HeaderFile, Error> {
    let path = input.regular_file().expect("only such inputs are indexed");
    HeaderFile::open(path).map_err(|error| input.error(error))
}
