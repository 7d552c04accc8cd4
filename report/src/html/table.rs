//! A topic's tables, bars and histograms.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, Write};

use super::markup::{ByMeasure, Escaped, Figured, Marked, Sentence, badge, class};
use crate::column::{Bars, Column, Figure, in_drawing_order};
use crate::escape::prose;
use crate::format::Out;
use crate::measure::{Measure, Side};
use crate::phrase::{Part, Phrase};
use crate::remark::remarks;
use crate::{Finding, Report, Row, Table, wording};

/// A histogram with more bins is drawn as a table alone, where its labels have room.
const CHART_BINS: usize = 16;
/// A longer key is cut in its column, and unfolds across the table.
const KEY_CHARS: usize = 100;

/// The findings that several rows have. They are said once, below the topic.
type Shared<'a> = HashSet<&'a Finding>;

pub(super) fn topic(
    report: &Report,
    tables: &[Table],
    anchor: &str,
    level: u8,
    out: &mut Out,
) -> io::Result<()> {
    let first = &tables[0];
    let title = Escaped(&wording::table_title(first));
    if let Some(none) = wording::empty_topic(report, tables) {
        return writeln!(
            out,
            r#"<p class="none" id="{anchor}"><b>{title}</b>: {}</p>"#,
            Escaped(&none)
        );
    }
    let id = prose(&first.id);
    let id = Escaped(if id == title.0 { "#" } else { &id });
    writeln!(out, r#"<section id="{anchor}">"#)?;
    writeln!(
        out,
        r##"<h{level}>{title} <a href="#{anchor}">{id}</a></h{level}>"##
    )?;
    if let Some(about) = &first.about {
        writeln!(out, r#"<p class="about">{}</p>"#, Escaped(&prose(about)))?;
    }
    let mut remarks = remarks(tables);
    remarks.retain(|remark| remark.rows > 1);
    let shared = remarks.iter().map(|remark| remark.finding).collect();
    for table in tables {
        match (wording::group(report, table), table.rows.is_empty()) {
            (Some(group), true) => {
                let none = Escaped(&wording::none(table));
                writeln!(
                    out,
                    r#"<p class="quiet group">{}: {none}</p>"#,
                    Marked(&group)
                )?;
            }
            (Some(group), false) => {
                writeln!(
                    out,
                    r#"<h{0} class="group">{1}</h{0}>"#,
                    level + 1,
                    Marked(&group)
                )?;
                figures(report, table, &shared, out)?;
            }
            (None, _) => figures(report, table, &shared, out)?,
        }
    }
    for remark in &remarks {
        let (keys, sentence) = (remark.keys(), Sentence(remark.finding));
        writeln!(
            out,
            r#"<p class="remark">{}: {sentence}</p>"#,
            Marked(&keys)
        )?;
    }
    writeln!(out, "</section>")
}

fn figures(report: &Report, table: &Table, shared: &Shared, out: &mut Out) -> io::Result<()> {
    writeln!(
        out,
        r#"<p class="quiet">{}</p>"#,
        Escaped(&wording::denominator(report, table))
    )?;
    let ordered = &*in_drawing_order(table);
    let bars = Measure::ALL.map(|measure| Bars::new(ordered, measure));
    if table.bins.is_empty() || table.of_before().is_some() || ordered.rows.len() > CHART_BINS {
        counts(ordered, &bars, shared, out)?;
    } else {
        histogram(ordered, &bars, out)?;
        let open = if table.rows.iter().any(|row| row.finding.is_some()) {
            " open"
        } else {
            ""
        };
        writeln!(out, "<details{open}><summary>Counts</summary>")?;
        counts(ordered, &bars, shared, out)?;
        writeln!(out, "</details>")?;
    }
    if let Some(cut) = wording::cut_rows(table) {
        writeln!(out, r#"<p class="quiet">{cut}</p>"#)?;
    }
    percentiles(ordered, out)
}

fn histogram(table: &Table, bars: &[Bars; 3], out: &mut Out) -> io::Result<()> {
    writeln!(out, r#"<ol class="histogram">"#)?;
    for row in &table.rows {
        let key = Escaped(&wording::brief(&row.key));
        let share = ByMeasure(|by| Figured(Column::Share(by, Side::After).figure(table, row)));
        let lengths = Lengths(bars, row);
        writeln!(
            out,
            "<li {lengths}><span>{key}</span><i></i><b>{share}</b></li>"
        )?;
    }
    writeln!(out, "</ol>")
}

/// The columns beside the bars, each with its class.
fn count_columns(table: &Table) -> Vec<(Column, String)> {
    let mut columns = Vec::new();
    for measure in Measure::ALL {
        let class = class(measure);
        if table.of_before().is_none() {
            columns.push((Column::Share(measure, Side::After), format!("{class} lead")));
            continue;
        }
        columns.extend(
            Column::of_measure(table, measure)
                .into_iter()
                .map(|column| match column {
                    Column::Change(_) => (column, format!("{class} lead")),
                    Column::Count(..) => (column, format!("{class} wide")),
                    _ => (column, class.to_owned()),
                }),
        );
    }
    if table.of_before().is_none() {
        let counted = Measure::ALL
            .into_iter()
            .filter(|measure| measure.of(table.of).is_some());
        columns
            .extend(counted.map(|by| (Column::Count(by, Side::After), format!("n{}", class(by)))));
    }
    columns.extend(Column::sum(table).map(|sum| (sum, "sum".to_owned())));
    columns
}

/// The switch picks the measure, so a comparison's counts name it as well as their side.
fn heading(column: Column, table: &Table) -> String {
    match column {
        Column::Count(measure, _) if table.of_before().is_some() => {
            format!("{} {}", measure.plural(), column.heading(table))
        }
        Column::Change(_) => "change".into(),
        _ => column.heading(table).into(),
    }
}

fn counts(table: &Table, bars: &[Bars; 3], shared: &Shared, out: &mut Out) -> io::Result<()> {
    let columns = count_columns(table);
    let binned = if table.bins.is_empty() { "" } else { " binned" };
    let compared = if table.of_before().is_some() {
        " compared"
    } else {
        ""
    };
    write!(
        out,
        r#"<div class="scroll"><table class="counts{binned}{compared}">"#
    )?;
    write!(out, r#"<thead><tr><th>key</th><td class="bar"></td>"#)?;
    for (column, class) in &columns {
        write!(
            out,
            r#"<th class="{class}">{}</th>"#,
            heading(*column, table)
        )?;
    }
    writeln!(out, "</tr></thead>")?;
    // A row and what is said about it share a body, and so are sorted together.
    for row in &table.rows {
        let (key, badge) = (
            Escaped(&wording::shown(&row.key, KEY_CHARS)),
            badge(row.finding.as_ref()),
        );
        write!(out, "<tbody><tr><th><code>{key}</code>{badge}")?;
        if !row.labels.is_empty() {
            write!(out, " <small>{}</small>", Marked(&wording::labels(row)))?;
        }
        write!(out, r#"</th><td class="bar" {}></td>"#, Lengths(bars, row))?;
        for (column, class) in &columns {
            cell(*column, class, table, row, out)?;
        }
        write!(out, "</tr>")?;
        let own = row
            .finding
            .as_ref()
            .filter(|finding| !shared.contains(finding));
        explanation(row, own, columns.len() + 2, out)?;
        writeln!(out, "</tbody>")?;
    }
    writeln!(out, "</table></div>")
}

fn explanation(row: &Row, finding: Option<&Finding>, span: usize, out: &mut Out) -> io::Result<()> {
    let mut evidence = wording::evidence(row, usize::MAX);
    let key = wording::key(&row.key);
    if key.chars().count() > KEY_CHARS {
        evidence.insert(
            0,
            ("more of the key".into(), Phrase(vec![Part::Value(key)])),
        );
    }
    if finding.is_none() && evidence.is_empty() {
        return Ok(());
    }
    write!(out, r#"<tr class="more"><td colspan="{span}">"#)?;
    if let Some(finding) = finding {
        write!(out, "<p>{}</p>", Sentence(finding))?;
    }
    for (name, phrase) in evidence {
        write!(
            out,
            "<details><summary>{}</summary>{}</details>",
            Escaped(&name),
            Marked(&phrase)
        )?;
    }
    write!(out, "</td></tr>")
}

fn percentiles(table: &Table, out: &mut Out) -> io::Result<()> {
    let columns = Column::percentiles(table);
    if columns.is_empty() {
        return Ok(());
    }
    write!(
        out,
        r#"<div class="scroll"><table class="percentiles"><thead><tr><th>key</th>"#
    )?;
    for column in &columns {
        write!(out, "<th>{}</th>", column.heading(table))?;
    }
    writeln!(out, "</tr></thead>")?;
    for row in table.rows.iter().filter(|row| row.percentiles.is_some()) {
        write!(
            out,
            "<tbody><tr><th><code>{}</code></th>",
            Escaped(&wording::key(&row.key))
        )?;
        for &column in &columns {
            cell(column, "amount", table, row, out)?;
        }
        writeln!(out, "</tr></tbody>")?;
    }
    writeln!(out, "</table></div>")
}

/// A rounded figure carries an exact one to sort by.
fn cell(column: Column, class: &str, table: &Table, row: &Row, out: &mut Out) -> io::Result<()> {
    let figure = column.figure(table, row);
    for piece in [r#"<td class=""#, class, "\""] {
        out.write_all(piece.as_bytes())?;
    }
    match &figure {
        Figure::Share(share) => write!(out, r#" data-v="{}""#, share.part)?,
        Figure::Change(change) => write!(out, r#" data-v="{}""#, change.0)?,
        Figure::Amount(amount) => {
            let unit = Escaped(&prose(amount.unit.unwrap_or("")));
            write!(
                out,
                r#" data-v="{0}" title="{0} {unit}""#,
                amount.value.to_f64()
            )?;
        }
        Figure::Count(_) | Figure::Missing => {}
    }
    write!(out, ">{}</td>", Figured(figure))
}

/// A row's bar under each measure, in thousandths. One that is not zero never vanishes.
struct Lengths<'a>(&'a [Bars<'a>; 3], &'a Row);

impl Display for Lengths<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, o, p] = self.0.each_ref().map(|bars| {
            let length = bars.length(self.1) * 1000.0;
            length.abs().ceil().copysign(length) as i32
        });
        write!(f, r#"style="--r:{r};--o:{o};--p:{p}""#)
    }
}
