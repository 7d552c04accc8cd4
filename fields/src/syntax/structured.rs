//! Structured Fields (RFC 9651).

use StructuredType::{Dictionary, Item, List};
use sfv::Parser;
use sfv::visitor::Ignored;

/// The top-level type of a Structured Field (RFC 9651 §3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructuredType {
    /// One value, with parameters.
    Item,
    /// Values in order.
    List,
    /// Values by key.
    Dictionary,
}

impl StructuredType {
    /// The known type of the header with this lower-case name.
    pub fn of(name: &[u8]) -> Option<Self> {
        let found = KNOWN.binary_search_by_key(&name, |(known, _)| known.as_bytes());
        found.ok().map(|index| KNOWN[index].1)
    }

    /// Checks any bytes against this type, without allocating.
    pub fn check(self, value: &[u8]) -> Result<(), sfv::Error> {
        let parser = Parser::new(value);
        match self {
            Item => parser.parse_item_with_visitor(Ignored),
            List => parser.parse_list_with_visitor(Ignored),
            Dictionary => parser.parse_dictionary_with_visitor(Ignored),
        }
    }
}

/// From the IANA field name registry and the HTTP working group's "Retrofit Structured Fields"
/// draft, with `referrer-policy` added. Sorted by name.
const KNOWN: &[(&str, StructuredType)] = &[
    ("accept", List),
    ("accept-ch", List),
    ("accept-encoding", List),
    ("accept-language", List),
    ("accept-patch", List),
    ("accept-post", List),
    ("accept-query", List),
    ("accept-ranges", List),
    ("access-control-allow-credentials", Item),
    ("access-control-allow-headers", List),
    ("access-control-allow-methods", List),
    ("access-control-allow-origin", Item),
    ("access-control-expose-headers", List),
    ("access-control-max-age", Item),
    ("access-control-request-headers", List),
    ("access-control-request-method", Item),
    ("activate-storage-access", Item),
    ("age", Item),
    ("allow", List),
    ("alpn", List),
    ("alt-svc", Dictionary),
    ("alt-used", Item),
    ("available-dictionary", Item),
    ("cache-control", Dictionary),
    ("cache-group-invalidation", List),
    ("cache-groups", List),
    ("cache-status", List),
    ("capsule-protocol", Item),
    ("cdn-cache-control", Dictionary),
    ("cdn-loop", List),
    ("clear-site-data", List),
    ("client-cert", Item),
    ("client-cert-chain", List),
    ("concealed-auth-export", Item),
    ("connection", List),
    ("content-digest", Dictionary),
    ("content-encoding", List),
    ("content-language", List),
    ("content-length", List),
    ("content-type", Item),
    ("cross-origin-embedder-policy", Item),
    ("cross-origin-embedder-policy-report-only", Item),
    ("cross-origin-opener-policy", Item),
    ("cross-origin-opener-policy-report-only", Item),
    ("cross-origin-resource-policy", Item),
    ("deprecation", Item),
    ("dictionary-id", Item),
    ("dnt", Item),
    ("expect", Dictionary),
    ("expect-ct", Dictionary),
    ("host", Item),
    ("incremental", Item),
    ("keep-alive", Dictionary),
    ("max-forwards", Item),
    ("origin", Item),
    ("origin-agent-cluster", Item),
    ("pragma", Dictionary),
    ("prefer", Dictionary),
    ("preference-applied", Dictionary),
    ("priority", Dictionary),
    ("proxy-status", List),
    ("referrer-policy", List),
    ("repr-digest", Dictionary),
    ("retry-after", Item),
    ("sec-fetch-dest", Item),
    ("sec-fetch-mode", Item),
    ("sec-fetch-site", Item),
    ("sec-fetch-storage-access", Item),
    ("sec-fetch-user", Item),
    ("sec-websocket-extensions", List),
    ("sec-websocket-protocol", List),
    ("sec-websocket-version", Item),
    ("server-timing", List),
    ("signature", Dictionary),
    ("signature-input", Dictionary),
    ("surrogate-control", Dictionary),
    ("te", List),
    ("timing-allow-origin", List),
    ("trailer", List),
    ("transfer-encoding", List),
    ("unencoded-digest", Dictionary),
    ("upgrade-insecure-requests", Item),
    ("use-as-dictionary", Dictionary),
    ("vary", List),
    ("want-content-digest", Dictionary),
    ("want-repr-digest", Dictionary),
    ("want-unencoded-digest", Dictionary),
    ("x-content-type-options", Item),
    ("x-frame-options", Item),
    ("x-xss-protection", List),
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
    fn names_are_sorted() {
        assert!(KNOWN.is_sorted_by(|a, b| a.0 < b.0));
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
        assert_eq!(KNOWN, Vec::from_iter(expected));
    }
}
