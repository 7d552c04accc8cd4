//! From counted blocks to a report.

mod cumulative;
mod groups;
mod notes;
mod rows;
mod top_k;

use std::collections::BTreeSet;

use headcount_report::{
    self as report, Counts, Figures, Measure, Number, Report, Row, Side, Text, grouped,
};
use headcount_store::{Coverage, Fact};

use self::cumulative::Cumulation;
pub(crate) use self::groups::{LargestGroups, largest_groups, most_groups};
pub(crate) use self::notes::note_on_failures;
use self::rows::Ranking;
pub(crate) use self::rows::{Row as Candidate, TieBreak};
pub(crate) use self::top_k::TopK;
use crate::count::block::CountedBlock;
use crate::count::key::{Place, RowKey, UNGROUPED, group_values};
use crate::count::{Blocks, ChosenRows, details};
use crate::description::{Description, Section};
use crate::executor::Executor;
use crate::expression::Decimal;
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
    report_with(description, sides, query, executor, None, None)
}

/// Like [`report`], for keys whose own order cannot break ties, or for groups that were chosen
/// before the scan.
pub(crate) fn report_with(
    description: &Description,
    sides: &[&Scanned],
    query: &Query,
    executor: &Executor,
    mut tie_break: Option<TieBreak<'_>>,
    largest: Option<LargestGroups>,
) -> Result<Report, Error> {
    let coverages = sides.iter().map(|side| side.metadata.coverage);
    let coverage = coverages.reduce(Coverage::and).unwrap_or_default();
    let has_pages = coverage.has(Fact::Page);
    if query.sort == Measure::Pages && !has_pages {
        let complaint = Need::Field(Fact::Page.name().into()).complaint(coverage);
        return Err(Error::Usage(format!("--sort pages: {complaint}")));
    }
    let mut report = Report {
        analysis: description.name.clone(),
        title: description.title.clone(),
        version: description.version.clone(),
        filters: description.filters.clone(),
        by: description.by.clone(),
        trend: query.trend.clone(),
        sort: query.sort,
        limit: ((query.for_every_sort || query.wide) && query.limit < usize::MAX)
            .then_some(query.limit),
        ..Report::default()
    };
    notes::on_sides(sides, &mut report);
    let mut groups = match largest {
        Some(largest) => Some(shown_groups(largest, &mut report)),
        None => description.by.is_empty().then(|| vec![UNGROUPED.to_vec()]),
    };
    let mut totals = vec![Counts::default(); sides.len()];
    let sections = description.sections.iter().enumerate();
    for (number, section) in sections.filter(|it| description.wants_any_of(it.1)) {
        if let Some(need) = section.lacks(coverage) {
            need.note(&format!("Left out {}", section.name), coverage, &mut report);
            continue;
        }
        let accumulated;
        let mut blocks = Vec::from_iter(sides.iter().map(|side| side.counted.of_analysis(number)));
        if description.cumulative {
            accumulated = accumulate(executor, &blocks, &mut report)?;
            for (own, copy) in blocks
                .iter_mut()
                .flat_map(|it| &mut it.blocks)
                .zip(&accumulated)
            {
                own.1 = copy;
            }
        }
        let groups = match &mut groups {
            Some(groups) => groups,
            none => {
                let totals = Blocks::sums(&blocks, |block| &block.denominators);
                let largest = largest_groups(executor, &totals, query.limit)?;
                none.insert(shown_groups(largest, &mut report))
            }
        };
        let is_wanted = |id: &str| description.wants(section, id);
        let shown = section.shown(is_wanted, coverage, &mut report);
        let mut ranking =
            Ranking::new(executor, &blocks, section, &shown, query, groups, has_pages);
        ranking.find_leaders(tie_break.as_mut())?;
        if query.wide {
            ranking.give_each_group_every_key()?;
        }
        totals = ranking.denominator(UNGROUPED, None).to_vec();
        let mut own = section_tables(executor, &blocks, section, &shown, groups, &mut ranking)?;
        if let Some(stats) = &section.stats {
            own = stats.tables(executor, &blocks, own, |group| {
                ranking.denominator(group, None)
            })?;
        }
        own.retain(|table| is_wanted(&table.id));
        if description.sections.len() > 1 {
            for table in &mut own {
                table.id = format!("{}/{}", section.name, table.id);
                table.section = Some(section.title.clone());
            }
        }
        if section
            .tables
            .iter()
            .any(|table| !table.fixed_keys.is_empty())
        {
            report.limit = None;
        }
        report.tables.extend(own);
    }
    report
        .earlier
        .extend(sides.iter().zip(totals).map(|(side, totals)| Side {
            inputs: side.inputs.clone(),
            skipped: side.metadata.skipped.clone(),
            skipped_files: headcount_convert::skipped_files(&side.metadata),
            totals,
        }));
    Side {
        inputs: report.inputs,
        skipped: report.skipped,
        skipped_files: report.skipped_files,
        totals: report.totals,
    } = report.earlier.pop().unwrap_or_default();
    let mut given = BTreeSet::new();
    report.advice.retain(|advice| given.insert(advice.clone()));
    Ok(report)
}

/// The blocks of all sides, in order, with cumulative groups.
fn accumulate(
    executor: &Executor,
    sides: &[Blocks<'_>],
    report: &mut Report,
) -> Result<Vec<CountedBlock>, Error> {
    let totals = Blocks::sums(sides, |block| &block.denominators);
    let groups = largest_groups(executor, &totals, usize::MAX)?.shown;
    let cumulation = Cumulation::new(&groups, report.by.len(), executor)?;
    let numeric = report.by.iter().zip(&cumulation.applies).filter(|it| *it.1);
    report.cumulative = numeric.map(|(by, _)| by.clone()).collect();
    if report.cumulative.is_empty() && !groups.is_empty() {
        report
            .advice
            .push("--cumulative changes nothing, since no group is a number or a date.".into());
    }
    let sides = sides
        .iter()
        .map(|blocks| cumulation.apply(blocks, executor));
    Ok(sides
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .collect())
}

fn shown_groups(largest: LargestGroups, report: &mut Report) -> Vec<Vec<u8>> {
    if largest.left_out > 0 {
        let (shown, more) = (
            grouped(largest.shown.len() as u64),
            grouped(largest.left_out),
        );
        report.notes.push(format!(
            "Only the {shown} largest groups are shown, and not the other {more}."
        ));
        report.advice.push("--limit 0 shows every group.".into());
    }
    groups::with_numbers_in_order(largest.shown)
}

/// The `shown` tables of an analysis and then its undeclared ones, each for every group.
fn section_tables(
    executor: &Executor,
    sides: &[Blocks<'_>],
    section: &Section,
    shown: &[usize],
    groups: &[Vec<u8>],
    ranking: &mut Ranking<'_>,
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

    // The keys of all rows, and those of the denominators that have a sum.
    let (mut tables, mut keys, mut weighted) = (Vec::new(), Vec::new(), Vec::new());
    for (place, table) in declared.chain(undeclared) {
        for group in groups {
            let prefix = RowKey::prefix(group, place);
            let mut ranked = ranking.tables.remove(&prefix).unwrap_or_default();
            let of = ranking.denominator(group, Some(table));
            if group != UNGROUPED && of.iter().all(|of| of.responses == 0) {
                continue;
            }
            ranking.fix_keys(&mut ranked, &prefix, &table.fixed_keys);
            let figures = |counts: &[Counts]| counts.iter().copied().map(Figures::from).collect();
            let rows = ranked.rows.into_iter().map(|row| {
                let key = &row.key[prefix.len()..];
                let shown = Row {
                    finding: table.finding_for(key).cloned(),
                    meaning: table.meaning_for(key),
                    top_origins: row.top_origins,
                    ..Row::of_sides(key, figures(&row.counts))
                };
                keys.push(row.key);
                shown
            });
            weighted.extend(
                table
                    .is_weighted
                    .then(|| rows::denominator_key(group, Some(table))),
            );
            let of = Row::of_sides(b"", figures(of));
            tables.push(report::Table {
                id: table.id.clone(),
                title: table.title.clone(),
                about: table.about.clone(),
                group: group_values(group).map(|it| it.map(Text::from)).collect(),
                keys: ranked.keys,
                of: of.counts,
                population: table.population.as_deref().unwrap_or("responses").into(),
                earlier: of.earlier,
                bins: table.bins.clone(),
                meanings: table.meanings.clone(),
                unit: table.unit.clone(),
                rows: rows.collect(),
                ..report::Table::default()
            });
        }
    }
    if !keys.is_empty() || !weighted.is_empty() {
        add_details(executor, sides, &mut tables, &keys, &weighted)?;
    }
    Ok(tables)
}

/// `keys` are those of the tables' rows. `weighted` has that of every table's denominator, or none.
fn add_details(
    executor: &Executor,
    sides: &[Blocks<'_>],
    tables: &mut [report::Table],
    keys: &[Vec<u8>],
    weighted: &[Vec<u8>],
) -> Result<(), Error> {
    let chosen = ChosenRows::new(keys.iter().chain(weighted).map(Vec::as_slice));
    for (side, blocks) in sides.iter().enumerate() {
        let mut found = details::find(executor, blocks, &chosen)?;
        let mut take = |row: usize| {
            let mut details = found.remove(&(row as u32)).unwrap_or_default();
            if let (Number::Integer(bits), [_, ..]) = (details.sum.unwrap_or_default(), weighted) {
                details.sum = Some(Decimal(bits).into());
            }
            details
        };
        for (number, row) in tables
            .iter_mut()
            .flat_map(|table| &mut table.rows)
            .enumerate()
        {
            let details = take(number);
            if let Some(earlier) = row.earlier.get_mut(side) {
                (earlier.sum, earlier.percentiles) = (details.sum, details.percentiles);
            } else {
                (row.sum, row.percentiles) = (details.sum, details.percentiles);
                (row.samples, row.labels) = (details.samples, Vec::from_iter(details.labels));
            }
        }
        for (number, table) in tables.iter_mut().enumerate().take(weighted.len()) {
            let earlier = table.earlier.get_mut(side).map(|it| &mut it.sum);
            *earlier.unwrap_or(&mut table.of_sum) = take(keys.len() + number).sum;
        }
    }
    Ok(())
}
