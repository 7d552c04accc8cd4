//! What a reader should see first: the main findings or, in a comparison, the largest changes.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::escape::prose;
use crate::model::{Finding, Measure, Report, Row, Severity, Table};
use crate::number::{counted, grouped};
use crate::outline::{Section, Topic};
use crate::phrase::Phrase;
use crate::point::{NEWEST, Point, change};
use crate::wording;

const ITEMS: usize = 8;
const OTHER_GROUPS: usize = 3;
/// A change is ranked only if the row's count reaches this on one side, and the denominator
/// reaches the next on both. Below them, one response moves a share by several points.
const LEAST_COUNT: u64 = 10;
const LEAST_DENOMINATOR: u64 = 30;

/// The summary under one measure.
pub(crate) struct Summary<'a> {
    pub heading: &'static str,
    /// How the items were chosen, and how many were not.
    pub caption: String,
    pub items: Vec<Item<'a>>,
}

pub(crate) struct Item<'a> {
    /// The figure that the item is ranked by, and its unit.
    pub headline: (String, &'static str),
    pub title: Phrase<'a>,
    pub finding: Option<&'a Finding>,
    /// The share with its denominator, in the item's own group and then in a few others.
    pub shares: Vec<Phrase<'a>>,
    pub topic: &'a Topic<'a>,
    /// The table's id, and the row's key unless that is in the title.
    pub place: Phrase<'a>,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    topic: &'a Topic<'a>,
    table: &'a Table,
    row: &'a Row,
}

/// `None` if nothing was found, or nothing changed.
pub(crate) fn summary<'a>(
    report: &'a Report,
    sections: &'a [Section],
    measure: Measure,
) -> Option<Summary<'a>> {
    let topics = sections.iter().flat_map(|section| &section.topics);
    let candidates = topics.flat_map(|topic| {
        let tables = topic.tables.iter();
        let tables = tables.filter(|table| table.per.is_none_or(|per| per == measure));
        tables.flat_map(move |table| {
            (table.rows.iter()).map(move |row| Candidate { topic, table, row })
        })
    });
    let (heading, caption, ranked) = match report.earlier.is_empty() {
        true => findings(candidates, measure)?,
        false => changes(candidates, measure)?,
    };
    let items = ranked.iter().take(ITEMS);
    Some(Summary {
        heading,
        caption,
        items: items.map(|item| item.describe(report, measure)).collect(),
    })
}

type Ranking<'a> = (&'static str, String, Vec<Candidate<'a>>);

fn findings<'a>(
    candidates: impl Iterator<Item = Candidate<'a>>,
    measure: Measure,
) -> Option<Ranking<'a>> {
    // Each finding is shown by its largest row. One without an id is known by its sentence.
    let mut largest = HashMap::new();
    for (position, candidate) in candidates.enumerate() {
        let count = measure.of(candidate.row.counts).unwrap_or(0);
        let Some(finding) = &candidate.row.finding else {
            continue;
        };
        if finding.severity != Severity::Info && count > 0 {
            let name = Some(&finding.id).filter(|id| !id.is_empty());
            let rank = (finding.severity, Reverse(count), position);
            let best = largest.entry(name.unwrap_or(&finding.sentence));
            let best = best.or_insert((rank, candidate));
            if rank < best.0 {
                *best = (rank, candidate);
            }
        }
    }
    let mut ranked = Vec::from_iter(largest.into_values());
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.first()?;
    let caption = format!(
        "{}: mistakes before warnings, each ranked by its {}.",
        out_of(ranked.len(), "finding"),
        measure.plural()
    );
    let ranked = ranked.into_iter().map(|(_, candidate)| candidate);
    Some(("Main findings", caption, ranked.collect()))
}

fn changes<'a>(
    candidates: impl Iterator<Item = Candidate<'a>>,
    measure: Measure,
) -> Option<Ranking<'a>> {
    let (mut ranked, mut too_few) = (Vec::new(), 0);
    for candidate in candidates {
        let Candidate { table, row, .. } = candidate;
        let Some(change) = change(table, row, measure).filter(|change| change.0 != 0.0) else {
            continue;
        };
        let sides = [0, NEWEST].map(|side| Point::new(table, row, side));
        let count = sides.iter().map(|side| measure.of(side.counts)).max();
        let denominator = sides.iter().map(|side| measure.of(side.of)).min();
        if count.flatten() >= Some(LEAST_COUNT) && denominator.flatten() >= Some(LEAST_DENOMINATOR)
        {
            ranked.push((change.0.abs(), candidate));
        } else {
            too_few += 1;
        }
    }
    if ranked.is_empty() && too_few == 0 {
        return None;
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Several tables may count the same thing.
    let mut seen = HashSet::new();
    ranked.retain(|(_, Candidate { table, row, .. })| {
        let id = row.finding.as_ref().map(|finding| finding.id.as_bytes());
        let name = id.filter(|id| !id.is_empty()).unwrap_or(&row.key.0);
        let counts = [0, NEWEST].map(|side| Point::new(table, row, side).counts.responses);
        seen.insert((name, &table.group, counts))
    });
    let plural = measure.plural();
    let mut caption = match ranked.len() {
        0 => "No change is ranked.".to_owned(),
        all => format!(
            "{} in the share of {plural}, largest first.",
            out_of(all, "change")
        ),
    };
    if too_few > 0 {
        caption += &format!(
            " Left out: {} with under {LEAST_COUNT} {plural} on both sides, or a denominator under \
             {LEAST_DENOMINATOR}.",
            counted(too_few, "change")
        );
    }
    let ranked = ranked.into_iter().map(|(_, candidate)| candidate);
    Some(("Largest changes", caption, ranked.collect()))
}

/// `8 of 43 findings`, or `3 findings` when all are shown.
fn out_of(all: usize, noun: &str) -> String {
    match all > ITEMS {
        true => format!("{ITEMS} of {}", counted(all as u64, noun)),
        false => counted(all as u64, noun),
    }
}

impl<'a> Candidate<'a> {
    fn describe(self, report: &'a Report, measure: Measure) -> Item<'a> {
        let Self { topic, table, row } = self;
        let headline = match (change(table, row, measure), measure.of(row.counts)) {
            (Some(change), _) => (change.to_string(), "points"),
            (None, Some(1)) => ("1".into(), measure.singular()),
            (None, count) => (grouped(count.unwrap_or(0)), measure.plural()),
        };
        let mut key = Phrase::of_value(wording::brief(&row.key));
        key.append_in_brackets(wording::aside(row.meaning.as_deref(), row));
        let finding = row.finding.as_ref();
        let is_sibling = |other: &Row| other.finding == row.finding && other.key != row.key;
        let title = finding
            .map(|finding| &finding.title)
            .filter(|title| !title.is_empty());
        let is_enough = title.is_some() && !table.rows.iter().any(is_sibling);
        let mut title =
            Phrase::from(title.map_or(wording::table_title(table), |title| prose(title)));
        // Where several rows share a finding, one row's figures must not pass for those of all.
        if !is_enough {
            title.words(": ");
            title.append(std::mem::take(&mut key));
        }
        let mut shares = vec![share(report, table, row, measure)];
        if !table.is_comparison() {
            shares.extend(self.in_other_groups(report, measure));
        }
        let mut place = Phrase::of_value(prose(&table.id));
        if !key.is_empty() {
            place.words(", row ");
            place.append(key);
        }
        Item {
            headline,
            title,
            finding,
            shares,
            topic,
            place,
        }
    }

    /// The same key in the groups that have most of it, or else in the largest groups.
    fn in_other_groups(self, report: &'a Report, measure: Measure) -> Vec<Phrase<'a>> {
        let key = &self.row.key.0;
        let tables = self.topic.tables.iter().map(|table| &**table);
        let others = tables.filter(|table| !std::ptr::eq(*table, self.table));
        let mut known = Vec::from_iter(others.filter_map(|table| {
            let empty = || table.is_whole().then(|| table.empty_row(key));
            Some((table, table.row(key).cloned().or_else(empty)?))
        }));
        known.sort_by_key(|(table, row)| Reverse((measure.of(row.counts), measure.of(table.of))));
        let shown = known.iter().take(OTHER_GROUPS);
        let mut shares =
            Vec::from_iter(shown.map(|(table, row)| share(report, table, row, measure)));
        if let more @ 1.. = self.topic.tables.len() - 1 - shares.len() {
            shares.push(format!("and {}", counted(more as u64, "more group")).into());
        }
        shares
    }
}

/// `0.22% of 5,337 responses with Cache-Control`, and the group if there is one.
fn share<'a>(report: &'a Report, table: &'a Table, row: &Row, measure: Measure) -> Phrase<'a> {
    let side = |side| {
        let point = Point::new(table, row, side);
        let share = point.share(measure).map(|share| share.to_string());
        let [count, of] = [point.counts, point.of].map(|counts| measure.of(counts).unwrap_or(0));
        (share.unwrap_or("none".into()), grouped(count), of)
    };
    let (share, count, of) = side(NEWEST);
    let mut phrase = Phrase::from(if table.is_comparison() {
        let (old_share, old_count, old_of) = side(0);
        let population = wording::population(measure, &table.population);
        let (old_of, of) = (grouped(old_of), grouped(of));
        format!("{old_share} ({old_count} of {old_of}) → {share} ({count} of {of}) of {population}")
    } else {
        let population = wording::sized_population(of, measure, &table.population);
        format!("{share} of {population}")
    });
    if let Some(group) = wording::group(report, table) {
        phrase.words(" where ");
        phrase.append(group);
    }
    phrase
}
