//! The faults that any header can have, by the name of the header.
//!
//! `lint` has one row for each of these, and so cannot say which headers they concern.

use headcount_fields::any_field::{bytes, name, repeats};
use headcount_fields::findings;
use headcount_runner::{Analyse, Field, Fields, Part, Response, Table, TableDef, Tally};

/// How the ids of these findings start.
pub(super) const PREFIX: &str = "field/";

/// It has a table for each finding, whose keys are header names.
pub(super) struct AnyHeader;

impl Analyse for AnyHeader {
    fn interesting(&self) -> Fields {
        Fields::all_names()
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        for header in response.headers() {
            tally.per_value(header, count_name);
        }
    }

    fn parts(&self) -> Vec<Part<'_>> {
        vec![Part::each_header(|_| Some(count_lines))]
    }

    fn tables(&self) -> Vec<Table> {
        let own = findings().iter().filter(|it| it.id.starts_with(PREFIX));
        let table = |&finding: &&'static headcount_fields::Finding| {
            let def = TableDef::new(finding.id, finding.title).keys_name_fields();
            def.every_row(finding).table()
        };
        own.map(table).collect()
    }
}

fn count_name(header: Field<'_>, tally: &mut Tally) {
    for finding in name::check(header.name()) {
        tally.count(finding.id, header.name());
    }
}

fn count_lines(header: Field<'_>, tally: &mut Tally) {
    if !header.is_truncated() {
        let repeat = repeats::check(header.name(), header.lines());
        for fault in bytes::check(header.lines()).into_iter().chain(repeat) {
            tally.count(fault.finding.id, header.name());
        }
    }
}
