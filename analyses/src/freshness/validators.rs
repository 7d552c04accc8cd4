//! The best validator that a cache can send.

use headcount_fields::headers::etag::EntityTag;
use headcount_runner::{Field, Fields, Part, Response, Tally};

use super::judged::{LeftOut, date};
use super::tables::VALIDATORS;

pub fn part() -> Part<'static> {
    let fields = Fields::from([":status"])
        .optional([":method"])
        .classified("cache-control", |field| field.is_truncated().into())
        .classified("etag", |field| Tag::of(field) as u8)
        .classified("last-modified", |field| field.cached(date).is_some().into());
    Part::new(fields, count)
}

fn count(response: &Response, tally: &mut Tally) {
    let key = match Tag::of(response.field("etag")) {
        _ if LeftOut::status_of(response).is_err() => return,
        Tag::Strong => "strong",
        Tag::Weak => "weak",
        Tag::Invalid => "invalid etag",
        Tag::Truncated => "truncated",
        Tag::Absent if response.field("last-modified").cached(date).is_some() => "date only",
        Tag::Absent => "none",
    };
    tally.count(VALIDATORS, key);
}

#[derive(Clone, Copy)]
enum Tag {
    Absent,
    Strong,
    Weak,
    Invalid,
    Truncated,
}

impl Tag {
    fn of(field: Field<'_>) -> Self {
        match field.lines().next().map(EntityTag::parse) {
            None => Self::Absent,
            Some(_) if field.is_truncated() => Self::Truncated,
            Some(Some(EntityTag::Strong)) => Self::Strong,
            Some(Some(EntityTag::Weak)) => Self::Weak,
            Some(None) => Self::Invalid,
        }
    }
}
