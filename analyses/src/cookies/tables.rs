//! The report's tables.

use headcount_fields::headers::set_cookie::*;
use headcount_fields::rfc6265bis;
pub(super) use headcount_fields::rules::cookies::*;
use headcount_runner::{RowDef, Table, TableDef};

/// The responses of one party or of all, and their tables.
pub(super) struct Scope {
    pub name: &'static str,
    pub population: &'static str,
    pub attributes: TableDef,
    pub rejected: TableDef,
    pub lifetimes: TableDef,
}

const WITH_COOKIE: &str = "responses with Set-Cookie";

pub(super) static ALL: Scope = Scope {
    name: "all",
    population: WITH_COOKIE,
    attributes: table("attributes", "Attributes and prefixes").rows(ATTRIBUTES),
    rejected: table("rejected", "Cookies that a browser rejects")
        .top_origins()
        .rows(REJECTED),
    lifetimes: table("lifetimes", "Lifetimes")
        .histogram(&LIFETIME_BINS)
        .rows(&[RowDef::keyed("over 400 days", LIFETIME_TOO_LONG)]),
};

/// A party's tables repeat no finding, so that a summary has each once, with its whole count.
macro_rules! party {
    ($party:literal, $population:literal) => {{
        const fn twin(id: &'static str, title: &'static str) -> TableDef {
            table(id, title).of($population).needs(&[":party"])
        }
        Scope {
            name: concat!($party, " party"),
            population: $population,
            attributes: twin(
                concat!("attributes-", $party, "-party"),
                concat!("Attributes and prefixes: ", $party, " party"),
            ),
            rejected: twin(
                concat!("rejected-", $party, "-party"),
                concat!("Cookies that a browser rejects: ", $party, " party"),
            )
            .top_origins(),
            lifetimes: twin(
                concat!("lifetimes-", $party, "-party"),
                concat!("Lifetimes: ", $party, " party"),
            )
            .histogram(&LIFETIME_BINS),
        }
    }};
}

pub(super) static FIRST_PARTY: Scope =
    party!("first", "responses with Set-Cookie from the first party");
pub(super) static THIRD_PARTY: Scope =
    party!("third", "responses with Set-Cookie from a third party");

const DAY: i64 = 86_400;
/// The longest lifetime in each bin but `session` and the last.
pub(super) const LIFETIME_LIMITS: [i64; 6] = [0, 3600, DAY, 30 * DAY, 180 * DAY, LONGEST_LIFETIME];
pub(super) const LIFETIME_BINS: [&str; 8] = [
    "expired",
    "session",
    "up to 1 hour",
    "up to 1 day",
    "up to 30 days",
    "up to 180 days",
    "up to 400 days",
    "over 400 days",
];

pub(super) fn all() -> Vec<Table> {
    let scopes = [&ALL, &FIRST_PARTY, &THIRD_PARTY];
    let mut tables = vec![SENDERS, OUTCOME];
    tables.extend(scopes.map(|scope| &scope.attributes));
    tables.extend(scopes.map(|scope| &scope.rejected));
    tables.extend([CROSS_SITE, MISTAKES]);
    tables.extend(scopes.map(|scope| &scope.lifetimes));
    tables.extend([LIFETIME_PERCENTILES, SIZES]);
    tables.into_iter().map(TableDef::table).collect()
}

const fn table(id: &'static str, title: &'static str) -> TableDef {
    TableDef::new(id, title)
        .of(WITH_COOKIE)
        .unit("cookies")
        .evidence(&["set-cookie"])
}

pub(super) const SENDERS: &TableDef =
    &TableDef::new("senders", "Responses that set cookies").unit("cookies");

pub(super) const LIFETIME_PERCENTILES: &TableDef =
    &table("lifetime-percentiles", "Lifetimes of persistent cookies").unit("seconds");

pub(super) const SIZES: &TableDef =
    &table("sizes", "Sizes of name and value together").unit("bytes");

pub(super) const OUTCOME: &TableDef = &table("outcome", "What a browser does with each line")
    .about("A response is in a row if any of its cookies is. The sum counts the cookies themselves.")
    .meanings(&[("deletion", "removes an earlier cookie")]).rows(&[
        RowDef::info("accepted", "A browser stores the cookie, unless it comes from another site and is blocked for that.", rfc6265bis!("5.7")),
        RowDef::info("deletion", "The cookie has expired already, so it only removes an earlier one.", rfc6265bis!("5.7")),
        RowDef::info("rejected", "A browser ignores the cookie, for the reasons given below.", rfc6265bis!("5.7")),
        RowDef::finding(COMMA_JOINED),
        RowDef::info("truncated", "The source cut the field short, so it is not judged.", rfc6265bis!("5.6")),
    ]);

const ATTRIBUTES: &[RowDef] = &[
    RowDef::info(
        "expires",
        "The cookie lasts until this date, unless it has Max-Age too.",
        rfc6265bis!("4.1.2.1"),
    ),
    RowDef::info(
        "max-age",
        "The cookie lasts for this many seconds.",
        rfc6265bis!("4.1.2.2"),
    ),
    RowDef::info(
        "domain",
        "The cookie is sent to this domain and all below it.",
        rfc6265bis!("4.1.2.3"),
    ),
    RowDef::info(
        "path",
        "The cookie is sent only to this path and all below it.",
        rfc6265bis!("4.1.2.4"),
    ),
    RowDef::info(
        "secure",
        "The cookie is sent only over HTTPS.",
        rfc6265bis!("4.1.2.5"),
    ),
    RowDef::info(
        "httponly",
        "Scripts cannot read the cookie.",
        rfc6265bis!("4.1.2.6"),
    ),
    RowDef::info(
        "samesite=strict",
        "The cookie is never sent from another site.",
        rfc6265bis!("4.1.2.7"),
    ),
    RowDef::info(
        "samesite=lax",
        "From another site, the cookie is sent only with a safe top-level navigation.",
        rfc6265bis!("4.1.2.7"),
    ),
    RowDef::info(
        "samesite=none",
        "The cookie may be sent from any site.",
        rfc6265bis!("4.1.2.7"),
    ),
    RowDef::info(
        "no samesite",
        "The browser's default applies, which the specification makes much like Lax.",
        rfc6265bis!("4.1.2.7"),
    ),
    RowDef::info(
        "partitioned",
        "The cookie is kept apart for each top-level site.",
        CHIPS,
    ),
    RowDef::info(
        "__Secure-",
        "The name promises that the cookie was set with Secure.",
        rfc6265bis!("4.1.3.1"),
    ),
    RowDef::info(
        "__Host-",
        "The name promises that the cookie was set with Secure, for all of just this host.",
        rfc6265bis!("4.1.3.2"),
    ),
    RowDef::info(
        "__Http-",
        "The name promises that the cookie was set with Secure and HttpOnly.",
        LAYERED_COOKIES,
    ),
    RowDef::info(
        "__Host-Http-",
        "The name promises all that __Host- does, and HttpOnly.",
        LAYERED_COOKIES,
    ),
];

const REJECTED: &[RowDef] = &{
    let (mut rows, mut at) = ([RowDef::finding(EMPTY); REJECTIONS.len()], 0);
    while at < rows.len() {
        rows[at] = RowDef::finding(REJECTIONS[at]);
        at += 1;
    }
    rows
};

pub(super) const CROSS_SITE: &TableDef = &table(
    "cross-site",
    "Third-party cookies that are otherwise accepted",
)
.of(THIRD_PARTY.population)
.needs(&[":party"])
.meanings(&[
    ("unpartitioned", "shared across the sites that embed it"),
    ("partitioned", "kept apart for each embedding site"),
])
.rows(&[
    RowDef::info(
        "unpartitioned",
        "The cookie works across sites, unless the browser blocks third-party cookies.",
        rfc6265bis!("7.1"),
    ),
    RowDef::info(
        "partitioned",
        "The cookie works, but only under this top-level site.",
        CHIPS,
    ),
    RowDef::finding(BLOCKED_BY_SAMESITE),
    RowDef::finding(BLOCKED_BY_DEFAULT),
]);

pub(super) const MISTAKES: &TableDef =
    &table("mistakes", "Mistakes that leave the cookie in place")
        .top_origins()
        .rows(&[
            RowDef::finding(INVALID_EXPIRES),
            RowDef::finding(INVALID_MAX_AGE),
            RowDef::finding(INVALID_PATH),
            RowDef::finding(INVALID_SAMESITE),
            RowDef::finding(FLAG_SET_TO_FALSE),
            RowDef::finding(ATTRIBUTE_TOO_LONG),
            RowDef::finding(MISSPELT_ATTRIBUTE),
            RowDef::finding(UNKNOWN_ATTRIBUTE),
            RowDef::finding(OBSOLETE_ATTRIBUTE),
            RowDef::finding(REPEATED_ATTRIBUTE),
            RowDef::finding(NO_NAME),
            RowDef::finding(EMPTY_DOMAIN),
        ]);
