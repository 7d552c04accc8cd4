//! The `summary` column: a JSON object, or a string that holds one.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use crate::formats::json;
use crate::formats::scalar::Scalar;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Summary<'a> {
    #[serde(borrow)]
    pub status: Scalar<'a>,
    #[serde(borrow)]
    pub method: Scalar<'a>,
    #[serde(borrow, rename = "respHttpVersion")]
    pub version: Scalar<'a>,
    #[serde(borrow, rename = "respBodySize")]
    pub size: Scalar<'a>,
    /// The same size, which stays 0 where `respBodySize` is made null.
    #[serde(borrow, rename = "respSize")]
    pub size_or_zero: Scalar<'a>,
    #[serde(borrow, rename = "_cdn_provider")]
    pub cdn: Scalar<'a>,
    #[serde(borrow, rename = "mimeType")]
    pub mime: Scalar<'a>,
    /// `crawl.requests` has none, but a query can add it from `payload`.
    #[serde(borrow, rename = "startedDateTime")]
    pub started: Scalar<'a>,
}

impl<'a> Summary<'a> {
    /// The members that are read, in the order of [`from_members`](Self::from_members).
    pub const MEMBERS: [&'static str; 8] = [
        "status",
        "method",
        "respHttpVersion",
        "respBodySize",
        "respSize",
        "_cdn_provider",
        "mimeType",
        "startedDateTime",
    ];

    pub fn from_members(
        [
            status,
            method,
            version,
            size,
            size_or_zero,
            cdn,
            mime,
            started,
        ]: [Scalar<'a>; 8],
    ) -> Self {
        Self {
            status,
            method,
            version,
            size,
            size_or_zero,
            cdn,
            mime,
            started,
        }
    }

    pub fn into_owned(self) -> Summary<'static> {
        let Self {
            status,
            method,
            version,
            size,
            size_or_zero,
            cdn,
            mime,
            started,
        } = self;
        let members = [
            status,
            method,
            version,
            size,
            size_or_zero,
            cdn,
            mime,
            started,
        ];
        Summary::from_members(members.map(Scalar::into_owned))
    }

    pub fn parse(text: &'a [u8]) -> Result<Self, String> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let parsed: Result<Option<Self>, _> = json::parse_object(text);
        parsed
            .map(Option::unwrap_or_default)
            .map_err(|cause| format!("in `summary`: {cause}"))
    }
}

/// The column in JSON Lines.
#[derive(Default)]
pub(super) enum SummaryColumn<'a> {
    #[default]
    Absent,
    Object(Summary<'a>),
    Text(Scalar<'a>),
}

impl<'de: 'a, 'a> Deserialize<'de> for SummaryColumn<'a> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(ColumnVisitor)
    }
}

struct ColumnVisitor;

impl<'de> Visitor<'de> for ColumnVisitor {
    type Value = SummaryColumn<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`summary` as an object or a string")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(SummaryColumn::Text(Scalar::Null))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(SummaryColumn::Text(Scalar::Text(
            text.as_bytes().to_vec().into(),
        )))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        Summary::deserialize(MapAccessDeserializer::new(members)).map(SummaryColumn::Object)
    }
}
