//! X-Content-Type-Options, of which only the first value counts.

use headcount_runner::{Field, Response, Spec, Table, Tally};

use super::{Effect, count_reading, documents_with, word_in};

pub(super) const FIELD: &str = "x-content-type-options";
const WITH_FIELD: &str = documents_with!("X-Content-Type-Options");

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    if field.members().nth(1).is_some() {
        tally.count(FIELD, "repeated");
    }
    let first = field.members_with_empty().next();
    let value = first.and_then(|first| word_in(&["nosniff"], first.text()));
    count_reading(FIELD, value.ok_or("invalid"), tally)
}

#[rustfmt::skip]
pub(super) fn table() -> Table {
    let fetch = || Spec::new("Fetch, X-Content-Type-Options", "https://fetch.spec.whatwg.org/#x-content-type-options-header");
    Table::new(FIELD, "X-Content-Type-Options")
        .of(WITH_FIELD)
        .info("nosniff", "A browser trusts Content-Type instead of guessing the type.", fetch())
        .mistake("invalid", "The first value is not nosniff, so a browser ignores the field.", fetch())
        .warning("repeated", "A browser reads only the first value.", fetch())
}
