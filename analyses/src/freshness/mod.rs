//! What a cache does with each response, by RFC 9111.

mod bins;
mod cookies;
mod fields;
mod judged;
mod lifetimes;
mod tables;
#[cfg(test)]
mod tests;
mod validators;
mod verdict;

use headcount_runner::{Analyse, Fields, Part, Response, Table, Tally};

use self::judged::{Judged, LeftOut};
use crate::text::cache_directives;

/// The `freshness` report.
#[derive(Clone, Copy, Debug)]
pub struct Freshness;

impl Analyse for Freshness {
    fn interesting(&self) -> Fields {
        Judged::fields().and([
            ":type",
            "vary",
            "pragma",
            "cdn-cache-control",
            "surrogate-control",
        ])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let judged = match Judged::of(response) {
            Ok(judged) => Some(judged),
            Err(LeftOut::NoStatus) => None,
            Err(reason) => {
                tally.count(tables::LEFT_OUT, reason.key());
                return;
            }
        };
        let vary = response.field("vary");
        match judged {
            Some(judged) => verdict::count(judged, response, tally),
            None => _ = tally.count(tables::LEFT_OUT, LeftOut::NoStatus.key()),
        }
        match judged.is_some_and(|judged| judged.0.is_stored()) {
            true => tally.per_value(vary, fields::count_vary_of_stored),
            false => tally.per_value(vary, fields::count_vary),
        }
        tally.per_value(
            response.field("cdn-cache-control"),
            fields::count_cdn_cache_control,
        );
        tally.per_value(
            response.field("surrogate-control"),
            fields::count_surrogate_control,
        );
        let directives = response.field("cache-control").cached(cache_directives);
        fields::count_pragma(response.field("pragma"), directives, tally);
    }

    /// Dates, ages and tags differ for nearly every response, so they are read only where they matter.
    fn parts(&self) -> Vec<Part<'_>> {
        vec![
            validators::part(),
            lifetimes::from_dates(),
            lifetimes::outlived(),
            cookies::part(),
        ]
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
