//! What a cache does with each response, by RFC 9111.

mod fields;
mod lifetime;
mod policy;
mod tables;
#[cfg(test)]
mod tests;
mod verdict;

use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::verdict::Verdict;
use crate::cache_control::directives::Directives;

/// The `freshness` report.
#[derive(Clone, Copy, Debug)]
pub struct Freshness;

impl Analyse for Freshness {
    fn interesting(&self) -> Fields {
        Fields::from([
            "cache-control",
            "expires",
            "date",
            "age",
            ":status",
            ":type",
        ])
        .and(["etag", "last-modified", "vary", "pragma"])
        .and(["cdn-cache-control", "surrogate-control"])
        .presence(["set-cookie"])
        .optional([":method", ":time"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let status = *response.field(":status").cached(|field| field.number());
        let cache_control = response.field("cache-control");
        if let Some(reason) = why_left_out(response, status, cache_control) {
            tally.count("left-out", reason);
            return;
        }
        let directives = cache_control.cached(Directives::read);
        let mut count_vary: fn(Field<'_>, &mut Tally) = fields::count_vary;
        if let Some(status) = status {
            let verdict = Verdict::of(status, directives, response);
            tally.per_case(response.field(":type"), verdict, verdict::count);
            if verdict.is_stored() {
                count_vary = fields::count_vary_of_stored;
            }
        } else {
            tally.count("left-out", "no status");
        }
        tally.per_value(response.field("vary"), count_vary);
        fields::count_pragma(response.field("pragma"), directives, tally);
        let field = response.field("cdn-cache-control");
        tally.per_value(field, fields::count_cdn_cache_control);
        let field = response.field("surrogate-control");
        tally.per_value(field, fields::count_surrogate_control);
    }

    fn title(&self) -> String {
        "Freshness: what caches store, and for how long".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        2
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }

    fn evidence(&self, table: &str, key: &[u8]) -> Vec<String> {
        let fields: &[&str] = match (table, key) {
            ("left-out", b"method") => &[":method"],
            ("left-out", b"304" | b"no status") => &[":status"],
            ("validators", _) => &["etag", "last-modified"],
            ("set-cookie", _) => &["set-cookie", "cache-control"],
            ("vary" | "vary-defeats", _) => &["vary"],
            ("pragma", _) => &["pragma", "cache-control"],
            ("cdn-cache-control" | "surrogate-control", _) => &[table, "cache-control"],
            ("heuristic-histogram", _) | (_, b"heuristic") => &["last-modified", "cache-control"],
            ("stale-on-arrival", b"age") => &["age", "cache-control", "expires"],
            (_, b"expires" | b"invalid expires" | b"expires before date") => &["expires", "date"],
            _ => &["cache-control", "expires", ":status"],
        };
        fields.iter().map(|&name| name.into()).collect()
    }
}

fn why_left_out(
    response: &Response,
    status: Option<i64>,
    cache_control: Field<'_>,
) -> Option<&'static str> {
    if !matches!(response.raw(":method"), None | Some(b"GET" | b"HEAD")) {
        Some("method")
    } else if status == Some(304) {
        Some("304")
    } else {
        cache_control.is_truncated().then_some("truncated")
    }
}
