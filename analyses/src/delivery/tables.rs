//! The report's tables, and what each finding means.

use headcount_runner::report::Severity;
use headcount_runner::{Spec, Table};

use super::cdn::{BY_PRESENCE, SERVED_BY};

pub(super) const WITH_VERSION: &str = "responses whose version is known";
pub(super) const SECURE_WITH_VERSION: &str = "responses over HTTPS whose version is known";
pub(super) const WITH_ALT_SVC: &str = "responses with Alt-Svc";
pub(super) const WITH_CONTENT: &str = "responses with content";
pub(super) const WORTH_COMPRESSING: &str = "responses worth compressing";
pub(super) const ALREADY_COMPRESSED: &str = "responses in a format that is already compressed";
pub(super) const WITH_SERVER: &str = "responses with Server";
pub(super) const WITH_CACHE_STATUS: &str = "responses with Cache-Status";
pub(super) const WITH_X_CACHE: &str = "responses with X-Cache";
pub(super) const WITH_CF_CACHE_STATUS: &str = "responses with CF-Cache-Status";

pub(super) fn all() -> Vec<Table> {
    vec![
        Table::new("versions", "HTTP versions")
            .about("quic is Google's forerunner of HTTP/3. Older browsers wrote spdy for HTTP/2 too.")
            .of(WITH_VERSION)
            .needs([":version"]),
        http3(),
        alt_svc(),
        encodings(),
        Table::new("encodings-by-type", "Content codings by type")
            .about("Each type shows its commonest codings.")
            .of(WITH_CONTENT)
            .needs([":type", ":status"]),
        uncompressed(),
        recompressed(),
        Table::new("servers", "Server products")
            .about("The first product in Server, in lower case, with its commonest versions.")
            .of(WITH_SERVER),
        Table::new("cdns", "CDNs, as the source names them").needs([":cdn"]),
        Table::new("cdns-by-headers", "CDNs, by their marks in headers")
            .about("These are lower bounds, since a CDN need leave no mark. A response can pass through several.")
            .needs_other_headers()
            .needs([SERVED_BY])
            .needs(BY_PRESENCE.map(|(name, _)| name)),
        cache_status(),
        informal("x-cache", "Hits in X-Cache", WITH_X_CACHE),
        informal("cf-cache-status", "Hits in CF-Cache-Status", WITH_CF_CACHE_STATUS),
    ]
}

#[rustfmt::skip]
fn http3() -> Table {
    let discovery = || Spec::rfc(9114, "3.1.1");
    Table::new("http3", "HTTP/3")
        .of(SECURE_WITH_VERSION)
        .needs_other_headers()
        .needs(["alt-svc", ":version"])
        .info("used", "The response came over HTTP/3.", Spec::rfc(9114, "3.1"))
        .info("offered", "Alt-Svc offers h3, so a client may use HTTP/3 for later requests.", discovery())
        .info("forerunner", "Only a draft of HTTP/3 or Google's QUIC is used or offered, which an HTTP/3 client need not speak.", discovery())
        .info("not offered", "A client does not learn of HTTP/3 from this response, though it might from DNS.", discovery())
}

#[rustfmt::skip]
fn alt_svc() -> Table {
    let grammar = || Spec::rfc(7838, "3");
    Table::new("alt-svc", "Protocols in Alt-Svc, and how long the offer lasts")
        .of(WITH_ALT_SVC)
        .needs_other_headers()
        .needs(["alt-svc"])
        .unit("seconds")
        .info("clear", "A client forgets every alternative for the origin.", grammar())
        .mistake("(invalid)", "An alternative lacks a protocol, a quoted port or a valid lifetime, so a client cannot use it.", grammar())
}

#[rustfmt::skip]
fn encodings() -> Table {
    let field = || Spec::rfc(9110, "8.4");
    Table::new("encodings", "Content codings")
        .of(WITH_CONTENT)
        .warning("identity", "This name is reserved for Accept-Encoding, and should not be sent here.", field())
        .warning("(several)", "A client must undo each coding in turn, and fails if one was applied only in name.", field())
        .mistake("(unknown)", "This is not a registered coding, so a client ignores it or fails.", Spec::rfc(9110, "8.4.1"))
}

#[rustfmt::skip]
fn uncompressed() -> Table {
    Table::new("uncompressed", "Compressible content sent uncompressed")
        .about("Text and other uncompressed formats are worth compressing if they were compressed, or have at least 1,400 bytes.")
        .of(WORTH_COMPRESSING)
        .needs([":status", ":bytes"])
        .unit("bytes")
        .every_row(Severity::Warning, "A content coding would make the transfer smaller.", Spec::rfc(9110, "8.4.1"))
}

#[rustfmt::skip]
fn recompressed() -> Table {
    Table::new("recompressed", "Compressed formats that are compressed again")
        .of(ALREADY_COMPRESSED)
        .every_row(Severity::Info, "A content coding costs both sides time, and saves little on this format.", Spec::rfc(9110, "8.4"))
}

#[rustfmt::skip]
fn cache_status() -> Table {
    let status = |section| Spec::rfc(9211, section);
    Table::new("cache-status", "Hits in Cache-Status")
        .of(WITH_CACHE_STATUS)
        .needs_other_headers()
        .needs(["cache-status"])
        .info("hit", "A cache on the path answered without going forward.", status("2.1"))
        .info("unstated", "No cache says whether it answered or went forward.", status("2"))
        .mistake("invalid", "The value is not a list of names of caches, so a recipient ignores it.", status("2"))
        .every_row(Severity::Info, "No cache had a hit, and the one nearest the origin went forward for this reason.", status("2.2"))
}

fn informal(field: &str, title: &str, population: &str) -> Table {
    Table::new(field, title)
        .of(population)
        .needs_other_headers()
        .needs([field])
}
