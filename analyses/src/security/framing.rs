//! Who may frame a document: X-Frame-Options, and the `frame-ancestors` that overrides it.

use headcount_runner::{Field, Response, Spec, Table, Tally};

use super::{Audience, Effect, count_each, count_reading, csp, documents_with, word_in};

pub(super) const FIELD: &str = "x-frame-options";
const WITH_FIELD: &str = documents_with!("X-Frame-Options");

pub(super) fn count(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    let reading = *field.cached(read);
    let effect = count_reading(FIELD, reading, tally);
    let policy = csp::ancestors(response).filter(|_| !response.field(csp::FIELD).is_truncated());
    let is_repeated = matches!(reading, Ok("deny" | "sameorigin")) && field.members().count() > 1;
    let both = policy.zip(reading.ok().map(allowed_by));
    let findings = [
        ("repeated", is_repeated),
        ("overridden", policy.is_some()),
        (
            "overridden-by-looser",
            both.is_some_and(|(policy, own)| policy < own),
        ),
        (
            "overridden-by-stricter",
            both.is_some_and(|(policy, own)| policy > own),
        ),
    ];
    count_each(FIELD, findings, tally);
    effect.and(policy.map_or(Ok(()), |_| Err("overridden")))
}

/// Counts the outcome for any document, with these fields or without.
pub(super) fn count_protection(response: &Response, tally: &mut Tally) {
    let field = response.field(FIELD);
    if field.is_truncated() || response.field(csp::FIELD).is_truncated() {
        return;
    }
    let key = match (csp::ancestors(response), field.cached(read).map(allowed_by)) {
        (Some(Audience::Nobody), _) => "frame-ancestors-none",
        (Some(Audience::SameOrigin), _) => "frame-ancestors-self",
        (Some(Audience::Listed), _) => "frame-ancestors-listed",
        (Some(Audience::Any), _) => "frame-ancestors-any",
        (None, Ok(Audience::SameOrigin)) => "x-frame-options-sameorigin",
        (None, Ok(_)) => "x-frame-options-deny",
        (None, Err(_)) => "unprotected",
    };
    tally.count("framing", key);
}

/// The values are a set, in any case, and an empty one is a member of it.
fn read(field: Field<'_>) -> Result<&'static str, &'static str> {
    let values = field.members_with_empty().map(|member| member.text());
    let first = values.clone().next().unwrap_or_default();
    let known = |value| word_in(&["deny", "sameorigin", "allowall"], value);
    let is_one_value = values
        .clone()
        .all(|value| value.eq_ignore_ascii_case(first));
    let start = first.get(.."allow-from".len()).unwrap_or_default();
    match values.clone().find_map(known) {
        Some(_) if !is_one_value => Ok("conflicting"),
        Some("allowall") => Err("allowall"),
        Some(value) => Ok(value),
        None => Err(word_in(&["allow-from"], start).unwrap_or("invalid")),
    }
}

fn allowed_by(value: &str) -> Audience {
    match value {
        "sameorigin" => Audience::SameOrigin,
        _ => Audience::Nobody,
    }
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let html = || Spec::new("HTML, X-Frame-Options", "https://html.spec.whatwg.org/#the-x-frame-options-header");
    let policy = || csp::spec("6.4.2", "directive-frame-ancestors");
    vec![
        Table::new("framing", "Who may frame the document")
            .of(super::DOCUMENTS)
            .info("frame-ancestors-none", "Nobody may frame it.", policy())
            .info("frame-ancestors-self", "Only its own origin may frame it.", policy())
            .info("frame-ancestors-listed", "Only the listed hosts may frame it.", policy())
            .warning("frame-ancestors-any", "A wildcard or a bare scheme lets any site frame it.", policy())
            .info("x-frame-options-deny", "Nobody may frame it.", html())
            .info("x-frame-options-sameorigin", "Only its own origin may frame it.", html())
            .info("unprotected", "Any site may frame it.", html()),
        Table::new(FIELD, "X-Frame-Options")
            .of(WITH_FIELD)
            .info("deny", "The field lets nobody frame the document.", html())
            .info("sameorigin", "The field lets only the document's own origin frame it.", html())
            .mistake("conflicting", "The values differ, which a browser takes as DENY.", html())
            .mistake("allow-from", "Browsers ignore ALLOW-FROM, so the field protects nothing.", html())
            .warning("allowall", "ALLOWALL is the same as no field.", html())
            .mistake("invalid", "A browser ignores the value, so the field protects nothing.", html())
            .warning("repeated", "The same value is sent again, which adds nothing.", html())
            .info("overridden", "An enforced policy has frame-ancestors, so a browser ignores this field.", html())
            .warning("overridden-by-looser", "frame-ancestors wins, and allows framing that this field forbids.", html())
            .info("overridden-by-stricter", "frame-ancestors wins, and forbids framing that this field allows.", html()),
    ]
}
