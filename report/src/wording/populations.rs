//! The responses, origins or pages that a share is of.

use crate::escape::prose;
use crate::model::{Counts, Measure};
use crate::number::{counted, grouped};

/// A table's population in one measure: `origins with Cache-Control`.
pub(crate) fn population(measure: Measure, words: &str) -> String {
    let (words, plural) = (prose(words.trim_start_matches("all ")), measure.plural());
    match words.strip_prefix("responses") {
        _ if words.is_empty() => plural.into(),
        Some(rest) if rest.is_empty() || rest.starts_with(" with ") => format!("{plural}{rest}"),
        _ if measure == Measure::Responses => words.into(),
        _ => format!("{plural} with {words}"),
    }
}

/// `5,337 responses with Cache-Control`.
pub(crate) fn sized_population(size: u64, measure: Measure, words: &str) -> String {
    let population = population(measure, words);
    match population.strip_prefix(measure.plural()) {
        Some(rest) => counted(size, measure.singular()) + rest,
        None => format!("{} {population}", grouped(size)),
    }
}

/// `5,337 responses with Cache-Control, 702 origins, 68 pages`, or the `only` one of them.
pub(super) fn counts(counts: Counts, words: &str, only: Option<Measure>) -> String {
    let measures = Measure::ALL.into_iter();
    let measures = measures.filter(|&measure| only.is_none_or(|only| only == measure));
    let each = measures.enumerate().filter_map(|(at, measure)| {
        let words = if at == 0 { words } else { "" };
        Some(sized_population(measure.of(counts)?, measure, words))
    });
    Vec::from_iter(each).join(", ")
}
