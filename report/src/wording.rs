//! What the formats for people say around the figures. Everything here is already free of control
//! characters; a format adds the escaping of its own markup.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::escape::{self, prose};
use crate::model::{Counts, Input, Measure, Report, Row, Sample, Table, Text};
use crate::number::{Amount, Share, counted, grouped};
use crate::outline::Topic;
use crate::phrase::Phrase;

pub(crate) const EMPTY: &str = "(empty)";
pub(crate) const ABSENT: &str = "(field absent)";
pub(crate) const POINTS: &str = " Changes are in percentage points.";
/// The label of the line that gives each column's denominator.
pub(crate) const FOOTER: &str = "out of";
pub(crate) const KEY_CHARS: usize = 1_000;
const GROUP_CHARS: usize = 60;
pub(crate) const SAMPLE_CHARS: usize = 200;
const NAMED_INPUTS: usize = 3;
/// The reason that `convert` and `export` store for what their filter drops. Programs read it as a
/// key, but it names a flag, which means nothing to the reader of a published page.
pub const FILTERED_OUT: &str = "did not match --where";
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
    match (report.trend.is_empty(), report.earlier.is_empty()) {
        (false, _) => format!("Trend — {title}").into(),
        (true, false) => format!("Comparison — {title}").into(),
        (true, true) => title,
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
    pub totals: Counts,
}

/// Oldest first.
pub(crate) fn sources(report: &Report) -> Vec<Source<'_>> {
    let earlier = report.earlier.iter();
    let sides = earlier.map(|side| (&side.inputs, &side.skipped, side.totals));
    let sides = sides.chain([(&report.inputs, &report.skipped, report.totals)]);
    let sources = sides.enumerate().map(|(at, (inputs, skipped, totals))| {
        let name = match (report.trend.get(at), at) {
            (Some(name), _) => name,
            (None, _) if report.earlier.is_empty() => "",
            (None, 0) => "Before",
            (None, _) => "After",
        };
        Source {
            name,
            inputs,
            skipped,
            totals,
        }
    });
    sources.collect()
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

/// What was skipped, if anything, as one sentence with the commonest reason first.
pub fn skipped_sentence(skipped: &BTreeMap<String, u64>) -> Option<String> {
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
    Some(format!("Skipped {}: {each}.", grouped(total)))
}

/// Whether the input holds only what an earlier filter kept.
pub(crate) fn was_filtered(skipped: &BTreeMap<String, u64>) -> bool {
    skipped.contains_key(FILTERED_OUT)
}

/// One sentence for each side that skipped anything.
pub(crate) fn skipped(report: &Report) -> impl Iterator<Item = String> {
    sources(report).into_iter().filter_map(|source| {
        let sentence = skipped_sentence(source.skipped)?;
        Some(match source.name {
            "" => sentence,
            name => format!("{name}: {sentence}"),
        })
    })
}

/// The report's notes and then what was skipped. They may still hold control characters.
pub(crate) fn notes(report: &Report) -> Vec<String> {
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
fn counts(counts: Counts, words: &str, only: Option<Measure>) -> String {
    let measures = Measure::ALL.into_iter();
    let measures = measures.filter(|&measure| only.is_none_or(|only| only == measure));
    let each = measures.enumerate().filter_map(|(at, measure)| {
        let words = if at == 0 { words } else { "" };
        Some(sized_population(measure.of(counts)?, measure, words))
    });
    Vec::from_iter(each).join(", ")
}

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
