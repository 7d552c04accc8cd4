//! Which grids a topic is drawn as.

mod columns;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::escape::prose;
use crate::grid::{Column, Grid, Group, Line, Shape, Statistic, UNKNOWN};
use crate::model::{Measure, Report, Row, Table};
use crate::number::{counted, grouped};
use crate::outline::{self, Topic};
use crate::phrase::Phrase;
use crate::style::Style;
use crate::wording::{self, Entry};

/// The choices that hold for a whole report.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub report: &'a Report,
    wide: bool,
    /// Whether the reader picks the measure. Grids then have columns for each, and keep the rows
    /// past the limit.
    is_interactive: bool,
    /// Which of `Measure::ALL` the reader can pick.
    on_offer: [bool; 3],
}

/// One table, or all the groups of a topic together.
pub(crate) struct Block<'a> {
    pub group: Option<Phrase<'a>>,
    /// Gives the denominator, or says that there are no rows.
    pub caption: String,
    /// The measure that the block is drawn by, until a reader picks another.
    pub measure: Measure,
    /// Has no lines if there are no rows.
    pub counts: Grid<'a>,
    /// The most lines of `counts` to show.
    pub limit: usize,
    /// Says that the limit cut rows, if it did.
    pub cut: Option<String>,
    pub amounts: Option<Grid<'a>>,
}

impl<'a> Block<'a> {
    /// The lines' top origins and first examples, each after its line's name.
    pub fn evidence(&self) -> impl Iterator<Item = (Phrase<'a>, Entry<'a>)> {
        self.counts.lines.iter().flat_map(|line| {
            let entries = self
                .counts
                .evidence(line, wording::UNFOLDED_SAMPLES)
                .into_iter();
            entries.map(|entry| (line.name(wording::SAMPLE_CHARS), entry))
        })
    }
}

impl<'a> Layout<'a> {
    /// For a format that shows one measure and one order.
    pub fn fixed(report: &'a Report, style: Style) -> Self {
        Self {
            report,
            wide: style.wide && !report.by.is_empty(),
            is_interactive: false,
            on_offer: [false; 3],
        }
    }

    /// For a page on which the reader picks the measure.
    pub fn interactive(report: &'a Report, style: Style) -> Self {
        let on_offer = Measure::ALL.map(|measure| {
            let mut tables = report.tables.iter();
            tables.any(|table| table.per.is_none() && measure.of(table.of).is_some())
        });
        Self {
            is_interactive: true,
            on_offer,
            ..Self::fixed(report, style)
        }
    }

    /// The measures that a reader can count by. The one that the report is sorted by comes first.
    pub fn measures(self) -> Vec<Measure> {
        let sort = self.report.sort;
        let others = Measure::ALL
            .into_iter()
            .filter(|&other| other != sort && self.on_offer[other as usize]);
        [sort].into_iter().chain(others).collect()
    }

    pub fn blocks(self, topic: &'a Topic) -> Vec<Block<'a>> {
        let tables = Vec::from_iter(topic.tables.iter().map(|table| &**table));
        if self.wide {
            return vec![self.wide(&tables)];
        }
        let (filled, empty): (Vec<_>, Vec<_>) =
            tables.iter().partition(|table| !table.rows.is_empty());
        let key = filled.first().map(|table: &&Table| &table.rows[0].key);
        let is_single = |table: &&Table| table.keys <= 1 && Some(&table.rows[0].key) == key;
        if filled.len() > 1 && filled.iter().all(is_single) {
            let empty = empty.into_iter().map(|table| self.table(table));
            return [self.groups(&filled)].into_iter().chain(empty).collect();
        }
        tables.into_iter().map(|table| self.table(table)).collect()
    }

    fn rows(self, table: &'a Table) -> &'a [Row] {
        match self.is_interactive {
            true => &table.rows,
            false => outline::top_rows(self.report, table),
        }
    }

    fn table(self, table: &'a Table) -> Block<'a> {
        let report = self.report;
        let mut lines = Vec::from_iter(self.rows(table).iter().map(|row| Line::new(table, row)));
        explain_keys(&mut lines);
        let (shape, caption) = match (report.trend.is_empty(), table.bins.is_empty()) {
            (false, _) => (Shape::Trend, self.shares_of(table, "input")),
            (true, true) => (Shape::Keys, wording::denominator(report, table)),
            (true, false) => (Shape::Bins, wording::denominator(report, table)),
        };
        let shown = outline::top_rows(report, table).len() as u64;
        Block {
            group: wording::group(report, table),
            measure: table.per.unwrap_or(report.sort),
            caption: match lines.is_empty() {
                true => wording::none(table),
                false => caption + &wording::units(table),
            },
            limit: outline::limit(report, table),
            cut: cut(shown, table.keys),
            amounts: self.amounts(&lines, false),
            counts: self.counts(shape, table, "key".into(), lines),
        }
    }

    /// Tables that all have the same single key, as `stats` and `count` make, share one grid.
    fn groups(self, tables: &[&'a Table]) -> Block<'a> {
        let (report, first) = (self.report, tables[0]);
        let lines = Vec::from_iter(tables.iter().map(|table| Line {
            name: Some(wording::group_values(report, table)),
            ..Line::new(table, &table.rows[0])
        }));
        let mut key = [Line::new(first, &first.rows[0])];
        explain_keys(&mut key);
        let key = key[0].explained(wording::KEY_CHARS);
        Block {
            group: Some(key).filter(|key| !first.title.contains(&key.plain())),
            measure: first.per.unwrap_or(report.sort),
            caption: self.shares_of(first, "group") + &wording::units(first),
            limit: usize::MAX,
            cut: None,
            amounts: self.amounts(&lines, true),
            counts: self.counts(Shape::Groups, first, wording::by(report), lines),
        }
    }

    /// The findings of many tables as one list, worst first. A line has its own table's denominator.
    pub fn findings(self, tables: &[&'a Table]) -> Block<'a> {
        let (report, first) = (self.report, tables[0]);
        let line = |table: &'a Table, row: &'a Row| Line {
            name: (row.finding.as_ref()).map(|finding| prose(&finding.title).into()),
            ..Line::new(table, row)
        };
        let lines = tables
            .iter()
            .flat_map(|&table| self.rows(table).iter().map(move |row| line(table, row)));
        let mut lines = Vec::from_iter(lines);
        let severity = |line: &Line| line.row.finding.as_ref().map(|finding| finding.severity);
        let size = |line: &Line| line.size(report.sort);
        lines.sort_by(|a, b| (severity(a).cmp(&severity(b))).then(size(b).total_cmp(&size(a))));
        let all: u64 = tables.iter().map(|table| table.keys).sum();
        let mut caption = format!(
            "The findings of {}, each out of its own table's {}.",
            counted(tables.len() as u64, "table"),
            report.sort.plural()
        );
        if first.is_comparison() {
            caption += wording::POINTS;
        }
        Block {
            group: None,
            measure: report.sort,
            caption,
            limit: usize::MAX,
            cut: cut(lines.len() as u64, all),
            amounts: None,
            counts: self.counts(Shape::Groups, first, "finding".into(), lines),
        }
    }

    fn wide(self, tables: &[&'a Table]) -> Block<'a> {
        let (report, first) = (self.report, tables[0]);
        let groups = Vec::from_iter(tables.iter().map(|table| Rc::new(Group::new(table))));
        let mut seen = HashSet::new();
        let mut lines = Vec::new();
        for table in tables {
            let new = table.rows.iter().filter(|row| seen.insert(&row.key));
            lines.extend(new.map(|row| Line::new(table, row)));
        }
        explain_keys(&mut lines);
        let columns = self.for_each_measure(first, |measure| {
            let statistic = match first.of_sum {
                Some(_) => Statistic::SumShare,
                None => Statistic::Share(measure),
            };
            let sides = |group| first.sides().map(move |side| (group, side));
            let columns = groups.iter().flat_map(sides).map(|(group, side)| {
                let mut heading = wording::group_values(report, group.table);
                heading.append_in_brackets(wording::side(report, first, side));
                Column {
                    side: Some(side),
                    group: Some(Rc::clone(group)),
                    ..Column::new(heading, statistic)
                }
            });
            columns.collect()
        });
        let mut counts = Grid {
            shape: Shape::Wide,
            corner: "key".into(),
            columns,
            lines,
        };
        let measure = first.per.unwrap_or(report.sort);
        if counts.is_ranked() {
            let order = counts.ranking(measure).into_iter();
            counts.lines = order.map(|at| counts.lines[at].clone()).collect();
        }
        let limit = outline::limit(report, first);
        let shown = &counts.lines[..counts.lines.len().min(limit)];
        let is_whole = tables.iter().all(|table| table.is_whole());
        let cut = (!is_whole || shown.len() < counts.lines.len()).then(|| {
            let rows = counted(shown.len() as u64, "row");
            let is_unknown =
                |line| (counts.columns.iter()).any(|column| column.point(line).is_none());
            match counts.lines.iter().any(is_unknown) {
                true => format!("Showing {rows}; {UNKNOWN} is a row outside its group's largest."),
                false => format!("Showing the {rows} with the most in all groups together."),
            }
        });
        let cells = shown.iter().flat_map(|line| {
            let row = |group: &Rc<Group<'a>>| group.rows.get(&line.row.key.0[..]).copied();
            (groups.iter()).filter_map(move |group| Some(Line::new(group.table, row(group)?)))
        });
        let amounts = self.amounts(&Vec::from_iter(cells), true);
        if !self.is_interactive {
            counts.lines.truncate(limit);
        }
        let caption = match first.of_sum {
            Some(_) => "Shares of each group's total.".into(),
            None => self.shares_of(first, "group"),
        };
        Block {
            group: None,
            measure,
            caption: caption + &wording::units(first),
            counts,
            limit,
            cut,
            amounts,
        }
    }

    /// The caption of a grid that gives its own denominators.
    fn shares_of(self, table: &Table, each: &str) -> String {
        let measure = table
            .per
            .or((!self.is_interactive).then_some(self.report.sort));
        let population = wording::population(measure.unwrap_or_default(), &table.population);
        let mut caption = match measure {
            Some(_) => format!("Shares of the {population} in each {each}."),
            None => format!("Shares in each {each}, among {population}."),
        };
        if table.is_comparison() && !self.wide {
            caption += wording::POINTS;
        }
        caption
    }
}

/// Says that the limit cut rows, if it did.
fn cut(shown: u64, all: u64) -> Option<String> {
    (all > shown).then(|| format!("Showing {} of {}.", grouped(shown), counted(all, "row")))
}

/// Gives each key its row's meaning, or else its finding's title if no other key shares that.
fn explain_keys(lines: &mut [Line]) {
    fn title<'a>(line: &Line<'a>) -> Option<&'a str> {
        Some(line.row.finding.as_ref()?.title.as_str())
    }
    let mut uses = HashMap::new();
    for title in lines.iter().filter_map(title) {
        *uses.entry(title).or_insert(0) += 1;
    }
    for line in lines {
        let own_title = title(line).filter(|title| uses[title] == 1);
        let meaning = line.row.meaning.as_deref().or(own_title);
        line.meaning = meaning.filter(|words| {
            !words.is_empty() && !words.as_bytes().eq_ignore_ascii_case(&line.row.key.0)
        });
    }
}
