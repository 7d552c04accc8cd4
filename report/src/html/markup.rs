//! Small pieces that several parts of the page use.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use sha2::{Digest, Sha256};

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

/// A whole page, which loads nothing and runs no script but `script`.
pub(crate) fn page(title: &str, more_style: &str, script: Option<&str>, body: Markup) -> Markup {
    // A browser hashes the script with Unix line ends, whatever the checkout has.
    let script = script.map(|script| script.replace("\r\n", "\n"));
    let allowed = script.as_ref().map_or(String::new(), |script| {
        let hash = BASE64_STANDARD.encode(Sha256::digest(script));
        format!("script-src 'sha256-{hash}'; ")
    });
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; {allowed}base-uri 'none'; form-action 'none'"
    );
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) (PreEscaped(more_style)) }
            }
            body {
                (body)
                @if let Some(script) = script { script { (PreEscaped(script)) } }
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
