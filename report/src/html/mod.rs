//! The report as one HTML page that needs nothing else, not even its own script.

mod chart;
pub(crate) mod markup;
mod table;
mod topic;

use std::io::{self, Write};

use maud::{Markup, html};

use crate::escape::prose;
use crate::layout::Layout;
use crate::model::{Measure, Report};
use crate::number::{counted, grouped};
use crate::outline::{self, Section};
use crate::style::{Out, Style};
use crate::summary::{Summary, summary};
use crate::wording;
use markup::{badge, class, page, sentence};

const SCRIPT: &str = include_str!("report.js");
/// A page with fewer topics needs no list of contents.
const TOPICS_FOR_CONTENTS: usize = 4;
/// From this many topics, the contents open with their sections folded.
const TOPICS_FOR_FOLDING: usize = 20;

pub(crate) fn render(report: &Report, style: Style, out: &mut Out) -> io::Result<()> {
    let layout = Layout::interactive(report, style);
    let title = wording::report_title(report);
    let (sections, measures) = (outline::sections(report), layout.measures());
    let topics: usize = sections.iter().map(|section| section.topics.len()).sum();
    let has_contents = topics >= TOPICS_FOR_CONTENTS;
    let summaries = measures
        .iter()
        .filter_map(|&by| Some((by, summary(report, &sections, by)?)));
    // A lone trend's chart is its summary.
    let summaries = Vec::from_iter(summaries.filter(|_| topics > 1 || report.trend.is_empty()));
    // Notes follow the summary or, if there are several, the tables, so that a phone's first screen
    // has figures.
    let note_count = wording::notes(report).len() as u64;
    let notes_come_first = summaries.is_empty() && note_count < 2;
    let body = html! {
        header {
            h1 { (title) }
            (overview(report))
            @if notes_come_first {
                (notes(report))
            } @else if note_count > 0 {
                p.note { a href="#notes" { "Read " (counted(note_count, "note")) " on these figures" } }
            }
        }
        (toolbar(report, &measures, has_contents))
        @if !summaries.is_empty() {
            section.summary {
                @for (measure, summary) in &summaries {
                    div.(class(*measure)) { (findings(summary)) }
                }
            }
            (notes(report))
        }
        @if has_contents { (contents(&sections, topics < TOPICS_FOR_FOLDING)) }
        main {
            @for section in &sections {
                @if let Some(title) = section.title { h2.analysis { (prose(title)) } }
                @for each in &section.topics { (topic::topic(layout, each)) "\n" }
            }
            @if summaries.is_empty() && !notes_come_first { (notes(report)) }
        }
        footer { (wording::made_by(report)) }
    };
    let page = page(&title, "", Some(SCRIPT), body);
    writeln!(out, "{}", page.0)
}

fn overview(report: &Report) -> Markup {
    let before = report.earlier.first().filter(|_| report.trend.is_empty());
    html! {
        ul.totals {
            @for measure in Measure::ALL {
                @if let Some(total) = measure.of(report.totals) {
                    li {
                        b { (grouped(total)) } " "
                        (if total == 1 { measure.singular() } else { measure.plural() })
                        @if let Some(before) = before.and_then(|side| measure.of(side.totals)) {
                            " " small { (grouped(before)) " before" }
                        }
                        @if let Some(name) = report.trend.last() { " " small { "in " (prose(name)) } }
                    }
                }
            }
        }
        dl {
            @for (name, phrase) in wording::provenance(report, wording::file_name) {
                dt { (name) } dd { (phrase) }
            }
        }
    }
}

fn notes(report: &Report) -> Markup {
    html! {
        div #notes {
            @for note in &report.notes { p.note { (prose(&wording::without_folder(note))) } }
            @for sentence in wording::skipped(report) { p.quiet { (prose(&sentence)) } }
        }
    }
}

/// The measure is picked with radio buttons that the style sheet obeys, so it needs no script.
fn toolbar(report: &Report, measures: &[Measure], has_contents: bool) -> Markup {
    html! {
        div.toolbar {
            div.switch role="radiogroup" aria-label="Count by" hidden[measures.len() == 1] {
                span { "Count by" }
                @for measure in Measure::ALL.into_iter().filter(|measure| measures.contains(measure)) {
                    label {
                        input type="radio" name="measure" value=(measure.plural())
                            checked[measure == report.sort] autocomplete="off";
                        span { (measure.plural()) }
                    }
                }
            }
            @if has_contents { a href="#contents" { "Contents" } }
        }
    }
}

fn findings(summary: &Summary) -> Markup {
    html! {
        h2 { (summary.heading) }
        ol {
            @for item in &summary.items {
                li {
                    b { (item.headline.0) " " small { (item.headline.1) } }
                    div {
                        h3 { (item.title) (badge(item.finding)) }
                        @if let Some(finding) = item.finding { p { (sentence(finding)) } }
                        @for share in &item.shares { p.quiet { (share) } }
                        p.quiet { a href={ "#" (item.topic.anchor) } { "Table " (item.place) } }
                    }
                }
                "\n"
            }
        }
        p.quiet { (summary.caption) }
    }
}

fn contents(sections: &[Section], is_open: bool) -> Markup {
    html! {
        nav #contents aria-label="Contents" {
            @for section in sections {
                details open[is_open || section.title.is_none()] {
                    summary { (prose(section.title.unwrap_or("Tables"))) }
                    @for topic in &section.topics {
                        a href={ "#" (topic.anchor) } { (wording::table_title(topic.first())) }
                    }
                }
            }
        }
    }
}
