//! The product that Server names (RFC 9110 §10.2.4).

use headcount_fields::headers::server::Product;
use headcount_runner::{Field, Tally};

use super::tables::{self, WITH_SERVER};
use crate::text::whole;

pub fn count(field: Field<'_>, tally: &mut Tally) {
    let Some(value) = whole(field) else {
        return;
    };
    tally.among(WITH_SERVER);
    let Product { name, version } = Product::first(value);
    let row = match name.is_empty() {
        true => tally.count(tables::SERVERS, "(unnamed)"),
        false => tally.count(tables::SERVERS, name),
    };
    if let Some(version) = version {
        row.sample(version);
    }
}
