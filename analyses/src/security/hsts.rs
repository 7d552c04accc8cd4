//! Strict-Transport-Security (RFC 6797).

use headcount_fields::Faults;
use headcount_fields::headers::strict_transport_security::*;
use headcount_fields::origin::is_ip_address;
use headcount_fields::rules::security::{HSTS_FROM_ADDRESS, HSTS_OVER_HTTP};
use headcount_runner::{Field, Finding, Response, RowDef, TableDef, Tally, rfc};

use super::shared::*;

pub(super) const FIELD: &str = "strict-transport-security";
const WITH_FIELD: &str = documents_with!("Strict-Transport-Security");
const IN_FORCE: &str = documents_with!("Strict-Transport-Security in force");

const DAY: u64 = 86_400;
/// The lifetime at which each bin but the first begins.
const BIN_STARTS: [u64; 5] = [DAY, 30 * DAY, 180 * DAY, YEAR, 2 * YEAR];
const BINS: [&str; 6] = [
    "under 1 day",
    "1 to 29 days",
    "30 to 179 days",
    "180 to 364 days",
    "1 year to under 2",
    "2 years or more",
];

pub(super) const TABLES: &[&TableDef] = &[HSTS, DIRECTIVES, LIFETIME, PERCENTILES];

const HSTS: &TableDef = &table("hsts", "Strict-Transport-Security", WITH_FIELD, &[FIELD])
    .meanings(&[("in-force", "browsers obey it")])
    .rows(&[
        RowDef::info(
            "in-force",
            "A browser uses only HTTPS for this host until the lifetime ends.",
            rfc(6797, "8.1"),
        ),
        RowDef::finding(MAX_AGE_ZERO),
        RowDef::finding(HSTS_OVER_HTTP),
        RowDef::finding(HSTS_FROM_ADDRESS),
        RowDef::finding(NO_MAX_AGE),
        RowDef::finding(INVALID_MAX_AGE),
        RowDef::finding(REPEATED_DIRECTIVE),
        RowDef::finding(COMMA),
        RowDef::finding(MALFORMED),
        RowDef::keyed("repeated-field", REPEATED),
    ]);

const DIRECTIVES: &TableDef = &table(
    "hsts-directives",
    "Strict-Transport-Security: directives",
    IN_FORCE,
    &[FIELD],
)
.meanings(&[("preload-ready", "fit for browsers' preload list")])
.rows(&[
    RowDef::info(
        "includesubdomains",
        "The policy covers every subdomain too.",
        rfc(6797, "6.1.2"),
    ),
    RowDef::info(
        "preload",
        "The host asks to be built into browsers.",
        PRELOAD_LIST,
    ),
    RowDef::info(
        "preload-ready",
        "The field has all that the preload list asks of it.",
        PRELOAD_LIST,
    ),
    RowDef::finding(PRELOAD_WITHOUT_INCLUDESUBDOMAINS),
    RowDef::finding(PRELOAD_UNDER_A_YEAR),
    RowDef::finding(MISSPELT_DIRECTIVE),
    RowDef::finding(UNKNOWN_DIRECTIVE),
]);

const LIFETIME: &TableDef = &table(
    "hsts-lifetime",
    "Strict-Transport-Security: lifetimes",
    IN_FORCE,
    &[FIELD],
)
.histogram(&BINS);
const PERCENTILES: &TableDef = &table(
    "hsts-percentiles",
    "Strict-Transport-Security: percentiles of the lifetime",
    IN_FORCE,
    &[FIELD],
)
.unit("seconds");

pub(super) fn count(field: Field<'_>, response: &Response, tally: &mut Tally) -> Effect {
    tally.among(WITH_FIELD);
    if field.lines().nth(1).is_some() {
        tally.count_finding(HSTS, REPEATED);
    }
    let policy = if response.raw(":scheme") != Some(b"https") {
        Err(HSTS_OVER_HTTP)
    } else if response.raw(":host").is_some_and(is_ip_address) {
        Err(HSTS_FROM_ADDRESS)
    } else {
        tally.per_value(field, count_policy);
        field.cached(read).0
    };
    count_reading(HSTS, policy.and(Ok("in-force")), tally)
}

/// The policy of the first line, which is the only one that a browser reads (§8.1).
fn read(field: Field<'_>) -> (Result<Policy, &'static Finding>, Faults) {
    with_faults(|faults| Policy::parse(field.lines().next().unwrap_or_default(), faults))
}

fn count_policy(field: Field<'_>, tally: &mut Tally) {
    let (Ok(policy), faults) = field.cached(read) else {
        return;
    };
    tally.among(IN_FORCE);
    let is_ready = policy.has_preload && policy.has_subdomains && policy.lifetime >= YEAR;
    let keys = [
        ("includesubdomains", policy.has_subdomains),
        ("preload", policy.has_preload),
        ("preload-ready", is_ready),
    ];
    count_each(DIRECTIVES, keys, tally);
    count_listed(DIRECTIVES, faults.findings(), tally);
    let bin = BIN_STARTS.partition_point(|&start| start <= policy.lifetime);
    tally.count(LIFETIME, BINS[bin]);
    let seconds = i64::try_from(policy.lifetime).unwrap_or(i64::MAX);
    tally.count(PERCENTILES, "max-age").observe(seconds);
}
