//! What every renderer is given besides the report.

use std::io::{BufWriter, Write};

/// How a report is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Whether text has colour.
    pub colour: bool,
    /// The terminal's columns. Without it, text is laid out for 100 and no key is wrapped.
    pub width: Option<usize>,
    /// Whether groups are drawn as the columns of one table (`--wide`), with a chart in HTML. JSON
    /// is the same either way.
    pub wide: bool,
}

/// Where the renderers write.
pub(crate) type Out<'a> = BufWriter<&'a mut dyn Write>;
