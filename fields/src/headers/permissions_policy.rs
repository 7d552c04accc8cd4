//! Permissions-Policy, a Dictionary from features to allowlists.

use sfv::{BareItem, Dictionary, Item, ListEntry, Parser};

use crate::origin::Audience;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("permissions-policy")
    .structured(StructuredType::Dictionary)
    .with_members(dictionary_parts)
    .checked_by(check, FINDINGS);

/// The header's definition.
pub const DEFINITION: Reference = spec(
    "Permissions Policy §5.2",
    "https://w3c.github.io/webappsec-permissions-policy/#structured-header-serialization",
);

/// The features that reach a user's surroundings, devices or money.
const POWERFUL: [&str; 9] = [
    "bluetooth",
    "camera",
    "display-capture",
    "geolocation",
    "hid",
    "microphone",
    "payment",
    "serial",
    "usb",
];

findings! {
    Mistake FEATURE_POLICY_SYNTAX = "permissions-policy/feature-policy-syntax", DEFINITION,
        "Permissions-Policy written like Feature-Policy",
        "The field is written like the older Feature-Policy, so a browser ignores all of it.";
    Mistake INVALID = "permissions-policy/invalid", DEFINITION,
        "Permissions-Policy that does not parse",
        "The field is not a Structured Field Dictionary, so a browser ignores all of it.";
    Warning EMPTY = "permissions-policy/empty", DEFINITION,
        "Empty Permissions-Policy",
        "The field is empty, so it changes nothing.";
    Mistake UNQUOTED_ORIGIN = "permissions-policy/unquoted-origin", DEFINITION,
        "Permissions-Policy with an origin that lacks its quotes",
        "An origin without double quotes is ignored, so it is not allowed.";
    Mistake QUOTED_KEYWORD = "permissions-policy/quoted-keyword", DEFINITION,
        "Permissions-Policy with a keyword in quotes",
        "A keyword in double quotes is not taken as one.";
    Warning QUOTED_WILDCARD = "permissions-policy/quoted-wildcard", DEFINITION,
        "Permissions-Policy with * in quotes",
        "Chromium takes it as a bare *, so every origin is allowed.";
    Warning IGNORED_ITEM = "permissions-policy/ignored-item", DEFINITION,
        "Permissions-Policy with an item that is no origin",
        "An allowlist has something other than *, self or an origin, which a browser skips.";
    Info OPEN_TO_ALL = "permissions-policy/open-to-all", DEFINITION,
        "Permissions-Policy that allows a powerful feature to every origin",
        "Any frame that the document delegates the feature to may ask the user for it.";
}

/// Gives `visit` each feature of the combined value, and the widest audience in its allowlist. It
/// raises the faults. The error, which is raised too, is why a browser takes nothing from the field.
pub fn parse(
    value: &[u8],
    faults: &mut Faults,
    mut visit: impl FnMut(&str, Audience),
) -> Result<(), &'static Finding> {
    let features = match Parser::new(value).parse::<Dictionary>() {
        Ok(_) if value.is_empty() => Err((EMPTY, value)),
        Ok(features) => Ok(features),
        Err(_) if is_feature_policy(value) => Err((FEATURE_POLICY_SYNTAX, value)),
        Err(error) => Err((
            INVALID,
            value.get(error.index().unwrap_or(0)..).unwrap_or(value),
        )),
    };
    let features = features.map_err(|(finding, part)| {
        faults.raise(finding, part);
        finding
    })?;
    for (feature, allowlist) in &features {
        let feature = feature.as_str();
        let items = match allowlist {
            ListEntry::Item(item) => std::slice::from_ref(item),
            ListEntry::InnerList(list) => &list.items,
        };
        let mut widest = Audience::Nobody;
        for (allowed, finding) in items.iter().map(allowed_by) {
            widest = widest.min(allowed);
            let is_open = allowed == Audience::Any && POWERFUL.contains(&feature);
            for finding in finding.into_iter().chain(is_open.then_some(OPEN_TO_ALL)) {
                // Looking for the place again for a finding that is already raised would be slow.
                if !faults.findings().any(|raised| raised == finding) {
                    let member = members(value).filter(|member| member.is(feature)).last();
                    faults.raise(finding, member.map_or(b"", Member::text));
                }
            }
        }
        visit(feature, widest);
    }
    Ok(())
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

fn allowed_by(item: &Item) -> (Audience, Option<&'static Finding>) {
    let ignored = |finding| (Audience::Nobody, Some(finding));
    match &item.bare_item {
        BareItem::Token(token) => match token.as_str() {
            "*" => (Audience::Any, None),
            "self" => (Audience::SameOrigin, None),
            token if token.contains(['.', ':']) => ignored(UNQUOTED_ORIGIN),
            _ => ignored(IGNORED_ITEM),
        },
        BareItem::String(text) if text.as_str() == "*" => (Audience::Any, Some(QUOTED_WILDCARD)),
        BareItem::String(text) => match text.as_str().trim_matches('\'') {
            "self" => ignored(QUOTED_KEYWORD),
            // Neither is a keyword of the header, and skipping "none" does what was meant.
            "none" | "src" => ignored(IGNORED_ITEM),
            _ => (Audience::Listed, None),
        },
        _ => ignored(IGNORED_ITEM),
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    let _ = parse(value, faults, |_, _| {});
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"camera=(), fullscreen=*, usb=self, midi=(self "https://a.example");report-to=a"#,
                &[],
            ),
            ("camera 'none'; usb *", &[FEATURE_POLICY_SYNTAX]),
            ("camera=('self')", &[INVALID]),
            ("", &[EMPTY]),
            ("camera=(https://a.example)", &[UNQUOTED_ORIGIN]),
            (r#"camera=("self")"#, &[QUOTED_KEYWORD]),
            (r#"geolocation=("*")"#, &[QUOTED_WILDCARD, OPEN_TO_ALL]),
            ("camera=none, microphone, usb=src", &[IGNORED_ITEM]),
        ],
    );
    assert_eq!(marked(&HEADER, "usb=(), camera=none"), ["camera=none"]);
    assert_eq!(
        parts_of(&HEADER, "usb=(), camera=(self)"),
        ["usb", "camera=self"]
    );
}
