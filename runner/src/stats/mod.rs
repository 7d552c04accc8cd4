//! `stats`: the exact distribution of an expression's numbers.
//!
//! The scan counts responses in the [`bins`] of a histogram, as it does for any table, and keeps the
//! numbers of each of a block's codes. The [`distribution`] is worked out from those, and so are the
//! aggregates [`per_entity`]. A partial holds the same, so a page may lie in any number of shards.

mod bins;
mod distribution;
mod per_entity;

use std::rc::Rc;

use headcount_report::{self as report, Counts, Figures, Measure, Row};
use headcount_store::Entity;
use serde::{Deserialize, Serialize};

use self::bins::Bins;
use self::distribution::Distribution;
use crate::count::key::{Place, RowKey, group_key};
use crate::count::{Blocks, ChosenRows};
use crate::executor::Executor;
use crate::expression::{Aggregate, Dimension, Evaluated, Expression, Numbers};
use crate::lists::Lists;
use crate::{Error, Table};

/// What `stats` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stats {
    /// The expression as typed, which is the key of the one row.
    pub text: String,
    pub dimension: Option<Dimension>,
    pub per: Option<(Per, Aggregate)>,
}

/// What `stats` describes one number for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Per {
    /// Each page load
    Page,
    /// Each origin
    Origin,
}

impl Per {
    pub(crate) fn entity(self) -> Entity {
        match self {
            Self::Page => Entity::Page,
            Self::Origin => Entity::Origin,
        }
    }

    fn measure(self) -> Measure {
        match self {
            Self::Page => Measure::Pages,
            Self::Origin => Measure::Origins,
        }
    }
}

impl Stats {
    pub fn title(&self) -> String {
        match self.per {
            Some((per, _)) => format!("{} per {}", self.text, &per.entity().fact().name()[1..]),
            None => format!("Distribution of {}", self.text),
        }
    }

    /// The table that the scan counts into.
    pub fn table(&self, expression: &Expression) -> Table {
        let population = match self.per {
            Some(_) => "responses with a number".into(),
            None if expression.is_number() => expression.population(&self.text),
            None => format!("responses with a number as {}", self.text),
        };
        let mut table = Table::new("histogram", &format!("Histogram of {}", self.text));
        table.unit = self.dimension.and_then(Dimension::unit).map(String::from);
        table
            .of(&population)
            .histogram(&Bins::of(self.dimension).keys)
    }

    /// For each record, the bins of its numbers.
    pub fn bins_of(&self, numbers: &Numbers) -> Evaluated {
        let (bins, mut lists, mut own) = (Bins::of(self.dimension), Lists::default(), Vec::new());
        for code in 0..numbers.range() {
            // The bin of a page or an origin is not known yet, so any one will do.
            let bin = |&number| self.per.map_or_else(|| bins.find(number) as u32, |_| 0);
            own.extend(numbers.get(code as u16).iter().map(bin));
            own.sort_unstable();
            own.dedup();
            lists.push(own.drain(..));
        }
        Evaluated::of_sets(bins.keys.iter().collect(), lists, Rc::clone(&numbers.codes))
    }

    /// The table `stats` for each group, and then the finished histograms. `totals` gives the counts
    /// of a group's responses on each side.
    pub fn tables<'a>(
        &self,
        executor: &Executor,
        sides: &[Blocks<'_>],
        mut histograms: Vec<report::Table>,
        totals: impl Fn(&[u8]) -> &'a [Counts],
    ) -> Result<Vec<report::Table>, Error> {
        let groups = Vec::from_iter(histograms.iter().map(|table| group_key(&table.group)));
        let population = |(group, table): (&Vec<u8>, &report::Table)| {
            RowKey::prefix(group, Place::Population(table.population.as_bytes()))
        };
        let keys = Vec::from_iter(groups.iter().zip(&histograms).map(population));
        let (rows, bins) = (
            ChosenRows::new(keys.iter().map(Vec::as_slice)),
            Bins::of(self.dimension),
        );
        let of_side = |blocks| match self.per {
            Some((per, aggregate)) => {
                let aggregates = per_entity::aggregate(executor, blocks, &rows, per, aggregate)?;
                distribution::of_chunks(executor, &aggregates, rows.len(), bins)
            }
            None => distribution::of_responses(executor, blocks, &rows),
        };
        let sides = sides.iter().map(of_side).collect::<Result<Vec<_>, _>>()?;
        let mut tables = Vec::new();
        for (number, histogram) in histograms.iter_mut().enumerate() {
            let sides = Vec::from_iter(sides.iter().map(|side| &side[number]));
            if let Some((per, _)) = self.per {
                histogram.per = Some(per.measure());
                histogram.rows = entities_in_bins(&sides, bins, per.measure(), histogram.of);
                histogram.keys = histogram.rows.len() as u64;
            }
            tables.push(self.summary(histogram, &sides, totals(&groups[number])));
        }
        let shown = bins.shown(
            histograms
                .iter()
                .flat_map(|it| &it.rows)
                .map(|row| &row.key.0[..]),
        );
        for histogram in &mut histograms {
            histogram.bins.clone_from(&shown);
            (histogram.rows)
                .sort_by_key(|row| shown.iter().position(|bin| bin.as_bytes() == row.key.0));
        }
        tables.extend(histograms);
        Ok(tables)
    }

    fn summary(
        &self,
        histogram: &report::Table,
        sides: &[&Distribution],
        totals: &[Counts],
    ) -> report::Table {
        let counts = histogram
            .earlier
            .iter()
            .map(|it| it.counts)
            .chain([histogram.of]);
        let figures = counts.zip(sides).map(|(counts, side)| Figures {
            counts,
            // Adding up dates means nothing.
            sum: side.sum.filter(|_| self.dimension != Some(Dimension::Time)),
            percentiles: side.percentiles.map(Box::new),
        });
        let row = Row::of_sides(self.text.as_bytes(), figures.collect());
        let of = Row::of_sides(b"", totals.iter().copied().map(Figures::from).collect());
        report::Table {
            id: "stats".into(),
            title: self.title(),
            about: (self.dimension == Some(Dimension::Time))
                .then(|| "Times are in Unix seconds.".into()),
            group: histogram.group.clone(),
            keys: 1,
            of: of.counts,
            earlier: of.earlier,
            population: "responses".into(),
            unit: histogram.unit.clone(),
            per: histogram.per,
            rows: vec![row],
            ..report::Table::default()
        }
    }
}

/// A row for each bin that holds a page or an origin on any side. `like` shows whether there are pages.
fn entities_in_bins(
    sides: &[&Distribution],
    bins: &Bins,
    measure: Measure,
    like: Counts,
) -> Vec<Row> {
    let only = |wanted: Measure, count: u64| if wanted == measure { count } else { 0 };
    let counts = |count: u64| Counts {
        responses: 0,
        origins: only(Measure::Origins, count),
        pages: like.pages.and(Some(only(Measure::Pages, count))),
    };
    let used = (0..bins.keys.len()).filter(|&bin| sides.iter().any(|side| side.bins[bin] > 0));
    let row = |bin: usize| {
        let figures = sides.iter().map(|side| counts(side.bins[bin]).into());
        Row::of_sides(bins.keys[bin].as_bytes(), figures.collect())
    };
    used.map(row).collect()
}
