//! The report's tables, and what each finding means.

use headcount_runner::{Spec, Table};

/// The responses of one party or of all, and the ids of their tables.
pub(super) struct Scope {
    pub name: &'static str,
    pub population: &'static str,
    pub attributes: &'static str,
    pub rejected: &'static str,
    pub lifetimes: &'static str,
}

pub(super) const ALL: Scope = Scope {
    name: "all",
    population: "responses with Set-Cookie",
    attributes: "attributes",
    rejected: "rejected",
    lifetimes: "lifetimes",
};
pub(super) const FIRST_PARTY: Scope = Scope {
    name: "first party",
    population: "responses with Set-Cookie from the first party",
    attributes: "attributes-first-party",
    rejected: "rejected-first-party",
    lifetimes: "lifetimes-first-party",
};
pub(super) const THIRD_PARTY: Scope = Scope {
    name: "third party",
    population: "responses with Set-Cookie from a third party",
    attributes: "attributes-third-party",
    rejected: "rejected-third-party",
    lifetimes: "lifetimes-third-party",
};

const DAY: i64 = 86_400;
/// Each bin, and its longest lifetime.
pub(super) const LIFETIMES: [(&str, i64); 6] = [
    ("up to 1 hour", 3600),
    ("up to 1 day", DAY),
    ("up to 30 days", 30 * DAY),
    ("up to 180 days", 180 * DAY),
    ("up to 400 days", 400 * DAY),
    ("over 400 days", i64::MAX),
];

pub(super) fn all() -> Vec<Table> {
    let by_party = |table: fn(&Scope) -> Table| {
        [ALL, FIRST_PARTY, THIRD_PARTY].map(|scope| {
            let needs = (scope.name != ALL.name).then_some(":party");
            table(&scope)
                .of(scope.population)
                .unit("cookies")
                .needs(needs)
        })
    };
    let percentiles = |id, title, unit| Table::new(id, title).of(ALL.population).unit(unit);
    let senders = Table::new("senders", "Responses that set cookies").unit("cookies");
    let mut tables = vec![senders, outcome()];
    tables.extend(by_party(attributes));
    tables.extend(by_party(rejected));
    tables.extend([cross_site(), mistakes()]);
    tables.extend(by_party(lifetimes));
    tables.extend([
        percentiles(
            "lifetime-percentiles",
            "Lifetimes of persistent cookies",
            "seconds",
        ),
        percentiles("sizes", "Sizes of name and value together", "bytes"),
    ]);
    tables
}

fn bis(section: &str) -> Spec {
    const URL: &str = "https://datatracker.ietf.org/doc/html/draft-ietf-httpbis-rfc6265bis-22";
    Spec::new(
        &format!("RFC 6265bis §{section}"),
        &format!("{URL}#section-{section}"),
    )
}

fn chips() -> Spec {
    Spec::new(
        "CHIPS",
        "https://datatracker.ietf.org/doc/html/draft-cutler-httpbis-partitioned-cookies",
    )
}

fn titled(id: &str, title: &str, scope: &Scope) -> Table {
    match scope.name == ALL.name {
        true => Table::new(id, title),
        false => Table::new(id, &format!("{title}: {}", scope.name)),
    }
}

#[rustfmt::skip]
fn outcome() -> Table {
    Table::new("outcome", "What a browser does with each line")
        .about("A response is in a row if any of its cookies is. The sum counts the cookies themselves.")
        .of(ALL.population)
        .unit("cookies")
        .info("accepted", "A browser stores the cookie, unless it comes from another site and is blocked for that.", bis("5.7"))
        .info("deletion", "The cookie has expired already, so it only removes an earlier one.", bis("5.7"))
        .info("rejected", "A browser ignores the cookie, for the reasons given below.", bis("5.7"))
        .warning("comma-joined", "The line seems to hold several cookies, which a browser would read as one; it is not judged further.", bis("3"))
        .info("truncated", "The source cut the field short, so it is not judged.", bis("5.6"))
}

#[rustfmt::skip]
fn attributes(scope: &Scope) -> Table {
    let table = titled(scope.attributes, "Attributes and prefixes", scope);
    if scope.name != ALL.name {
        return table;
    }
    table
        .info("expires", "The cookie lasts until this date, unless it has Max-Age too.", bis("4.1.2.1"))
        .info("max-age", "The cookie lasts for this many seconds.", bis("4.1.2.2"))
        .info("domain", "The cookie is sent to this domain and all below it.", bis("4.1.2.3"))
        .info("path", "The cookie is sent only to this path and all below it.", bis("4.1.2.4"))
        .info("secure", "The cookie is sent only over HTTPS.", bis("4.1.2.5"))
        .info("httponly", "Scripts cannot read the cookie.", bis("4.1.2.6"))
        .info("samesite=strict", "The cookie is never sent from another site.", bis("4.1.2.7"))
        .info("samesite=lax", "From another site, the cookie is sent only with a safe top-level navigation.", bis("4.1.2.7"))
        .info("samesite=none", "The cookie may be sent from any site.", bis("4.1.2.7"))
        .info("no samesite", "The browser's default applies, which the specification makes much like Lax.", bis("4.1.2.7"))
        .info("partitioned", "The cookie is kept apart for each top-level site.", chips())
        .info("__Secure-", "The name promises that the cookie was set with Secure.", bis("4.1.3.1"))
        .info("__Host-", "The name promises that the cookie was set with Secure, for all of just this host.", bis("4.1.3.2"))
}

#[rustfmt::skip]
fn rejected(scope: &Scope) -> Table {
    let table = titled(scope.rejected, "Cookies that a browser rejects", scope).top_origins();
    let findings = [
        ("empty", "A browser ignores a cookie with neither name nor value.", bis("5.7")),
        ("too-large", "A browser ignores a cookie whose name and value pass 4,096 bytes.", bis("5.6")),
        ("control-character", "A browser ignores a line with a control character.", bis("5.6")),
        ("domain-mismatch", "Domain is neither the host nor a parent of it, so a browser ignores the cookie.", bis("5.7")),
        ("public-suffix", "Domain is a public suffix, so a browser ignores the cookie.", bis("5.7")),
        ("secure-over-http", "A browser ignores a Secure cookie that comes over HTTP.", bis("5.7")),
        ("samesite-none-without-secure", "A browser ignores a cookie with SameSite=None unless it is Secure.", bis("5.7")),
        ("partitioned-without-secure", "A browser ignores a Partitioned cookie unless it is Secure.", chips()),
        ("secure-prefix-without-secure", "A browser ignores a __Secure- cookie unless it is Secure.", bis("4.1.3.1")),
        ("host-prefix-without-secure", "A browser ignores a __Host- cookie unless it is Secure.", bis("4.1.3.2")),
        ("host-prefix-with-domain", "A browser ignores a __Host- cookie that has a Domain.", bis("4.1.3.2")),
        ("host-prefix-without-root-path", "A browser ignores a __Host- cookie unless it has Path=/.", bis("4.1.3.2")),
    ];
    // Findings lead the report's summary, where each should stand once.
    let findings = findings.into_iter().filter(|_| scope.name == ALL.name);
    findings.fold(table, |table, (key, consequence, spec)| table.mistake(key, consequence, spec))
}

#[rustfmt::skip]
fn cross_site() -> Table {
    Table::new("cross-site", "Third-party cookies that are otherwise accepted")
        .of(THIRD_PARTY.population)
        .unit("cookies")
        .needs([":party"])
        .info("unpartitioned", "The cookie works across sites, unless the browser blocks third-party cookies.", bis("7.1"))
        .info("partitioned", "The cookie works, but only under this top-level site.", chips())
        .warning("blocked-by-samesite", "With Lax or Strict, a browser ignores the cookie unless the request was a top-level navigation.", bis("5.7"))
        .warning("blocked-by-default", "Without SameSite=None, a browser that follows the specification ignores the cookie unless the request was a top-level navigation.", bis("5.7"))
}

#[rustfmt::skip]
fn mistakes() -> Table {
    Table::new("mistakes", "Mistakes that leave the cookie in place")
        .of(ALL.population)
        .unit("cookies")
        .top_origins()
        .mistake("invalid-expires", "The date cannot be read, so a browser ignores the attribute.", bis("5.6.1"))
        .mistake("invalid-max-age", "The lifetime is not a whole number, so a browser ignores the attribute.", bis("5.6.2"))
        .mistake("invalid-path", "Path does not begin with /, so a browser uses the request's directory.", bis("5.6.4"))
        .mistake("invalid-samesite", "The value is not Strict, Lax or None, so the browser's default applies.", bis("5.6.7"))
        .mistake("flag-set-to-false", "Secure, HttpOnly and Partitioned apply whatever their value, even false.", bis("5.6.5"))
        .mistake("attribute-too-long", "A browser ignores an attribute whose value passes 1,024 bytes.", bis("5.6"))
        .mistake("misspelt-attribute", "A browser ignores the attribute, so the one meant has no effect.", bis("5.6"))
        .warning("unknown-attribute", "A browser ignores the attribute, which may be a second cookie or the rest of a value.", bis("5.6"))
        .warning("obsolete-attribute", "A browser ignores Version, Comment and the other attributes of RFC 2109 and RFC 2965.", bis("5.6"))
        .warning("repeated-attribute", "A browser uses the last attribute of a name.", bis("5.7"))
        .warning("no-name", "A browser takes all of the text as a value, and sends it back without a name.", bis("5.6"))
}

fn lifetimes(scope: &Scope) -> Table {
    let bins = ["expired", "session"]
        .into_iter()
        .chain(LIFETIMES.map(|(name, _)| name));
    let table = titled(scope.lifetimes, "Lifetimes", scope).histogram(bins);
    match scope.name == ALL.name {
        true => table.warning(
            "over 400 days",
            "A browser cuts the lifetime to 400 days.",
            bis("5.5"),
        ),
        false => table,
    }
}
