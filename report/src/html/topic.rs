//! A topic's heading, charts and tables.

use maud::{Markup, html};

use super::chart::chart;
use super::markup::{heading, sentence};
use super::table::{Shared, table};
use crate::escape::prose;
use crate::findings::footnotes;
use crate::grid::Shape;
use crate::layout::{Block, Layout};
use crate::outline::Topic;
use crate::wording;

pub(super) fn topic(layout: Layout, topic: &Topic) -> Markup {
    let (first, anchor) = (topic.first(), &topic.anchor);
    let title = wording::table_title(first);
    if let Some(none) = wording::empty_topic(layout.report, topic) {
        return html! { p.none id=(anchor) { b { (title) } ": " (none) } };
    }
    let level = if first.section.is_some() { 3 } else { 2 };
    let id = Some(prose(&first.id)).filter(|id| *id != title);
    let blocks = layout.blocks(topic);
    let mut footnotes = footnotes(&blocks);
    footnotes.retain(|footnote| footnote.rows > 1);
    let shared = footnotes.iter().map(|footnote| footnote.finding).collect();
    html! {
        section id=(anchor) {
            (heading(level, html! { (title) " " a href={ "#" (anchor) } { (id.unwrap_or("#".into())) } }))
            @if let Some(about) = &first.about { p.about { (prose(about)) } }
            @for block in &blocks {
                @match (&block.group, block.counts.lines.is_empty()) {
                    (Some(group), true) => p.quiet.group { (group) ": " (block.caption) },
                    (None, true) => {},
                    (group, false) => {
                        @if let Some(group) = group { div.group { (heading(level + 1, html! { (group) })) } }
                        (figures(layout, block, &shared))
                    },
                }
            }
            @for footnote in &footnotes {
                p.footnote { (footnote.subject()) ": " (sentence(footnote.finding)) }
            }
        }
    }
}

fn figures(layout: Layout, block: &Block, shared: &Shared) -> Markup {
    let counts = html! {
        p.quiet.caption { (block.caption) }
        (table(layout, block, &block.counts, shared))
        @if let Some(cut) = &block.cut { p.quiet { (cut) } }
    };
    let drawn = chart(layout, block, &block.counts);
    // A histogram's chart says it all, unless a bin has a finding.
    let is_folded = drawn.is_some()
        && block.counts.shape == Shape::Bins
        && block
            .counts
            .lines
            .iter()
            .all(|line| line.row.finding.is_none());
    html! {
        (drawn.unwrap_or_default())
        @if let Some(amounts) = &block.amounts { (chart(layout, block, amounts).unwrap_or_default()) }
        @if is_folded { details { summary { "Counts" } (counts) } } @else { (counts) }
        @if let Some(amounts) = &block.amounts { (table(layout, block, amounts, shared)) }
    }
}
