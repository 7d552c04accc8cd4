//! Exports of the HTTP Archive's BigQuery table `crawl.requests`.

mod array;
mod columns;
mod lines;
mod page_load;
mod partition;
mod row;
mod schema;
mod summary;

pub(super) use self::array::FORMAT as JSON_ARRAY;
pub(super) use self::columns::read as read_table;
pub(super) use self::lines::FORMAT as JSON_LINES;
pub(super) use self::schema::HEADERS;
