//! Strict-Transport-Security (RFC 6797).

use std::collections::HashSet;

use headcount_runner::{Field, Member, Response, Spec, Table, Tally};

use super::{Effect, count_each, documents_with, host};
use crate::text::meant;

pub(super) const FIELD: &str = "strict-transport-security";
const WITH_FIELD: &str = documents_with!("Strict-Transport-Security");
const IN_FORCE: &str = documents_with!("Strict-Transport-Security in force");

const DAY: u64 = 86_400;
const YEAR: u64 = 365 * DAY;
/// Each bin, and the lifetime at which the next begins.
const LIFETIMES: [(&str, u64); 6] = [
    ("under 1 day", DAY),
    ("1 to 29 days", 30 * DAY),
    ("30 to 179 days", 180 * DAY),
    ("180 to 364 days", YEAR),
    ("1 year to under 2", 2 * YEAR),
    ("2 years or more", u64::MAX),
];

#[derive(Clone, Copy, Debug, Default)]
struct Policy {
    lifetime: u64,
    has_subdomains: bool,
    has_preload: bool,
    has_misspelling: bool,
    has_unknown: bool,
}

pub(super) fn count(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    if field.lines().nth(1).is_some() {
        tally.count("hsts", "repeated-field");
    }
    let policy = if !host::is_https(response) {
        Err("over-http")
    } else if response.raw(":host").is_some_and(host::is_ip_address) {
        Err("ip-address")
    } else {
        *field.cached(read)
    };
    tally.count("hsts", policy.err().unwrap_or("in-force"));
    count_policy(policy?, tally);
    Ok(())
}

fn count_policy(policy: Policy, tally: &mut Tally) {
    tally.among(IN_FORCE);
    let (preload, is_long) = (policy.has_preload, policy.lifetime >= YEAR);
    let subdomains = policy.has_subdomains;
    let findings = [
        ("includesubdomains", subdomains),
        ("preload", preload),
        ("preload-ready", preload && subdomains && is_long),
        ("preload-without-includesubdomains", preload && !subdomains),
        ("preload-under-a-year", preload && !is_long),
        ("misspelt-directive", policy.has_misspelling),
        ("unknown-directive", policy.has_unknown),
    ];
    count_each("hsts-directives", findings, tally);
    let seconds = i64::try_from(policy.lifetime).unwrap_or(i64::MAX);
    let bin = LIFETIMES.iter().find(|(_, end)| (seconds as u64) < *end);
    tally.count("hsts-lifetime", bin.map(|(name, _)| name));
    tally.count("hsts-percentiles", "max-age").observe(seconds);
}

/// The policy of the first line, which is the only one that a browser reads (§8.1).
fn read(field: Field<'_>) -> Result<Policy, &'static str> {
    let line = field.lines().next().unwrap_or_default();
    if split_unquoted(line, b',').nth(1).is_some() {
        return Err("comma");
    }
    let (mut policy, mut lifetime, mut names) = (Policy::default(), None, HashSet::new());
    for text in split_unquoted(line, b';').filter(|text| !text.trim_ascii().is_empty()) {
        // The grammar is RFC 2616's, which allows whitespace around `=`.
        let parts = text.splitn(2, |&byte| byte == b'=').map(<[u8]>::trim_ascii);
        let text = Vec::from_iter(parts).join(&b'=');
        let directive = Member::new(&text);
        let name = directive.name().filter(|_| !directive.is_malformed());
        let name = name.ok_or("malformed")?;
        match &*name {
            b"max-age" => lifetime = Some(directive.number().ok_or("invalid-max-age")?),
            b"includesubdomains" if directive.raw_value().is_some() => return Err("malformed"),
            b"includesubdomains" => policy.has_subdomains = true,
            b"preload" => policy.has_preload = true,
            name => match meant(name, ["max-age", "includesubdomains", "preload"]) {
                Some(_) => policy.has_misspelling = true,
                None => policy.has_unknown = true,
            },
        }
        if !names.insert(name.into_owned()) {
            return Err("repeated-directive");
        }
    }
    match lifetime.ok_or("no-max-age")? {
        0 => Err("max-age-zero"),
        lifetime => Ok(Policy { lifetime, ..policy }),
    }
}

fn split_unquoted(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    line.split(move |&byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && !is_escaped && byte == b'\\';
        byte == separator && !is_quoted
    })
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let rfc = |section| Spec::rfc(6797, section);
    let list = || Spec::new("HSTS preload list", "https://hstspreload.org/#submission-requirements");
    vec![
        Table::new("hsts", "Strict-Transport-Security")
            .of(WITH_FIELD)
            .info("in-force", "A browser uses only HTTPS for this host until the lifetime ends.", rfc("8.1"))
            .info("max-age-zero", "A browser forgets the host's policy.", rfc("6.1.1"))
            .mistake("over-http", "A browser ignores the field unless it comes over HTTPS.", rfc("8.1"))
            .mistake("ip-address", "A browser keeps no policy for an IP address.", rfc("8.1.1"))
            .mistake("no-max-age", "max-age is required, so a browser ignores the field.", rfc("6.1.1"))
            .mistake("invalid-max-age", "The lifetime is not a whole number, so a browser ignores the field.", rfc("6.1.1"))
            .mistake("repeated-directive", "A directive may appear only once, so a browser ignores the field.", rfc("6.1"))
            .mistake("comma", "Commas do not separate directives, so a browser ignores a line that has one.", rfc("6.1"))
            .mistake("malformed", "The line breaks the grammar, so a browser ignores the field.", rfc("6.1"))
            .warning("repeated-field", "A browser reads only the first line.", rfc("8.1")),
        Table::new("hsts-directives", "Strict-Transport-Security: directives")
            .of(IN_FORCE)
            .info("includesubdomains", "The policy covers every subdomain too.", rfc("6.1.2"))
            .info("preload", "The host asks to be built into browsers.", list())
            .info("preload-ready", "The field has all that the preload list asks of it.", list())
            .mistake("preload-without-includesubdomains", "The preload list takes no host without includeSubDomains.", list())
            .mistake("preload-under-a-year", "The preload list takes no host with a lifetime under a year.", list())
            .mistake("misspelt-directive", "A browser skips the directive, so the one meant has no effect.", rfc("6.1"))
            .warning("unknown-directive", "A browser skips a directive that it does not know.", rfc("6.1")),
        Table::new("hsts-lifetime", "Strict-Transport-Security: lifetimes")
            .of(IN_FORCE)
            .histogram(LIFETIMES.map(|(name, _)| name)),
        Table::new("hsts-percentiles", "Strict-Transport-Security: percentiles of the lifetime")
            .of(IN_FORCE)
            .unit("seconds"),
    ]
}
