//! A topic's findings, gathered so that each is said once.

use std::collections::HashMap;

use crate::escape::prose;
use crate::layout::Block;
use crate::model::{Finding, Reference, Text};
use crate::phrase::Phrase;
use crate::wording::brief;

const NAMED_KEYS: usize = 4;

/// A finding, with the rows that have it.
pub(crate) struct Footnote<'a> {
    pub finding: &'a Finding,
    pub rows: usize,
    /// One more than are named, if there are more.
    keys: Vec<&'a Text>,
}

impl Footnote<'_> {
    /// The keys that have the finding. Where they share it, its title stands beside none of them,
    /// and so is given here.
    pub fn subject(&self) -> Phrase<'_> {
        let named = self.keys.iter().take(NAMED_KEYS);
        let mut phrase = Phrase::list(named, ", ", |phrase, key| phrase.value(brief(key)));
        if self.keys.len() > NAMED_KEYS {
            phrase.words(" and others");
        }
        if self.keys.len() > 1 && !self.finding.title.is_empty() {
            phrase.words(format!(" — {}", prose(&self.finding.title)));
        }
        phrase
    }
}

/// Each distinct finding of a topic's blocks, in the order of first use.
pub(crate) fn footnotes<'a>(blocks: &[Block<'a>]) -> Vec<Footnote<'a>> {
    let mut footnotes = Vec::new();
    let mut positions = HashMap::new();
    let lines = blocks.iter().flat_map(|block| &block.counts.lines);
    for row in lines.map(|line| line.row) {
        let Some(finding) = &row.finding else {
            continue;
        };
        let position = *positions.entry(finding).or_insert_with(|| {
            let (rows, keys) = (0, Vec::new());
            footnotes.push(Footnote {
                finding,
                rows,
                keys,
            });
            footnotes.len() - 1
        });
        let Footnote { rows, keys, .. } = &mut footnotes[position];
        *rows += 1;
        if keys.len() <= NAMED_KEYS && !keys.contains(&&row.key) {
            keys.push(&row.key);
        }
    }
    footnotes
}

/// A reference's address, if it is a plain web link that any markup can hold.
pub(crate) fn link(reference: &Reference) -> Option<&str> {
    let url = reference.url.as_str();
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"<>\"\\`|".contains(&byte);
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    (is_web && url.bytes().all(is_plain)).then_some(url)
}
