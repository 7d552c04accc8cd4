//! Which cache directives servers send, and what they get wrong (RFC 9111 §5.2).

pub(crate) mod directives;
mod malformed;
mod tables;
#[cfg(test)]
mod tests;

use headcount_runner::{
    Analyse, Entry, Field, Fields, Key, Member, Response, Syntax, Table, Tally,
};

use self::directives::{Class, Directive, Directives, LARGEST_LIFETIME};
use self::tables::{WITH_HEADER, WITH_LIFETIME, WITH_REVALIDATION};
use crate::text::{meant, media_type, whole};

/// The `cache-control` report.
#[derive(Clone, Copy, Debug)]
pub struct CacheControl;

impl Analyse for CacheControl {
    fn interesting(&self) -> Fields {
        Fields::from(["cache-control", "content-type", ":scheme"])
            .presence(["etag", "last-modified"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let field = response.field("cache-control");
        if !field.is_present() {
            return;
        }
        tally.per_value(field, count_value);
        let directives = field.cached(Directives::read);
        if directives.is_unread() || whole(field).is_none() {
            return;
        }
        let defined = || {
            directives
                .iter()
                .filter(|one| one.class() == Class::Defined)
        };
        let content_type = response.raw("content-type").map(media_type);
        let row = tally.count("by-content-type", content_type);
        defined().fold(row, |row, directive| row.sample(directive.name()));
        let row = tally.count("by-scheme", response.raw(":scheme"));
        defined().fold(row, |row, directive| row.sample(directive.name()));
        let has_validator = response.has("etag") || response.has("last-modified");
        for directive in [Directive::MustRevalidate, Directive::NoCache] {
            if directives.has(directive) {
                tally.among(WITH_REVALIDATION);
                if !has_validator {
                    tally.count("no-validator", directive.name());
                }
            }
        }
    }

    fn title(&self) -> String {
        "Cache-Control: directives, syntax and mistakes".into()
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

/// Counts all that depends on the Cache-Control value alone.
fn count_value(field: Field<'_>, tally: &mut Tally) {
    tally.among(WITH_HEADER);
    let syntax = match field.syntax() {
        Syntax::Valid => "sf-valid",
        Syntax::Invalid(_) => "sf-invalid",
        Syntax::Truncated => "truncated",
        Syntax::Empty | Syntax::Absent => "empty",
    };
    tally.count("syntax", syntax);
    let directives = field.cached(Directives::read);
    if directives.is_unread() || whole(field).is_none() {
        return;
    }
    // Each cause quotes the whole value, so it does so only once.
    let mut causes = Vec::new();
    for member in field.members_with_empty() {
        let directive = Directive::of(member);
        count_name(member, directive, tally);
        if let Some(cause) = malformed::cause(member, directive)
            && !causes.contains(&cause)
        {
            causes.push(cause);
            count_fault("malformed", cause, tally).sample(field.raw());
        }
        if let Some(Directive::MaxAge | Directive::SMaxage) = directive {
            tally.among(WITH_LIFETIME);
            if let Some(fault) = lifetime_fault(member) {
                count_fault("max-age", fault, tally).sample(member.text());
            }
        }
    }
    if directives.has_differing_lifetimes() {
        count_fault("max-age", "repeated", tally).sample(field.raw());
    }
    for directive in directives.qualified() {
        tally
            .count("qualified", directive.name())
            .sample(field.raw());
    }
    count_combinations(directives, tally);
}

/// Counts a row, and its table in the summary.
fn count_fault<'a>(table: &str, key: impl Key, tally: &'a mut Tally) -> Entry<'a> {
    tally.count("summary", table);
    tally.count(table, key)
}

fn count_name(member: Member<'_>, directive: Option<Directive>, tally: &mut Tally) {
    if let Some(directive) = directive {
        let table = match directive.class() {
            Class::Defined => "defined",
            Class::Request => "request",
            Class::Informal => "informal",
        };
        tally.count(table, directive.name());
    } else if let Some(name) = member.name() {
        match meant(&name, Directive::ALL.map(Directive::name)) {
            Some(meant) => count_fault("misspelt", name, tally).label("meant", meant),
            None => tally.count("unrecognised", name),
        };
    }
}

fn lifetime_fault(member: Member<'_>) -> Option<&'static str> {
    if let Some(seconds) = member.number() {
        return (seconds > LARGEST_LIFETIME).then_some("overflow");
    }
    let value = member.value().unwrap_or_default();
    let unsigned = value.strip_prefix(b"-").unwrap_or(&value);
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let is_number = unsigned.splitn(2, |&byte| byte == b'.').all(is_digits);
    Some(match (is_number, unsigned.len() < value.len()) {
        (false, _) => "not-a-number",
        (true, true) => "negative",
        (true, false) => "decimal",
    })
}

fn count_combinations(directives: &Directives, tally: &mut Tally) {
    use Directive::{
        MustRevalidate, NoCache, NoStore, Private, Public, StaleIfError, StaleWhileRevalidate,
    };
    let one = |directive: Directive| directives.has(directive).then(|| directive.name());
    let lifetime = |name, test: fn(u64) -> bool| directives.lifetimes().any(test).then_some(name);
    let mut pairs = |table, first: Option<&str>, seconds: &[Option<&str>]| {
        for pair in seconds.iter().filter_map(|second| first.zip(*second)) {
            let key = (pair.0, " with ", pair.1);
            match table {
                "conflicts" => count_fault(table, key, tally),
                _ => tally.count(table, key),
            };
        }
    };
    let never_fresh = [one(NoStore), one(NoCache)];
    pairs("conflicts", lifetime("lifetime", |n| n > 0), &never_fresh);
    pairs("conflicts", one(Public), &[one(Private), one(NoStore)]);
    let stale = [one(StaleWhileRevalidate), one(StaleIfError)];
    pairs("conflicts", one(MustRevalidate), &stale);

    pairs(
        "unnecessary",
        lifetime("zero lifetime", |n| n == 0),
        &never_fresh,
    );
    let storable = [lifetime("lifetime", |_| true), one(NoCache)];
    pairs("unnecessary", one(Public), &storable);
    pairs("unnecessary", one(MustRevalidate), &never_fresh);
}
