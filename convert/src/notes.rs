use headcount_report::grouped;
use headcount_store::{Caveat, FileList, Metadata};

/// Losses past this many are only counted in a note. `info` lists them all.
const LOSSES_NAMED: usize = 20;

/// What a reader of these records should know was left out, one sentence each.
pub fn notes(metadata: &Metadata) -> Vec<String> {
    let files = skipped_files(metadata).map(|files| format!("Skipped {files}."));
    let entries = (metadata.skipped.iter())
        .map(|(reason, &count)| format!("Skipped {}: {reason}.", grouped(count)));
    notes_around(metadata, files.into_iter().chain(entries))
}

/// The [`notes`] without those on what was skipped, for a caller that words that itself.
pub fn notes_besides_skipped(metadata: &Metadata) -> Vec<String> {
    notes_around(metadata, std::iter::empty())
}

fn notes_around(metadata: &Metadata, skipped: impl Iterator<Item = String>) -> Vec<String> {
    let mut notes = Vec::from_iter(metadata.first.map(|first| match first {
        1 => "A preview: only the first record was read.".into(),
        _ => format!(
            "A preview: only the first {} records were read.",
            grouped(first)
        ),
    }));
    if let Some(names) = name_files(&metadata.duplicates) {
        notes.push(format!("Given twice, and counted once: {names}."));
    }
    notes.extend(skipped);
    let caveats = metadata.caveats.iter();
    notes.extend(caveats.filter_map(|(&caveat, &count)| caveat_note(caveat, count, metadata)));
    for loss in metadata.losses.iter().take(LOSSES_NAMED) {
        notes.push(format!("Salvaged {loss}."));
    }
    if let Some(more @ 1..) = metadata.losses.len().checked_sub(LOSSES_NAMED) {
        notes.push(format!("Salvaged {more} more damaged inputs."));
    }
    notes
}

/// The files that were passed over, as a phrase to follow "Skipped".
pub fn skipped_files(metadata: &Metadata) -> Option<String> {
    let names = name_files(&metadata.not_captures)?;
    Some(match metadata.not_captures.count {
        1 => format!("a file that is not a capture: {names}"),
        many => format!("{} files that are not captures: {names}", grouped(many)),
    })
}

fn caveat_note(caveat: Caveat, count: u64, metadata: &Metadata) -> Option<String> {
    let subject = |one: &str, many: &str| match count {
        1 => format!("1 {one}"),
        _ => format!("{} {many}", grouped(count)),
    };
    Some(match caveat {
        Caveat::NoMainDocument => format!(
            "{} no main document, and so no :party.",
            subject("page has", "pages have")
        ),
        // Where no input has cookies, asking for them is an error that says more.
        Caveat::CookiesRemoved if metadata.coverage.set_cookie => format!(
            "{} to have been saved without cookie headers, so cookies may be undercounted.",
            subject("HAR seems", "HARs seem")
        ),
        Caveat::CodingUnknown => format!(
            "{} stored decoded without Content-Encoding, so the coding is unknown.",
            subject("response was", "responses were")
        ),
        Caveat::RepeatsLost => format!(
            "{} from WAT files older than CC-MAIN-2024-51, which keep only the last \
             line of a repeated header.",
            subject("response is", "responses are")
        ),
        Caveat::UrlUnknown => format!(
            "{} no URL, since curl does not save it; https://unknown-….invalid/ stands in, so what \
             depends on the scheme or the host may be wrong.",
            subject("response has", "responses have")
        ),
        _ => return None,
    })
}

/// The names in a list, and how many more files it has. `None` if it is empty.
pub(crate) fn name_files(files: &FileList) -> Option<String> {
    let names = Vec::from_iter(files.names.iter().map(String::as_str)).join(", ");
    match files.count.saturating_sub(files.names.len() as u64) {
        _ if names.is_empty() => None,
        0 => Some(names),
        more => Some(format!("{names}, and {} more", grouped(more))),
    }
}
