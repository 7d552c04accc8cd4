//! The report's tables, and what each finding means.

use headcount_runner::{Spec, Table};

use super::lifetime::BINS;

pub(super) const JUDGED: &str = "responses to GET or HEAD other than 304";
pub(super) const NOT_STORED: &str = "responses that a shared cache may not store";
pub(super) const WITH_LIFETIME: &str = "responses whose lifetime is from max-age or Expires";
pub(super) const WITH_HEURISTIC: &str = "responses with a heuristic lifetime";
pub(super) const WITH_VARY: &str = "responses with Vary";
pub(super) const STORED_WITH_VARY: &str = "responses with Vary that a cache may store";
pub(super) const WITH_COOKIE: &str = "responses with Set-Cookie";
pub(super) const WITH_PRAGMA: &str = "responses with Pragma";
pub(super) const WITH_CDN_CACHE_CONTROL: &str = "responses with CDN-Cache-Control";
pub(super) const WITH_SURROGATE_CONTROL: &str = "responses with Surrogate-Control";

pub(super) fn all() -> Vec<Table> {
    let bins = BINS.map(|(name, _)| name);
    vec![
        sources(judged(
            "lifetime-source",
            "Where a private cache gets the lifetime",
        )),
        shared_sources(),
        judged("declared", "Declared lifetimes")
            .about("Each row shows where a private cache really gets the lifetime."),
        storable(),
        not_stored(),
        judged(
            "lifetime-histogram",
            "Explicit lifetimes in a private cache",
        )
        .of(WITH_LIFETIME)
        .histogram(bins),
        judged("lifetime-by-type", "Explicit lifetimes by type")
            .about("Each type shows its commonest bins of the histogram.")
            .of(WITH_LIFETIME)
            .needs([":type"])
            .unit("seconds"),
        judged(
            "heuristic-histogram",
            "Heuristic lifetimes in a private cache",
        )
        .about("A tenth of the time from Last-Modified to Date, which is typical but not required.")
        .of(WITH_HEURISTIC)
        .histogram(bins),
        stale_on_arrival(),
        validators(),
        vary(),
        vary_defeats(),
        set_cookie(),
        pragma(),
        cdn_cache_control(),
        surrogate_control(),
        Table::new("left-out", "Responses that are left out").needs([":status"]),
    ]
}

fn judged(id: &str, title: &str) -> Table {
    Table::new(id, title).of(JUDGED).needs([":status"])
}

fn caching(section: &str) -> Spec {
    Spec::rfc(9111, section)
}

#[rustfmt::skip]
fn sources(table: Table) -> Table {
    table
        .info("not stored", "The cache may not store the response, so each use is a full download.", caching("3"))
        .info("no-cache", "The cache validates the response before each reuse.", caching("5.2.2.4"))
        .info("max-age", "The response is fresh for this many seconds, or already stale if the value is invalid.", caching("4.2.1"))
        .info("expires", "The response is fresh from Date until Expires, or already stale if the value is invalid.", caching("4.2.1"))
        .info("heuristic", "The cache guesses a lifetime from Last-Modified, which the sender may not expect.", caching("4.2.2"))
        .info("none", "The cache may store the response, but has nothing to work out a lifetime from.", caching("4.2.1"))
}

#[rustfmt::skip]
fn shared_sources() -> Table {
    sources(judged("shared-lifetime-source", "Where a shared cache gets the lifetime"))
        .info("s-maxage", "A shared cache uses this lifetime instead of max-age or Expires.", caching("5.2.2.10"))
}

#[rustfmt::skip]
fn storable() -> Table {
    judged("storable", "Caches that may store the response")
        .about("Requests are not recorded, so they are taken to have no Authorization and no cache directive.")
        .info("private", "A cache for one user, such as a browser's, may store the response.", caching("3"))
        .info("shared", "A cache for many users, such as a proxy or CDN, may store the response.", caching("3"))
}

#[rustfmt::skip]
fn not_stored() -> Table {
    judged("not-stored", "Why a shared cache may not store the response")
        .of(NOT_STORED)
        .info("status", "No cache stores an interim response, or one with status 428, 429, 431 or 511.", caching("3"))
        .info("must-understand", "The status is not one that a cache understands, so none stores the response.", caching("5.2.2.3"))
        .info("no-store", "No cache stores the response.", caching("5.2.2.5"))
        .info("private", "Only a private cache may store the response.", caching("5.2.2.7"))
        .info("no permission", "A status such as 302 is stored only with a lifetime or a directive that allows it.", caching("3"))
}

#[rustfmt::skip]
fn stale_on_arrival() -> Table {
    judged("stale-on-arrival", "Stale on arrival in a private cache")
        .of(WITH_LIFETIME)
        .info("zero lifetime", "The response is never fresh, so a cache validates it before reuse.", caching("4.2"))
        .info("expires before date", "The response expired before it was sent, so a cache validates it before reuse.", caching("5.3"))
        .warning("invalid expires", "Expires is not a date, so a cache takes the response as already expired.", caching("5.3"))
        .mistake("invalid max-age", "The lifetime is not a whole number, so a cache takes the response as stale.", caching("4.2.1"))
        .warning("age", "Earlier caches used up the whole lifetime, so the next one cannot reuse the response without validation.", caching("4.2.3"))
}

#[rustfmt::skip]
fn validators() -> Table {
    let semantics = |section| Spec::rfc(9110, section);
    judged("validators", "The best validator")
        .info("strong", "A strong entity tag serves for validation and for resuming a download.", semantics("8.8.1"))
        .info("weak", "A weak entity tag serves for validation, but not for ranges.", semantics("8.8.1"))
        .mistake("invalid etag", "ETag is not a quoted entity tag, so validation works only if every party passes it on as it is.", semantics("8.8.3"))
        .info("date only", "Validation by Last-Modified misses a second change within one second.", semantics("8.8.2"))
        .info("none", "With no validator to send, a stale response must be downloaded again.", caching("4.3.1"))
        .info("truncated", "The source cut ETag short, so its kind is unknown.", semantics("8.8.3"))
}

#[rustfmt::skip]
fn vary() -> Table {
    Table::new("vary", "Members of Vary")
        .of(WITH_VARY)
        .mistake("(invalid)", "The member is not a field name, so a cache cannot tell which variants to keep apart.", Spec::rfc(9110, "12.5.5"))
}

#[rustfmt::skip]
fn vary_defeats() -> Table {
    judged("vary-defeats", "Members of Vary that defeat caching")
        .of(STORED_WITH_VARY)
        .top_origins()
        .warning("*", "No request matches the stored response, so it is never reused without validation.", caching("4.1"))
        .warning("cookie", "Users with different cookies share nothing, and a change in any cookie is a miss.", caching("4.1"))
        .warning("user-agent", "A shared cache keeps a copy for each version of each browser.", caching("4.1"))
        .warning("referer", "A cache keeps a copy for each referrer.", caching("4.1"))
        .info("authorization", "A cache keeps a copy for each credential, though anonymous users share one.", caching("4.1"))
}

#[rustfmt::skip]
fn set_cookie() -> Table {
    judged("set-cookie", "Set-Cookie in a shared cache")
        .of(WITH_COOKIE)
        .needs(["set-cookie"])
        .mistake("reused", "The response has a positive lifetime, so a shared cache may give one user's cookie to others.", caching("7.3"))
        .warning("heuristic", "A shared cache may guess a lifetime from Last-Modified, and then give one user's cookie to others.", caching("7.3"))
        .warning("no lifetime", "A shared cache may store the cookie, and give it to others if it applies a default lifetime of its own.", caching("7.3"))
        .warning("validated", "A shared cache may store the cookie, and give it to another user after a 304 that does not replace it.", caching("4.3.4"))
        .info("withheld", "A no-cache or private directive names Set-Cookie, so a shared cache reuses the response without it.", caching("3.1"))
        .info("not stored", "A shared cache does not store the response.", caching("3"))
}

#[rustfmt::skip]
fn pragma() -> Table {
    Table::new("pragma", "Pragma")
        .of(WITH_PRAGMA)
        .info("no-cache repeated", "Cache-Control already prevents reuse, so Pragma adds nothing.", caching("5.4"))
        .warning("no-cache alone", "Pragma has no defined meaning in a response, so it does not reliably prevent reuse.", caching("5.4"))
        .mistake("no-cache against max-age", "A cache may reuse the response for its max-age, whatever Pragma says.", caching("5.4"))
        .warning("other", "No value but no-cache was ever defined, so a cache ignores the field.", caching("5.4"))
}

#[rustfmt::skip]
fn cdn_cache_control() -> Table {
    let targeted = |section| Spec::rfc(9213, section);
    Table::new("cdn-cache-control", "What CDN-Cache-Control tells a CDN")
        .of(WITH_CDN_CACHE_CONTROL)
        .needs_other_headers()
        .needs(["cdn-cache-control"])
        .unit("seconds")
        .mistake("ignored", "The value is empty or not a Structured Field, so a CDN falls back on Cache-Control.", targeted("2.1"))
        .info("not stored", "A CDN does not store the response, whatever Cache-Control says.", targeted("2.2"))
        .info("no-cache", "A CDN validates before each reuse, whatever Cache-Control says.", targeted("2.2"))
        .info("lifetime", "A CDN uses this lifetime instead of Cache-Control and Expires.", targeted("2.2"))
        .mistake("invalid lifetime", "The lifetime is not a whole number of seconds, so a CDN should not use it.", targeted("2.1"))
        .info("no lifetime", "A CDN ignores Cache-Control and Expires, and is left to choose a lifetime.", targeted("2.2"))
}

fn surrogate_control() -> Table {
    Table::new("surrogate-control", "Directives of Surrogate-Control")
        .about("A CDN that acts on this field usually removes it, so only part of its use is seen.")
        .of(WITH_SURROGATE_CONTROL)
        .needs_other_headers()
        .needs(["surrogate-control"])
}
