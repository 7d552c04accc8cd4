//! Content-Security-Policy, enforced and report-only (CSP Level 3).

use headcount_fields::Faults;
use headcount_fields::headers::content_security_policy::*;
use headcount_fields::headers::content_security_policy_report_only::{
    self as report_only, DEFINITION, IGNORED_DIRECTIVE, NO_REPORTING,
};
use headcount_fields::origin::Audience;
use headcount_runner::{Field, Response, RowDef, TableDef, Tally, spec};

use super::shared::*;
use crate::text::whole;

pub(super) const FIELD: &str = "content-security-policy";
pub(super) const REPORT_ONLY: &str = "content-security-policy-report-only";
const ENFORCED: &str = documents_with!("Content-Security-Policy");
const REPORTED: &str = documents_with!("Content-Security-Policy-Report-Only");
const EITHER: &str = documents_with!("an enforced or report-only Content-Security-Policy");

pub(super) const TABLES: &[&TableDef] = &[
    DIRECTIVES,
    INLINE_SCRIPTS,
    SOURCES,
    TRIED_OUT,
    TRIED_OUT_DIRECTIVES,
    MISTAKES,
    MISSPELLINGS,
];

const DIRECTIVES: &TableDef = &table(
    "csp-directives",
    "Content-Security-Policy: directives",
    ENFORCED,
    &[FIELD],
);

const INLINE_SCRIPTS: &TableDef = &table("csp-inline", "Content-Security-Policy: injected inline scripts", ENFORCED, &[FIELD])
    .about("What all of a document's policies allow together. Each document is in one row.")
    .meanings(&[("unrestricted", "an injected script runs"), ("blocked", "inline scripts do not run"), ("unsafe-inline-cancelled", "'unsafe-inline' has no effect")]).rows(&[
        RowDef::finding(UNSAFE_INLINE),
        RowDef::info("unrestricted", "No directive governs script elements, or none governs event handlers, so an injected script runs.", spec("CSP 3 §6.8.3", "https://www.w3.org/TR/CSP3/#directive-fallback-list")),
        RowDef::info("unsafe-inline-cancelled", "A nonce, a hash, 'strict-dynamic' or another policy cancels 'unsafe-inline', so an injected script is blocked.", INLINE),
        RowDef::info("blocked", "An injected script is blocked.", INLINE),
    ]);

const SOURCES: &TableDef = &table(
    "csp-sources",
    "Content-Security-Policy: what is trusted",
    ENFORCED,
    &[FIELD],
)
.rows(&[
    RowDef::info("nonce", "Scripts are trusted by a nonce.", SOURCE_LISTS),
    RowDef::info("hash", "Scripts are trusted by their hashes.", SOURCE_LISTS),
    RowDef::info(
        "strict-dynamic",
        "A trusted script may load others, and listed hosts are ignored.",
        spec(
            "CSP 3 §8.2",
            "https://www.w3.org/TR/CSP3/#strict-dynamic-usage",
        ),
    ),
    RowDef::finding(UNSAFE_EVAL),
    RowDef::finding(ANY_HOST),
    RowDef::finding(DATA_SCRIPTS),
    RowDef::finding(UNSAFE_INLINE_STYLE),
    RowDef::info(
        "several-policies",
        "Every policy applies, so only what all of them allow can happen.",
        spec(
            "CSP 3 §8.1",
            "https://www.w3.org/TR/CSP3/#multiple-policies",
        ),
    ),
]);

const TRIED_OUT: &TableDef = &table(
    "csp-report-only",
    "Content-Security-Policy-Report-Only",
    REPORTED,
    &[REPORT_ONLY],
)
.meanings(&[
    ("alone", "no policy is enforced"),
    ("beside-enforced", "another policy is enforced"),
])
.rows(&[
    RowDef::info(
        "alone",
        "No field enforces a policy, so nothing is blocked.",
        DEFINITION,
    ),
    RowDef::info(
        "beside-enforced",
        "One policy is tried out while another is enforced.",
        DEFINITION,
    ),
    RowDef::finding(NO_REPORTING),
    RowDef::finding(IGNORED_DIRECTIVE),
]);

const TRIED_OUT_DIRECTIVES: &TableDef = &table(
    "csp-report-only-directives",
    "Content-Security-Policy-Report-Only: directives",
    REPORTED,
    &[REPORT_ONLY],
);

const MISTAKES: &TableDef = &table(
    "csp-mistakes",
    "Content-Security-Policy: mistakes",
    EITHER,
    &[FIELD, REPORT_ONLY],
)
.rows(&[
    RowDef::finding(RESTRICTS_NOTHING),
    RowDef::finding(REPEATED_DIRECTIVE),
    RowDef::finding(REDUNDANT_DIRECTIVE),
    RowDef::finding(NOT_ASCII),
    RowDef::finding(SOURCE_AS_DIRECTIVE),
    RowDef::finding(MISSING_SEMICOLON),
    RowDef::finding(INVALID_DIRECTIVE),
    RowDef::finding(UNKNOWN_DIRECTIVE),
    RowDef::finding(OBSOLETE_DIRECTIVE),
    RowDef::finding(UNQUOTED_KEYWORD),
    RowDef::finding(INVALID_SOURCE),
    RowDef::finding(NONE_WITH_OTHER_SOURCES),
    RowDef::finding(NOT_AN_ANCESTOR),
    RowDef::finding(UNKNOWN_SANDBOX_TOKEN),
]);

const MISSPELLINGS: &TableDef = &table(
    "csp-misspelt",
    "Content-Security-Policy: misspelt directives and keywords",
    EITHER,
    &[FIELD, REPORT_ONLY],
)
.top_origins()
.every_row(MISSPELT);

/// One field's value, as it was parsed.
struct Reading {
    policies: Policies,
    faults: Faults,
    /// Each misspelt word in lower case, and what was meant.
    misspelt: Vec<(Vec<u8>, &'static str)>,
}

impl Reading {
    fn of(field: Field<'_>) -> Self {
        let value = whole(field).unwrap_or_default();
        let ((policies, misspelt), faults) =
            with_faults(|faults| match field.name() == FIELD.as_bytes() {
                true => Policies::parse(value, faults),
                false => report_only::parse(value, faults),
            });
        let lower = |(word, meant): (&[u8], _)| (word.to_ascii_lowercase(), meant);
        let misspelt = misspelt.into_iter().map(lower).collect();
        Self {
            policies,
            faults,
            misspelt,
        }
    }

    /// Counts the faults in what was written, whether or not it is enforced.
    fn count_faults(&self, tally: &mut Tally) {
        count_listed(MISTAKES, self.faults.findings(), tally);
        for (word, meant) in &self.misspelt {
            tally.count(MISSPELLINGS, word).label("meant", meant);
        }
    }
}

pub(super) fn count(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    let reading = field.cached(Reading::of);
    reading.count_faults(tally);
    // A nonce makes each value different, so the rows are remembered under a field that is not.
    tally.per_case(response.field(":main"), reading.policies, count_enforced);
    reading
        .policies
        .restrict()
        .then_some(())
        .ok_or(RESTRICTS_NOTHING.fault())
}

/// Who may frame the document, if an enforced policy says.
pub(super) fn ancestors(response: &Response) -> Option<Audience> {
    response.field(FIELD).cached(Reading::of).policies.ancestors
}

pub(super) fn count_report_only(response: &Response, tally: &mut Tally) {
    let field = response.field(REPORT_ONLY);
    if whole(field).is_none() {
        return;
    }
    tally.among(REPORTED);
    let reading = field.cached(Reading::of);
    reading.count_faults(tally);
    count_directives(TRIED_OUT_DIRECTIVES, reading.policies, tally);
    count_listed(TRIED_OUT, reading.faults.findings(), tally);
    let key = if response.has(FIELD) {
        "beside-enforced"
    } else {
        "alone"
    };
    tally.count(TRIED_OUT, key);
}

fn count_enforced(_: Field<'_>, policies: Policies, tally: &mut Tally) {
    tally.among(ENFORCED);
    count_directives(DIRECTIVES, policies, tally);
    for table in [INLINE_SCRIPTS, SOURCES, MISTAKES] {
        count_listed(table, policies.weaknesses(), tally);
    }
    let inline = policies.inline_script;
    if !inline.contains(&Access::Allowed) {
        let key = match (
            inline.contains(&Access::Unrestricted),
            policies.has_unsafe_inline,
        ) {
            (true, _) => "unrestricted",
            (false, true) => "unsafe-inline-cancelled",
            (false, false) => "blocked",
        };
        tally.count(INLINE_SCRIPTS, key);
    }
    let keys = [
        ("nonce", policies.has_nonce),
        ("hash", policies.has_hash),
        ("strict-dynamic", policies.has_strict_dynamic),
        ("several-policies", policies.are_several),
    ];
    count_each(SOURCES, keys, tally);
}

fn count_directives(table: &TableDef, policies: Policies, tally: &mut Tally) {
    tally.among(EITHER);
    for (name, _) in policies.directives.iter() {
        tally.count(table, name);
    }
}
