//! Who may frame a document: X-Frame-Options, and the `frame-ancestors` that overrides it.

use headcount_fields::Faults;
use headcount_fields::headers::content_security_policy::{FRAME_ANCESTORS, FRAME_ANCESTORS_ANY};
use headcount_fields::headers::x_frame_options::*;
use headcount_fields::origin::Audience;
use headcount_fields::rules::security::OVERRIDDEN_BY_LOOSER;
use headcount_runner::{Field, Finding, Response, RowDef, TableDef, Tally};

use super::csp;
use super::shared::*;
use crate::text::whole;

pub(super) const FIELD: &str = "x-frame-options";
const WITH_FIELD: &str = documents_with!("X-Frame-Options");

pub(super) const TABLES: &[&TableDef] = &[FRAMING, OPTIONS];

const FRAMING: &TableDef =
    &table("framing", "Who may frame the document", DOCUMENTS, BOTH).rows(&[
        RowDef::info(
            "frame-ancestors-none",
            "Nobody may frame it.",
            FRAME_ANCESTORS,
        ),
        RowDef::info(
            "frame-ancestors-self",
            "Only its own origin may frame it.",
            FRAME_ANCESTORS,
        ),
        RowDef::info(
            "frame-ancestors-listed",
            "Only the listed hosts may frame it.",
            FRAME_ANCESTORS,
        ),
        RowDef::finding(FRAME_ANCESTORS_ANY).evidence(&[csp::FIELD]),
        RowDef::info("x-frame-options-deny", "Nobody may frame it.", DEFINITION),
        RowDef::info(
            "x-frame-options-sameorigin",
            "Only its own origin may frame it.",
            DEFINITION,
        ),
        RowDef::info("unprotected", "Any site may frame it.", DEFINITION),
    ]);

const OPTIONS: &TableDef = &table(FIELD, "X-Frame-Options", WITH_FIELD, &[FIELD]).rows(&[
    RowDef::info(
        "deny",
        "The field lets nobody frame the document.",
        DEFINITION,
    ),
    RowDef::info(
        "sameorigin",
        "The field lets only the document's own origin frame it.",
        DEFINITION,
    ),
    RowDef::finding(CONFLICTING),
    RowDef::finding(ALLOW_FROM),
    RowDef::finding(ALLOWALL),
    RowDef::finding(INVALID),
    RowDef::finding(REPEATED),
    RowDef::finding(OVERRIDDEN_BY_LOOSER).evidence(BOTH),
    RowDef::info(
        "overridden",
        "An enforced policy has frame-ancestors, so a browser ignores this field.",
        DEFINITION,
    )
    .evidence(BOTH),
    RowDef::info(
        "overridden-by-stricter",
        "frame-ancestors wins, and forbids framing that this field allows.",
        DEFINITION,
    )
    .evidence(BOTH),
]);

const BOTH: &[&str] = &[FIELD, csp::FIELD];

pub(super) fn count(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    let (own, faults) = field.cached(read);
    count_listed(OPTIONS, faults.findings(), tally);
    let agrees = !faults.findings().any(|finding| finding == CONFLICTING);
    let policy = csp::ancestors(response);
    let both = policy.zip(own.ok());
    let keys = [
        ("deny", agrees && *own == Ok(Audience::Nobody)),
        ("sameorigin", *own == Ok(Audience::SameOrigin)),
        ("overridden", policy.is_some()),
        (
            "overridden-by-stricter",
            both.is_some_and(|(policy, own)| policy > own),
        ),
    ];
    count_each(OPTIONS, keys, tally);
    if both.is_some_and(|(policy, own)| policy < own) {
        tally.count_finding(OPTIONS, OVERRIDDEN_BY_LOOSER);
    }
    own.map_err(Finding::fault)?;
    policy.map_or(Ok(()), |_| Err("overridden"))
}

/// Counts the outcome for any document, with these fields or without.
pub(super) fn count_protection(response: &Response, tally: &mut Tally) {
    let field = response.field(FIELD);
    let policy = response.field(csp::FIELD);
    let is_policy_known = !policy.is_present() || whole(policy).is_some();
    if field.is_truncated() || !is_policy_known {
        return;
    }
    let key = match (csp::ancestors(response), field.cached(read).0) {
        (Some(Audience::Nobody), _) => "frame-ancestors-none",
        (Some(Audience::SameOrigin), _) => "frame-ancestors-self",
        (Some(Audience::Listed), _) => "frame-ancestors-listed",
        (Some(Audience::Any), _) => FRAME_ANCESTORS_ANY.fault(),
        (None, Ok(Audience::SameOrigin)) => "x-frame-options-sameorigin",
        (None, Ok(_)) => "x-frame-options-deny",
        (None, Err(_)) => "unprotected",
    };
    tally.count(FRAMING, key);
}

fn read(field: Field<'_>) -> (Result<Audience, &'static Finding>, Faults) {
    with_faults(|faults| parse(field.raw().unwrap_or_default(), faults))
}
