//! Cross-Origin-Opener-Policy and Cross-Origin-Embedder-Policy.

use headcount_runner::{Field, Parsed, Response, Spec, Table, Tally};

use super::{Effect, count_reading, documents_with, host};
use crate::text::whole;

pub(super) const OPENER: &str = "cross-origin-opener-policy";
pub(super) const EMBEDDER: &str = "cross-origin-embedder-policy";
const WITH_OPENER: &str = documents_with!("Cross-Origin-Opener-Policy");
const WITH_EMBEDDER: &str = documents_with!("Cross-Origin-Embedder-Policy");

const OPENER_POLICIES: [&str; 3] = [
    "same-origin",
    "same-origin-allow-popups",
    "noopener-allow-popups",
];
const EMBEDDER_POLICIES: [&str; 2] = ["require-corp", "credentialless"];

pub(super) fn count_opener(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_OPENER);
    let reading = read(field, &OPENER_POLICIES, response);
    let embedder = response.field(EMBEDDER);
    if reading == Ok("same-origin")
        && whole(embedder).is_some()
        && read(embedder, &EMBEDDER_POLICIES, response).is_ok()
    {
        tally.count("coop", "cross-origin-isolated");
    }
    count_reading("coop", reading, tally)
}

pub(super) fn count_embedder(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_EMBEDDER);
    count_reading("coep", read(field, &EMBEDDER_POLICIES, response), tally)
}

fn read(
    field: Field<'_>,
    policies: &[&'static str],
    response: &Response,
) -> Result<&'static str, &'static str> {
    match field.parsed() {
        _ if !host::is_trustworthy(response) => Err("over-http"),
        item if item.has("unsafe-none") => Err("unsafe-none"),
        item @ Parsed::Item(_) => policies
            .iter()
            .copied()
            .find(|policy| item.has(policy))
            .ok_or("unknown"),
        _ if field.members().nth(1).is_some() => Err("repeated"),
        _ => Err("invalid"),
    }
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let opener = || Spec::new("HTML §7.1.3", "https://html.spec.whatwg.org/#cross-origin-opener-policies");
    let embedder = || Spec::new("HTML §7.1.4", "https://html.spec.whatwg.org/#coep");
    let table = |id, title, spec: Spec| {
        Table::new(id, title)
            .info("unsafe-none", "This is the default, so the field changes nothing.", spec.clone())
            .mistake("over-http", "A browser ignores the field outside a secure context.", spec.clone())
            .mistake("unknown", "The value is not a known token, in lower case and without quotes, so a browser ignores it.", spec.clone())
            .mistake("repeated", "Several values are not an Item even if they agree, so a browser ignores the field.", spec.clone())
            .mistake("invalid", "The field is not a Structured Field Item, so a browser ignores it.", spec)
    };
    vec![
        table("coop", "Cross-Origin-Opener-Policy", opener())
            .of(WITH_OPENER)
            .info("same-origin", "Windows of other origins get no reference to this one.", opener())
            .info("same-origin-allow-popups", "Of other origins' windows, only this one's popups keep a reference to it.", opener())
            .info("noopener-allow-popups", "The window is cut off from its opener, even one of the same origin.", opener())
            .info("cross-origin-isolated", "With its embedder policy, the document may use SharedArrayBuffer and precise timers.", opener()),
        table("coep", "Cross-Origin-Embedder-Policy", embedder())
            .of(WITH_EMBEDDER)
            .info("require-corp", "Resources of other origins load only if they agree, by CORS or CORP.", embedder())
            .info("credentialless", "Resources of other origins are requested without credentials, unless CORS is used.", embedder()),
    ]
}
