//! What the formats for people say around the figures. Everything here is already free of control
//! characters; a format adds the escaping of its own markup.

use std::borrow::Cow;

use crate::escape::{self, prose};
use crate::measure::Measure;
use crate::number::{Share, counted, grouped};
use crate::phrase::{Part, Phrase};
use crate::{Counts, Input, Report, Row, Sample, Table, Text};

pub(crate) const EMPTY: &str = "(empty)";
pub(crate) const ABSENT: &str = "(field absent)";
const KEY_CHARS: usize = 1_000;
const SAMPLE_CHARS: usize = 200;
const NAMED_INPUTS: usize = 3;
/// The most samples of a row, where they cannot be folded away.
pub(crate) const UNFOLDED_SAMPLES: usize = 5;

/// A row's key or a group.
pub(crate) fn key(text: &Text) -> Cow<'_, str> {
    shown(text, KEY_CHARS)
}

/// An example value, or a key that is mentioned outside its row.
pub(crate) fn brief(text: &Text) -> Cow<'_, str> {
    shown(text, SAMPLE_CHARS)
}

/// A value cut at `limit` characters.
pub(crate) fn shown(text: &Text, limit: usize) -> Cow<'_, str> {
    if text.0.is_empty() {
        return EMPTY.into();
    }
    let mut shown = unlike_stand_ins(text);
    if shown.starts_with(' ') {
        shown.to_mut().replace_range(..1, "\\x20");
    }
    if let Some(rest) = shown.strip_suffix(' ') {
        shown = format!("{rest}\\x20").into();
    }
    if shown.len() > limit
        && let Some((end, _)) = shown.char_indices().nth(limit)
    {
        return format!(
            "{}… ({} bytes)",
            &shown[..end],
            grouped(text.0.len() as u64)
        )
        .into();
    }
    shown
}

/// A whole value, which cannot pass for [`EMPTY`] or [`ABSENT`].
pub(crate) fn unlike_stand_ins(text: &Text) -> Cow<'_, str> {
    let value = escape::value(&text.0);
    match &*value {
        EMPTY | ABSENT => value.replacen('(', "\\x28", 1).into(),
        _ => value,
    }
}

/// A named phrase, such as `Input` and its files.
pub(crate) type Entry<'a> = (Cow<'a, str>, Phrase<'a>);

pub(crate) fn report_title(report: &Report) -> Cow<'_, str> {
    let title = prose(if report.title.is_empty() {
        &report.analysis
    } else {
        &report.title
    });
    match report.earlier.first() {
        Some(_) => format!("Comparison — {title}").into(),
        None => title,
    }
}

pub(crate) fn table_title(table: &Table) -> Cow<'_, str> {
    prose(if table.title.is_empty() {
        &table.id
    } else {
        &table.title
    })
}

pub(crate) fn made_by(report: &Report) -> String {
    format!("Counted by headcount {}.", prose(&report.version))
}

/// The runs of tables that share a section.
pub(crate) fn sections(report: &Report) -> impl Iterator<Item = &[Table]> {
    report.tables.chunk_by(|a, b| a.section == b.section)
}

/// The runs of a section's tables that differ only in their group, and so share a heading.
pub(crate) fn topics(section: &[Table]) -> impl Iterator<Item = &[Table]> {
    section.chunk_by(|a, b| a.id == b.id && a.title == b.title)
}

/// How a format names an input.
pub(crate) type Naming = fn(&str) -> &str;

pub(crate) fn whole_path(path: &str) -> &str {
    path
}

pub(crate) fn file_name(path: &str) -> &str {
    let mut parts = path.rsplit(['/', '\\']);
    parts.find(|part| !part.is_empty()).unwrap_or(path)
}

/// Where the figures came from.
pub(crate) fn provenance(report: &Report, naming: Naming) -> Vec<Entry<'_>> {
    let mut entries = match report.earlier.first() {
        Some(before) => vec![
            ("Before".into(), inputs(&before.inputs, naming)),
            ("After".into(), inputs(&report.inputs, naming)),
        ],
        None => vec![("Input".into(), inputs(&report.inputs, naming))],
    };
    if !report.filters.is_empty() {
        entries.push(("Where".into(), filters(report)));
    }
    if let Some(by) = report.by.first() {
        entries.push(("By".into(), Phrase(vec![Part::Value(prose(by))])));
    }
    entries
}

/// What passed the filters.
pub(crate) fn totals(report: &Report) -> String {
    let after = counts(report.totals, "");
    match report.earlier.first() {
        Some(before) => format!("{} before; {after} after", counts(before.totals, "")),
        None => after,
    }
}

pub(crate) fn filters(report: &Report) -> Phrase<'_> {
    Phrase::list(&report.filters, " and ", |phrase, filter| {
        phrase.value(prose(filter))
    })
}

pub(crate) fn inputs(inputs: &[Input], naming: Naming) -> Phrase<'_> {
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
    let records = inputs
        .iter()
        .map(|input| input.records)
        .fold(0, u64::saturating_add);
    phrase.words(format!(" ({})", counted(records, "record")));
    phrase
}

/// `5,337 responses with Cache-Control`.
pub(crate) fn population(responses: u64, words: &str) -> String {
    let words = prose(words.trim_start_matches("all "));
    match words.strip_prefix("responses") {
        None if !words.is_empty() => format!("{} {words}", grouped(responses)),
        rest => counted(responses, "response") + rest.unwrap_or(""),
    }
}

/// `5,337 responses with Cache-Control, 702 origins, 68 pages`.
fn counts(counts: Counts, words: &str) -> String {
    let each = Measure::ALL.into_iter().filter_map(|measure| {
        measure.of(counts).map(|count| match measure {
            Measure::Responses => population(count, words),
            _ => counted(count, measure.singular()),
        })
    });
    each.collect::<Vec<_>>().join(", ")
}

/// What is said in place of a table without rows.
pub(crate) fn none(table: &Table) -> String {
    let of = |of: Counts| population(of.responses, &table.population);
    match table.of_before() {
        Some(before) => {
            format!(
                "none of {} before, or of {} after.",
                of(before),
                grouped(table.of.responses)
            )
        }
        None => format!("none of {}.", of(table.of)),
    }
}

/// [`none`], for a topic that needs no more than that one line.
pub(crate) fn empty_topic(report: &Report, topic: &[Table]) -> Option<String> {
    match topic {
        [table] if table.rows.is_empty() && report.by.is_empty() => Some(none(table)),
        [_, _, ..] if topic.iter().all(|table| table.rows.is_empty()) => {
            Some("none in any group.".into())
        }
        _ => None,
    }
}

/// The sentence that gives a table's denominator.
pub(crate) fn denominator(report: &Report, table: &Table) -> String {
    let of = |of| counts(of, &table.population);
    let mut sentence = match table.of_before() {
        Some(before) => format!(
            "Shares of {} before; of {} after.",
            of(before),
            counts(table.of, "")
        ),
        None => format!("Shares of {}.", of(table.of)),
    };
    if table.of_before().is_some() {
        sentence += " Changes are in percentage points.";
    } else if report.by.is_empty()
        && table.of.responses < report.totals.responses
        && let Some(share) = Share::new(table.of.responses, report.totals.responses)
    {
        sentence += &format!(" That is {share} of all responses.");
    }
    if let Some(unit) = table
        .unit
        .as_deref()
        .filter(|unit| !["bytes", "seconds"].contains(unit))
    {
        sentence += &format!(" Amounts are in {}.", prose(unit));
    }
    sentence
}

/// `:type = script`, under `--by`.
pub(crate) fn group<'a>(report: &'a Report, table: &'a Table) -> Option<Phrase<'a>> {
    let mut phrase = Phrase(vec![Part::Value(prose(report.by.first()?))]);
    match table.group.first()? {
        Some(value) => {
            phrase.words(" = ");
            phrase.value(key(value));
        }
        None => phrase.words(format!(" {ABSENT}")),
    }
    Some(phrase)
}

/// Says that the limit cut rows, if it did.
pub(crate) fn cut_rows(table: &Table) -> Option<String> {
    let shown = table.rows.len() as u64;
    (table.keys > shown).then(|| {
        format!(
            "Showing {} of {}.",
            grouped(shown),
            counted(table.keys, "row")
        )
    })
}

/// `meant: s-maxage`, for each of a row's labels.
pub(crate) fn labels(row: &Row) -> Phrase<'_> {
    Phrase::list(&row.labels, "; ", |phrase, (name, value)| {
        phrase.words(format!("{}: ", prose(name)));
        phrase.value(key(value));
    })
}

/// A row's top origins, and up to `most_samples` of its commonest values.
pub(crate) fn evidence(row: &Row, most_samples: usize) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let with_counts = |samples| {
        Phrase::list(samples, " · ", |phrase, sample: &Sample| {
            phrase.value(brief(&sample.value));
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
