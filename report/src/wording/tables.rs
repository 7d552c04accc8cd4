//! What is said of a table and its rows.

use super::Entry;
use super::populations::{counts, population};
use super::provenance::was_filtered;
use super::values::{ABSENT, brief, key, shown};
use crate::escape::prose;
use crate::model::{Measure, Report, Row, Sample, Table, Text};
use crate::number::{Amount, Share, counted, grouped};
use crate::outline::Topic;
use crate::phrase::Phrase;

pub(crate) const POINTS: &str = " Changes are in percentage points.";
/// The label of the line that gives each column's denominator.
pub(crate) const FOOTER: &str = "out of";
const GROUP_CHARS: usize = 60;
/// The most samples of a row, where they cannot be folded away.
pub(crate) const UNFOLDED_SAMPLES: usize = 5;

/// What is said in place of a table without rows.
pub(crate) fn none(table: &Table) -> String {
    let only = table.per.or(Some(Measure::Responses));
    let of = |of| counts(of, &table.population, only);
    match &table.earlier[..] {
        [] if table.of.responses == 0 && table.per.is_none() => {
            let population = population(Measure::Responses, &table.population);
            format!("there are no {population}.")
        }
        [] => format!("none of {}.", of(table.of)),
        [before] => {
            let after = counts(table.of, "", only);
            format!("none of {} before, or of {after} after.", of(before.counts))
        }
        _ => "none in any input.".into(),
    }
}

/// [`none`], for a topic that needs no more than that one line.
pub(crate) fn empty_topic(report: &Report, topic: &Topic) -> Option<String> {
    topic.is_empty().then(|| match report.by.is_empty() {
        true => none(topic.first()),
        false => "none in any group.".into(),
    })
}

/// The sentence that gives a table's denominator.
pub(crate) fn denominator(report: &Report, table: &Table) -> String {
    let of = |of| counts(of, &table.population, table.per);
    if let Some(before) = table.earlier.first() {
        let (before, after) = (of(before.counts), counts(table.of, "", table.per));
        return format!("Shares of {before} before; of {after} after.{POINTS}");
    }
    let mut sentence = format!("Shares of {}.", of(table.of));
    let measure = table.per.unwrap_or_default();
    let [part, whole] = [table.of, report.totals].map(|counts| measure.of(counts).unwrap_or(0));
    if let Some(share) = Share::new(part, whole).filter(|_| report.by.is_empty() && part < whole) {
        let (plural, whole) = (measure.plural(), grouped(whole));
        let all = match (report.filters.is_empty(), was_filtered(&report.skipped)) {
            (true, false) => format!("all {plural}"),
            (true, true) => format!("the {whole} {plural} in the filtered input"),
            (false, _) => format!("the {whole} {plural} that pass the filter"),
        };
        sentence += &format!(" That is {share} of {all}.");
    } else if !report.filters.is_empty() {
        sentence += " Only responses that pass the filter are counted.";
    }
    if let Some(value) = table.of_sum {
        let unit = table.unit.as_deref();
        sentence += &format!(" Their total is {}.", Amount { value, unit });
    }
    sentence
}

/// A sentence on the unit, if the amounts do not show it themselves.
pub(crate) fn units(table: &Table) -> String {
    match table.unit.as_deref() {
        None | Some("bytes" | "seconds") => String::new(),
        Some(unit) => format!(" Amounts are in {}.", prose(unit)),
    }
}

/// Each `--by` with the table's value, and whether that includes the values below it. Only numbers
/// and dates do, and both begin with a digit or a minus.
fn group_parts<'a>(
    report: &'a Report,
    table: &'a Table,
) -> impl Iterator<Item = (&'a str, Option<&'a Text>, bool)> {
    report.by.iter().zip(&table.group).map(|(by, value)| {
        let first = value.as_ref().and_then(|value| value.0.first());
        let is_cumulative =
            report.cumulative.contains(by) && matches!(first, Some(b'0'..=b'9' | b'-'));
        (by.as_str(), value.as_ref(), is_cumulative)
    })
}

/// `:type = script, :rank ≤ 1000`, under `--by`.
pub(crate) fn group<'a>(report: &'a Report, table: &'a Table) -> Option<Phrase<'a>> {
    let parts = group_parts(report, table);
    let phrase = Phrase::list(parts, ", ", |phrase, (by, value, is_cumulative)| {
        phrase.value(prose(by));
        let Some(value) = value else {
            return phrase.words(format!(" {ABSENT}"));
        };
        phrase.words(if is_cumulative { " ≤ " } else { " = " });
        phrase.value(key(value));
    });
    (!phrase.is_empty()).then_some(phrase)
}

/// `script, ≤ 1000`, where a heading names the expressions.
pub(crate) fn group_values<'a>(report: &'a Report, table: &'a Table) -> Phrase<'a> {
    let parts = group_parts(report, table);
    Phrase::list(parts, ", ", |phrase, (_, value, is_cumulative)| {
        if is_cumulative {
            phrase.words("≤ ");
        }
        match value {
            Some(value) => phrase.value(shown(value, GROUP_CHARS)),
            None => phrase.words(ABSENT),
        }
    })
}

/// What stands beside a key: its meaning, and each label as in `meant: s-maxage`.
pub(crate) fn aside<'a>(meaning: Option<&'a str>, row: &'a Row) -> Phrase<'a> {
    let labels = row.labels.iter().map(|(name, value)| {
        let mut label = Phrase::from(format!("{}: ", prose(name)));
        label.value(key(value));
        label
    });
    let meaning = meaning.map(|words| Phrase::from(prose(words)));
    Phrase::list(meaning.into_iter().chain(labels), "; ", Phrase::append)
}

/// A row's top origins, and up to `most_samples` of its commonest values.
pub(crate) fn evidence<'a>(table: &Table, row: &'a Row, most_samples: usize) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let with_counts = |samples| {
        Phrase::list(samples, " · ", |phrase, sample: &Sample| {
            phrase.value(brief(&sample.value));
            let mut meanings = table.meanings.iter();
            if let Some((_, meaning)) = meanings.find(|it| it.0.as_bytes() == sample.value.0) {
                phrase.words(format!(", {}", prose(meaning)));
            }
            phrase.words(format!(" ({})", grouped(sample.responses)));
        })
    };
    if !row.top_origins.is_empty() {
        let mut name = match row.top_origins.len() {
            1 => "top origin".to_owned(),
            origins => format!("top {origins} origins"),
        };
        if let Some(share) = Share::new(row.top_origin_responses(), row.counts.responses) {
            name += &format!(": {share} of {}", counted(row.counts.responses, "response"));
        }
        entries.push((name.into(), with_counts(&row.top_origins[..])));
    }
    if !row.samples.is_empty() {
        let samples = &row.samples[..row.samples.len().min(most_samples)];
        entries.push(("commonest".into(), with_counts(samples)));
    }
    entries
}
