//! From counted blocks to a report.

mod groups;
mod notes;
mod rows;
mod top_k;

use std::collections::BTreeSet;

use headcount_report::{self as report, Counts, Figures, Measure, Report, Side, Text, grouped};
use headcount_store::{Coverage, Fact};

pub(crate) use self::notes::note_on_failures;
use self::rows::Ranking;
use crate::count::key::{Place, RowKey, UNGROUPED, group_values};
use crate::count::{Blocks, ChosenRows, details};
use crate::description::{Description, Section};
use crate::executor::Executor;
use crate::names::Need;
use crate::plan::Scanned;
use crate::{Error, Query, Table};

/// The report of one scan, or of how several differ. They are oldest first.
pub(crate) fn report(
    description: &Description,
    sides: &[&Scanned],
    query: &Query,
    executor: &Executor,
) -> Result<Report, Error> {
    let coverages = sides.iter().map(|side| side.metadata.coverage);
    let coverage = coverages.reduce(Coverage::and).unwrap_or_default();
    let has_pages = coverage.has(Fact::Page);
    if query.sort == Measure::Pages && !has_pages {
        let complaint = Need::Field(Fact::Page.name().into()).complaint(coverage);
        return Err(Error::Usage(format!("--sort pages: {complaint}")));
    }
    let (mut notes, mut tables) = (notes::of_sides(sides), Vec::new());
    let mut groups = description.by.is_empty().then(|| vec![UNGROUPED.to_vec()]);
    let mut totals = vec![Counts::default(); sides.len()];
    for (number, section) in description.sections.iter().enumerate() {
        if let Some(need) = section.lacks(coverage) {
            let complaint = need.complaint(coverage);
            notes.push(format!("Left out {}, since {complaint}.", section.name));
            continue;
        }
        let blocks = Vec::from_iter(sides.iter().map(|side| side.counted.of_analysis(number)));
        let groups = match &mut groups {
            Some(groups) => groups,
            none => none.insert(shown_groups(executor, &blocks, query.limit, &mut notes)?),
        };
        let ranking = Ranking::new(executor, &blocks, section, query, groups, has_pages)?;
        totals = ranking.denominator(UNGROUPED, None).to_vec();
        let shown = section.shown(coverage, &mut notes);
        let mut own = section_tables(executor, &blocks, section, &shown, groups, ranking)?;
        if description.sections.len() > 1 {
            for table in &mut own {
                table.id = format!("{}/{}", section.name, table.id);
                table.section = Some(section.title.clone());
            }
        }
        tables.extend(own);
    }
    let mut earlier = Vec::from_iter(sides.iter().zip(totals).map(|(side, totals)| Side {
        inputs: side.inputs.clone(),
        skipped: side.metadata.skipped.clone(),
        totals,
    }));
    let newest = earlier.pop().unwrap_or_default();
    Ok(Report {
        analysis: description.name.clone(),
        title: description.title.clone(),
        version: description.version.clone(),
        filters: description.filters.clone(),
        by: description.by.clone(),
        sort: query.sort,
        limit: (query.for_every_sort && query.limit < usize::MAX).then_some(query.limit),
        notes,
        inputs: newest.inputs,
        skipped: newest.skipped,
        totals: newest.totals,
        earlier,
        tables,
        ..Report::default()
    })
}

fn shown_groups(
    executor: &Executor,
    sides: &[Blocks<'_>],
    limit: usize,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<u8>>, Error> {
    let (groups, left_out) = groups::largest(executor, sides, limit)?;
    if left_out > 0 {
        let (shown, more) = (grouped(groups.len() as u64), grouped(left_out));
        notes.push(format!(
            "Only the {shown} largest groups are shown; --limit 0 shows the other {more} too."
        ));
    }
    Ok(groups)
}

/// The `shown` tables of an analysis and then its undeclared ones, each for every group.
fn section_tables(
    executor: &Executor,
    sides: &[Blocks<'_>],
    section: &Section,
    shown: &[usize],
    groups: &[Vec<u8>],
    mut ranking: Ranking<'_>,
) -> Result<Vec<report::Table>, Error> {
    let undeclared_id = |prefix: &Vec<u8>| match RowKey::parse(prefix)?.place {
        Place::Undeclared(id) => Some(String::from_utf8_lossy(id).into_owned()),
        _ => None,
    };
    let undeclared = BTreeSet::from_iter(ranking.tables.keys().filter_map(undeclared_id));
    let undeclared = Vec::from_iter(undeclared.iter().map(|id| Table::new(id, id)));
    let undeclared = undeclared
        .iter()
        .map(|it| (Place::Undeclared(it.id.as_bytes()), it));
    let declared = shown
        .iter()
        .map(|&it| (Place::Declared(it), &section.tables[it]));

    let (mut tables, mut keys) = (Vec::new(), Vec::new());
    for (place, table) in declared.chain(undeclared) {
        for group in groups {
            let prefix = RowKey::prefix(group, place);
            let ranked = ranking.tables.remove(&prefix).unwrap_or_default();
            let of = ranking.denominator(group, Some(table));
            if group != UNGROUPED && of.iter().all(|of| of.responses == 0) {
                continue;
            }
            let rows = ranked.rows.into_iter().map(|row| {
                let key = Text::from(&row.key[prefix.len()..]);
                let (counts, earlier) = newest_and_earlier(&row.counts);
                keys.push(row.key);
                report::Row {
                    finding: table.finding_for(&key.0).cloned(),
                    key,
                    counts,
                    earlier,
                    top_origins: row.top_origins,
                    ..report::Row::default()
                }
            });
            let (of, earlier) = newest_and_earlier(of);
            tables.push(report::Table {
                id: table.id.clone(),
                title: table.title.clone(),
                about: table.about.clone(),
                group: group_values(group).map(|it| it.map(Text::from)).collect(),
                keys: ranked.keys,
                of,
                population: table.population.as_deref().unwrap_or("responses").into(),
                earlier,
                bins: table.bins.clone(),
                unit: table.unit.clone(),
                rows: rows.collect(),
                ..report::Table::default()
            });
        }
    }
    let mut rows = Vec::from_iter(tables.iter_mut().flat_map(|table| &mut table.rows));
    let chosen = ChosenRows::new(keys.iter().map(Vec::as_slice));
    for (side, blocks) in sides.iter().enumerate() {
        for (row, details) in details::find(executor, blocks, &chosen)? {
            let row = &mut *rows[row as usize];
            if let Some(earlier) = row.earlier.get_mut(side) {
                (earlier.sum, earlier.percentiles) = (details.sum, details.percentiles);
            } else {
                (row.sum, row.percentiles) = (details.sum, details.percentiles);
                (row.samples, row.labels) = (details.samples, Vec::from_iter(details.labels));
            }
        }
    }
    Ok(tables)
}

fn newest_and_earlier(sides: &[Counts]) -> (Counts, Vec<Figures>) {
    let (&newest, earlier) = sides.split_last().expect("a report has a side");
    let figures = |&counts: &Counts| Figures {
        counts,
        ..Figures::default()
    };
    (newest, earlier.iter().map(figures).collect())
}
