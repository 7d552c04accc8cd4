//! What an entry's request says about itself.

use headcount_store::CookieEvidence;

use super::entry::Entry;
use crate::formats::browser::{Header, is, is_placeholder};

/// The request headers that are read. None of them is stored.
#[derive(Default)]
pub(super) struct Request<'a> {
    pub has_headers: bool,
    pub referer: Option<&'a [u8]>,
    pub accept: Option<&'a [u8]>,
    /// Sec-Fetch-Dest, which browsers send only to secure origins.
    pub destination: Option<&'a [u8]>,
    /// Browsers send Upgrade-Insecure-Requests with navigations alone.
    pub upgrades_insecure: bool,
    pub is_prefetch: bool,
    /// Whether a header shows that it is a script's request or a frame's.
    pub is_nested: bool,
    pub cookies: CookieEvidence,
}

impl<'a> Request<'a> {
    pub fn of<V>(entry: &'a Entry<'_, V>) -> Self {
        let mut request = Self::default();
        for Header { name, value, .. } in entry.request_headers() {
            request.has_headers = true;
            match name.len() {
                6 if is(name, "accept") => request.accept = Some(value),
                6 if is(name, "cookie") && is_placeholder(value) => {
                    request.cookies = request.cookies.max(CookieEvidence::Removed);
                }
                6 if is(name, "cookie") && value.contains(&b'=') => {
                    request.cookies = CookieEvidence::Shown;
                }
                7 if is(name, "referer") && !value.is_empty() => request.referer = Some(value),
                14 if is(name, "sec-fetch-dest") => request.destination = Some(value),
                14 if is(name, "sec-fetch-mode") => request.is_nested |= !is(value, "navigate"),
                16 if is(name, "x-requested-with") => {
                    request.is_nested |= is(value, "XMLHttpRequest");
                }
                25 if is(name, "upgrade-insecure-requests") => request.upgrades_insecure = true,
                _ if value.starts_with(b"prefetch") => {
                    let names = ["sec-purpose", "purpose", "x-moz"];
                    request.is_prefetch |= names.iter().any(|purpose| is(name, purpose));
                }
                _ => {}
            }
        }
        request
    }
}
