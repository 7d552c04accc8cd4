//! Which security headers servers send, and whether a browser acts on them.

mod cross_origin;
mod csp;
mod framing;
mod hsts;
mod isolation;
mod nosniff;
mod permissions;
mod referrer;
mod shared;
#[cfg(test)]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Part, Response, Table, TableDef, Tally};

use self::shared::{DOCUMENTS, Effect, table};
use crate::text::whole;

const PRESENT: &TableDef = &table("present", "Security headers sent", DOCUMENTS, &[])
    .about(
        "If the input is a WARC, every response is a main document, even an image or a redirect.",
    )
    .keys_name_fields();
const EFFECTIVE: &TableDef = &table(
    "effective",
    "Security headers that have an effect",
    DOCUMENTS,
    &[],
)
.keys_name_fields();
const INEFFECTIVE: &TableDef = &table(
    "ineffective",
    "Security headers that have no effect",
    DOCUMENTS,
    &[],
)
.about("Each row shows its commonest reasons, which the tables below explain.")
.meanings(&[
    ("overridden", "a policy's frame-ancestors wins"),
    ("max-age-zero", "the policy is withdrawn"),
    ("over-http", "sent without HTTPS"),
    ("ip-address", "sent by a host without a name"),
    ("comma", "a comma where none may be"),
    ("allow-from", "a value that browsers ignore"),
    ("allowall", "the same as no field"),
    ("unsafe-none", "the default"),
    ("unknown", "no policy that browsers know"),
    ("feature-policy-syntax", "written like the older header"),
])
.keys_name_fields();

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
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        cross_origin::count(response, tally);
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let fields = Fields::from([":main", ":scheme", ":host", csp::REPORT_ONLY])
            .and(PROTECTIONS.map(|(name, _)| name))
            .presence(REPORT_ONLY);
        let is_main = |response: &Response<'_>| response.raw(":main") == Some(b"true");
        vec![Part::new(fields, count_document).only_if(Fields::from([":main"]), is_main)]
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
        let tables = [
            &[PRESENT, EFFECTIVE, INEFFECTIVE],
            hsts::TABLES,
            csp::TABLES,
            framing::TABLES,
            &[nosniff::TABLE, referrer::TABLE],
            permissions::TABLES,
            isolation::TABLES,
            cross_origin::TABLES,
        ];
        tables.concat().into_iter().map(TableDef::table).collect()
    }
}

fn count_document(response: &Response, tally: &mut Tally) {
    tally.among(DOCUMENTS);
    for (name, judge) in PROTECTIONS {
        let field = response.field(name);
        if !field.is_present() {
            continue;
        }
        tally.count(PRESENT, name);
        if whole(field).is_some() {
            match judge(field, response, tally) {
                Ok(()) => tally.count(EFFECTIVE, name),
                Err(reason) => tally.count(INEFFECTIVE, name).sample(reason),
            };
        }
    }
    for name in REPORT_ONLY.into_iter().filter(|name| response.has(name)) {
        tally.count(PRESENT, name);
    }
    csp::count_report_only(response, tally);
    framing::count_protection(response, tally);
}
