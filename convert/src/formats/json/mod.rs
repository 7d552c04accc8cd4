//! What the JSON formats share. `serde_json` parses; this adds limits, and streaming from slices,
//! which is several times faster than its own reader.

mod headers;
mod long_strings;
mod nesting;
mod parse;
mod values;
mod window;

pub(super) use self::headers::{Headers, MAX_HEADERS};
pub(super) use self::long_strings::LongStringsCut;
pub(super) use self::parse::{MAX_ITEM_BYTES, has_member, parse, parse_first, parse_object};
pub(super) use self::values::Text;
pub(super) use self::window::Window;
