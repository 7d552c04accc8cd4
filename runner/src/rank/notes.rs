//! What a report says of its inputs.

use headcount_convert::notes_besides_skipped;
use headcount_report::{Report, grouped};
use headcount_store::{Fact, Metadata};

use crate::plan::Scanned;

/// Adds the notes on each side, oldest first.
pub(super) fn on_sides(sides: &[&Scanned], report: &mut Report) {
    let (notes, all) = (
        &mut report.notes,
        Vec::from_iter(sides.iter().map(|it| of_one(it))),
    );
    for (number, own) in all.iter().enumerate() {
        for note in own {
            let is_common = all.iter().all(|other| other.contains(note));
            let label = match (report.trend.get(number), number) {
                _ if sides.len() == 1 => String::new(),
                (Some(_), 0) if is_common => "Each input: ".into(),
                (Some(_), _) if is_common => continue,
                (Some(name), _) => format!("{name}: "),
                (None, 0) => "Before: ".into(),
                (None, _) => "After: ".into(),
            };
            notes.push(format!("{label}{note}"));
        }
    }
    if let [old, .., new] = sides {
        notes.extend(unlike_pages(&old.metadata, &new.metadata));
    }
    let advice = sides.iter().find_map(|side| side.hints.advice());
    report.advice.extend(advice);
    if sides.iter().any(|side| side.failures > 0) {
        report
            .advice
            .push("`top :error` shows why fetches got no response.".into());
    }
}

fn of_one(side: &Scanned) -> Vec<String> {
    let mut notes = notes_besides_skipped(&side.metadata);
    if side.failures > 0 {
        notes.push(note_on_failures(side.failures));
    }
    notes.extend(side.hints.notes());
    notes
}

pub(crate) fn note_on_failures(failures: u64) -> String {
    let fetches = if failures == 1 { "fetch" } else { "fetches" };
    format!(
        "Left out {} live {fetches} that got no response.",
        grouped(failures)
    )
}

/// A note, if a page is not the same thing on both sides of a comparison.
fn unlike_pages(old: &Metadata, new: &Metadata) -> Option<String> {
    let only = |test: fn(&Metadata) -> bool| match (test(old), test(new)) {
        (true, false) => Some("earlier"),
        (false, true) => Some("later"),
        _ => None,
    };
    if let Some(side) = only(|side| !side.coverage.has(Fact::Page)) {
        return Some(format!(
            "The {side} input has no pages, so pages are not counted on either side."
        ));
    }
    let side = only(|side| side.sources.iter().any(|source| source.format == "WARC"))?;
    Some(format!(
        "Only the {side} input is from WARC, where each response is its own page and main \
         document, so pages, :main and :party do not mean the same on both sides."
    ))
}
