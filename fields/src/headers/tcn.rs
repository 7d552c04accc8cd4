//! TCN (RFC 2295 §8.5).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("tcn").with_members(list_parts);
