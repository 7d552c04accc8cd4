//! Colour, display width and wrapping.

use std::io::{self, Write};

use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use crate::model::Severity;
use crate::style::{Out, Style};

const USUAL_WIDTH: usize = 100;
const LEAST_WIDTH: usize = 40;
const MOST_WIDTH: usize = 240;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Red = 31,
    Yellow = 33,
    Cyan = 36,
}

/// What stands in the margin beside a row and its finding.
pub(crate) fn mark(severity: Option<Severity>) -> (&'static str, Ink) {
    match severity {
        Some(Severity::Mistake) => ("! ", Ink::Red),
        Some(Severity::Warning) => ("? ", Ink::Yellow),
        Some(Severity::Info) | None => ("  ", Ink::Plain),
    }
}

pub(super) fn width_of(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.width()
    }
}

pub(crate) struct Screen<'a, 'b> {
    pub out: &'a mut Out<'b>,
    pub width: usize,
    /// Off a terminal a key stays in one piece, so that it can be searched for.
    pub is_terminal: bool,
    colour: bool,
}

impl<'a, 'b> Screen<'a, 'b> {
    pub fn new(style: Style, out: &'a mut Out<'b>) -> Self {
        let width = style
            .width
            .unwrap_or(USUAL_WIDTH)
            .clamp(LEAST_WIDTH, MOST_WIDTH);
        Self {
            out,
            width,
            is_terminal: style.width.is_some(),
            colour: style.colour,
        }
    }

    pub fn put(&mut self, text: &str, ink: Ink) -> io::Result<()> {
        if self.colour && ink != Ink::Plain && !text.is_empty() {
            write!(self.out, "\x1b[{}m{text}\x1b[0m", ink as u8)
        } else {
            self.out.write_all(text.as_bytes())
        }
    }

    pub fn pad(&mut self, columns: usize) -> io::Result<()> {
        self.out
            .write_all(&[b' '; MOST_WIDTH][..columns.min(MOST_WIDTH)])
    }

    /// Wrapped text whose later lines stand under the end of `lead`.
    pub fn paragraph(&mut self, lead: &str, text: &str, ink: Ink) -> io::Result<()> {
        self.hanging(lead, &" ".repeat(width_of(lead)), text, ink)
    }

    pub fn hanging(&mut self, lead: &str, indent: &str, text: &str, ink: Ink) -> io::Result<()> {
        let options = Options::new(self.width)
            .initial_indent(lead)
            .subsequent_indent(indent)
            .word_splitter(WordSplitter::NoHyphenation)
            .break_words(self.is_terminal);
        for line in textwrap::wrap(text, options) {
            self.put(&line, ink)?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }
}
