//! The parser's place in the text: its words, literals and limits, and errors that point there.

use crate::Error;

const MAX_BYTES: usize = 16_384;
/// Parentheses, functions, `not` and arithmetic operators each add a level.
const MAX_DEPTH: usize = 32;
/// Each can take 10 MB once it is compiled.
const MAX_PATTERNS: usize = 32;
/// How much of a long text an error quotes.
const QUOTED_CHARS: usize = 120;

/// Advice for a condition that is written as it would be in SQL.
pub(crate) fn slip(text: &str) -> Option<&'static str> {
    let value = text.split_once(['=', '~']).map_or("", |it| it.1.trim());
    match value.as_bytes() {
        _ if [" AND ", " OR ", "NOT "]
            .iter()
            .any(|word| text.contains(word)) =>
        {
            Some("write `and`, `or` and `not` in lower case")
        }
        _ if text.contains("&&") || text.contains(" || ") => Some("write `and` and `or` as words"),
        [b'"', .., b'"'] | [b'\'', .., b'\''] => Some("quotes around a value count as part of it"),
        _ => None,
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

pub(super) struct Parser<'a> {
    place: &'a str,
    pub text: &'a str,
    /// The offset of what is still to be read.
    pub at: usize,
    pub depth: usize,
    open_parentheses: usize,
    patterns: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(place: &'a str, text: &'a str) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::Usage(format!(
                "{place} {}: the expression is longer than the limit of {MAX_BYTES} bytes",
                shortened(text)
            )));
        }
        Ok(Self {
            place,
            text,
            at: 0,
            depth: 0,
            open_parentheses: 0,
            patterns: 0,
        })
    }

    /// Counts a regular expression that begins here.
    pub(super) fn count_pattern(&mut self) -> Result<(), Error> {
        self.patterns += 1;
        let why = || {
            format!("this passes the limit of {MAX_PATTERNS} regular expressions; join some with |")
        };
        match self.patterns > MAX_PATTERNS {
            true => Err(self.error_at(self.at, why())),
            false => Ok(()),
        }
    }

    pub(super) fn error_at(&self, at: usize, why: impl AsRef<str>) -> Error {
        let (place, text, why) = (self.place, shortened(self.text), why.as_ref());
        let position = match &self.text[at..] {
            "" => "at the end".into(),
            rest => {
                let character = self.text[..at].chars().count() + 1;
                format!("at character {character}, “{}”", shortened(rest))
            }
        };
        let advice = slip(self.text).map_or(String::new(), |slip| format!("; {slip}"));
        Error::Usage(format!("{place} {text}: {position}: {why}{advice}"))
    }

    pub(super) fn unexpected(&mut self) -> Error {
        let is_arithmetic = self.rest().starts_with(['+', '-', '*', '/']);
        let why = match self.rest() {
            "" => "a `)` is missing",
            rest if rest.starts_with(')') => "this `)` closes nothing",
            _ if is_arithmetic => "put a space on each side of + - * /",
            _ => {
                "expected `and`, `or`, or one of = != < <= > >= ~ !~; a value that holds ` and ` or \
                 ` or ` goes in backticks"
            }
        };
        self.error_at(self.at, why)
    }

    /// What is still to be read, once spaces are skipped.
    pub(super) fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let start = self.rest().get(..token.len());
        let is_there = start.is_some_and(|start| start.eq_ignore_ascii_case(token));
        if is_there {
            self.at += token.len();
            self.open_parentheses += usize::from(token.ends_with('('));
        }
        is_there
    }

    pub(super) fn close(&mut self) -> Result<(), Error> {
        if !self.eat(")") {
            return Err(self.unexpected());
        }
        self.open_parentheses -= 1;
        Ok(())
    }

    /// Reads a word or a sign that stands apart from what follows.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        let stands_apart = |after: &str| {
            after
                .chars()
                .next()
                .is_none_or(|it| it.is_whitespace() || it == '(')
        };
        let is_there = after.is_some_and(stands_apart);
        self.at += if is_there { word.len() } else { 0 };
        is_there
    }

    pub(super) fn deeper(&mut self) -> Result<(), Error> {
        self.depth += 1;
        match self.depth {
            ..=MAX_DEPTH => Ok(()),
            _ => Err(self.error_at(
                self.at,
                format!("the nesting passes the limit of {MAX_DEPTH} levels"),
            )),
        }
    }

    /// Literal text, up to ` and `, ` or `, an unmatched `)` or the end.
    pub(super) fn value(&mut self, is_pattern: bool) -> Result<String, Error> {
        let start = self.at;
        if self.rest().starts_with('`') {
            return self.quoted();
        }
        let text = &self.text[start..];
        let (mut end, mut open, mut is_escaped, mut is_in_class) = (text.len(), 0, false, false);
        for (at, character) in text.char_indices() {
            let rest = &text[at..];
            let was_escaped = std::mem::take(&mut is_escaped);
            let is_syntax = !was_escaped && !is_in_class;
            match character {
                ' ' if rest.starts_with(" and ") || rest.starts_with(" or ") => end = at,
                '\\' if is_pattern => is_escaped = !was_escaped,
                '[' if is_pattern && is_syntax => is_in_class = true,
                ']' if !was_escaped => is_in_class = false,
                '(' if is_syntax => open += 1,
                ')' if is_syntax && open > 0 => open -= 1,
                ')' if is_syntax && self.open_parentheses > 0 => end = at,
                _ => {}
            }
            if end == at {
                break;
            }
        }
        self.at = start + end;
        // A space at the very end of a pattern is there to be matched.
        Ok(match is_pattern && end == text.len() {
            true => text.trim_start().into(),
            false => text[..end].trim().into(),
        })
    }

    /// Text between backticks, in which two backticks stand for one.
    pub(super) fn quoted(&mut self) -> Result<String, Error> {
        let (start, mut pieces) = (self.at, Vec::new());
        while let Some(rest) = self.text[self.at..].strip_prefix('`') {
            let Some((piece, _)) = rest.split_once('`') else {
                return Err(self.error_at(start, "this backtick is never closed"));
            };
            self.at += piece.len() + 2;
            pieces.push(piece);
        }
        Ok(pieces.join("`"))
    }
}
