//! Which cache directives servers send, and what they get wrong (RFC 9111 §5.2).

mod tables;
#[cfg(test)]
mod tests;

use headcount_fields::Header;
use headcount_fields::headers::cache_control::{Class, DIFFERING_LIFETIMES, Directive, meant_by};
use headcount_fields::headers::content_type::media_type;
use headcount_runner::{Analyse, Field, Fields, Member, Response, Syntax, Table, TableDef, Tally};

use self::tables::*;
use crate::text::{cache_directives, whole};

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
        if whole(field).is_none_or(<[u8]>::is_empty) {
            return;
        }
        let directives = field.cached(cache_directives);
        let defined =
            *field.cached(|field| field.cached(cache_directives).of_class(Class::Defined));
        tally.per_case(
            response.field("content-type"),
            defined,
            |field, defined, tally| {
                let row = tally.count(BY_CONTENT_TYPE, field.raw().map(media_type));
                defined
                    .iter()
                    .fold(row, |row, directive| row.sample(directive.name()));
            },
        );
        tally.per_case(
            response.field(":scheme"),
            defined,
            |field, defined, tally| {
                let row = tally.count(BY_SCHEME, field.raw());
                defined
                    .iter()
                    .fold(row, |row, directive| row.sample(directive.name()));
            },
        );
        let has_validator = response.has("etag") || response.has("last-modified");
        for directive in [Directive::MustRevalidate, Directive::NoCache] {
            if directives.has(directive) {
                tally.among(WITH_REVALIDATION);
                if !has_validator {
                    tally.count(NO_VALIDATOR, directive.name());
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
        ALL.map(TableDef::table).into()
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
    tally.count(SYNTAX, syntax);
    let Some(value) = whole(field) else { return };
    for member in field.members() {
        count_name(member, tally);
    }
    for directive in field.cached(cache_directives).qualified() {
        tally.count(QUALIFIED, directive.name()).sample(value);
    }
    let header = Header::named(b"cache-control").expect("the header is known");
    for fault in header.check([value]) {
        let finding = fault.finding;
        let Some(table) = [MALFORMED_MEMBERS, MAX_AGE, CONFLICTS, UNNECESSARY]
            .into_iter()
            .find(|table| table.key_of(finding).is_some())
        else {
            continue;
        };
        if table != UNNECESSARY {
            tally.count(SUMMARY, table.id());
        }
        let row = tally.count_finding(table, finding);
        if table == MALFORMED_MEMBERS || finding == DIFFERING_LIFETIMES {
            row.sample(value);
        } else if table == MAX_AGE {
            row.sample(fault.bytes.map(|member| &value[member]));
        }
    }
}

fn count_name(member: Member<'_>, tally: &mut Tally) {
    if let Some(directive) = Directive::of(member) {
        let table = match directive.class() {
            Class::Defined => DEFINED,
            Class::Request => REQUEST,
            Class::Informal => INFORMAL,
        };
        tally.count(table, directive.name());
        if let Directive::MaxAge | Directive::SMaxage = directive {
            tally.among(WITH_LIFETIME);
        }
    } else if let Some(name) = member.name() {
        if let Some(meant) = meant_by(&name) {
            tally.count(SUMMARY, MISSPELT.id());
            tally.count(MISSPELT, name).label("meant", meant);
        } else {
            tally.count(UNRECOGNISED, name);
        }
    }
}
