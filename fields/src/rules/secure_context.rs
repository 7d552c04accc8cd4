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

pub(super) const RULES: &[Rule] = &[
    rule!(ACCEPT_CH: [Input::presence("accept-ch"), IS_INSECURE], [_, Number(1)]),
    rule!(CLEAR_SITE_DATA: [Input::presence("clear-site-data"), IS_INSECURE], [_, Number(1)]),
    rule!(NEL: [Input::presence("nel"), IS_INSECURE], [_, Number(1)]),
    rule!(ORIGIN_AGENT_CLUSTER: [Input::presence("origin-agent-cluster"), IS_INSECURE], [_, Number(1)]),
    rule!(REPORT_TO: [Input::presence("report-to"), IS_INSECURE], [_, Number(1)]),
    rule!(REPORTING_ENDPOINTS: [Input::presence("reporting-endpoints"), IS_INSECURE], [_, Number(1)]),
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
