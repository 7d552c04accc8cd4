//! Parts of a report, for a program that shows one table or the first rows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::{Measure, Report, Row, Table};

impl Report {
    /// The tables with this id, which are one for each group, or all of them for `None`.
    pub fn tables_with(&self, id: Option<&str>) -> &[Table] {
        let Some(id) = id else { return &self.tables };
        let mut runs = self.tables.chunk_by(|a, b| a.id == b.id);
        runs.find(|run| run[0].id == id).unwrap_or_default()
    }

    /// A report of the tables [with an id](Self::tables_with), which shows at most `rows` rows of each.
    #[must_use]
    pub fn excerpt(&self, id: Option<&str>, rows: Option<usize>) -> Self {
        let limit = self.limit.into_iter().chain(rows).min();
        let cut = |table: &Table| {
            let rows = match rows.filter(|_| table.bins.is_empty()) {
                Some(rows) => leaders(&table.rows, rows),
                None => table.rows.clone(),
            };
            Table {
                id: table.id.clone(),
                title: table.title.clone(),
                about: table.about.clone(),
                meanings: table.meanings.clone(),
                section: table.section.clone(),
                group: table.group.clone(),
                population: table.population.clone(),
                earlier: table.earlier.clone(),
                bins: table.bins.clone(),
                unit: table.unit.clone(),
                rows,
                ..*table
            }
        };
        Self {
            analysis: self.analysis.clone(),
            title: self.title.clone(),
            version: self.version.clone(),
            filters: self.filters.clone(),
            by: self.by.clone(),
            cumulative: self.cumulative.clone(),
            notes: self.notes.clone(),
            advice: self.advice.clone(),
            inputs: self.inputs.clone(),
            skipped: self.skipped.clone(),
            skipped_files: self.skipped_files.clone(),
            earlier: self.earlier.clone(),
            trend: self.trend.clone(),
            tables: self.tables_with(id).iter().map(cut).collect(),
            limit,
            ..*self
        }
    }
}

/// The first rows, and those that lead in any measure, since an HTML page can be switched to each.
fn leaders(rows: &[Row], limit: usize) -> Vec<Row> {
    if rows.len() <= limit {
        return rows.to_vec();
    }
    let mut kept = BTreeSet::from_iter(0..limit);
    for measure in Measure::ALL {
        let mut places = Vec::from_iter(0..rows.len());
        places.select_nth_unstable_by_key(limit, |&at| (Reverse(measure.of(rows[at].counts)), at));
        kept.extend(&places[..limit]);
    }
    kept.into_iter().map(|at| rows[at].clone()).collect()
}

#[test]
fn an_excerpt_keeps_the_leaders_in_each_measure() {
    let row = |(responses, origins): (u64, u64)| Row {
        counts: crate::Counts {
            responses,
            origins,
            pages: None,
        },
        ..Row::default()
    };
    let rows = [(9, 1), (8, 2), (7, 7), (6, 3)].map(row);
    assert_eq!(leaders(&rows, 1), [rows[0].clone(), rows[2].clone()]);
}
