use std::collections::HashMap;

use headcount_report::grouped;
use headcount_store::Metadata;

/// Losses past this many are only counted in a note. `info` lists them all.
const LOSSES_NAMED: usize = 20;

/// What a reader of these records should know was left out, one sentence each.
pub fn notes(metadata: &Metadata) -> Vec<String> {
    let first = metadata.first.map(grouped);
    let mut notes =
        Vec::from_iter(first.map(|first| {
            format!("A preview: only the first {first} records were read (--first).")
        }));
    let mut sources = HashMap::new();
    let mut repeats = metadata.sources.iter().filter_map(|source| {
        let earlier = sources.insert(source.digest, &source.name)?;
        Some((earlier, &source.name))
    });
    if let Some((earlier, later)) = repeats.next() {
        let others = match repeats.count() {
            0 => String::new(),
            more => format!(", as do {more} more inputs"),
        };
        notes.push(format!(
            "Counted twice: {later} holds the same records as {earlier}{others}. A folder may \
             hold both a source and its conversion."
        ));
    }
    for (reason, &count) in &metadata.skipped {
        notes.push(format!("Skipped {}: {reason}.", grouped(count)));
    }
    for loss in metadata.losses.iter().take(LOSSES_NAMED) {
        notes.push(format!("Salvaged {loss}."));
    }
    if let Some(more @ 1..) = metadata.losses.len().checked_sub(LOSSES_NAMED) {
        notes.push(format!("Salvaged {more} more damaged inputs."));
    }
    notes
}
