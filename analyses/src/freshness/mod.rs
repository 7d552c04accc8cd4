//! What a cache does with each response, by RFC 9111.

mod fields;
mod lifetime;
mod policy;
mod tables;
#[cfg(test)]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::lifetime::{Lifetime, first_date};
use self::policy::{Cache, Declared, Source};
use self::tables::{JUDGED, NOT_STORED, WITH_COOKIE, WITH_HEURISTIC, WITH_LIFETIME};
use crate::cache_control::directives::Directives;
use crate::etag::EntityTag;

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
            let declared = Declared {
                status,
                directives,
                has_expires: response.has("expires"),
                has_last_modified: response.has("last-modified"),
            };
            if count_caching(&declared, response, tally) {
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

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }

    fn evidence(&self, table: &str, key: &[u8]) -> Vec<String> {
        let fields: &[&str] = match (table, key) {
            ("left-out", b"method") => &[":method"],
            ("left-out", b"304" | b"no status") => &[":status"],
            ("validators", _) => &["etag", "last-modified"],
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

/// Returns whether any cache may store the response.
fn count_caching(declared: &Declared<'_>, response: &Response, tally: &mut Tally) -> bool {
    let [private, shared] = [Cache::Private, Cache::Shared].map(|cache| declared.source(cache));
    tally.among(JUDGED);
    tally.count("lifetime-source", private.key());
    tally.count("shared-lifetime-source", shared.key());
    let declaration = match (declared.directives.max_age(), declared.has_expires) {
        (Some(_), true) => "max-age and expires",
        (Some(_), false) => "max-age",
        (None, true) => "expires",
        (None, false) => "neither",
    };
    tally.count("declared", declaration).sample(private.key());
    if private.is_stored() {
        tally.count("storable", "private");
    }
    match shared {
        Source::NotStored(refusal) => {
            tally.among(NOT_STORED);
            tally.count("not-stored", refusal.key());
        }
        _ => drop(tally.count("storable", "shared")),
    }
    tally.count("validators", validator(response));
    if response.has("set-cookie") {
        tally.among(WITH_COOKIE);
        let fate = cookie_fate(shared, declared.directives, response);
        tally.count("set-cookie", fate);
    }
    if let Some(lifetime) = Lifetime::of(private, declared.directives, response) {
        count_lifetime(lifetime, private, response, tally);
    }
    private.is_stored() || shared.is_stored()
}

fn count_lifetime(lifetime: Lifetime, source: Source, response: &Response, tally: &mut Tally) {
    if source == Source::Heuristic {
        tally.among(WITH_HEURISTIC);
        tally.count("heuristic-histogram", lifetime.bin());
        return;
    }
    let (seconds, bin) = (lifetime.seconds(), lifetime.bin());
    tally.among(WITH_LIFETIME);
    tally.count("lifetime-histogram", bin);
    tally.count("lifetime-by-type", "(all)").observe(seconds);
    let row = tally.count("lifetime-by-type", response.raw(":type"));
    row.observe(seconds).sample(bin);
    if let Some(cause) = lifetime.staleness(source, response) {
        tally.count("stale-on-arrival", cause);
    }
}

/// The best validator that a cache can send.
fn validator(response: &Response) -> &'static str {
    let of_tag = |field: Field<'_>| {
        Some(match EntityTag::parse(field.lines().next()?) {
            _ if field.is_truncated() => "truncated",
            Some(EntityTag::Strong) => "strong",
            Some(EntityTag::Weak) => "weak",
            None => "invalid etag",
        })
    };
    let of_date = || match response.field("last-modified").cached(first_date) {
        Some(_) => "date only",
        None => "none",
    };
    response
        .field("etag")
        .cached(of_tag)
        .unwrap_or_else(of_date)
}

/// Whether a shared cache may hand one user's Set-Cookie to another (§7.3).
fn cookie_fate(shared: Source, directives: &Directives, response: &Response) -> &'static str {
    let lifetime = Lifetime::of(shared, directives, response);
    match shared {
        Source::NotStored(_) => "not stored",
        _ if directives.withholds_cookies() => "withheld",
        Source::Heuristic | Source::None => "heuristic",
        Source::NoCache => "validated",
        _ if lifetime.is_some_and(|lifetime| lifetime.seconds() == 0) => "validated",
        _ => "reused",
    }
}
