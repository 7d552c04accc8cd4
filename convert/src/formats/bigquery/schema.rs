//! The table's columns, and what each of them captures.

use headcount_store::{Coverage, Fact};

pub(in crate::formats) const HEADERS: &str = "response_headers";

pub(super) fn missing_column(name: &str) -> String {
    format!("the export has no `{name}` column; export it again with `url` and `{HEADERS}`")
}

/// The optional columns, and what each captures.
pub(super) const OPTIONAL: [(&str, &[Fact]); 6] = {
    use Fact::{Bytes, Cdn, Client, Main, Method, Page, Party, Rank, Status, Version};
    [
        ("summary", &[Status, Method, Version, Bytes, Cdn]),
        ("status", &[Status]),
        ("page", &[Page, Party]),
        ("is_main_document", &[Main]),
        ("rank", &[Rank]),
        ("client", &[Client]),
    ]
};

/// What an export captures, given which of [`OPTIONAL`] it has.
pub(super) fn coverage(has: [bool; OPTIONAL.len()]) -> Coverage {
    let always = Coverage::all_headers().with([Fact::Type]);
    always.with(facts(has)).pooling(facts(has))
}

/// The facts that some of [`OPTIONAL`] give.
pub(super) fn facts(has: [bool; OPTIONAL.len()]) -> impl Iterator<Item = Fact> {
    let present = OPTIONAL.into_iter().zip(has).filter(|(_, has)| *has);
    present.flat_map(|((_, facts), _)| facts.iter().copied())
}
