//! Origin-Agent-Cluster (HTML, origin-keyed agent clusters).

use crate::prelude::*;

pub(super) static HEADER: Header = singleton!("origin-agent-cluster", "Origin-Agent-Cluster")
    .structured(StructuredType::Item)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "HTML, origin-keyed agent clusters",
    "https://html.spec.whatwg.org/multipage/browsers.html#origin-keyed-agent-clusters",
);

findings! {
    Mistake INVALID = "origin-agent-cluster/invalid", SPEC,
        "Origin-Agent-Cluster other than ?1 or ?0",
        "A browser ignores the field.";
}

fn check(value: &[u8], faults: &mut Faults) {
    if let Some(item) = parse_or_raise::<sfv::Item>(value, INVALID, faults) {
        faults.raise_if(item.bare_item.as_boolean().is_none(), INVALID, value);
    }
}

#[test]
fn cases() {
    assert_cases(&HEADER, &[("?1", &[]), ("true", &[INVALID])]);
}
