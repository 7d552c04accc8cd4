//! Small pieces that several parts of the page use.

use maud::{Markup, Render, html};

use crate::escape::prose;
use crate::findings::link;
use crate::model::{Finding, Measure, Severity};
use crate::phrase::{Part, Phrase};

impl Render for Phrase<'_> {
    fn render(&self) -> Markup {
        html! {
            @for part in &self.0 {
                @match part {
                    Part::Words(words) => (words),
                    Part::Value(value) => code { (value) },
                }
            }
        }
    }
}

/// A finding's sentence and its link.
pub(crate) fn sentence(finding: &Finding) -> Markup {
    let label = prose(&finding.reference.label);
    html! {
        (prose(&finding.sentence)) " "
        @match link(&finding.reference) {
            Some(url) => a href=(url) { (label) },
            None => (label),
        }
    }
}

pub(crate) fn badge(finding: Option<&Finding>) -> Markup {
    let severity = finding.map(|finding| finding.severity);
    html! {
        @if let Some(severity) = severity.filter(|&severity| severity != Severity::Info) {
            " " span.badge.(severity.name()) { (severity.name()) }
        }
    }
}

/// The class of what is shown only while the reader counts by `measure`: `r`, `o` or `p`.
pub(super) fn class(measure: Measure) -> &'static str {
    &measure.plural()[..1]
}

pub(super) fn heading(level: u8, content: Markup) -> Markup {
    html! {
        @match level {
            2 => h2 { (content) },
            3 => h3 { (content) },
            _ => h4 { (content) },
        }
    }
}
