//! The JSON in which a WAT describes one record of a WARC.

use std::fmt;

use headcount_store::{Caveat, RecordTooLarge};
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::crawler::Crawler;
use super::fields::Fields;
use super::response::Response;
use crate::formats::json::{self, MAX_HEADERS, Text};
use crate::formats::scalar::Scalar;
use crate::formats::sink::Parsed;

/// Other tools put JSON of their own in metadata records.
const WAT_MEMBERS: [&str; 2] = ["Envelope", "Container"];

/// The first day of CC-MAIN-2024-51, whose WAT files were the first to list repeated headers.
const REPEATS_SINCE: &[u8] = b"2024-12-01";

/// `own_header` is that of the WAT's record, which repeats the URL.
pub(super) fn add(block: &[u8], own_header: &Fields<'_>, part: &mut Parsed) -> Result<(), String> {
    let description: Description<'_> = match json::parse(block) {
        Ok(description) => description,
        Err(cause) if json::has_member(block, &WAT_MEMBERS) => return Err(cause),
        Err(_) => return Ok(()),
    };
    let Envelope { header, payload } = description.envelope;
    let Some(response) = payload.response else {
        return Ok(());
    };
    let mut fields = header.0;
    fields.extend(
        own_header
            .iter()
            .map(|(name, value)| (name.into(), value.into())),
    );
    let header = Fields(fields);
    let is_whole =
        header.get("WARC-Truncated").is_none() && header.get("WARC-Type") != Some(b"revisit");
    let has_lists = response
        .headers
        .iter()
        .any(|(_, value)| value.contains(&b'\n'));
    // The WAT's own date is when it was made, or in old files when the response was fetched.
    let is_old = own_header
        .get("WARC-Date")
        .is_some_and(|date| date < REPEATS_SINCE);
    let loses_repeats = is_old && !has_lists;
    part.at_most.repeats &= !loses_repeats;
    let response = Response {
        version: &response.message.version.0,
        status: response.message.status.integer().unwrap_or(0),
        size: response.size.size().filter(|_| is_whole),
        head: &response.headers,
        is_ordered: false,
        crawler: Crawler::Other,
        caveat: loses_repeats.then_some(Caveat::RepeatsLost),
    };
    response.add(&header, &mut part.batch)
}

#[derive(Deserialize)]
struct Description<'a> {
    #[serde(borrow, default, rename = "Envelope")]
    envelope: Envelope<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    #[serde(borrow, rename = "WARC-Header-Metadata")]
    header: Fields<'a>,
    #[serde(borrow, rename = "Payload-Metadata")]
    payload: Payload<'a>,
}

#[derive(Default, Deserialize)]
struct Payload<'a> {
    #[serde(borrow, rename = "HTTP-Response-Metadata")]
    response: Option<ResponseMetadata<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResponseMetadata<'a> {
    #[serde(borrow, rename = "Response-Message")]
    message: Message<'a>,
    #[serde(borrow, rename = "Headers")]
    headers: Fields<'a>,
    #[serde(borrow, rename = "Entity-Length")]
    size: Scalar<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Message<'a> {
    #[serde(borrow)]
    status: Scalar<'a>,
    #[serde(borrow)]
    version: Text<'a>,
}

/// An object's members in order. A value is a string, or a list of them for a repeated field.
impl<'de: 'a, 'a> Deserialize<'de> for Fields<'a> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of headers")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((Text(name), Text(value))) = members.next_entry()? {
            if self.0.len() == MAX_HEADERS {
                return Err(A::Error::custom(RecordTooLarge));
            }
            self.0.push((name, value));
        }
        Ok(self)
    }
}
