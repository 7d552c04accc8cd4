//! Which security headers servers send, and whether a browser acts on them.

mod cross_origin;
mod csp;
mod framing;
pub(crate) mod host;
mod hsts;
mod isolation;
mod nosniff;
mod permissions;
mod referrer;
#[cfg(test)]
#[rustfmt::skip]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Response, StructuredType, Table, Tally};

use crate::text::{applying, whole};

const DOCUMENTS: &str = "responses for a main document";
const IN_A_WARC: &str = "In a WARC every response is a main document, even an image or a redirect. \
    To count only pages, add --where :type=html --where :status=200.";

/// The population of the main documents that have a field.
macro_rules! documents_with {
    ($what:literal) => {
        concat!("responses for a main document with ", $what)
    };
}
use documents_with;

/// Whether a browser acts on a field, or else the key of the finding that says why not.
type Effect = Result<(), &'static str>;

/// The origins that are allowed something, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Audience {
    Any,
    Listed,
    SameOrigin,
    Nobody,
}

/// Counts a field that is present and whole.
type Judge = fn(Field<'_>, &Response, &mut Tally) -> Effect;

/// The fields that protect a document.
const PROTECTIONS: [(&str, Judge); 8] = [
    (hsts::FIELD, hsts::count),
    (csp::FIELD, csp::count),
    (framing::FIELD, framing::count),
    (nosniff::FIELD, nosniff::count),
    (referrer::FIELD, referrer::count),
    (permissions::FIELD, permissions::count),
    (isolation::OPENER, isolation::count_opener),
    (isolation::EMBEDDER, isolation::count_embedder),
];

const REPORT_ONLY: [&str; 3] = [
    csp::REPORT_ONLY,
    "cross-origin-opener-policy-report-only",
    "cross-origin-embedder-policy-report-only",
];

/// The `security` report.
#[derive(Clone, Copy, Debug)]
pub struct Security;

impl Analyse for Security {
    fn interesting(&self) -> Fields {
        Fields::from(cross_origin::FIELDS)
            .and([":main", ":scheme", ":host", csp::REPORT_ONLY])
            .and(PROTECTIONS.map(|(name, _)| name))
            .presence(REPORT_ONLY)
            .typed(permissions::FIELD, StructuredType::Dictionary)
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        cross_origin::count(response, tally);
        if response.raw(":main") == Some(b"true") {
            count_document(response, tally);
        }
    }

    fn title(&self) -> String {
        "Security headers: adoption, effect and mistakes".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        2
    }

    fn tables(&self) -> Vec<Table> {
        let adoption = vec![
            Table::new("present", "Security headers sent")
                .about(IN_A_WARC)
                .of(DOCUMENTS),
            Table::new("effective", "Security headers that have an effect").of(DOCUMENTS),
            Table::new("ineffective", "Security headers that have no effect")
                .about("Each row shows its commonest reasons, which the tables below explain.")
                .of(DOCUMENTS),
        ];
        let of_documents = [
            adoption,
            hsts::tables(),
            csp::tables(),
            framing::tables(),
            vec![nosniff::table(), referrer::table()],
            permissions::tables(),
            isolation::tables(),
        ];
        let of_documents = of_documents.into_iter().flatten();
        let of_documents = of_documents.map(|table| table.needs([":main"]));
        of_documents.chain(cross_origin::tables()).collect()
    }

    fn evidence(&self, table: &str, key: &[u8]) -> Vec<String> {
        let fields: &[&str] = match table {
            "hsts" | "hsts-directives" | "hsts-lifetime" | "hsts-percentiles" => &[hsts::FIELD],
            "csp-directives" | "csp-inline" | "csp-sources" => &[csp::FIELD],
            "csp-mistakes" | "csp-misspelt" => &[csp::FIELD, csp::REPORT_ONLY],
            "csp-report-only" | "csp-report-only-directives" => &[csp::REPORT_ONLY],
            "framing" | framing::FIELD => &[framing::FIELD, csp::FIELD],
            "permissions-policy-features" => &[permissions::FIELD],
            "coop" => &[isolation::OPENER],
            "coep" => &[isolation::EMBEDDER],
            "corp" => &[cross_origin::RESOURCE_POLICY],
            "cors" => &[cross_origin::ALLOW_ORIGIN, cross_origin::ALLOW_CREDENTIALS],
            nosniff::FIELD | referrer::FIELD | permissions::FIELD => &[table],
            _ => &[str::from_utf8(key).unwrap_or_default()],
        };
        fields.iter().map(|&name| name.into()).collect()
    }
}

fn count_document(response: &Response, tally: &mut Tally) {
    tally.among(DOCUMENTS);
    for (name, judge) in PROTECTIONS {
        let field = response.field(name);
        if !field.is_present() {
            continue;
        }
        tally.count("present", name);
        if whole(field).is_some() {
            match judge(field, response, tally) {
                Ok(()) => tally.count("effective", name),
                Err(reason) => tally.count("ineffective", name).sample(reason),
            };
        }
    }
    for name in REPORT_ONLY.into_iter().filter(|name| response.has(name)) {
        tally.count("present", name);
    }
    csp::count_report_only(response, tally);
    framing::count_protection(response, tally);
}

/// Counts the value that a browser takes from a field, or the reason why it takes none.
fn count_reading(
    table: &str,
    reading: Result<&'static str, &'static str>,
    tally: &mut Tally,
) -> Effect {
    let (Ok(key) | Err(key)) = reading;
    tally.count(table, key);
    reading.map(drop)
}

/// The one of `words` that `text` is, in any case.
fn word_in(words: &[&'static str], text: &[u8]) -> Option<&'static str> {
    let is_text = |word: &&str| text.eq_ignore_ascii_case(word.as_bytes());
    words.iter().copied().find(is_text)
}

/// Counts each key that applies.
fn count_each<const N: usize>(table: &str, keys: [(&str, bool); N], tally: &mut Tally) {
    for key in applying(keys) {
        tally.count(table, key);
    }
}
