//! The syntax that headers share.

mod authentication;
mod comment;
mod date;
#[macro_use]
mod date_findings;
mod isolation_policy;
mod json;
mod list;
mod parameter;
mod spelling;
mod structured;
mod structured_value;
mod text;
mod url;

pub use authentication::{challenge_parts, fault_in_challenges};
pub use comment::{after_comment, is_protocol};
pub use date::{DateFormat, HttpDate, MONTHS, days_since_1970};
pub(crate) use date_findings::{DATE_LENGTH, DateFault, date_fault};
pub use headcount_store::is_token;
pub(crate) use isolation_policy::IsolationPolicy;
pub use json::{Json, json_parts};
pub use list::{
    Member, Members, check_members, directive_parts, is_quoted, list_parts, lists, member_parts,
    members, parameterised, unquoted,
};
pub use parameter::{
    check_parameter_list, first_repeat, is_extended_value, is_language_tag, is_media_type,
    is_parameterised_media_type,
};
pub use spelling::{MOST_WORDS_CHECKED, is_within_one_slip, meant};
pub use structured::StructuredType;
pub use structured_value::{
    bare, check_dictionary, check_items, dictionary_parts, is_strings, item_parts, parse_or_raise,
    structured_list_parts,
};
pub(crate) use text::length_before;
pub use text::{
    after_prefix, digits, every, is_negative, is_one_of, look_up, lower, split, split_once,
};
pub use url::{check_url, is_insecure, is_origin, is_percent_encoded, is_url, scheme, unescaped};
