//! Report-To (the Reporting API's draft of 2018), which NEL still depends on.

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("report-to")
    .with_members(json_parts)
    .checked_by(check, FINDINGS);

pub(crate) const SPEC: Reference = spec(
    "Reporting API (2018) §3.1",
    "https://www.w3.org/TR/2018/WD-reporting-1-20180925/#header",
);

findings! {
    Mistake NOT_JSON = "report-to/not-json", SPEC,
        "Report-To that is not a list of JSON objects",
        "A browser ignores the field, and has nowhere to send reports.";
    Mistake BAD_MAX_AGE = "report-to/bad-max-age", SPEC,
        "Report-To without a number of seconds in max_age",
        "A browser skips the group, and sends it no reports.";
    Mistake NO_ENDPOINTS = "report-to/no-endpoints", SPEC,
        "Report-To without an array of endpoints",
        "A browser skips the group, and sends it no reports.";
    Mistake BAD_ENDPOINT = "report-to/bad-endpoint", SPEC,
        "Report-To with an endpoint that has no https URL",
        "A browser skips the endpoint.";
    Mistake BAD_MEMBER = "report-to/bad-member", SPEC,
        "Report-To with a member of the wrong type",
        "A browser ignores the member, or skips its group or endpoint.";
}

/// Whether the field has a group of this name, or `None` if that is unknown because it is not JSON.
pub fn defines(value: &[u8], name: &[u8]) -> Option<bool> {
    // Reading the JSON is slow, and nearly every server writes the name without escapes.
    let mut keys = memchr::memchr_iter(b'"', value).map(|at| &value[at + 1..]);
    let has_name = |key: &[u8]| {
        let rest = key.strip_prefix(b"group\":").map(<[u8]>::trim_ascii_start);
        let rest = rest.and_then(|it| it.strip_prefix(b"\"")?.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with(b"\""))
    };
    if keys.any(has_name) {
        return Some(true);
    }
    let is_named = |group: Json<'_>| match group.get(["group"]) {
        Some([Some(own)]) => own.string().as_deref() == Some(name),
        _ => name == b"default",
    };
    Some(Json::list(value).ok()?.into_iter().any(is_named))
}

fn check(value: &[u8], faults: &mut Faults) {
    match Json::list(value) {
        Ok(groups) => groups
            .into_iter()
            .for_each(|group| check_group(group, faults)),
        Err(rest) => faults.raise(NOT_JSON, rest),
    }
}

fn check_group(group: Json<'_>, faults: &mut Faults) {
    let Some([name, max_age, subdomains, endpoints]) =
        group.get(["group", "max_age", "include_subdomains", "endpoints"])
    else {
        return faults.raise(NOT_JSON, group.text());
    };
    check_type(name, |name| name.string().is_some(), faults);
    check_type(subdomains, Json::is_boolean, faults);
    if !max_age.is_some_and(Json::is_count) {
        faults.raise(BAD_MAX_AGE, max_age.unwrap_or(group).text());
    }
    let Some(endpoints) = endpoints.and_then(Json::array) else {
        // A lifetime of 0 removes the group.
        return faults.raise_if(
            max_age.and_then(Json::number) != Some(0.0),
            NO_ENDPOINTS,
            group.text(),
        );
    };
    for endpoint in endpoints {
        let [url, priority, weight] = endpoint
            .get(["url", "priority", "weight"])
            .unwrap_or_default();
        let is_usable = url
            .and_then(Json::string)
            .is_some_and(|url| is_url(&url) && !is_insecure(&url));
        faults.raise_if(!is_usable, BAD_ENDPOINT, endpoint.text());
        check_type(priority, Json::is_count, faults);
        check_type(weight, Json::is_count, faults);
    }
}

fn check_type<'a>(member: Option<Json<'a>>, is_right: fn(Json<'a>) -> bool, faults: &mut Faults) {
    if let Some(member) = member {
        faults.raise_if(!is_right(member), BAD_MEMBER, member.text());
    }
}

#[test]
fn cases() {
    let value = r#"{"group": "a", "max_age": 1d, "endpoints": []}"#;
    assert_eq!(marked(&HEADER, value), [r#""max_age": 1d"#]);
    assert_cases(
        &HEADER,
        &[
            (
                r#"{"max_age":9,"endpoints":[{"url":"https:\/\/a.example"}]}, {"max_age":0}"#,
                &[],
            ),
            (r#"{\"group\":\"a\"}"#, &[NOT_JSON]),
            ("default", &[NOT_JSON]),
            (r#"[{"max_age":0}]"#, &[NOT_JSON]),
            (r#"{"max-age":9,"endpoints":[]}"#, &[BAD_MAX_AGE]),
            (r#"{"max_age":9,"url":"/r"}"#, &[NO_ENDPOINTS]),
            (r#"{"max_age":9,"endpoints":["/r"]}"#, &[BAD_ENDPOINT]),
            (
                r#"{"max_age":9,"endpoints":[{"url":"http://a.example"}]}"#,
                &[BAD_ENDPOINT],
            ),
            (
                r#"{"max_age":0,"include_subdomains":"true"}"#,
                &[BAD_MEMBER],
            ),
        ],
    );
    assert_eq!(
        parts_of(&HEADER, r#"{"endpoints":[{"url":"/r"}]}"#),
        [r#"endpoints=[{"url":"/r"}]"#, ";url=/r"]
    );
}
