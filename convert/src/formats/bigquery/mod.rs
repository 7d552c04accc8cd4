//! Exports of the HTTP Archive's BigQuery table `crawl.requests`.

mod array;
mod columns;
mod lines;
mod row;
mod summary;

use headcount_store::{Coverage, Fact};

pub(super) use self::array::FORMAT as JSON_ARRAY;
pub(super) use self::columns::read as read_table;
pub(super) use self::lines::FORMAT as JSON_LINES;

const HEADERS: &str = "response_headers";

fn missing_column(name: &str) -> String {
    format!("the export has no `{name}` column; export it again with `url` and `{HEADERS}`")
}

/// The optional columns, and what each captures.
const OPTIONAL: [(&str, &[Fact]); 6] = {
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
fn coverage(has: [bool; OPTIONAL.len()]) -> Coverage {
    let always = Coverage::all_headers().with([Fact::Type]);
    always.with(facts(has)).pooling(facts(has))
}

/// The facts that some of [`OPTIONAL`] give.
fn facts(has: [bool; OPTIONAL.len()]) -> impl Iterator<Item = Fact> {
    let present = OPTIONAL.into_iter().zip(has).filter(|(_, has)| *has);
    present.flat_map(|((_, facts), _)| facts.iter().copied())
}
