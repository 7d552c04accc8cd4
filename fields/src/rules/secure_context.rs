//! Headers that browsers heed only from a secure origin.

use crate::headers::{clear_site_data, nel, origin_agent_cluster, report_to, reporting_endpoints};
use crate::prelude::*;

findings! {
    Warning ACCEPT_CH = "accept-ch/over-http", rfc(8942, "3.1"),
        "Accept-CH over plain HTTP",
        "A browser ignores the field, and sends none of the hints.";
    Warning CLEAR_SITE_DATA = "clear-site-data/over-http", clear_site_data::SPEC,
        "Clear-Site-Data over plain HTTP",
        "A browser ignores the field, and keeps the data.";
    Warning NEL = "nel/over-http", nel::SPEC,
        "NEL over plain HTTP",
        "A browser ignores the field, and reports no network errors.";
    Warning ORIGIN_AGENT_CLUSTER = "origin-agent-cluster/over-http", origin_agent_cluster::SPEC,
        "Origin-Agent-Cluster over plain HTTP",
        "A browser ignores the field.";
    Warning REPORT_TO = "report-to/over-http", report_to::SPEC,
        "Report-To over plain HTTP",
        "A browser ignores the field, and has nowhere to send reports.";
    Warning REPORTING_ENDPOINTS = "reporting-endpoints/over-http", reporting_endpoints::SPEC,
        "Reporting-Endpoints over plain HTTP",
        "A browser ignores the field, and has nowhere to send reports.";
}

const IS_INSECURE: Input = Input::number(":origin", |origin| Some(is_insecure(origin).into()));

macro_rules! secure_only {
    ($header:literal, $finding:ident) => {
        Rule {
            inputs: &[Input::presence($header), IS_INSECURE],
            findings: &[$finding],
            check: |values, faults| faults.raise_if(values[1] == Number(1), $finding, b""),
        }
    };
}

pub(super) const RULES: &[Rule] = &[
    secure_only!("accept-ch", ACCEPT_CH),
    secure_only!("clear-site-data", CLEAR_SITE_DATA),
    secure_only!("nel", NEL),
    secure_only!("origin-agent-cluster", ORIGIN_AGENT_CLUSTER),
    secure_only!("report-to", REPORT_TO),
    secure_only!("reporting-endpoints", REPORTING_ENDPOINTS),
];

#[test]
fn cases() {
    assert_rules(
        RULES,
        &[
            (":origin: https://a.example:443\nnel: {}", &[]),
            (":origin: http://localhost:80\nnel: {}", &[]),
            (
                ":origin: http://a.example:80\nnel: {}\nreport-to: {}",
                &[NEL, REPORT_TO],
            ),
            (
                ":origin: http://a.example:80\naccept-ch: DPR\nclear-site-data: a",
                &[ACCEPT_CH, CLEAR_SITE_DATA],
            ),
            (
                ":origin: http://a.example:80\norigin-agent-cluster: ?1",
                &[ORIGIN_AGENT_CLUSTER],
            ),
            (
                ":origin: http://a.example:80\nreporting-endpoints: a",
                &[REPORTING_ENDPOINTS],
            ),
        ],
    );
}
