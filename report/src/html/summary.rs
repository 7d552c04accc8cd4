//! What a reader should see first: the main findings or, in a comparison, the largest changes.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::markup::{Anchors, ByMeasure, Escaped, Figured, Marked, Sentence, badge};
use crate::column::Column;
use crate::escape::prose;
use crate::format::Out;
use crate::measure::{Measure, Side};
use crate::number::{counted, grouped};
use crate::{Report, Row, Severity, Table, wording};

const ITEMS: usize = 8;
const ITEMS_PER_TOPIC: usize = 3;

struct Item<'a> {
    topic: &'a [Table],
    table: &'a Table,
    row: &'a Row,
}

pub(super) fn write(report: &Report, anchors: &Anchors, out: &mut Out) -> io::Result<()> {
    let (heading, items) = if report.before.is_some() {
        let size = |item: &Item| {
            let points = Measure::Responses.change(item.table, item.row)?.0.abs();
            // Positive floats order as their bits do.
            (points > 0.0).then_some(Reverse(points.to_bits()))
        };
        ("Largest changes", leading(report, size))
    } else {
        let weight = |item: &Item| {
            let (severity, counts) = (item.row.finding.as_ref()?.severity, item.row.counts);
            (severity != Severity::Info && counts.responses > 0)
                .then_some((severity, Reverse((counts.origins, counts.responses))))
        };
        // Chosen by how many sites they touch, but listed by the figure that the page opens with.
        let mut items = leading(report, weight);
        items.sort_by_key(|Item { table, row, .. }| {
            let share = Measure::Responses.share(Side::After, table, row);
            let severity = row.finding.as_ref().map(|finding| finding.severity);
            (
                severity,
                Reverse(share.map(|share| share.fraction().to_bits())),
            )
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
    let headline = ByMeasure(|measure| {
        let (column, unit) = match table.of_before {
            Some(_) => (Column::Change(measure), " <small>points</small>"),
            None => (Column::Share(measure, Side::After), ""),
        };
        format!("{}{unit}", Figured(column.figure(table, row)))
    });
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
    writeln!(out, "</p></div></li>")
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
