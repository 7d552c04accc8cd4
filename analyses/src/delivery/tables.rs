//! The report's tables, and what each finding means.

use headcount_fields::headers::{alt_svc, cache_status, content_encoding};
use headcount_fields::rules::compression::NOT_COMPRESSED;
use headcount_runner::{Reference, RowDef, Table, TableDef, findings, rfc};

use super::marks::{BY_PRESENCE, SERVED_BY};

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

findings! {
    Info COMPRESSED_AGAIN = "content-encoding/needless", rfc(9110, "8.4"),
        "Content-Encoding on a format that is already compressed",
        "A content coding costs both sides time, and saves little on this format.";
    Info FORWARDED = "cache-status/forwarded", rfc(9211, "2.2"),
        "Cache-Status without a hit",
        "No cache had a hit, and the one nearest the origin went forward for this reason.";
}

pub(super) fn all() -> Vec<Table> {
    let tables = [
        VERSIONS,
        HTTP3,
        ALT_SVC,
        ENCODINGS,
        ENCODINGS_BY_TYPE,
        UNCOMPRESSED,
        RECOMPRESSED,
        SERVERS,
        CDNS,
        CDNS_BY_HEADERS,
        CACHE_STATUS,
        X_CACHE,
        CF_CACHE_STATUS,
    ];
    let table = |def: &TableDef| match def == CDNS_BY_HEADERS {
        true => def.table().needs(BY_PRESENCE.map(|(name, _)| name)),
        false => def.table(),
    };
    tables.map(table).into()
}

pub(super) const VERSIONS: &TableDef = &TableDef::new("versions", "HTTP versions")
    .about("quic is Google's forerunner of HTTP/3. Older browsers wrote spdy for HTTP/2 too.")
    .of(WITH_VERSION)
    .needs(&[":version"]);

const DISCOVERY: Reference = rfc(9114, "3.1.1");

pub(super) const HTTP3: &TableDef = &TableDef::new("http3", "HTTP/3")
.meanings(&[("forerunner", "only a draft, or Google's QUIC"), ("offered", "named in Alt-Svc")])
    .of(SECURE_WITH_VERSION)
    .needs_other_headers()
    .needs(&["alt-svc", ":version"])
    .rows(&[
        RowDef::info("used", "The response came over HTTP/3.", rfc(9114, "3.1")),
        RowDef::info("offered", "Alt-Svc offers h3, so a client may use HTTP/3 for later requests.", DISCOVERY),
        RowDef::info("forerunner", "Only a draft of HTTP/3 or Google's QUIC is used or offered, which an HTTP/3 client need not speak.", DISCOVERY),
        RowDef::info("not offered", "A client does not learn of HTTP/3 from this response, though it might from DNS.", DISCOVERY),
    ]);

pub(super) const ALT_SVC: &TableDef = &TableDef::new(
    "alt-svc",
    "Protocols in Alt-Svc, and how long the offer lasts",
)
.of(WITH_ALT_SVC)
.needs_other_headers()
.needs(&["alt-svc"])
.unit("seconds")
.rows(&[
    RowDef::info(
        "clear",
        "A client forgets every alternative for the origin.",
        rfc(7838, "3"),
    ),
    RowDef::keyed("(invalid)", alt_svc::INVALID),
]);

const CODING_AND_TYPE: &[&str] = &["content-encoding", "content-type"];

pub(super) const ENCODINGS: &TableDef = &TableDef::new("encodings", "Content codings")
    .of(WITH_CONTENT)
    .evidence(CODING_AND_TYPE)
    .rows(&[
        RowDef::finding(content_encoding::IDENTITY),
        RowDef::keyed("(several)", content_encoding::SEVERAL_CODINGS),
        RowDef::keyed("(unknown)", content_encoding::UNKNOWN),
    ]);

pub(super) const ENCODINGS_BY_TYPE: &TableDef =
    &TableDef::new("encodings-by-type", "Content codings by type")
        .about("Each type shows its commonest codings.")
        .of(WITH_CONTENT)
        .needs(&[":type", ":status"])
        .evidence(CODING_AND_TYPE);

pub(super) const UNCOMPRESSED: &TableDef = &TableDef::new("uncompressed", "Compressible content sent uncompressed")
    .about("Text and other uncompressed formats are worth compressing if they were compressed, or have at least 1,400 bytes.")
    .of(WORTH_COMPRESSING)
    .needs(&[":status", ":bytes"])
    .evidence(&["content-type", "server"])
    .unit("bytes")
    .every_row(NOT_COMPRESSED);

pub(super) const RECOMPRESSED: &TableDef = &TableDef::new(
    "recompressed",
    "Compressed formats that are compressed again",
)
.of(ALREADY_COMPRESSED)
.evidence(CODING_AND_TYPE)
.every_row(COMPRESSED_AGAIN);

pub(super) const SERVERS: &TableDef = &TableDef::new("servers", "Server products")
    .about("The first product in Server, in lower case, with its commonest versions.")
    .of(WITH_SERVER)
    .evidence(&["server"]);

pub(super) const CDNS: &TableDef =
    &TableDef::new("cdns", "CDNs, as the source names them").needs(&[":cdn"]);

pub(super) const CDNS_BY_HEADERS: &TableDef = &TableDef::new(
    "cdns-by-headers",
    "CDNs, by their marks in headers",
)
.about(
    "These are lower bounds, since a CDN need leave no mark. A response can pass through several.",
)
.needs_other_headers()
.needs(&[SERVED_BY])
.evidence(&["server", "via"]);

pub(super) const CACHE_STATUS: &TableDef = &TableDef::new("cache-status", "Hits in Cache-Status")
    .meanings(&[("unstated", "says neither hit nor miss")])
    .of(WITH_CACHE_STATUS)
    .needs_other_headers()
    .needs(&["cache-status"])
    .every_row(FORWARDED)
    .rows(&[
        RowDef::info(
            "hit",
            "A cache on the path answered without going forward.",
            rfc(9211, "2.1"),
        ),
        RowDef::info(
            "unstated",
            "No cache says whether it answered or went forward.",
            rfc(9211, "2"),
        ),
        RowDef::finding(cache_status::INVALID),
    ]);

pub(super) const X_CACHE: &TableDef = &TableDef::new("x-cache", "Hits in X-Cache")
    .of(WITH_X_CACHE)
    .needs_other_headers()
    .needs(&["x-cache"]);

pub(super) const CF_CACHE_STATUS: &TableDef =
    &TableDef::new("cf-cache-status", "Hits in CF-Cache-Status")
        .of(WITH_CF_CACHE_STATUS)
        .needs_other_headers()
        .needs(&["cf-cache-status"]);
