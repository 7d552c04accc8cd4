//! Cache directives that contradict each other, or add nothing to each other.

use super::directives::Directive::*;
use super::directives::Directives;
use crate::prelude::*;

pub(super) const ALL: &[&Finding] = FINDINGS;

const NO_STORE: Reference = rfc(9111, "5.2.2.5");
const NO_CACHE: Reference = rfc(9111, "5.2.2.4");
const SERVING_STALE: Reference = rfc(9111, "4.2.4");

findings! {
    Warning PUBLIC_WITH_PRIVATE = "cache-control/public-with-private", rfc(9111, "3"),
        "Cache-Control with both public and private",
        "The more restrictive directive wins, so a shared cache does not store the response.";
    Warning PUBLIC_WITH_NO_STORE = "cache-control/public-with-no-store", rfc(9111, "3"),
        "Cache-Control with both public and no-store",
        "The more restrictive directive wins, so no cache stores the response.";
    Warning LIFETIME_WITH_NO_STORE = "cache-control/lifetime-with-no-store", NO_STORE,
        "Cache-Control with a lifetime and no-store",
        "The response is not stored, so its positive lifetime is never used.";
    Warning LIFETIME_WITH_NO_CACHE = "cache-control/lifetime-with-no-cache", rfc(9111, "4.2.1"),
        "Cache-Control with a lifetime and no-cache",
        "A cache validates before each reuse, so the positive lifetime is never used.";
    Warning MUST_REVALIDATE_WITH_SWR = "cache-control/must-revalidate-with-stale-while-revalidate", SERVING_STALE,
        "Cache-Control with must-revalidate and stale-while-revalidate",
        "A cache must not serve the response stale, so it waits for validation.";
    Warning MUST_REVALIDATE_WITH_SIE = "cache-control/must-revalidate-with-stale-if-error", SERVING_STALE,
        "Cache-Control with must-revalidate and stale-if-error",
        "A cache must not serve the response stale, so it passes the error on.";
    Warning S_MAXAGE_WITH_SWR = "cache-control/s-maxage-with-stale-while-revalidate", SERVING_STALE,
        "Cache-Control with s-maxage and stale-while-revalidate",
        "s-maxage forbids a shared cache to serve the response stale, so one that follows the standard waits for validation.";
    Warning S_MAXAGE_WITH_SIE = "cache-control/s-maxage-with-stale-if-error", SERVING_STALE,
        "Cache-Control with s-maxage and stale-if-error",
        "s-maxage forbids a shared cache to serve the response stale, so one that follows the standard passes the error on.";
    Warning PROXY_REVALIDATE_WITH_STALE = "cache-control/proxy-revalidate-with-stale", SERVING_STALE,
        "Cache-Control with proxy-revalidate and leave to serve stale",
        "A shared cache must not serve the response stale, so stale-while-revalidate and stale-if-error apply only to private ones.";
    Warning NO_CACHE_WITH_REUSE = "cache-control/no-cache-with-reuse", NO_CACHE,
        "Cache-Control with no-cache and leave to skip validation",
        "A cache validates before each reuse, so immutable, stale-while-revalidate and stale-if-error have no effect.";
    Warning NO_STORE_WITH_REUSE = "cache-control/no-store-with-reuse", NO_STORE,
        "Cache-Control with no-store and leave to skip validation",
        "The response is not stored, so immutable, stale-while-revalidate and stale-if-error have no effect.";
    Warning MUST_UNDERSTAND_ALONE = "cache-control/must-understand-alone", rfc(9111, "5.2.2.3"),
        "Cache-Control with must-understand but not no-store",
        "A cache that does not know must-understand may store the response, whatever its status.";
    Info ZERO_WITH_NO_STORE = "cache-control/zero-lifetime-with-no-store", NO_STORE,
        "Cache-Control with a lifetime of zero and no-store",
        "The response is not stored, so a lifetime of zero adds nothing.";
    Info ZERO_WITH_NO_CACHE = "cache-control/zero-lifetime-with-no-cache", NO_CACHE,
        "Cache-Control with a lifetime of zero and no-cache",
        "A cache validates before each reuse anyway, so a lifetime of zero adds nothing.";
    Info PUBLIC_WITH_LIFETIME = "cache-control/public-with-lifetime", rfc(9111, "3.5"),
        "Cache-Control with public and a lifetime",
        "A lifetime already lets a cache store the response; public then matters only if the request had Authorization.";
    Info PUBLIC_WITH_NO_CACHE = "cache-control/public-with-no-cache", rfc(9111, "3.5"),
        "Cache-Control with public and no-cache",
        "A cache validates before each reuse; public then matters only if the request had Authorization.";
    Info MUST_REVALIDATE_WITH_NO_STORE = "cache-control/must-revalidate-with-no-store", NO_STORE,
        "Cache-Control with must-revalidate and no-store",
        "The response is not stored, so there is nothing to validate.";
    Info MUST_REVALIDATE_WITH_NO_CACHE = "cache-control/must-revalidate-with-no-cache", NO_CACHE,
        "Cache-Control with must-revalidate and no-cache",
        "A cache validates before each reuse anyway, stale or not.";
    Info RESTRICTION_WITH_NO_STORE = "cache-control/restriction-with-no-store", NO_STORE,
        "Cache-Control with no-store and a weaker restriction",
        "The response is not stored, so no-cache, private and proxy-revalidate add nothing.";
}

pub(super) fn check(directives: &Directives, value: &[u8], faults: &mut Faults) {
    let has = |directive| directives.has(directive);
    // Beside must-understand, no-store is only a fallback for older caches (§5.2.2.3).
    let no_store = has(NoStore) && !has(MustUnderstand);
    let (no_cache, public, revalidate) = (has(NoCache), has(Public), has(MustRevalidate));
    let is_positive = directives.lifetimes().any(|seconds| seconds > 0);
    let is_zero = directives.lifetimes().any(|seconds| seconds == 0);
    let (swr, sie) = (has(StaleWhileRevalidate), has(StaleIfError));
    let skips_validation = swr || sie || has(Immutable);
    let is_restricted = no_cache || has(Private) || has(ProxyRevalidate);
    for (applies, finding) in [
        (public && has(Private), PUBLIC_WITH_PRIVATE),
        (public && no_store, PUBLIC_WITH_NO_STORE),
        (is_positive && no_store, LIFETIME_WITH_NO_STORE),
        (is_positive && no_cache, LIFETIME_WITH_NO_CACHE),
        (revalidate && swr, MUST_REVALIDATE_WITH_SWR),
        (revalidate && sie, MUST_REVALIDATE_WITH_SIE),
        (has(SMaxage) && swr, S_MAXAGE_WITH_SWR),
        (has(SMaxage) && sie, S_MAXAGE_WITH_SIE),
        (
            has(ProxyRevalidate) && (swr || sie),
            PROXY_REVALIDATE_WITH_STALE,
        ),
        (no_cache && skips_validation, NO_CACHE_WITH_REUSE),
        (no_store && skips_validation, NO_STORE_WITH_REUSE),
        (has(MustUnderstand) && !has(NoStore), MUST_UNDERSTAND_ALONE),
        (is_zero && no_store, ZERO_WITH_NO_STORE),
        (is_zero && no_cache, ZERO_WITH_NO_CACHE),
        (public && (is_positive || is_zero), PUBLIC_WITH_LIFETIME),
        (public && no_cache, PUBLIC_WITH_NO_CACHE),
        (revalidate && no_store, MUST_REVALIDATE_WITH_NO_STORE),
        (revalidate && no_cache, MUST_REVALIDATE_WITH_NO_CACHE),
        (no_store && is_restricted, RESTRICTION_WITH_NO_STORE),
    ] {
        faults.raise_if(applies, finding, value);
    }
}
