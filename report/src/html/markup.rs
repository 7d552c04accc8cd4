//! Small pieces of HTML. All text reaches the page through [`Escaped`].

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Write};

use crate::column::Figure;
use crate::escape::prose;
use crate::measure::Measure;
use crate::phrase::{Part, Phrase};
use crate::remark::link;
use crate::wording;
use crate::{Finding, Report, Severity, Table};

/// Text for an element or a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for (at, byte) in self.0.bytes().enumerate() {
            let entity = match byte {
                b'&' => "&amp;",
                b'<' => "&lt;",
                b'>' => "&gt;",
                b'"' => "&quot;",
                b'\'' => "&#39;",
                _ => continue,
            };
            f.write_str(&self.0[written..at])?;
            f.write_str(entity)?;
            written = at + 1;
        }
        f.write_str(&self.0[written..])
    }
}

pub(super) struct Figured<'a>(pub Figure<'a>);

impl Display for Figured<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);
        impl Write for Escaping<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                Escaped(text).fmt(self.0)
            }
        }
        write!(Escaping(f), "{}", self.0)
    }
}

pub(super) struct Marked<'a>(pub &'a Phrase<'a>);

impl Display for Marked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.iter().try_for_each(|part| match part {
            Part::Words(words) => Escaped(words).fmt(f),
            Part::Value(value) => write!(f, "<code>{}</code>", Escaped(value)),
        })
    }
}

/// A finding's sentence and its link.
pub(super) struct Sentence<'a>(pub &'a Finding);

impl Display for Sentence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding {
            sentence,
            reference,
            ..
        } = self.0;
        let (sentence, label) = (Escaped(&prose(sentence)), Escaped(&prose(&reference.label)));
        match link(reference) {
            Some(url) => write!(f, r#"{sentence} <a href="{}">{label}</a>"#, Escaped(url)),
            None => write!(f, "{sentence} {label}"),
        }
    }
}

pub(super) fn badge(finding: Option<&Finding>) -> &'static str {
    match finding.map(|finding| finding.severity) {
        Some(Severity::Mistake) => r#" <span class="badge mistake">mistake</span>"#,
        Some(Severity::Warning) => r#" <span class="badge warning">warning</span>"#,
        Some(Severity::Info) | None => "",
    }
}

/// The class of what is shown only while `measure` is chosen.
pub(super) fn class(measure: Measure) -> &'static str {
    &measure.plural()[..1]
}

/// Writes one span for each measure, of which the switch shows one.
pub(super) struct ByMeasure<F>(pub F);

impl<F: Fn(Measure) -> T, T: Display> Display for ByMeasure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Measure::ALL.into_iter().try_for_each(|measure| {
            write!(
                f,
                r#"<span class="{}">{}</span>"#,
                class(measure),
                self.0(measure)
            )
        })
    }
}

/// A unique fragment for each topic. It comes from the table's id, so links outlive a new crawl.
pub(super) struct Anchors(HashMap<*const Table, String>);

impl Anchors {
    pub fn new(report: &Report) -> Self {
        let mut taken = HashSet::new();
        let topics = wording::sections(report)
            .flat_map(wording::topics)
            .enumerate();
        let anchors = topics.map(|(index, topic)| {
            let id = topic[0]
                .id
                .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            let mut anchor = format!("table-{id}");
            if !taken.insert(id) {
                anchor += &format!("_{index}");
            }
            (topic.as_ptr(), anchor)
        });
        Self(anchors.collect())
    }

    /// `topic` is one of the report's own.
    pub fn of(&self, topic: &[Table]) -> &str {
        &self.0[&topic.as_ptr()]
    }
}
