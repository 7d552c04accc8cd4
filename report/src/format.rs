//! The choice of format.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Report, csv, html, json, markdown, terminal};

/// What a report is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned tables for a terminal
    #[default]
    Text,
    /// One object, with exact figures
    Json,
    /// One table for a spreadsheet or pandas
    Csv,
    /// Tables for an issue or an article
    #[value(alias = "md")]
    Markdown,
    /// One page that works offline
    Html,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// How a report is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Whether text has colour.
    pub colour: bool,
    /// The terminal's columns. Without it, tables are laid out for 100 and no key is wrapped.
    pub width: Option<usize>,
    /// Whether groups are drawn as the columns of one table (`--wide`), in text, Markdown and CSV,
    /// and as a chart in HTML. JSON is the same either way.
    pub wide: bool,
}

/// Where the renderers write.
pub(crate) type Out<'a> = BufWriter<&'a mut dyn Write>;

impl Report {
    /// Writes the report and flushes `out`, which needs no buffer of its own.
    ///
    /// # Errors
    ///
    /// Only those of `out`, with their kind unchanged.
    pub fn render(&self, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let mut out = Out::with_capacity(64 << 10, out);
        match format {
            Format::Text => terminal::render(self, style, &mut out),
            Format::Json => json::render(self, &mut out),
            Format::Csv => csv::render(self, &mut out),
            Format::Markdown => markdown::render(self, &mut out),
            Format::Html => html::render(self, &mut out),
        }?;
        out.flush()
    }
}
