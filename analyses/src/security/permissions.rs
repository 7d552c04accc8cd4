//! Permissions-Policy, a Dictionary from features to allowlists.

use headcount_runner::sfv::{BareItem, Item, ListEntry};
use headcount_runner::{Field, Parsed, Response, Spec, Table, Tally};

use super::{Audience, Effect, count_reading, documents_with};

pub(super) const FIELD: &str = "permissions-policy";
const WITH_FIELD: &str = documents_with!("Permissions-Policy");

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    tally.per_value(field, count_features);
    let reading = match field.parsed() {
        Parsed::Dictionary(_) => Ok("valid"),
        Parsed::Empty => Err("empty"),
        _ if field.raw().is_some_and(is_feature_policy) => Err("feature-policy-syntax"),
        _ => Err("invalid"),
    };
    count_reading(FIELD, reading, tally)
}

/// Whether the value begins as the older field did: `camera 'none'`.
fn is_feature_policy(value: &[u8]) -> bool {
    let first = value.split(|byte| b";,".contains(byte)).next();
    first.is_some_and(|first| {
        !first.contains(&b'=')
            && first.contains(&b' ')
            && first.iter().any(|byte| b"'*:".contains(byte))
    })
}

fn count_features(field: Field<'_>, tally: &mut Tally) {
    let Parsed::Dictionary(features) = field.parsed() else {
        return;
    };
    for (feature, allowlist) in features {
        let items = match allowlist {
            ListEntry::Item(item) => std::slice::from_ref(item),
            ListEntry::InnerList(list) => &list.items,
        };
        let mut widest = Audience::Nobody;
        for item in items {
            match allowed_by(item) {
                Ok(allowed) => widest = widest.min(allowed),
                Err(key) => drop(tally.count(FIELD, key)),
            }
        }
        let allowlist = match widest {
            Audience::Nobody => "()",
            Audience::SameOrigin => "self",
            Audience::Listed => "listed origins",
            Audience::Any => "*",
        };
        let row = tally.count("permissions-policy-features", feature.as_str());
        row.sample(allowlist);
    }
}

fn allowed_by(item: &Item) -> Result<Audience, &'static str> {
    match &item.bare_item {
        BareItem::Token(token) => match token.as_str() {
            "*" => Ok(Audience::Any),
            "self" => Ok(Audience::SameOrigin),
            token if token.contains(['.', ':']) => Err("unquoted-origin"),
            _ => Err("ignored-item"),
        },
        BareItem::String(text) => match text.as_str().trim_matches('\'') {
            "self" | "none" | "src" => Err("quoted-keyword"),
            _ => Ok(Audience::Listed),
        },
        _ => Err("ignored-item"),
    }
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let spec = || Spec::new("Permissions Policy §5.2", "https://w3c.github.io/webappsec-permissions-policy/#structured-header-serialization");
    vec![
        Table::new(FIELD, "Permissions-Policy")
            .of(WITH_FIELD)
            .info("valid", "A browser applies the allowlist of each feature that it knows.", spec())
            .mistake("feature-policy-syntax", "The field is written like the older Feature-Policy, so a browser ignores all of it.", spec())
            .mistake("invalid", "The field is not a Structured Field Dictionary, so a browser ignores all of it.", spec())
            .warning("empty", "The field is empty, so it changes nothing.", spec())
            .mistake("unquoted-origin", "An origin without double quotes is ignored, so it is not allowed.", spec())
            .mistake("quoted-keyword", "A keyword in double quotes is not taken as one.", spec())
            .warning("ignored-item", "An allowlist has something other than *, self or an origin, which a browser skips.", spec()),
        Table::new("permissions-policy-features", "Permissions-Policy: features")
            .about("Each row shows its commonest kinds of allowlist.")
            .of(WITH_FIELD),
    ]
}
