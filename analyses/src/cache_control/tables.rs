//! The report's tables.

use headcount_fields::headers::cache_control::combinations::*;
use headcount_fields::headers::cache_control::*;
use headcount_runner::{RowDef, TableDef, rfc};

pub(super) const WITH_HEADER: &str = "responses with Cache-Control";
pub(super) const WITH_LIFETIME: &str = "responses with max-age or s-maxage";
pub(super) const WITH_REVALIDATION: &str = "responses with must-revalidate or no-cache";

pub(super) const ALL: [&TableDef; 15] = [
    SUMMARY,
    SYNTAX,
    MALFORMED_MEMBERS,
    DEFINED,
    REQUEST,
    INFORMAL,
    MISSPELT,
    UNRECOGNISED,
    BY_CONTENT_TYPE,
    BY_SCHEME,
    MAX_AGE,
    CONFLICTS,
    UNNECESSARY,
    NO_VALIDATOR,
    QUALIFIED,
];

const fn table(id: &'static str, title: &'static str) -> TableDef {
    TableDef::new(id, title).of(WITH_HEADER)
}

/// Its rows are not findings, since those of the tables that it sums up are.
pub(super) const SUMMARY: &TableDef = &table("summary", "Responses with any fault of a kind")
    .about("A response counts once if it has any malformed member, any misspelt directive, any faulty lifetime (max-age) or any conflict. The table of the same name has the details.")
    .meanings(&[
        ("malformed", "breaks the grammar"),
        ("max-age", "a faulty lifetime"),
        ("conflicts", "contradicts itself"),
    ])
    .top_origins();

pub(super) const SYNTAX: &TableDef = &table("syntax", "Syntax as a Structured Field dictionary")
    .meanings(&[
        ("sf-valid", "parses as a Structured Field"),
        ("sf-invalid", "fails a strict parser"),
        ("truncated", "cut short by the source"),
    ])
    .about("Caches accept much that is not a Structured Field. Truncated values count only here.")
    .rows(&[
        RowDef::info(
            "sf-valid",
            "The value parses strictly, which does not mean that it says what was meant.",
            rfc(9651, "4.2.2"),
        ),
        RowDef::info(
            "sf-invalid",
            "A strict parser ignores the whole field, though a cache may still read it.",
            rfc(9651, "4.2"),
        ),
        RowDef::info(
            "empty",
            "A cache acts as if there were no directive.",
            rfc(9111, "5.2"),
        ),
        RowDef::info(
            "truncated",
            "The source cut the value short, so what a cache made of it is unknown.",
            rfc(9111, "5.2"),
        ),
    ]);

pub(super) const MALFORMED_MEMBERS: &TableDef = &table("malformed", "Malformed members, by cause")
    .rows(&[
        RowDef::finding(SEMICOLON_SEPARATOR),
        RowDef::finding(SPACE_SEPARATOR),
        RowDef::finding(SPACE_AROUND_EQUALS),
        RowDef::finding(COLON),
        RowDef::finding(STRAY_QUOTE),
        RowDef::finding(EMPTY_ARGUMENT),
        RowDef::finding(EMPTY_MEMBER),
        RowDef::finding(QUOTED_LIFETIME),
        RowDef::keyed("other", MALFORMED),
    ]);

pub(super) const DEFINED: &TableDef = &table("defined", "Defined response directives")
    .top_origins()
    .rows(&[
        RowDef::info(
            "max-age",
            "A cache may reuse the response for this many seconds.",
            rfc(9111, "5.2.2.1"),
        ),
        RowDef::info(
            "must-revalidate",
            "Once the response is stale, a cache must validate it before reuse.",
            rfc(9111, "5.2.2.2"),
        ),
        RowDef::info(
            "must-understand",
            "Only a cache that knows the status code's rules may store the response.",
            rfc(9111, "5.2.2.3"),
        ),
        RowDef::info(
            "no-cache",
            "A cache must validate the response before each reuse.",
            rfc(9111, "5.2.2.4"),
        ),
        RowDef::info(
            "no-store",
            "A cache must not store the response.",
            rfc(9111, "5.2.2.5"),
        ),
        RowDef::info(
            "no-transform",
            "An intermediary must not change the content.",
            rfc(9111, "5.2.2.6"),
        ),
        RowDef::info(
            "private",
            "A shared cache must not store the response.",
            rfc(9111, "5.2.2.7"),
        ),
        RowDef::info(
            "proxy-revalidate",
            "Once the response is stale, a shared cache must validate it before reuse.",
            rfc(9111, "5.2.2.8"),
        ),
        RowDef::info(
            "public",
            "A cache may store the response even where it otherwise could not.",
            rfc(9111, "5.2.2.9"),
        ),
        RowDef::info(
            "s-maxage",
            "A shared cache uses this lifetime instead of max-age or Expires.",
            rfc(9111, "5.2.2.10"),
        ),
        RowDef::info(
            "immutable",
            "A cache need not validate the response while it is fresh, even on a reload.",
            rfc(8246, "2"),
        ),
        RowDef::info(
            "stale-while-revalidate",
            "A cache may serve the stale response for this long while it validates.",
            rfc(5861, "3"),
        ),
        RowDef::info(
            "stale-if-error",
            "A cache may serve the stale response for this long when the origin fails.",
            rfc(5861, "4"),
        ),
    ]);

pub(super) const REQUEST: &TableDef = &table("request", "Request directives sent in a response")
    .top_origins()
    .every_row(REQUEST_DIRECTIVE);

pub(super) const INFORMAL: &TableDef = &table("informal", "Informal directives")
    .top_origins()
    .every_row(INFORMAL_DIRECTIVE);

pub(super) const MISSPELT: &TableDef = &table("misspelt", "Misspelt directives")
    .top_origins()
    .every_row(MISSPELT_DIRECTIVE);

pub(super) const UNRECOGNISED: &TableDef = &table("unrecognised", "Unrecognised directives")
    .top_origins()
    .every_row(UNKNOWN_DIRECTIVE);

pub(super) const BY_CONTENT_TYPE: &TableDef =
    &table("by-content-type", "Directives by content type")
        .about("Each row shows its commonest defined directives.");

pub(super) const BY_SCHEME: &TableDef = &table("by-scheme", "Directives by scheme")
    .about("Each row shows its commonest defined directives.");

pub(super) const MAX_AGE: &TableDef = &table("max-age", "Faulty values of max-age and s-maxage")
    .of(WITH_LIFETIME)
    .rows(&[
        RowDef::keyed("overflow", LIFETIME_OVERFLOW),
        RowDef::keyed("decimal", DECIMAL_LIFETIME),
        RowDef::keyed("negative", NEGATIVE_LIFETIME),
        RowDef::keyed("not-a-number", INVALID_LIFETIME),
        RowDef::keyed("repeated", DIFFERING_LIFETIMES),
    ]);

pub(super) const CONFLICTS: &TableDef = &table("conflicts", "Conflicting directives").rows(&[
    RowDef::keyed("lifetime with no-store", LIFETIME_WITH_NO_STORE),
    RowDef::keyed("lifetime with no-cache", LIFETIME_WITH_NO_CACHE),
    RowDef::keyed("public with private", PUBLIC_WITH_PRIVATE),
    RowDef::keyed("public with no-store", PUBLIC_WITH_NO_STORE),
    RowDef::keyed(
        "must-revalidate with stale-while-revalidate",
        MUST_REVALIDATE_WITH_SWR,
    ),
    RowDef::keyed(
        "must-revalidate with stale-if-error",
        MUST_REVALIDATE_WITH_SIE,
    ),
    RowDef::keyed("s-maxage with stale-while-revalidate", S_MAXAGE_WITH_SWR),
    RowDef::keyed("s-maxage with stale-if-error", S_MAXAGE_WITH_SIE),
    RowDef::keyed("proxy-revalidate with stale", PROXY_REVALIDATE_WITH_STALE),
    RowDef::keyed("no-cache with reuse", NO_CACHE_WITH_REUSE),
    RowDef::keyed("no-store with reuse", NO_STORE_WITH_REUSE),
]);

pub(super) const UNNECESSARY: &TableDef = &table("unnecessary", "Unnecessary directives").rows(&[
    RowDef::keyed("zero lifetime with no-store", ZERO_WITH_NO_STORE),
    RowDef::keyed("zero lifetime with no-cache", ZERO_WITH_NO_CACHE),
    RowDef::keyed("public with lifetime", PUBLIC_WITH_LIFETIME),
    RowDef::keyed("public with no-cache", PUBLIC_WITH_NO_CACHE),
    RowDef::keyed(
        "must-revalidate with no-store",
        MUST_REVALIDATE_WITH_NO_STORE,
    ),
    RowDef::keyed(
        "must-revalidate with no-cache",
        MUST_REVALIDATE_WITH_NO_CACHE,
    ),
]);

pub(super) const NO_VALIDATOR: &TableDef = &table("no-validator", "Revalidation without ETag or Last-Modified")
    .of(WITH_REVALIDATION)
    .about("With no validator to send, each revalidation is a full download. That costs nothing where no-store is sent too.");

pub(super) const QUALIFIED: &TableDef = &table("qualified", "Directives that name fields").rows(&[
    RowDef::info(
        "no-cache",
        "Only the named fields need validation, though many caches take it as plain no-cache.",
        rfc(9111, "5.2.2.4"),
    ),
    RowDef::info(
        "private",
        "Only the named fields are kept from shared caches, though many take it as plain private.",
        rfc(9111, "5.2.2.7"),
    ),
]);
