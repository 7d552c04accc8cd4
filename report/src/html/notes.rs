//! A report's notes. Skipped records are routine, so they share one quiet line.

use std::io::{self, Write};

use super::markup::Escaped;
use crate::escape::prose;
use crate::format::Out;
use crate::wording::file_name;

pub(super) fn write(notes: &[String], out: &mut Out) -> io::Result<()> {
    let mut skipped = Vec::new();
    for note in notes {
        if let Some(parts) = split_after("Skipped ", note) {
            skipped.push(parts);
            continue;
        }
        let note = without_folder(note);
        writeln!(out, r#"<p class="note">{}</p>"#, Escaped(&prose(&note)))?;
    }
    if skipped.is_empty() {
        return Ok(());
    }
    let sides = skipped.chunk_by(|a, b| a.0 == b.0).map(|side| {
        let reasons = Vec::from_iter(side.iter().map(|(_, rest)| rest.trim_end_matches('.')));
        format!("{}{}.", side[0].0, reasons.join("; "))
    });
    let line = Vec::from_iter(sides).join(" ");
    writeln!(out, r#"<p class="quiet">{}</p>"#, Escaped(&prose(&line)))
}

/// Splits a note that opens with `verb`, or does so after its side of a comparison.
fn split_after<'a>(verb: &str, note: &'a str) -> Option<(&'a str, &'a str)> {
    let mut sides = ["", "Before: ", "After: "].into_iter();
    let rest = sides.find_map(|side| note.strip_prefix(side)?.strip_prefix(verb))?;
    Some(note.split_at(note.len() - rest.len()))
}

/// A note on a damaged input begins with its path, which a published page must not show.
fn without_folder(note: &str) -> String {
    let Some((opening, rest)) = split_after("Salvaged ", note) else {
        return note.into();
    };
    let (path, loss) = rest.split_at(rest.find(": ").unwrap_or(rest.len()));
    format!("{opening}{}{loss}", file_name(path))
}
