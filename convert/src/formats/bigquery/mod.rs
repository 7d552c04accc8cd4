//! Exports of the HTTP Archive's BigQuery table `crawl.requests`.

mod columns;
mod lines;
mod row;
mod summary;

use headcount_store::{Coverage, Fact};

pub(super) use self::columns::read as read_table;
pub(super) use self::lines::{FORMAT as JSON_LINES, is_json_array};

const HEADERS: &str = "response_headers";

fn missing_column(name: &str) -> String {
    format!("the export has no `{name}` column; export it again with `url` and `{HEADERS}`")
}

/// What an export captures, given which columns it has.
fn coverage(has: impl Fn(&str) -> bool) -> Coverage {
    use Fact::{Bytes, Cdn, Client, Main, Method, Page, Party, Rank, Status, Type, Version};
    let columns: [(&str, &[Fact]); 6] = [
        ("summary", &[Status, Method, Version, Bytes, Cdn]),
        ("status", &[Status]),
        ("page", &[Page, Party]),
        ("is_main_document", &[Main]),
        ("rank", &[Rank]),
        ("client", &[Client]),
    ];
    let present = columns.into_iter().filter(|(column, _)| has(column));
    let facts = present.flat_map(|(_, facts)| facts.iter().copied());
    Coverage::all_headers().with([Type]).with(facts)
}
