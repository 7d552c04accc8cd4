//! Proxy-Status (RFC 9209).

use sfv::{BareItem, ListEntry};

use super::cache_status::is_name;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("proxy-status")
    .structured(StructuredType::List)
    .with_members(structured_list_parts)
    .checked_by(check, FINDINGS);

findings! {
    Mistake INVALID = "proxy-status/invalid", rfc(9209, "2"),
        "Proxy-Status that is not a list of intermediaries' names",
        "A recipient ignores the field, with what every other intermediary added to it.";
    Mistake BAD_PARAMETER = "proxy-status/bad-parameter", rfc(9209, "2.1"),
        "Proxy-Status with a parameter of the wrong type",
        "A recipient cannot tell what the intermediary did.";
}

fn check(value: &[u8], faults: &mut Faults) {
    for member in parse_or_raise::<sfv::List>(value, INVALID, faults).unwrap_or_default() {
        let proxy = match member {
            ListEntry::Item(proxy) if is_name(&proxy.bare_item) => proxy,
            _ => return faults.raise(INVALID, value),
        };
        for (name, argument) in &proxy.params {
            let is_valid = match name.as_str() {
                "error" => argument.as_token().is_some(),
                "next-hop" => is_name(argument),
                "next-protocol" => {
                    matches!(argument, BareItem::Token(_) | BareItem::ByteSequence(_))
                }
                "received-status" => argument.as_integer().is_some(),
                "details" => argument.as_string().is_some(),
                _ => true,
            };
            faults.raise_if(!is_valid, BAD_PARAMETER, value);
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            ("cdn.example; error=dns_timeout; received-status=200", &[]),
            ("(a b)", &[INVALID]),
            (r#"cdn; error="dns_timeout""#, &[BAD_PARAMETER]),
        ],
    );
}
