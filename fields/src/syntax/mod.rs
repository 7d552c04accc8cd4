//! The syntax that headers share.

mod date;
mod list;
mod spelling;
mod structured;
mod text;

pub use date::{DateFormat, HttpDate, MONTHS, days_since_1970};
pub use headcount_store::is_token;
pub use list::{Member, Members, list_parts, members, parameterised};
pub use spelling::{MOST_WORDS_CHECKED, meant};
pub use structured::StructuredType;
pub use text::{digits, every, is_negative, is_one_of, lower, split_once};
