//! The reasons for skipping an entry that several formats share, or that release 0.1.0 had too.

/// The entry's URL is missing, or has another scheme.
pub const NO_URL: &str = "no http or https URL";
/// The request failed or was blocked.
pub const NO_STATUS: &str = "status outside 100 to 999";
/// An archive's record is of another protocol, or only refers to an earlier one.
pub const NO_HEAD: &str = "record with no HTTP head";
/// The browser made the response up, as Chrome does for HSTS.
pub const INTERNAL_REDIRECT: &str = "redirect made by the browser";

/// Release 0.1.0 kept the entries that are skipped for any other reason.
pub(crate) const IN_VERSION_1: [&str; 4] = [NO_URL, NO_STATUS, NO_HEAD, INTERNAL_REDIRECT];
