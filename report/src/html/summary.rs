//! What a reader should see first: the main findings or, in a comparison, the largest changes.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Write};

use super::markup::{Anchors, ByMeasure, Escaped, Figured, Marked, Sentence, badge};
use crate::column::{Column, empty_row};
use crate::escape::prose;
use crate::format::Out;
use crate::measure::{Measure, Side};
use crate::number::{counted, grouped};
use crate::{Report, Row, Severity, Table, wording};

const ITEMS: usize = 8;
const ITEMS_PER_TOPIC: usize = 3;
const GROUPS_PER_ITEM: usize = 4;

#[derive(Clone, Copy)]
struct Item<'a> {
    topic: &'a [Table],
    table: &'a Table,
    row: &'a Row,
}

pub(super) fn write(report: &Report, anchors: &Anchors, out: &mut Out) -> io::Result<()> {
    let (heading, items) = if report.earlier.first().is_some() {
        let change = |item: &Item| {
            Some(size(item.table, item.row))
                .filter(|&size| size > 0)
                .map(Reverse)
        };
        ("Largest changes", leading(report, change))
    } else {
        let weight = |item: &Item| {
            let (severity, counts) = (item.row.finding.as_ref()?.severity, item.row.counts);
            (severity != Severity::Info && counts.responses > 0)
                .then_some((severity, Reverse((counts.origins, counts.responses))))
        };
        // Chosen by how many sites they touch, but listed by the figure that the page opens with.
        let mut items = Vec::from_iter(leading(report, weight).into_iter().map(in_worst_group));
        items.sort_by_key(|Item { table, row, .. }| {
            let severity = row.finding.as_ref().map(|finding| finding.severity);
            (severity, Reverse(size(table, row)))
        });
        ("Main findings", items)
    };
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, "<section class=\"summary\">\n<h2>{heading}</h2>\n<ol>")?;
    for item in &items {
        write_item(report, item, anchors.of(item.topic), out)?;
    }
    writeln!(out, "</ol>\n</section>")
}

/// Orders rows by their share of responses or, in a comparison, by its change.
fn size(table: &Table, row: &Row) -> u64 {
    let size = match table.of_before() {
        Some(_) => Measure::Responses
            .change(table, row)
            .map(|change| change.0.abs()),
        None => Measure::Responses
            .share(Side::After, table, row)
            .map(|share| share.fraction()),
    };
    // Positive floats order as their bits do.
    size.unwrap_or(0.0).to_bits()
}

/// The item's row in the few groups that have most of it, largest share first. Where the limit cut
/// a group's rows, its count may be unknown.
fn in_main_groups<'a>(item: &Item<'a>) -> Vec<(&'a Table, Cow<'a, Row>)> {
    let key = &item.row.key;
    let mut groups = Vec::from_iter(item.topic.iter().filter_map(|table| {
        let is_whole = table.keys <= table.rows.len() as u64;
        let row = table
            .rows
            .iter()
            .find(|row| row.key == *key)
            .map(Cow::Borrowed);
        let empty = || is_whole.then(|| Cow::Owned(empty_row(table, key.clone())));
        Some((table, row.or_else(empty)?))
    }));
    groups.sort_by_key(|(_, row)| Reverse(row.counts.responses));
    groups.truncate(GROUPS_PER_ITEM);
    // Small groups come last, so that 5 of 5 does not lead.
    let largest = groups.iter().map(|(table, _)| table.of.responses).max();
    let is_small = |table: &Table| Some(table.of.responses.saturating_mul(10)) < largest;
    groups.sort_by_key(|(table, row)| (is_small(table), Reverse(size(table, row))));
    groups
}

/// The same finding, in the main group where its share is largest.
fn in_worst_group(item: Item<'_>) -> Item<'_> {
    let found = in_main_groups(&item)
        .into_iter()
        .find_map(|group| match group {
            (table, Cow::Borrowed(row)) => Some(Item { table, row, ..item }),
            (_, Cow::Owned(_)) => None,
        });
    found.unwrap_or(item)
}

/// The rows that rank first, each key of a topic once.
fn leading<K: Ord>(report: &Report, rank: impl Fn(&Item) -> Option<K>) -> Vec<Item<'_>> {
    let mut ranked = Vec::new();
    for topic in wording::sections(report).flat_map(wording::topics) {
        for table in topic {
            let items = table.rows.iter().map(|row| Item { topic, table, row });
            ranked.extend(items.filter_map(|item| Some((rank(&item)?, item))));
        }
    }
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    // So that one analysis does not fill a survey's summary.
    let per_section = (ITEMS / wording::sections(report).count().max(1)).max(2);
    let mut chosen: Vec<Item> = Vec::new();
    for (_, item) in ranked {
        let same_topic = |other: &Item| std::ptr::eq(other.topic, item.topic);
        let same_section = |other: &&Item| other.table.section == item.table.section;
        if chosen.len() < ITEMS
            && chosen.iter().filter(|other| same_topic(other)).count() < ITEMS_PER_TOPIC
            && chosen.iter().filter(same_section).count() < per_section
            && !chosen
                .iter()
                .any(|other| same_topic(other) && other.row.key == item.row.key)
        {
            chosen.push(item);
        }
    }
    chosen
}

fn write_item(report: &Report, item: &Item, anchor: &str, out: &mut Out) -> io::Result<()> {
    let Item { table, row, .. } = *item;
    let headline = ByMeasure(|measure| figure(table, row, measure));
    let key = Escaped(&wording::brief(&row.key));
    write!(
        out,
        "<li><b>{headline}</b><div><p><code>{key}</code>{}",
        badge(row.finding.as_ref())
    )?;
    if !row.labels.is_empty() {
        write!(out, " <small>{}</small>", Marked(&wording::labels(row)))?;
    }
    if let Some(finding) = &row.finding {
        write!(out, "</p><p>{}", Sentence(finding))?;
    }
    let counts = ByMeasure(|measure| Escaped(&basis(table, row, measure)).to_string());
    write!(
        out,
        r##"</p><p class="quiet">{counts} · <a href="#{anchor}">"##
    )?;
    if let Some(section) = &table.section {
        write!(out, "{}: ", Escaped(&prose(section)))?;
    }
    write!(out, "{}</a>", Escaped(&wording::table_title(table)))?;
    if let Some(group) = wording::group(report, table) {
        write!(out, " · {}", Marked(&group))?;
    }
    write!(out, "</p>")?;
    write_other_groups(report, item, out)?;
    writeln!(out, "</div></li>")
}

fn write_other_groups(report: &Report, item: &Item, out: &mut Out) -> io::Result<()> {
    let mut unshown = item.topic.len() - 1;
    for (table, row) in in_main_groups(item) {
        let is_other = !std::ptr::eq(table, item.table);
        let Some(group) = wording::group(report, table).filter(|_| is_other) else {
            continue;
        };
        let figures = ByMeasure(|measure| {
            let (figure, basis) = (figure(table, &row, measure), basis(table, &row, measure));
            format!("<b>{figure}</b> · {}", Escaped(&basis))
        });
        write!(
            out,
            r#"<p class="quiet">{figures} · {}</p>"#,
            Marked(&group)
        )?;
        unshown -= 1;
    }
    if unshown > 0 && !report.by.is_empty() {
        let more = counted(unshown as u64, "more group");
        write!(out, r#"<p class="quiet">And {more}.</p>"#)?;
    }
    Ok(())
}

/// The row's share or, in a comparison, its change, as markup.
fn figure(table: &Table, row: &Row, measure: Measure) -> String {
    let (column, unit) = match table.of_before() {
        Some(_) => (Column::Change(measure), " <small>points</small>"),
        None => (Column::Share(measure, Side::After), ""),
    };
    format!("{}{unit}", Figured(column.figure(table, row)))
}

/// `12 of 5,337 responses with Cache-Control`.
fn basis(table: &Table, row: &Row, measure: Measure) -> String {
    let side = |side: Side| {
        let (count, of) = (
            measure.count(side, row)?,
            measure.of(side.denominator(table)?)?,
        );
        let of = match (measure, side) {
            (_, Side::Before) => grouped(of),
            (Measure::Responses, _) => wording::population(of, &table.population),
            _ => counted(of, measure.singular()),
        };
        Some(format!("{} of {of}", grouped(count)))
    };
    match (side(Side::Before), side(Side::After)) {
        (Some(before), Some(after)) => format!("From {before} to {after}"),
        (None, Some(after)) => after,
        (_, None) => format!("No {} in this input", measure.plural()),
    }
}
