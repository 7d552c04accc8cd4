//! The report's tables, and what each finding means.

use headcount_runner::report::Severity;
use headcount_runner::{Spec, Table};

pub(super) const WITH_HEADER: &str = "responses with Cache-Control";
pub(super) const WITH_LIFETIME: &str = "responses with max-age or s-maxage";
pub(super) const WITH_REVALIDATION: &str = "responses with must-revalidate or no-cache";

pub(super) fn all() -> Vec<Table> {
    let by = |id, title| table(id, title).about("Each row shows its commonest defined directives.");
    vec![
        summary(),
        syntax(),
        malformed(),
        defined(),
        request(),
        informal(),
        table("misspelt", "Misspelt directives").top_origins().every_row(
            Severity::Mistake,
            "A cache ignores a directive that it does not know, so the one meant has no effect.",
            caching("5.2.3"),
        ),
        table("unrecognised", "Unrecognised directives").top_origins().every_row(
            Severity::Info,
            "A cache ignores a directive that it does not know.",
            caching("5.2.3"),
        ),
        by("by-content-type", "Directives by content type"),
        by("by-scheme", "Directives by scheme"),
        max_age(),
        conflicts(),
        unnecessary(),
        no_validator(),
        qualified(),
    ]
}

fn table(id: &str, title: &str) -> Table {
    Table::new(id, title).of(WITH_HEADER)
}

fn caching(section: &str) -> Spec {
    Spec::rfc(9111, section)
}

/// Its rows are not findings, since those of the tables that it sums up are.
#[rustfmt::skip]
fn summary() -> Table {
    table("summary", "Responses with any fault of a kind")
        .about("A response counts once if it has any malformed member, any misspelt directive, any faulty lifetime (max-age) or any conflict. The table of the same name has the details.")
        .top_origins()
}

#[rustfmt::skip]
fn syntax() -> Table {
    table("syntax", "Syntax as a Structured Field dictionary")
        .about("Caches accept much that is not a Structured Field. Truncated values count only here.")
        .info("sf-valid", "The value parses strictly, which does not mean that it says what was meant.", Spec::rfc(9651, "4.2.2"))
        .warning("sf-invalid", "A strict parser ignores the whole field, though a cache may still read it.", Spec::rfc(9651, "4.2"))
        .info("empty", "A cache acts as if there were no directive.", caching("5.2"))
        .info("truncated", "The source cut the value short, so what a cache made of it is unknown.", caching("5.2"))
}

#[rustfmt::skip]
fn malformed() -> Table {
    let grammar = || caching("5.2");
    table("malformed", "Malformed members, by cause")
        .mistake("semicolon-separator", "Only a comma separates directives, so a cache may ignore those on both sides of a semicolon.", grammar())
        .mistake("space-separator", "Only a comma separates directives, so a cache may ignore those on both sides of a space.", grammar())
        .mistake("space-around-equals", "No space is allowed around =, so a cache may ignore the directive.", grammar())
        .mistake("colon", "A colon stands where = or nothing belongs, so a cache does not recognise the directive.", grammar())
        .mistake("stray-quote", "A quote that is not around a whole argument can hide this and later directives from a cache.", grammar())
        .mistake("empty-argument", "Nothing follows =, so a cache may ignore the directive or take the response as stale.", grammar())
        .mistake("other", "The member is not a name with an optional argument, so a cache may ignore it.", grammar())
        .warning("empty-member", "A cache skips an empty member, but a sender must not write one.", Spec::rfc(9110, "5.6.1"))
        .warning("quoted-lifetime", "A sender must not quote a lifetime, and some caches ignore one that is quoted.", caching("5.2.2.1"))
}

#[rustfmt::skip]
fn defined() -> Table {
    table("defined", "Defined response directives")
        .top_origins()
        .info("max-age", "A cache may reuse the response for this many seconds.", caching("5.2.2.1"))
        .info("must-revalidate", "Once the response is stale, a cache must validate it before reuse.", caching("5.2.2.2"))
        .info("must-understand", "Only a cache that knows the status code's rules may store the response.", caching("5.2.2.3"))
        .info("no-cache", "A cache must validate the response before each reuse.", caching("5.2.2.4"))
        .info("no-store", "A cache must not store the response.", caching("5.2.2.5"))
        .info("no-transform", "An intermediary must not change the content.", caching("5.2.2.6"))
        .info("private", "A shared cache must not store the response.", caching("5.2.2.7"))
        .info("proxy-revalidate", "Once the response is stale, a shared cache must validate it before reuse.", caching("5.2.2.8"))
        .info("public", "A cache may store the response even where it otherwise could not.", caching("5.2.2.9"))
        .info("s-maxage", "A shared cache uses this lifetime instead of max-age or Expires.", caching("5.2.2.10"))
        .info("immutable", "A cache need not validate the response while it is fresh, even on a reload.", Spec::rfc(8246, "2"))
        .info("stale-while-revalidate", "A cache may serve the stale response for this long while it validates.", Spec::rfc(5861, "3"))
        .info("stale-if-error", "A cache may serve the stale response for this long when the origin fails.", Spec::rfc(5861, "4"))
}

fn request() -> Table {
    table("request", "Request directives sent in a response")
        .top_origins()
        .every_row(
            Severity::Mistake,
            "This directive means something only in a request, so a cache ignores it here.",
            caching("5.2.1"),
        )
}

fn informal() -> Table {
    table("informal", "Informal directives")
        .top_origins()
        .every_row(
            Severity::Warning,
            "Only Internet Explorer knew this directive, and other caches ignore it.",
            caching("5.2.3"),
        )
}

#[rustfmt::skip]
fn max_age() -> Table {
    Table::new("max-age", "Faulty values of max-age and s-maxage")
        .of(WITH_LIFETIME)
        .warning("overflow", "A cache may take any lifetime above 2^31 seconds as 2^31, some 68 years.", caching("1.2.2"))
        .mistake("decimal", "A lifetime must be a whole number, so a cache may take the response as stale.", caching("4.2.1"))
        .mistake("negative", "A lifetime cannot be negative, so a cache may take the response as stale.", caching("4.2.1"))
        .mistake("not-a-number", "The lifetime is invalid, so a cache may take the response as stale.", caching("4.2.1"))
        .mistake("repeated", "Given different lifetimes, a cache uses the first or takes the response as stale.", caching("4.2.1"))
}

#[rustfmt::skip]
fn conflicts() -> Table {
    table("conflicts", "Conflicting directives")
        .mistake("lifetime with no-store", "The response is not stored, so its positive lifetime is never used.", caching("5.2.2.5"))
        .mistake("lifetime with no-cache", "A cache validates before each reuse, so the positive lifetime is never used.", caching("4.2.1"))
        .mistake("public with private", "The more restrictive directive wins, so a shared cache does not store the response.", caching("3"))
        .mistake("public with no-store", "The more restrictive directive wins, so no cache stores the response.", caching("3"))
        .mistake("must-revalidate with stale-while-revalidate", "A cache must not serve the response stale, so it waits for validation.", caching("4.2.4"))
        .mistake("must-revalidate with stale-if-error", "A cache must not serve the response stale, so it passes the error on.", caching("4.2.4"))
}

#[rustfmt::skip]
fn unnecessary() -> Table {
    table("unnecessary", "Unnecessary directives")
        .warning("zero lifetime with no-store", "The response is not stored, so a lifetime of zero adds nothing.", caching("5.2.2.5"))
        .warning("zero lifetime with no-cache", "A cache validates before each reuse anyway, so a lifetime of zero adds nothing.", caching("5.2.2.4"))
        .warning("public with lifetime", "A lifetime already lets a cache store the response; public then matters only if the request had Authorization.", caching("3.5"))
        .warning("public with no-cache", "A cache validates before each reuse; public then matters only if the request had Authorization.", caching("3.5"))
        .warning("must-revalidate with no-store", "The response is not stored, so there is nothing to validate.", caching("5.2.2.5"))
        .warning("must-revalidate with no-cache", "A cache validates before each reuse anyway, stale or not.", caching("5.2.2.4"))
}

fn no_validator() -> Table {
    Table::new("no-validator", "Revalidation without ETag or Last-Modified")
        .of(WITH_REVALIDATION)
        .every_row(
            Severity::Warning,
            "With no validator to send, each revalidation is a full download.",
            caching("4.3.1"),
        )
}

#[rustfmt::skip]
fn qualified() -> Table {
    table("qualified", "Directives that name fields")
        .info("no-cache", "Only the named fields need validation, though many caches take it as plain no-cache.", caching("5.2.2.4"))
        .info("private", "Only the named fields are kept from shared caches, though many take it as plain private.", caching("5.2.2.7"))
}
