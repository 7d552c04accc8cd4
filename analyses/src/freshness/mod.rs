//! What a cache does with each response, by RFC 9111.

mod bins;
mod fields;
mod tables;
#[cfg(test)]
mod tests;
mod verdict;

use headcount_fields::freshness::is_judged;
use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::verdict::Verdict;
use crate::text::cache_directives;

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
            tally.count(tables::LEFT_OUT, reason);
            return;
        }
        let directives = cache_control.cached(cache_directives);
        let mut count_vary: fn(Field<'_>, &mut Tally) = fields::count_vary;
        if let Some(status) = status {
            let verdict = Verdict::of(status, directives, response);
            tally.per_case(response.field(":type"), verdict, verdict::count);
            if verdict.is_stored() {
                count_vary = fields::count_vary_of_stored;
            }
        } else {
            tally.count(tables::LEFT_OUT, "no status");
        }
        let mut if_present = |field: Field<'_>, count: fn(Field<'_>, &mut Tally)| {
            if field.is_present() {
                tally.per_value(field, count);
            }
        };
        if_present(response.field("vary"), count_vary);
        if_present(
            response.field("cdn-cache-control"),
            fields::count_cdn_cache_control,
        );
        if_present(
            response.field("surrogate-control"),
            fields::count_surrogate_control,
        );
        let pragma = response.field("pragma");
        if pragma.is_present() {
            fields::count_pragma(pragma, directives, tally);
        }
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
}

fn why_left_out(
    response: &Response,
    status: Option<i64>,
    cache_control: Field<'_>,
) -> Option<&'static str> {
    let method = response.raw(":method");
    if !is_judged(method, 200) {
        Some("method")
    } else if status.is_some_and(|status| !is_judged(method, status)) {
        Some("304")
    } else {
        cache_control.is_truncated().then_some("truncated")
    }
}
