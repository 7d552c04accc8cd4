//! The tools whose captures need a reading of their own.

use serde::Deserialize;

use crate::formats::scalar::{Scalar, integer};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Producer {
    /// The developer tools of Chrome and its relatives, which leave out cookies by default.
    Chrome,
    /// Its `bodySize` includes the head. That is so in captures from version 62 on, and not in 54's.
    RecentFirefox,
    /// It offers servers only HTTP/1.1, so the version says nothing about them.
    BrowserMob,
    #[default]
    Other,
}

/// The log's `creator`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Creator<'a> {
    #[serde(borrow)]
    name: Scalar<'a>,
    #[serde(borrow)]
    version: Scalar<'a>,
}

impl<'de> Deserialize<'de> for Producer {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let Creator { name, version } = Creator::deserialize(json)?;
        let major = (version.text().split(|&byte| byte == b'.').next()).and_then(integer);
        Ok(match &*name.text() {
            b"WebInspector" => Self::Chrome,
            b"Firefox" if major >= Some(62) => Self::RecentFirefox,
            name if name.starts_with(b"BrowserMob") || name.starts_with(b"BrowserUp") => {
                Self::BrowserMob
            }
            _ => Self::Other,
        })
    }
}
