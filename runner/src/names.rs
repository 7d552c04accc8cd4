//! Field names as users type them, and whether a source has the field.

use std::borrow::Cow;
use std::fmt;

use headcount_report::Report;
use headcount_store::{Cell, CookieEvidence, Coverage, Fact, Origin};
use serde::{Deserialize, Serialize};

use crate::Error;

/// Pseudo-fields that are worked out from `:origin` instead of being stored.
pub(crate) const DERIVED: [&str; 3] = [":scheme", ":host", ":site"];

pub(crate) fn all_pseudo_fields<'a>() -> impl Iterator<Item = &'a str> + Clone {
    Fact::ALL
        .map(Fact::name)
        .into_iter()
        .chain(DERIVED)
        .map(|name| name as &str)
}

/// The pseudo-fields that a source has.
pub fn pseudo_fields(coverage: Coverage) -> Vec<&'static str> {
    let facts = Fact::ALL.into_iter().filter(|&fact| coverage.has(fact));
    facts.map(Fact::name).chain(DERIVED).collect()
}

/// The pseudo-field that is this header's name with a colon.
pub(crate) fn pseudo_field_like(header: &str) -> Option<&str> {
    all_pseudo_fields().find(|name| name[1..] == *header)
}

/// The lower-case name of a header or pseudo-field that a user typed.
pub(crate) fn field_name(typed: &str) -> Result<String, Error> {
    let name = typed.trim().to_ascii_lowercase();
    let known = all_pseudo_fields();
    if name.is_empty() {
        return Err(Error::Usage("a field name is missing".into()));
    }
    if name.starts_with(':') && !known.clone().any(|known| known == name) {
        return Err(unknown("pseudo-field", &name, known));
    }
    Ok(name)
}

/// The error for a name that is not among `known`, with a suggestion.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Error {
    let advice = match nearest(name, known.clone()).first() {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("choose from {}", Vec::from_iter(known).join(", ")),
    };
    Error::Usage(format!("there is no {what} `{name}`; {advice}"))
}

const ABBREVIATIONS: [(&str, &str); 6] = [
    ("coep", "cross-origin-embedder-policy"),
    ("coop", "cross-origin-opener-policy"),
    ("corp", "cross-origin-resource-policy"),
    ("csp", "content-security-policy"),
    ("hsts", "strict-transport-security"),
    ("xfo", "x-frame-options"),
];

/// The header that a lower-case abbreviation such as `hsts` stands for.
pub fn spelt_out(abbreviation: &str) -> Option<&'static str> {
    let mut known = ABBREVIATIONS.into_iter();
    known.find_map(|(short, header)| (short == abbreviation).then_some(header))
}

/// The names that `name` could be a slip for, likeliest first.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut near: Vec<_> = known.filter(|other| is_near(name, other)).collect();
    near.sort_by_key(|other| (strsim::osa_distance(name, other), *other));
    near
}

pub(crate) fn is_near(name: &str, other: &str) -> bool {
    let slips = (name.len() / 4).clamp(1, 3);
    other.len() <= name.len() + 24
        && (name.len() > 3 && other.contains(name) || strsim::osa_distance(name, other) <= slips)
}

/// The stored field that `name` is read from.
pub(crate) fn stored_name(name: &str) -> &str {
    if DERIVED.contains(&name) {
        Fact::Origin.name()
    } else {
        name
    }
}

/// The value of one of the [`DERIVED`] fields.
pub(crate) fn derive<'a>(name: &str, origin: &'a [u8]) -> Cow<'a, [u8]> {
    match (name, Origin::of(origin)) {
        (":scheme", Some(origin)) => origin.scheme().as_bytes().into(),
        (":host", Some(origin)) => origin.host().into(),
        (":site", Some(origin)) => origin.site().into(),
        _ => origin.into(),
    }
}

/// How a field's stored bytes become its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// They are the value.
    Fact,
    /// They are a [`Cell`], whose lines are combined.
    Header,
    /// They are a [`Cell`], whose lines must stay apart (RFC 9110 §5.3).
    Cookies,
}

impl Form {
    pub fn of(name: &[u8]) -> Self {
        match name {
            [b':', ..] => Self::Fact,
            b"set-cookie" => Self::Cookies,
            _ => Self::Header,
        }
    }

    #[inline]
    pub fn value(self, stored: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Header => Cell(stored).combined(),
            Self::Fact | Self::Cookies => stored.into(),
        }
    }
}

/// Something that a source must have captured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Need {
    Field(String),
    OtherHeaders,
    Repeats,
}

impl Need {
    pub fn is_met(&self, coverage: Coverage) -> bool {
        match self {
            Self::Field(name) => match Fact::named(stored_name(name).as_bytes()) {
                // A source that has no failed fetches truly has no `:error`.
                Some(fact) => fact == Fact::Error || coverage.has(fact),
                None => coverage.has_header(name),
            },
            Self::OtherHeaders => coverage.other_headers,
            Self::Repeats => coverage.repeats,
        }
    }

    /// Whether a dump has this only in its column of other headers.
    pub fn is_other_header(&self) -> bool {
        let mut with_others = Coverage::default();
        with_others.other_headers = true;
        self.is_met(with_others) && !self.is_met(Coverage::default())
    }

    /// Says that something was left out for lack of this: the cause to readers, and the remedy to the
    /// operator.
    pub fn note(&self, left_out: &str, coverage: Coverage, report: &mut Report) {
        let complaint = self.complaint(coverage);
        let cause = complaint.split("; ").next().unwrap_or_default();
        report.notes.push(format!("{left_out}, since {cause}."));
        report
            .advice
            .push(format!("Some tables are left out, since {complaint}."));
    }

    /// The cause and the remedy, to follow the name of a file that lacks this.
    pub fn complaint(&self, coverage: Coverage) -> String {
        const WITH_OTHERS: &str = "convert the dump again with -o, or use the dump itself";
        let rest = match self {
            Self::OtherHeaders => format!("; {WITH_OTHERS}"),
            Self::Field(name) if name.starts_with(':') => format!("; use {}", sources_of(name)),
            Self::Field(name) if self.is_other_header() => {
                let meant =
                    pseudo_field_like(name).map(|meant| format!(" (did you mean {meant}?)"));
                let (meant, others) = (meant.unwrap_or_default(), Self::OtherHeaders);
                format!("{meant}, or any {others}; {WITH_OTHERS}")
            }
            Self::Field(_) if coverage.cookies() == CookieEvidence::Removed => {
                return "cookies were not captured: the HAR has no real cookie header, and Chrome \
                        and HAR sanitisers remove them; in Chrome's DevTools settings, turn on \
                        \"Allow to generate HAR with sensitive data\", and then choose \"Export \
                        HAR (with sensitive data)\" in the Network panel"
                    .into();
            }
            Self::Repeats if coverage.set_cookie => {
                "; use Common Crawl's WARC files, or its WAT files from CC-MAIN-2024-51 on".into()
            }
            _ => "; dumps lack it, so use HAR, WARC, a BigQuery export or `headcount fetch`".into(),
        };
        format!("the source did not capture {self}{rest}")
    }
}

/// The sources that have a pseudo-field.
fn sources_of(name: &str) -> String {
    let others = match name {
        ":time" => return "HAR, WARC, a dump or `headcount fetch`".into(),
        ":client" => "",
        ":rank" => "`headcount fetch` on a list with ranks, or ",
        ":cdn" => "WebPageTest's HAR, a dump of 56 columns or more, or ",
        ":bytes" => "HAR, WARC, a dump or ",
        ":party" => "HAR, WARC, `headcount fetch` or ",
        ":method" => "HAR, a dump, `headcount fetch` or ",
        _ => "HAR, WARC, a dump, `headcount fetch` or ",
    };
    let column = match name {
        ":rank" | ":client" | ":type" => &name[1..],
        ":page" | ":party" => "page",
        ":main" => "is_main_document",
        _ => "summary",
    };
    format!("{others}a BigQuery export with the column `{column}`")
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Field(name) => name,
            Self::OtherHeaders => "headers beyond the dump's 21",
            Self::Repeats => "repeated header lines",
        })
    }
}
