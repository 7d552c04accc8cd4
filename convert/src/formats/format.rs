//! What each format's module provides.

use headcount_store::Coverage;

use super::sink::Sink;
use crate::error::Stop;
use crate::stream::Stream;

pub(crate) struct Format {
    /// As `info` shows it.
    pub name: &'static str,
    /// What the format's parallel chunks are made of, for errors: `row` or `line`.
    pub unit: &'static str,
    /// Whether these are the first bytes of such a file.
    pub begins: fn(&[u8]) -> bool,
    /// The most that any file of this format captures.
    pub most: fn() -> Coverage,
    pub read: fn(Stream, &mut dyn Sink) -> Result<(), Stop>,
}
