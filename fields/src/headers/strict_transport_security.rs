//! Strict-Transport-Security (RFC 6797).

use crate::prelude::*;

const FORM: Form = Form::Singleton {
    repeated: REPEATED,
    several_values: REPEATED,
};

pub(super) static HEADER: Header = Header::new("strict-transport-security", FORM)
    .with_members(directive_parts)
    .checked_by(check, FINDINGS);

/// The shortest lifetime that the preload list takes, in seconds.
pub const YEAR: u64 = 365 * 86_400;
/// What browsers ask of a host that they build in.
pub const PRELOAD_LIST: Reference = spec(
    "HSTS preload list",
    "https://hstspreload.org/#submission-requirements",
);
const GRAMMAR: Reference = rfc(6797, "6.1");
const MAX_AGE: Reference = rfc(6797, "6.1.1");

findings! {
    Mistake NO_MAX_AGE = "strict-transport-security/no-max-age", MAX_AGE,
        "Strict-Transport-Security without max-age",
        "max-age is required, so a browser ignores the field.";
    Mistake INVALID_MAX_AGE = "strict-transport-security/invalid-max-age", MAX_AGE,
        "Strict-Transport-Security with a max-age that is no number",
        "The lifetime is not a whole number, so a browser ignores the field.";
    Mistake REPEATED_DIRECTIVE = "strict-transport-security/repeated-directive", GRAMMAR,
        "Strict-Transport-Security with a directive twice",
        "A directive may appear only once, so a browser ignores the field.";
    Mistake COMMA = "strict-transport-security/comma", GRAMMAR,
        "Strict-Transport-Security with a comma",
        "Commas do not separate directives, so a browser ignores a line that has one.";
    Mistake MALFORMED = "strict-transport-security/malformed", GRAMMAR,
        "Strict-Transport-Security with a malformed directive",
        "The line breaks the grammar, so a browser ignores the field.";
    Mistake REPEATED = "strict-transport-security/repeated", rfc(6797, "7.1"),
        "Strict-Transport-Security sent more than once",
        "A server must send only one line, and a browser reads only the first.";
    Warning MISSPELT_DIRECTIVE = "strict-transport-security/misspelt-directive", GRAMMAR,
        "Strict-Transport-Security with a misspelt directive",
        "A browser skips the directive, so the one meant has no effect.";
    Warning UNKNOWN_DIRECTIVE = "strict-transport-security/unknown-directive", GRAMMAR,
        "Strict-Transport-Security with an unknown directive",
        "A browser skips a directive that it does not know.";
    Warning PRELOAD_WITHOUT_INCLUDESUBDOMAINS = "strict-transport-security/preload-without-includesubdomains", PRELOAD_LIST,
        "Strict-Transport-Security with preload but not includeSubDomains",
        "The preload list takes no host without includeSubDomains.";
    Warning PRELOAD_UNDER_A_YEAR = "strict-transport-security/preload-under-a-year", PRELOAD_LIST,
        "Strict-Transport-Security with preload and less than a year",
        "The preload list takes no host with a lifetime under a year.";
    Info MAX_AGE_ZERO = "strict-transport-security/max-age-zero", MAX_AGE,
        "Strict-Transport-Security with max-age=0",
        "A browser forgets the host's policy.";
    Info SHORT_LIFETIME = "strict-transport-security/short-lifetime", rfc(6797, "11.2"),
        "Strict-Transport-Security for less than a year",
        "A browser that stays away for longer than the lifetime may use HTTP again.";
    Info NO_SUBDOMAINS = "strict-transport-security/no-includesubdomains", rfc(6797, "14.4"),
        "Strict-Transport-Security without includeSubDomains",
        "A browser may still use HTTP for subdomains, and send them the host's domain cookies.";
}

/// A policy that a browser applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// In seconds, and not 0.
    pub lifetime: u64,
    /// Whether it has `includeSubDomains`.
    pub has_subdomains: bool,
    /// Whether it has `preload`.
    pub has_preload: bool,
}

impl Policy {
    /// Reads one line and raises its faults. The error, which is raised too, is why a browser takes
    /// no policy from it.
    pub fn parse(line: &[u8], faults: &mut Faults) -> Result<Self, &'static Finding> {
        let policy = read(line, faults).map_err(|(finding, part)| {
            faults.raise(finding, part);
            finding
        })?;
        let (is_short, is_narrow) = (policy.lifetime < YEAR, !policy.has_subdomains);
        if policy.has_preload {
            faults.raise_if(is_narrow, PRELOAD_WITHOUT_INCLUDESUBDOMAINS, line);
            faults.raise_if(is_short, PRELOAD_UNDER_A_YEAR, line);
        }
        Ok(policy)
    }
}

fn read<'a>(line: &'a [u8], faults: &mut Faults) -> Result<Policy, (&'static Finding, &'a [u8])> {
    if let Some(after_comma) = Members::new(line, b',').nth(1) {
        return Err((COMMA, after_comma.text()));
    }
    let (mut policy, mut lifetime) = (Policy::default(), None);
    let mut misspelt_max_age = None;
    let mut other_names = foldhash::HashSet::default();
    for directive in Members::new(line, b';').filter(|member| !member.text().is_empty()) {
        // The grammar is RFC 2616's, which allows whitespace around `=`.
        let (text, (name, value)) = (directive.text(), directive.spaced());
        let is = |known| is_one_of(name, &[known]);
        if !is_token(name) || value.is_some_and(|value| !is_token(value) && !is_quoted(value)) {
            return Err((MALFORMED, text));
        }
        let is_repeated = if is("max-age") {
            let seconds = value.and_then(|value| digits(&unquoted(value)));
            lifetime
                .replace(seconds.ok_or((INVALID_MAX_AGE, text))?)
                .is_some()
        } else if is("includesubdomains") {
            if value.is_some() {
                return Err((MALFORMED, text));
            }
            std::mem::replace(&mut policy.has_subdomains, true)
        } else if is("preload") {
            std::mem::replace(&mut policy.has_preload, true)
        } else {
            let name = name.to_ascii_lowercase();
            match meant(&name, ["max-age", "includesubdomains", "preload"]) {
                Some("max-age") => misspelt_max_age = Some(text),
                Some(_) => faults.raise(MISSPELT_DIRECTIVE, text),
                None => faults.raise(UNKNOWN_DIRECTIVE, text),
            }
            !other_names.insert(name)
        };
        if is_repeated {
            return Err((REPEATED_DIRECTIVE, text));
        }
    }
    // A misspelt max-age that leaves the field without one is a single fault.
    let lifetime = lifetime.ok_or((NO_MAX_AGE, misspelt_max_age.unwrap_or(line)))?;
    if let Some(text) = misspelt_max_age {
        faults.raise(MISSPELT_DIRECTIVE, text);
    }
    match lifetime {
        0 => Err((MAX_AGE_ZERO, line)),
        lifetime => Ok(Policy { lifetime, ..policy }),
    }
}

fn check(line: &[u8], faults: &mut Faults) {
    if let Ok(policy) = Policy::parse(line, faults) {
        faults.raise_if(policy.lifetime < YEAR, SHORT_LIFETIME, line);
        faults.raise_if(!policy.has_subdomains, NO_SUBDOMAINS, line);
    }
}

#[test]
fn cases() {
    const GOOD: &str = "max-age=31536000; includeSubDomains";
    let good_and = |more: &str| format!("{GOOD}{more}");
    assert_cases(
        &HEADER,
        &[
            (
                r#"; Max-Age = "31536000";; includesubdomains; preload;"#,
                &[],
            ),
            ("includeSubDomains", &[NO_MAX_AGE]),
            ("maxage=1", &[NO_MAX_AGE]),
            (&good_and("; maxage=1"), &[MISSPELT_DIRECTIVE]),
            ("max-age=-1", &[INVALID_MAX_AGE]),
            ("max-age=1; MAX-AGE=1", &[REPEATED_DIRECTIVE]),
            ("max-age=1, max-age=1", &[COMMA]),
            ("max-age=1 includeSubDomains", &[MALFORMED]),
            ("max-age=1; includeSubDomains=true", &[MALFORMED]),
            (&format!("{GOOD}\n{GOOD}"), &[REPEATED]),
            (&good_and("; prelaod"), &[MISSPELT_DIRECTIVE]),
            (&good_and(r#"; x="a;b,\"""#), &[UNKNOWN_DIRECTIVE]),
            (
                "max-age=31536000; preload",
                &[PRELOAD_WITHOUT_INCLUDESUBDOMAINS, NO_SUBDOMAINS],
            ),
            (
                "max-age=31535999; includeSubDomains; preload",
                &[PRELOAD_UNDER_A_YEAR, SHORT_LIFETIME],
            ),
            ("max-age=0", &[MAX_AGE_ZERO]),
        ],
    );
    assert_eq!(marked(&HEADER, "preload; max-age=1y"), ["max-age=1y"]);
    assert_eq!(
        parts_of(&HEADER, GOOD),
        ["max-age=31536000", "includesubdomains"]
    );
}
