//! Which headers are Structured Fields.

use crate::Header;
use crate::syntax::StructuredType::{self, Dictionary, Item, List};

impl StructuredType {
    /// The known type of the header with this lower-case name.
    pub fn of(name: &[u8]) -> Option<Self> {
        let found = || OTHERS.binary_search_by_key(&name, |(known, _)| known.as_bytes());
        match Header::named(name) {
            Some(header) => header.structured,
            None => found().ok().map(|index| OTHERS[index].1),
        }
    }
}

/// The headers that have no file of their own, most of which belong in requests. The types are from
/// IANA's registry and the "Retrofit Structured Fields" draft. Sorted by name.
const OTHERS: &[(&str, StructuredType)] = &[
    ("accept", List),
    ("accept-language", List),
    ("access-control-request-headers", List),
    ("access-control-request-method", Item),
    ("alpn", List),
    ("alt-used", Item),
    ("available-dictionary", Item),
    ("capsule-protocol", Item),
    ("cdn-loop", List),
    ("client-cert", Item),
    ("client-cert-chain", List),
    ("concealed-auth-export", Item),
    ("dictionary-id", Item),
    ("dnt", Item),
    ("expect", Dictionary),
    ("host", Item),
    ("incremental", Item),
    ("max-forwards", Item),
    ("origin", Item),
    ("prefer", Dictionary),
    ("sec-fetch-dest", Item),
    ("sec-fetch-mode", Item),
    ("sec-fetch-site", Item),
    ("sec-fetch-storage-access", Item),
    ("sec-fetch-user", Item),
    ("sec-websocket-version", Item),
    ("te", List),
    ("unencoded-digest", Dictionary),
    ("upgrade-insecure-requests", Item),
    ("want-content-digest", Dictionary),
    ("want-repr-digest", Dictionary),
    ("want-unencoded-digest", Dictionary),
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn shared(path: &str) -> String {
        let path = format!("{}/../../shared/data/{path}", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap().to_lowercase()
    }

    fn element<'a>(xml: &'a str, tag: &str) -> Option<&'a str> {
        xml.split_once(tag)?.1.split('<').next()
    }

    #[test]
    fn names_are_sorted_and_have_no_file() {
        assert!(
            OTHERS
                .iter()
                .all(|(name, _)| Header::named(name.as_bytes()).is_none())
        );
        assert!(OTHERS.is_sorted_by(|a, b| a.0 < b.0));
    }

    #[test]
    #[ignore = "reads ../shared"]
    fn types_are_those_of_the_registry_and_the_retrofit_draft() {
        let (iana, retrofit) = (
            shared("iana/http-fields.xml"),
            shared("retrofit-fields.tsv"),
        );
        let registered = iana
            .split("<record")
            .filter_map(|record| element(record, "<value>").zip(element(record, "<structured>")));
        let retrofitted = retrofit
            .lines()
            .skip(1)
            .map(|row| row.split_once('\t').unwrap());
        let mut expected = BTreeMap::from([("referrer-policy", List)]);
        for (name, word) in registered.chain(retrofitted) {
            let structured = match word {
                // One registration names the kind of Item.
                "item" | "token" => Item,
                "list" => List,
                "dictionary" => Dictionary,
                _ => panic!("{name} has the type {word}"),
            };
            let earlier = expected.insert(name, structured);
            assert!(
                earlier.is_none_or(|earlier| earlier == structured),
                "{name}"
            );
        }
        for (name, structured) in &expected {
            assert_eq!(
                StructuredType::of(name.as_bytes()),
                Some(*structured),
                "{name}"
            );
        }
        assert!(OTHERS.iter().all(|(name, _)| expected.contains_key(name)));
    }
}
