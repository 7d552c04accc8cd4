//! The choice of format.

use std::io::{self, Write};
use std::path::Path;

use crate::model::Report;
use crate::style::{Out, Style};
use crate::{csv, html, json, markdown, terminal};

/// What a report is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// Aligned tables for a terminal
    #[default]
    Text,
    /// One object, with exact figures
    Json,
    /// One table for a spreadsheet or pandas
    Csv,
    /// Tables for an issue or an article
    #[cfg_attr(feature = "clap", value(alias = "md"))]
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
            Format::Csv => csv::render(self, style, &mut out),
            Format::Markdown => markdown::render(self, style, &mut out),
            Format::Html => html::render(self, style, &mut out),
        }?;
        out.flush()
    }
}
