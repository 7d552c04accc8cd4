//! The report's tables, and what each finding means.

use headcount_runner::report::Severity;
use headcount_runner::{Spec, Table};

use super::validators::{DATES, WITH_ETAG};

pub(super) const WITH_ERROR: &str = "responses with a parse error";

pub(super) fn all() -> Vec<Table> {
    let mut tables = vec![causes(), parse_errors(), repeated()];
    tables.extend(bytes());
    tables.extend(DATES.map(dates));
    tables.push(entity_tags());
    tables
}

fn http(section: &str) -> Spec {
    Spec::rfc(9110, section)
}

#[rustfmt::skip]
fn causes() -> Table {
    let parsing = |section| Spec::rfc(9651, section);
    Table::new("causes", "Why values fail to parse as Structured Fields")
        .of(WITH_ERROR)
        .about("A value counts under its first error. Each row shows its commonest fields.")
        .warning("several-values", "The field holds one value, so recipients may disagree on which to use.", parsing("4.2"))
        .warning("space-separator", "Only a comma separates values, so a strict parser fails at the word after the space.", parsing("4.2"))
        .warning("space-around-equals", "No space is allowed around =, so a strict parser fails.", parsing("4.2.2"))
        .warning("empty-argument", "Nothing follows =, so a strict parser fails.", parsing("4.2.3.1"))
        .warning("empty-member", "HTTP's lists skip an empty member, but a strict parser fails.", parsing("4.2.1"))
        .warning("bad-number", "What starts like a number is not one or has too many digits, so a strict parser fails.", parsing("4.2.4"))
        .warning("bad-string", "A string is not closed, or has a character or escape that a strict parser refuses.", parsing("4.2.5"))
        .warning("forbidden-byte", "A byte is not printable ASCII, so a strict parser fails.", parsing("4.2"))
        .warning("unexpected-character", "A character is out of place, so a strict parser fails.", parsing("4.2"))
        .info("upper-case-key", "HTTP allows capitals in a key, but a strict parser fails.", parsing("4.2.3.3"))
        .info("space-before-semicolon", "HTTP allows whitespace before a parameter, but a strict parser fails.", parsing("4.2.3.2"))
        .info("empty-parameter", "HTTP allows a semicolon with nothing after it, but a strict parser fails.", parsing("4.2.3.2"))
}

#[rustfmt::skip]
fn parse_errors() -> Table {
    Table::new("parse-errors", "Parse errors by field and cause")
        .of(WITH_ERROR)
        .about("Each row shows its commonest values. … stands for text that might identify someone.")
        .top_origins()
        .every_row(Severity::Info, "A strict parser fails on the value, though the field's own grammar may allow it.", Spec::rfc(9651, "4.2"))
}

#[rustfmt::skip]
fn repeated() -> Table {
    Table::new("repeated", "Fields that may appear once but are repeated")
        .needs_repeats()
        .top_origins()
        .every_row(Severity::Mistake, "The field is not a list, so a recipient may use the first line, the last, or neither.", http("5.3"))
}

#[rustfmt::skip]
fn bytes() -> [Table; 3] {
    [
        Table::new("non-ascii", "Fields with bytes outside ASCII")
            .top_origins()
            .every_row(Severity::Warning, "HTTP gives these bytes no encoding, so recipients may read different text.", http("5.5")),
        Table::new("control", "Fields with control characters")
            .top_origins()
            .every_row(Severity::Mistake, "A control character makes the value invalid, so a recipient may alter it or reject the response.", http("5.5")),
        Table::new("empty", "Fields with an empty line")
            .every_row(Severity::Info, "An empty value is allowed, but for most fields it says nothing.", http("5.5")),
    ]
}

#[rustfmt::skip]
fn dates((id, name, population): (&str, &str, &str)) -> Table {
    let format = || http("5.6.7");
    let (so, spec) = match id {
        "expires" => ("so a cache must take the response as already expired", Spec::rfc(9111, "5.3")),
        _ => ("so a recipient may ignore the field", format()),
    };
    let invalid = |table: Table, (key, what): (&str, &str)| {
        let sentence = format!("{what}, {so}.");
        // Senders write `Expires: 0` to get just this effect.
        match (id, key) {
            ("expires", "number") => table.warning(key, &sentence, spec.clone()),
            _ => table.mistake(key, &sentence, spec.clone()),
        }
    };
    let table = Table::new(id, &format!("Faulty dates in {name}"))
        .of(population)
        .needs([id])
        .top_origins()
        .warning("obsolete-format", "A recipient must accept this format, but a sender must not write it.", format())
        .warning("wrong-weekday", "The weekday is not that of the date, which strict recipients refuse.", format())
        .warning("wrong-case", "Dates are case-sensitive, so only lenient recipients, such as caches, read this one.", format())
        .mistake("several-values", "The field holds one date, so recipients may disagree on which to use.", http("5.3"));
    [
        ("empty", "The value is empty"),
        ("number", "A number is not a date"),
        ("wrong-zone", "The date does not end in GMT"),
        ("invalid", "The value is in none of HTTP's date formats"),
    ].into_iter().fold(table, invalid)
}

#[rustfmt::skip]
fn entity_tags() -> Table {
    let grammar = || http("8.8.3");
    Table::new("etag", "Invalid entity tags")
        .of(WITH_ETAG)
        .needs(["etag"])
        .top_origins()
        .mistake("unquoted", "An entity tag must be in quotes, so a cache may drop it or fail to match it.", grammar())
        .mistake("misplaced-quote", "The quotes are not around the whole tag, so a cache may fail to match it.", grammar())
        .mistake("forbidden-character", "A tag cannot hold a space or control character, so a cache may fail to match it.", grammar())
        .mistake("lower-case-weak", "Only W/ in capitals marks a weak tag, so a cache may fail to match it.", grammar())
        .mistake("several-values", "The field holds one tag, so recipients may disagree on which to use.", http("5.3"))
        .mistake("empty", "There is no tag, so a cache cannot validate with it.", grammar())
}
