//! NEL (Network Error Logging).

use std::borrow::Cow;

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("nel")
    .with_members(json_parts)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "Network Error Logging",
    "https://www.w3.org/TR/network-error-logging/#nel-response-header",
);

findings! {
    Mistake NOT_JSON = "nel/not-json", SPEC,
        "NEL that is not a JSON object",
        "A browser ignores the field, and reports no network errors.";
    Mistake BAD_MAX_AGE = "nel/bad-max-age", SPEC,
        "NEL without a number of seconds in max_age",
        "A browser ignores the field, and reports no network errors.";
    Mistake NO_GROUP = "nel/no-report-to", SPEC,
        "NEL without a group's name in report_to",
        "A browser ignores the field, and reports no network errors.";
    Mistake BAD_MEMBER = "nel/bad-member", SPEC,
        "NEL with a fraction outside 0 to 1, or a member of the wrong type",
        "A browser ignores the member or the whole policy.";
}

/// The group that a policy in force sends its reports to.
pub fn group(value: &[u8]) -> Option<Cow<'_, [u8]>> {
    let [max_age, group] = Json::list(value)
        .ok()?
        .first()?
        .get(["max_age", "report_to"])?;
    group?
        .string()
        .filter(|_| max_age.and_then(Json::number) > Some(0.0))
}

fn check(value: &[u8], faults: &mut Faults) {
    // A browser uses only the first policy.
    let policy = match Json::list(value) {
        Ok(policies) => policies.first().copied(),
        Err(rest) => return faults.raise(NOT_JSON, rest),
    };
    let Some(members) = policy.and_then(Json::object) else {
        return faults.raise(NOT_JSON, value);
    };
    let (mut max_age, mut has_group) = (None, false);
    for (name, member) in members {
        let is_valid = match &*name {
            b"max_age" => {
                max_age = Some(member);
                true
            }
            b"report_to" => {
                has_group = member.string().is_some();
                true
            }
            b"include_subdomains" => member.is_boolean(),
            b"success_fraction" | b"failure_fraction" => member
                .number()
                .is_some_and(|fraction| (0.0..=1.0).contains(&fraction)),
            b"request_headers" | b"response_headers" => member
                .array()
                .is_some_and(|mut names| names.all(|name| name.string().is_some())),
            _ => true,
        };
        faults.raise_if(!is_valid, BAD_MEMBER, member.text());
    }
    match max_age {
        // A lifetime of 0 removes the policy, and needs no group.
        Some(seconds) if seconds.is_count() => {
            faults.raise_if(!has_group && seconds.number() != Some(0.0), NO_GROUP, value)
        }
        _ => faults.raise(BAD_MAX_AGE, max_age.map_or(value, Json::text)),
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"{"report_to": "a", "max_age": 60, "success_fraction": 0.01, "own": []}"#,
                &[],
            ),
            (r#"{"max_age": 0}"#, &[]),
            ("{'report_to': 'a', 'max_age': 60}", &[NOT_JSON]),
            ("60", &[NOT_JSON]),
            (r#"{"report_to": "a", "max_age": "60"}"#, &[BAD_MAX_AGE]),
            (r#"{"max_age": 60}"#, &[NO_GROUP]),
            (
                r#"{"report_to": "a", "max_age": 60, "failure_fraction": 5}"#,
                &[BAD_MEMBER],
            ),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#"{"report_to": "a\/b", "max_age": 60}"#),
        ["report_to=a/b", "max_age=60"]
    );
}
