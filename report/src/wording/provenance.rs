//! What a report was counted from: its inputs, filters, totals and notes.

use std::collections::BTreeMap;

use super::Entry;
use super::populations::counts;
use crate::escape::prose;
use crate::model::{Counts, Input, Report, Table};
use crate::number::{counted, grouped};
use crate::phrase::Phrase;

const NAMED_INPUTS: usize = 3;
/// The reason that `convert` and `export` store for what their filter drops. Programs read it as a
/// key, but it names a flag, which means nothing to the reader of a published page.
pub const FILTERED_OUT: &str = "did not match --where";

/// How a format names an input.
pub(crate) type Naming = fn(&str) -> &str;

pub(crate) fn whole_path(path: &str) -> &str {
    path
}

pub(crate) fn file_name(path: &str) -> &str {
    let mut parts = path.rsplit(['/', '\\']);
    parts.find(|part| !part.is_empty()).unwrap_or(path)
}

/// A note on a damaged input gives its path, whose folder a published page must not show.
pub(crate) fn without_folder(note: &str) -> String {
    let Some((side, rest)) = note.split_once("Salvaged ") else {
        return note.into();
    };
    let (path, loss) = rest.split_at(rest.find(": ").unwrap_or(rest.len()));
    format!("{side}Salvaged {}{loss}", file_name(path))
}

/// What one side of a report was counted from.
pub(crate) struct Source<'a> {
    /// Empty outside a comparison.
    pub name: &'a str,
    pub inputs: &'a [Input],
    pub skipped: &'a BTreeMap<String, u64>,
    pub skipped_files: Option<&'a str>,
    pub totals: Counts,
}

/// Oldest first.
pub(crate) fn sources(report: &Report) -> Vec<Source<'_>> {
    let name = |at: usize| match (report.trend.get(at), at) {
        (Some(name), _) => name.as_str(),
        (None, _) if report.earlier.is_empty() => "",
        (None, 0) => "Before",
        (None, _) => "After",
    };
    let earlier = report.earlier.iter().enumerate().map(|(at, side)| Source {
        name: name(at),
        inputs: &side.inputs,
        skipped: &side.skipped,
        skipped_files: side.skipped_files.as_deref(),
        totals: side.totals,
    });
    let latest = Source {
        name: name(report.earlier.len()),
        inputs: &report.inputs,
        skipped: &report.skipped,
        skipped_files: report.skipped_files.as_deref(),
        totals: report.totals,
    };
    earlier.chain([latest]).collect()
}

/// The name of a side in a heading. Empty outside a comparison.
pub(crate) fn side<'a>(report: &'a Report, table: &Table, side: usize) -> Phrase<'a> {
    match (report.trend.get(side), side) {
        (Some(name), _) => prose(name).into(),
        (None, _) if !table.is_comparison() => Phrase::default(),
        (None, 0) => "before".into(),
        (None, _) => "after".into(),
    }
}

/// Where the figures came from.
pub(crate) fn provenance(report: &Report, naming: Naming) -> Vec<Entry<'_>> {
    let mut entries = Vec::from_iter(sources(report).into_iter().map(|source| {
        let name = Some(source.name).filter(|name| !name.is_empty());
        (
            prose(name.unwrap_or("Input")),
            inputs(source.inputs, naming),
        )
    }));
    if !report.filters.is_empty() {
        entries.push(("Where".into(), filters(report)));
    }
    if !report.by.is_empty() {
        let mut by = by(report);
        if !report.cumulative.is_empty() {
            by.words(" (cumulative: a group includes those below it)");
        }
        entries.push(("By".into(), by));
    }
    entries
}

/// What passed the filters.
pub(crate) fn totals(report: &Report) -> String {
    let sides = sources(report).into_iter().map(|source| {
        let counts = counts(source.totals, "", None);
        match source.name {
            "" => counts,
            name if report.trend.is_empty() => format!("{counts} {}", name.to_lowercase()),
            name => format!("{counts} in {}", prose(name)),
        }
    });
    Vec::from_iter(sides).join("; ")
}

/// The entries and the `files` that were skipped, if any, as one sentence.
pub fn skipped_sentence(entries: &BTreeMap<String, u64>, files: Option<&str>) -> Option<String> {
    let entries = skipped_entries(entries);
    let parts = Vec::from_iter(entries.as_deref().into_iter().chain(files));
    (!parts.is_empty()).then(|| format!("Skipped {}.", parts.join("; and ")))
}

/// Their number and the reasons, with the commonest first.
fn skipped_entries(skipped: &BTreeMap<String, u64>) -> Option<String> {
    let total = skipped.values().copied().reduce(u64::saturating_add)?;
    let mut reasons = Vec::from_iter(skipped);
    reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let each = reasons.iter().map(|(reason, count)| {
        let reason = match reason.as_str() {
            FILTERED_OUT => "filtered out when the input was made",
            other => other,
        };
        match reasons.len() {
            1 => reason.to_owned(),
            _ => format!("{reason} ({})", grouped(**count)),
        }
    });
    let each = Vec::from_iter(each).join("; ");
    Some(format!("{}: {each}", grouped(total)))
}

/// Whether the input holds only what an earlier filter kept.
pub(crate) fn was_filtered(skipped: &BTreeMap<String, u64>) -> bool {
    skipped.contains_key(FILTERED_OUT)
}

/// One sentence for each side that skipped anything.
pub(crate) fn skipped(report: &Report) -> impl Iterator<Item = String> {
    sources(report).into_iter().filter_map(|source| {
        let sentence = skipped_sentence(source.skipped, source.skipped_files)?;
        Some(match source.name {
            "" => sentence,
            name => format!("{name}: {sentence}"),
        })
    })
}

/// The report's notes and then what was skipped. They may still hold control characters.
pub fn notes(report: &Report) -> Vec<String> {
    report
        .notes
        .iter()
        .cloned()
        .chain(skipped(report))
        .collect()
}

pub(crate) fn by(report: &Report) -> Phrase<'_> {
    Phrase::list(&report.by, ", ", |phrase, by| phrase.value(prose(by)))
}

pub(crate) fn filters(report: &Report) -> Phrase<'_> {
    Phrase::list(&report.filters, " and ", |phrase, filter| {
        phrase.value(prose(filter))
    })
}

pub(crate) fn file_names(inputs: &[Input], naming: Naming) -> Phrase<'_> {
    let named = inputs.iter().take(NAMED_INPUTS);
    let mut phrase = Phrase::list(named, ", ", |phrase, input| {
        phrase.value(prose(naming(&input.path)))
    });
    match inputs.len() {
        0 => phrase.words("no files"),
        files if files > NAMED_INPUTS => {
            phrase.words(format!(
                " and {}",
                counted((files - NAMED_INPUTS) as u64, "more file")
            ));
        }
        _ => {}
    }
    phrase
}

/// [`file_names`], and the records in them.
pub(crate) fn inputs(inputs: &[Input], naming: Naming) -> Phrase<'_> {
    let mut phrase = file_names(inputs, naming);
    let records = inputs
        .iter()
        .map(|input| input.records)
        .fold(0, u64::saturating_add);
    phrase.words(format!(" ({})", counted(records, "record")));
    phrase
}
