//! Content-Security-Policy, enforced and report-only (CSP Level 3).

mod combined;
mod policy;
mod sources;

use headcount_runner::report::Severity;
use headcount_runner::{Field, Response, Spec, Table, Tally};

use self::combined::{Access, Policies};
use self::policy::Class;
use super::{Audience, Effect, count_each, documents_with};
use crate::text::whole;

pub(super) const FIELD: &str = "content-security-policy";
pub(super) const REPORT_ONLY: &str = "content-security-policy-report-only";
const ENFORCED: &str = documents_with!("Content-Security-Policy");
const REPORTED: &str = documents_with!("Content-Security-Policy-Report-Only");
const EITHER: &str = documents_with!("an enforced or report-only Content-Security-Policy");

pub(super) fn count(field: Field<'_>, _: &Response, tally: &mut Tally) -> Effect {
    tally.per_value(field, count_enforced);
    let directives = field.cached(Policies::read).directives;
    if directives.has_class(Class::SourceList) || directives.has_class(Class::Restriction) {
        Ok(())
    } else {
        tally.count("csp-mistakes", "restricts-nothing");
        Err("restricts-nothing")
    }
}

/// Who may frame the document, if an enforced policy says.
pub(super) fn ancestors(response: &Response) -> Option<Audience> {
    response.field(FIELD).cached(Policies::read).ancestors
}

pub(super) fn count_report_only(response: &Response, tally: &mut Tally) {
    let field = response.field(REPORT_ONLY);
    if whole(field).is_none() {
        return;
    }
    tally.among(REPORTED);
    let policies = field.cached(Policies::read);
    count_text(policies, "csp-report-only-directives", tally);
    let is_ignored = |name| policies.directives.has(name);
    let has_ignored = is_ignored("sandbox") || is_ignored("upgrade-insecure-requests");
    let findings = [
        ("alone", !response.has(FIELD)),
        ("beside-enforced", response.has(FIELD)),
        ("no-reporting", policies.has_unreported_policy),
        ("ignored-directive", has_ignored),
    ];
    count_each("csp-report-only", findings, tally);
}

fn count_enforced(field: Field<'_>, tally: &mut Tally) {
    tally.among(ENFORCED);
    let policies = field.cached(Policies::read);
    count_text(policies, "csp-directives", tally);
    let (inline, sources) = (policies.inline_script, policies.script_sources);
    let key = if inline.contains(&Access::Allowed) {
        "unsafe-inline"
    } else if inline.contains(&Access::Unrestricted) {
        "unrestricted"
    } else if sources.has_unsafe_inline {
        "unsafe-inline-cancelled"
    } else {
        "blocked"
    };
    tally.count("csp-inline", key);
    let findings = [
        ("nonce", sources.has_nonce),
        ("hash", sources.has_hash),
        ("strict-dynamic", sources.has_strict_dynamic),
        ("unsafe-eval", policies.eval == Access::Allowed),
        (
            "any-host",
            policies.scripts_from_any_host == Access::Allowed,
        ),
        (
            "unsafe-inline-style",
            policies.inline_style.contains(&Access::Allowed),
        ),
        ("several-policies", policies.count > 1),
    ];
    count_each("csp-sources", findings, tally);
}

/// Counts what was written, whether or not it is enforced.
fn count_text(policies: &Policies, directives_table: &str, tally: &mut Tally) {
    tally.among(EITHER);
    for (name, _) in policies.directives.iter() {
        tally.count(directives_table, name);
    }
    for key in &policies.faults.keys {
        tally.count("csp-mistakes", key);
    }
    for (word, meant) in &policies.faults.misspelt {
        tally.count("csp-misspelt", word).label("meant", meant);
    }
}

pub(super) fn spec(section: &str, anchor: &str) -> Spec {
    let url = format!("https://www.w3.org/TR/CSP3/#{anchor}");
    Spec::new(&format!("CSP 3 §{section}"), &url)
}

#[rustfmt::skip]
pub(super) fn tables() -> Vec<Table> {
    let parsing = || spec("2.2.1", "parse-serialized-policy");
    let lists = || spec("2.3.1", "framework-directive-source-list");
    let inline = || spec("6.7.3.2", "allow-all-inline");
    let report_only = || spec("3.2", "cspro-header");
    vec![
        Table::new("csp-directives", "Content-Security-Policy: directives").of(ENFORCED),
        Table::new("csp-inline", "Content-Security-Policy: injected inline scripts")
            .about("What all of a document's policies allow together. Each document is in one row.")
            .of(ENFORCED)
            .warning("unsafe-inline", "Nothing cancels 'unsafe-inline', so an injected script runs.", inline())
            .info("unrestricted", "No directive governs script elements, or none governs event handlers, so an injected script runs.", spec("6.8.3", "directive-fallback-list"))
            .info("unsafe-inline-cancelled", "A nonce, a hash, 'strict-dynamic' or another policy cancels 'unsafe-inline', so an injected script is blocked.", inline())
            .info("blocked", "An injected script is blocked.", inline()),
        Table::new("csp-sources", "Content-Security-Policy: what is trusted")
            .of(ENFORCED)
            .info("nonce", "Scripts are trusted by a nonce.", lists())
            .info("hash", "Scripts are trusted by their hashes.", lists())
            .info("strict-dynamic", "A trusted script may load others, and listed hosts are ignored.", spec("8.2", "strict-dynamic-usage"))
            .warning("unsafe-eval", "Scripts may run text as code.", spec("4.4.1", "can-compile-strings"))
            .warning("any-host", "A wildcard or a bare scheme lets scripts load from any host.", lists())
            .warning("unsafe-inline-style", "Nothing cancels 'unsafe-inline' for styles, so an injected style applies.", inline())
            .info("several-policies", "Every policy applies, so only what all of them allow can happen.", spec("8.1", "multiple-policies")),
        Table::new("csp-report-only", "Content-Security-Policy-Report-Only")
            .of(REPORTED)
            .info("alone", "No field enforces a policy, so nothing is blocked.", report_only())
            .info("beside-enforced", "One policy is tried out while another is enforced.", report_only())
            .warning("no-reporting", "A policy has neither report-to nor report-uri, so the server hears of no violation.", report_only())
            .mistake("ignored-directive", "A browser ignores sandbox and upgrade-insecure-requests in a report-only policy.", spec("6.3.2", "directive-sandbox")),
        Table::new("csp-report-only-directives", "Content-Security-Policy-Report-Only: directives").of(REPORTED),
        Table::new("csp-mistakes", "Content-Security-Policy: mistakes")
            .of(EITHER)
            .mistake("restricts-nothing", "The enforced field has no directive that restricts the document.", parsing())
            .mistake("repeated-directive", "A browser uses the first directive of a name, and ignores the rest.", parsing())
            .mistake("not-ascii", "A browser drops a directive with a character outside ASCII, such as a curly quote.", parsing())
            .mistake("source-as-directive", "A stray comma or semicolon cuts a source off from its directive, so it is ignored.", parsing())
            .mistake("missing-semicolon", "A directive's name stands among another's sources, where it is taken for a host.", parsing())
            .mistake("unknown-directive", "A browser ignores a directive that it does not know.", parsing())
            .warning("obsolete-directive", "Browsers have dropped the directive, or never shipped it.", spec("6", "csp-directives"))
            .mistake("unquoted-keyword", "A keyword, nonce or hash without single quotes is not taken as one.", lists())
            .mistake("invalid-source", "A quoted source is no keyword, nonce or hash, so a browser ignores it.", lists())
            .mistake("none-with-other-sources", "'none' means nothing beside other sources, which stay allowed.", lists()),
        Table::new("csp-misspelt", "Content-Security-Policy: misspelt directives and keywords")
            .of(EITHER)
            .top_origins()
            .every_row(Severity::Mistake, "A browser ignores the word, so the one meant has no effect.", parsing()),
    ]
}
