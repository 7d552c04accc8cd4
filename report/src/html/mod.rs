//! The report as one HTML page that needs nothing else, not even its own script.

mod markup;
mod notes;
mod summary;
mod table;

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::escape::prose;
use crate::format::Out;
use crate::measure::Measure;
use crate::number::Grouped;
use crate::{Report, Table, wording};
use markup::{Anchors, Escaped, Marked};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");
/// A page with fewer topics needs no list of contents.
const TOPICS_FOR_CONTENTS: usize = 4;
/// From this many topics, the contents open with their sections folded.
const TOPICS_FOR_FOLDING: usize = 20;

pub(crate) fn render(report: &Report, out: &mut Out) -> io::Result<()> {
    // A browser hashes the script with Unix line ends, whatever the checkout has.
    let script = SCRIPT.replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let title = Escaped(&wording::report_title(report));
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<header>
<h1>{title}</h1>
"#
    )?;
    overview(report, out)?;
    writeln!(out, "</header>")?;
    let anchors = Anchors::new(report);
    contents(report, &anchors, out)?;
    writeln!(out, "<main>")?;
    switch(report, out)?;
    summary::write(report, &anchors, out)?;
    for section in wording::sections(report) {
        let mut level = 2;
        if let Some(title) = &section[0].section {
            writeln!(
                out,
                r#"<h2 class="analysis">{}</h2>"#,
                Escaped(&prose(title))
            )?;
            level = 3;
        }
        for tables in wording::topics(section) {
            table::topic(report, tables, anchors.of(tables), level, out)?;
        }
    }
    let made_by = Escaped(&wording::made_by(report));
    writeln!(
        out,
        "</main>\n<footer>{made_by}</footer>\n<script>{script}</script>\n</body>\n</html>"
    )
}

fn overview(report: &Report, out: &mut Out) -> io::Result<()> {
    writeln!(out, r#"<ul class="totals">"#)?;
    for measure in Measure::ALL {
        let Some(total) = measure.of(report.totals) else {
            continue;
        };
        let name = if total == 1 {
            measure.singular()
        } else {
            measure.plural()
        };
        write!(out, "<li><b>{}</b> {name}", Grouped(total))?;
        if let Some(before) = report
            .earlier
            .first()
            .and_then(|before| measure.of(before.totals))
        {
            write!(out, " <small>{} before</small>", Grouped(before))?;
        }
        writeln!(out, "</li>")?;
    }
    writeln!(out, "</ul>\n<dl>")?;
    for (name, phrase) in wording::provenance(report, wording::file_name) {
        writeln!(out, "<dt>{name}</dt><dd>{}</dd>", Marked(&phrase))?;
    }
    writeln!(out, "</dl>")?;
    notes::write(&report.notes, out)
}

fn contents(report: &Report, anchors: &Anchors, out: &mut Out) -> io::Result<()> {
    let topics = wording::sections(report).flat_map(wording::topics).count();
    if topics < TOPICS_FOR_CONTENTS {
        return Ok(());
    }
    writeln!(out, r#"<nav aria-label="Contents">"#)?;
    for section in wording::sections(report) {
        let title = prose(section[0].section.as_deref().unwrap_or("Tables"));
        let open = if topics < TOPICS_FOR_FOLDING || section[0].section.is_none() {
            " open"
        } else {
            ""
        };
        writeln!(out, "<details{open}><summary>{}</summary>", Escaped(&title))?;
        for tables in wording::topics(section) {
            let title = Escaped(&wording::table_title(&tables[0]));
            writeln!(out, r##"<a href="#{}">{title}</a>"##, anchors.of(tables))?;
        }
        writeln!(out, "</details>")?;
    }
    writeln!(out, "</nav>")
}

/// Radio buttons that the style sheet obeys, so that they work without JavaScript.
fn switch(report: &Report, out: &mut Out) -> io::Result<()> {
    write!(
        out,
        r#"<div class="switch" role="radiogroup" aria-label="Count by">Count by"#
    )?;
    for measure in Measure::ALL {
        let has = |table: &Table| measure.of(table.of).is_some();
        if report.tables.iter().any(has) {
            let (name, class) = (measure.plural(), markup::class(measure));
            let checked = if measure == Measure::Responses {
                " checked"
            } else {
                ""
            };
            write!(
                out,
                r#" <label><input type="radio" name="measure" value="{class}"{checked}>{name}</label>"#
            )?;
        }
    }
    writeln!(out, "</div>")
}
