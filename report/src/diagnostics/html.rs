//! Findings as one HTML page, with no script.

use std::io::{self, Write};

use maud::{Markup, html};

use super::excerpt::USUAL_COLUMNS;
use super::{Diagnostic, Diagnostics};
use crate::escape::prose;
use crate::html::markup::{badge, page, sentence};
use crate::number::counted;
use crate::style::Out;
use crate::wording::without_folder;

const TITLE: &str = "Header check";
const OWN_STYLE: &str = "
h1 + p { margin-top: 0.5rem; font-size: 1.15rem; }
pre { margin: 0.6rem 0; padding: 0.6rem 0.8rem; border-radius: 6px; background: var(--track); }
mark { padding: 0 0.1em; border-bottom: 2px solid; font-weight: 700; }
mark:empty::before { content: ' '; }
section ul { margin: 0.35rem 0 0 1.1rem; }
";

pub(super) fn render(all: &Diagnostics, out: &mut Out) -> io::Result<()> {
    let body = html! {
        header {
            h1 { (TITLE) }
            p { (all.verdict()) }
            @for note in &all.notes { p.note { (prose(&without_folder(note))) } }
        }
        main { @for diagnostic in &all.findings { (section(diagnostic)) "\n" } }
    };
    let page = page(TITLE, OWN_STYLE, None, body);
    writeln!(out, "{}", page.0)
}

fn section(diagnostic: &Diagnostic) -> Markup {
    let finding = &diagnostic.finding;
    let first = diagnostic.examples.first();
    html! {
        section id=(prose(&finding.id)) {
            h2 { (prose(&finding.title)) (badge(Some(finding))) }
            p { (sentence(finding)) }
            @if let Some(example) = first.filter(|example| !example.lines.is_empty()) {
                pre { code {
                    @for excerpt in example.excerpts(USUAL_COLUMNS) {
                        (excerpt.before)
                        @if let Some(fault) = &excerpt.fault { mark.(finding.severity.name()) { (fault) } }
                        (excerpt.after) "\n"
                    }
                } }
            }
            p.quiet { code { (prose(&finding.id)) } " in " (counted(diagnostic.responses, "response")) }
            ul.quiet { @for example in &diagnostic.examples { li { code { (example.short_url()) } } } }
        }
    }
}
