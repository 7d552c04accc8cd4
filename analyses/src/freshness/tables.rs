//! The report's tables.

use headcount_fields::headers::{cdn_cache_control, pragma, vary};
use headcount_fields::rules::caching::*;
use headcount_runner::{RowDef, Table, TableDef, rfc};

use super::bins::BINS;

pub(super) const JUDGED: &str = "responses to GET or HEAD other than 304";
pub(super) const UNSTORABLE: &str = "responses that a shared cache may not store";
pub(super) const WITH_LIFETIME: &str = "responses whose lifetime is from max-age or Expires";
pub(super) const WITH_HEURISTIC: &str = "responses with a heuristic lifetime";
pub(super) const WITH_VARY: &str = "responses with Vary";
pub(super) const STORED_WITH_VARY: &str = "responses with Vary that a cache may store";
pub(super) const WITH_COOKIE: &str = "responses with Set-Cookie";
pub(super) const WITH_PRAGMA: &str = "responses with Pragma";
pub(super) const WITH_CDN_CACHE_CONTROL: &str = "responses with CDN-Cache-Control";
pub(super) const WITH_SURROGATE_CONTROL: &str = "responses with Surrogate-Control";

pub(super) fn all() -> Vec<Table> {
    let tables = [
        LIFETIME_SOURCE,
        SHARED_LIFETIME_SOURCE,
        DECLARED,
        STORABLE,
        NOT_STORED,
        LIFETIME_HISTOGRAM,
        LIFETIME_BY_TYPE,
        HEURISTIC_HISTOGRAM,
        STALE_ON_ARRIVAL,
        VALIDATORS,
        VARY,
        VARY_DEFEATS,
        SET_COOKIE,
        PRAGMA,
        CDN_CACHE_CONTROL,
        SURROGATE_CONTROL,
        LEFT_OUT,
    ];
    let table = |def: &TableDef| match [LIFETIME_HISTOGRAM, HEURISTIC_HISTOGRAM].contains(&def) {
        true => def.table().histogram(BINS.map(|(name, _)| name)),
        false => def.table(),
    };
    tables.map(table).into()
}

const EXPIRES: &[&str] = &["expires", "date"];
const HEURISTIC: &[&str] = &["last-modified", "cache-control"];

const fn judged(id: &'static str, title: &'static str) -> TableDef {
    TableDef::new(id, title)
        .of(JUDGED)
        .needs(&[":status"])
        .evidence(&["cache-control", "expires", ":status"])
}

const SOURCES: &[RowDef] = &[
    RowDef::info(
        "not stored",
        "The cache may not store the response, so each use is a full download.",
        rfc(9111, "3"),
    ),
    RowDef::info(
        "no-cache",
        "The cache validates the response before each reuse.",
        rfc(9111, "5.2.2.4"),
    ),
    RowDef::info(
        "s-maxage",
        "A shared cache uses this lifetime instead of max-age or Expires.",
        rfc(9111, "5.2.2.10"),
    ),
    RowDef::info(
        "max-age",
        "The response is fresh for this many seconds, or already stale if the value is invalid.",
        rfc(9111, "4.2.1"),
    ),
    RowDef::info(
        "expires",
        "The response is fresh from Date until Expires, or already stale if the value is invalid.",
        rfc(9111, "4.2.1"),
    )
    .evidence(EXPIRES),
    RowDef::info(
        "heuristic",
        "The cache guesses a lifetime from Last-Modified, which the sender may not expect.",
        rfc(9111, "4.2.2"),
    )
    .evidence(HEURISTIC),
    RowDef::info(
        "none",
        "The cache may store the response, but has nothing to work out a lifetime from.",
        rfc(9111, "4.2.1"),
    ),
];

const SOURCE_MEANINGS: &[(&str, &str)] = &[
    ("heuristic", "guessed from Last-Modified"),
    ("none", "nothing to go by"),
    ("no-cache", "checked before each reuse"),
    ("neither", "no max-age and no Expires"),
];

pub(super) const LIFETIME_SOURCE: &TableDef =
    &judged("lifetime-source", "Where a private cache gets the lifetime")
        .meanings(SOURCE_MEANINGS)
        .rows(SOURCES);

pub(super) const SHARED_LIFETIME_SOURCE: &TableDef = &judged(
    "shared-lifetime-source",
    "Where a shared cache gets the lifetime",
)
.meanings(SOURCE_MEANINGS)
.rows(SOURCES);

pub(super) const DECLARED: &TableDef = &judged("declared", "Declared lifetimes")
    .meanings(SOURCE_MEANINGS)
    .about("Each row shows where a private cache really gets the lifetime.")
    .rows(&[
        RowDef::info(
            "expires",
            "The response has Expires and no max-age.",
            rfc(9111, "5.3"),
        )
        .evidence(EXPIRES),
        RowDef::info(
            "max-age and expires",
            "A cache uses max-age, and ignores Expires.",
            rfc(9111, "5.3"),
        ),
    ]);

pub(super) const STORABLE: &TableDef = &judged("storable", "Caches that may store the response")
.meanings(&[("private", "a browser's cache"), ("shared", "a proxy or CDN")])
    .about("Requests are not recorded, so they are taken to have no Authorization and no cache directive.")
    .rows(&[
        RowDef::info("private", "A cache for one user, such as a browser's, may store the response.", rfc(9111, "3")),
        RowDef::info("shared", "A cache for many users, such as a proxy or CDN, may store the response.", rfc(9111, "3")),
    ]);

pub(super) const NOT_STORED: &TableDef = &judged(
    "not-stored",
    "Why a shared cache may not store the response",
)
.meanings(&[
    ("no permission", "its status needs a lifetime"),
    ("status", "its status is never stored"),
    ("must-understand", "caches do not know its status"),
])
.of(UNSTORABLE)
.rows(&[
    RowDef::info(
        "status",
        "No cache stores an interim response, or one with status 428, 429, 431 or 511.",
        rfc(9111, "3"),
    ),
    RowDef::info(
        "must-understand",
        "The status is not one that a cache understands, so none stores the response.",
        rfc(9111, "5.2.2.3"),
    ),
    RowDef::info(
        "no-store",
        "No cache stores the response.",
        rfc(9111, "5.2.2.5"),
    ),
    RowDef::info(
        "private",
        "Only a private cache may store the response.",
        rfc(9111, "5.2.2.7"),
    ),
    RowDef::info(
        "no permission",
        "A status such as 302 is stored only with a lifetime or a directive that allows it.",
        rfc(9111, "3"),
    ),
]);

pub(super) const LIFETIME_HISTOGRAM: &TableDef = &judged(
    "lifetime-histogram",
    "Explicit lifetimes in a private cache",
)
.of(WITH_LIFETIME);

pub(super) const LIFETIME_BY_TYPE: &TableDef =
    &judged("lifetime-by-type", "Explicit lifetimes by type")
        .about("Each type shows its commonest bins of the histogram.")
        .of(WITH_LIFETIME)
        .needs(&[":status", ":type"])
        .unit("seconds");

pub(super) const HEURISTIC_HISTOGRAM: &TableDef = &judged(
    "heuristic-histogram",
    "Heuristic lifetimes in a private cache",
)
.about("A tenth of the time from Last-Modified to Date, which is typical but not required.")
.of(WITH_HEURISTIC)
.evidence(HEURISTIC);

/// An invalid value is only described here, since its own header has a finding for each cause.
pub(super) const STALE_ON_ARRIVAL: &TableDef =
    &judged("stale-on-arrival", "Stale on arrival in a private cache")
        .of(WITH_LIFETIME)
        .rows(&[
            RowDef::info(
                "zero lifetime",
                "The response is never fresh, so a cache validates it before reuse.",
                rfc(9111, "4.2"),
            ),
            RowDef::info(
                "expires before date",
                "The response expired before it was sent, so a cache validates it before reuse.",
                rfc(9111, "5.3"),
            )
            .evidence(EXPIRES),
            RowDef::info(
                "invalid expires",
                "Expires is not a date, so a cache takes the response as already expired.",
                rfc(9111, "5.3"),
            )
            .evidence(EXPIRES),
            RowDef::info(
                "invalid max-age",
                "The lifetime is not a whole number, so a cache takes the response as stale.",
                rfc(9111, "4.2.1"),
            ),
            RowDef::keyed("age", OUTLIVED).evidence(&["age", "cache-control", "expires"]),
        ]);

pub(super) const VALIDATORS: &TableDef = &judged("validators", "The best validator")
.meanings(&[("strong", "ETag"), ("weak", "ETag with W/"), ("date only", "Last-Modified alone"), ("none", "no ETag or Last-Modified"), ("truncated", "cut short by the source")])
    .evidence(&["etag", "last-modified"])
    .rows(&[
        RowDef::info("strong", "A strong entity tag serves for validation and for resuming a download.", rfc(9110, "8.8.1")),
        RowDef::info("weak", "A weak entity tag serves for validation, but not for ranges.", rfc(9110, "8.8.1")),
        RowDef::info("invalid etag", "ETag is not a quoted entity tag, so validation works only if every party passes it on as it is.", rfc(9110, "8.8.3")),
        RowDef::info("date only", "Validation by Last-Modified misses a second change within one second.", rfc(9110, "8.8.2")),
        RowDef::info("none", "With no validator to send, a stale response must be downloaded again.", rfc(9111, "4.3.1")),
        RowDef::info("truncated", "The source cut ETag short, so its kind is unknown.", rfc(9110, "8.8.3")),
    ]);

pub(super) const VARY: &TableDef = &TableDef::new("vary", "Members of Vary")
    .of(WITH_VARY)
    .evidence(&["vary"])
    .rows(&[RowDef::keyed("(invalid)", vary::INVALID)]);

pub(super) const VARY_DEFEATS: &TableDef =
    &judged("vary-defeats", "Members of Vary that defeat caching")
        .of(STORED_WITH_VARY)
        .evidence(&["vary"])
        .top_origins()
        .rows(&[
            RowDef::keyed("*", vary::STAR),
            RowDef::keyed("cookie", VARY_COOKIE),
            RowDef::keyed("user-agent", vary::USER_AGENT),
            RowDef::keyed("referer", VARY_REFERER),
            RowDef::info(
                "authorization",
                "A cache keeps a copy for each credential, though anonymous users share one.",
                MATCHING,
            ),
        ]);

pub(super) const SET_COOKIE: &TableDef = &judged("set-cookie", "Set-Cookie in a shared cache")
.meanings(&[("withheld", "stored without the cookie")])
    .of(WITH_COOKIE)
    .needs(&[":status", "set-cookie"])
    .evidence(&["set-cookie", "cache-control"])
    .rows(&[
        RowDef::keyed("reused", COOKIE_REUSED),
        RowDef::keyed("heuristic", COOKIE_HEURISTIC),
        RowDef::keyed("no lifetime", COOKIE_NO_LIFETIME),
        RowDef::keyed("validated", COOKIE_VALIDATED),
        RowDef::info("withheld", "A no-cache or private directive names Set-Cookie, so a shared cache reuses the response without it.", rfc(9111, "3.1")),
        RowDef::info("not stored", "A shared cache does not store the response.", rfc(9111, "3")),
    ]);

pub(super) const PRAGMA: &TableDef = &TableDef::new("pragma", "Pragma")
    .of(WITH_PRAGMA)
    .evidence(&["pragma", "cache-control"])
    .meanings(&[
        ("no-cache repeated", "Cache-Control already prevents reuse"),
        ("no-cache alone", "only Pragma tries to prevent reuse"),
    ])
    .rows(&[
        RowDef::info(
            "no-cache repeated",
            "Cache-Control already prevents reuse, so Pragma adds nothing.",
            rfc(9111, "5.4"),
        ),
        RowDef::info(
            "no-cache alone",
            "Pragma has no defined meaning in a response, so it does not reliably prevent reuse.",
            rfc(9111, "5.4"),
        ),
        RowDef::keyed("no-cache against max-age", PRAGMA_AGAINST_MAX_AGE),
        RowDef::keyed("other", pragma::UNKNOWN),
    ]);

pub(super) const CDN_CACHE_CONTROL: &TableDef =
    &TableDef::new("cdn-cache-control", "What CDN-Cache-Control tells a CDN")
        .of(WITH_CDN_CACHE_CONTROL)
        .needs_other_headers()
        .needs(&["cdn-cache-control"])
        .evidence(&["cdn-cache-control", "cache-control"])
        .unit("seconds")
        .rows(&[
            RowDef::keyed("ignored", cdn_cache_control::INVALID),
            RowDef::keyed("invalid lifetime", cdn_cache_control::BAD_ARGUMENT),
            RowDef::info(
                "not stored",
                "A CDN does not store the response, whatever Cache-Control says.",
                rfc(9213, "2.2"),
            ),
            RowDef::info(
                "no-cache",
                "A CDN validates before each reuse, whatever Cache-Control says.",
                rfc(9213, "2.2"),
            ),
            RowDef::info(
                "lifetime",
                "A CDN uses this lifetime instead of Cache-Control and Expires.",
                rfc(9213, "2.2"),
            ),
            RowDef::info(
                "no lifetime",
                "A CDN ignores Cache-Control and Expires, and is left to choose a lifetime.",
                rfc(9213, "2.2"),
            ),
        ]);

pub(super) const SURROGATE_CONTROL: &TableDef =
    &TableDef::new("surrogate-control", "Directives of Surrogate-Control")
        .about("A CDN that acts on this field usually removes it, so only part of its use is seen.")
        .of(WITH_SURROGATE_CONTROL)
        .needs_other_headers()
        .needs(&["surrogate-control"])
        .evidence(&["surrogate-control", "cache-control"]);

pub(super) const LEFT_OUT: &TableDef = &TableDef::new("left-out", "Responses that are left out")
    .meanings(&[
        ("method", "not an answer to GET or HEAD"),
        ("304", "only updates a stored response"),
        ("truncated", "Cache-Control was cut short"),
    ])
    .needs(&[":status"])
    .rows(&[
        RowDef::info(
            "method",
            "A cache seldom stores the answer to a method other than GET or HEAD.",
            rfc(9111, "3"),
        )
        .evidence(&[":method"]),
        RowDef::info(
            "truncated",
            "The source cut Cache-Control short.",
            rfc(9111, "5.2"),
        )
        .evidence(&["cache-control"]),
    ]);
