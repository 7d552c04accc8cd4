//! Findings, gathered so that each is said once.

use std::collections::HashMap;

use crate::phrase::Phrase;
use crate::wording::brief;
use crate::{Finding, Reference, Table, Text};

const NAMED_KEYS: usize = 4;

/// A finding, with the rows of a topic that have it.
pub(crate) struct Remark<'a> {
    pub finding: &'a Finding,
    pub rows: usize,
    first_keys: Vec<&'a Text>,
}

impl Remark<'_> {
    pub fn keys(&self) -> Phrase<'_> {
        let named = self.first_keys.iter().take(NAMED_KEYS);
        let mut phrase = Phrase::list(named, ", ", |phrase, key| phrase.value(brief(key)));
        if self.first_keys.len() > NAMED_KEYS {
            phrase.words(" and others");
        }
        phrase
    }
}

/// Each distinct finding of a topic, once.
pub(crate) fn remarks(topic: &[Table]) -> Vec<Remark<'_>> {
    let mut remarks = Vec::new();
    let mut positions = HashMap::new();
    for row in topic.iter().flat_map(|table| &table.rows) {
        let Some(finding) = &row.finding else {
            continue;
        };
        let position = *positions.entry(finding).or_insert_with(|| {
            remarks.push(Remark {
                finding,
                rows: 0,
                first_keys: Vec::new(),
            });
            remarks.len() - 1
        });
        let Remark {
            rows, first_keys, ..
        } = &mut remarks[position];
        *rows += 1;
        if first_keys.len() <= NAMED_KEYS && !first_keys.contains(&&row.key) {
            first_keys.push(&row.key);
        }
    }
    remarks
}

/// A reference's address, if it is a plain web link that any markup can hold.
pub(crate) fn link(reference: &Reference) -> Option<&str> {
    let url = reference.url.as_str();
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"<>\"\\`|".contains(&byte);
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    (is_web && url.bytes().all(is_plain)).then_some(url)
}
