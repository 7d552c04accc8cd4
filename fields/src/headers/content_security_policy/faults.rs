//! What can be wrong with a policy.

use crate::prelude::*;

/// How a policy is parsed.
pub const PARSING: Reference = spec(
    "CSP 3 §2.2.1",
    "https://www.w3.org/TR/CSP3/#parse-serialized-policy",
);
/// The grammar of a source list.
pub const SOURCE_LISTS: Reference = spec(
    "CSP 3 §2.3.1",
    "https://www.w3.org/TR/CSP3/#framework-directive-source-list",
);
/// When a source list allows inline scripts and styles.
pub const INLINE: Reference = spec(
    "CSP 3 §6.7.3.2",
    "https://www.w3.org/TR/CSP3/#allow-all-inline",
);
/// The `frame-ancestors` directive.
pub const FRAME_ANCESTORS: Reference = spec(
    "CSP 3 §6.4.2",
    "https://www.w3.org/TR/CSP3/#directive-frame-ancestors",
);

/// The `sandbox` directive.
pub const SANDBOX: Reference = spec(
    "CSP 3 §6.3.2",
    "https://www.w3.org/TR/CSP3/#directive-sandbox",
);

/// The faults in a policy's text, which a report-only policy can have too.
pub(crate) const IN_TEXT: &[&Finding] = FINDINGS;

findings! {
    Mistake REPEATED_DIRECTIVE = "content-security-policy/repeated-directive", PARSING,
        "Content-Security-Policy with a directive twice",
        "A browser uses the first directive of a name, and ignores the rest.";
    Warning REDUNDANT_DIRECTIVE = "content-security-policy/redundant-directive", PARSING,
        "Content-Security-Policy with a directive twice, word for word",
        "A browser ignores the repeat, which changes nothing.";
    Mistake NOT_ASCII = "content-security-policy/not-ascii", PARSING,
        "Content-Security-Policy with a character outside ASCII",
        "A browser drops a directive with a character outside ASCII, such as a curly quote.";
    Mistake SOURCE_AS_DIRECTIVE = "content-security-policy/source-as-directive", PARSING,
        "Content-Security-Policy with a source outside any directive",
        "A stray comma or semicolon cuts a source off from its directive, so it is ignored.";
    Mistake MISSING_SEMICOLON = "content-security-policy/missing-semicolon", PARSING,
        "Content-Security-Policy without a semicolon between directives",
        "A directive's name stands in another's value, so the directive has no effect.";
    Mistake INVALID_DIRECTIVE = "content-security-policy/invalid-directive", PARSING,
        "Content-Security-Policy with an invalid directive name",
        "A name has only letters, digits and hyphens, so a browser ignores the directive.";
    Warning UNKNOWN_DIRECTIVE = "content-security-policy/unknown-directive", PARSING,
        "Content-Security-Policy with an unknown directive",
        "A browser ignores a directive that it does not know.";
    Warning MISSPELT = "content-security-policy/misspelt", PARSING,
        "Content-Security-Policy with a misspelt word",
        "A browser ignores the word, so the one meant has no effect.";
    Warning OBSOLETE_DIRECTIVE = "content-security-policy/obsolete-directive", spec("CSP 3 §6", "https://www.w3.org/TR/CSP3/#csp-directives"),
        "Content-Security-Policy with an obsolete directive",
        "Browsers have dropped the directive, or never shipped it.";
    Mistake UNQUOTED_KEYWORD = "content-security-policy/unquoted-keyword", SOURCE_LISTS,
        "Content-Security-Policy with a keyword that lacks its quotes",
        "A keyword, nonce or hash without single quotes is not taken as one.";
    Mistake INVALID_SOURCE = "content-security-policy/invalid-source", SOURCE_LISTS,
        "Content-Security-Policy with an invalid source",
        "The source is no scheme, host, keyword, nonce or hash, so a browser ignores it.";
    Mistake NOT_AN_ANCESTOR = "content-security-policy/not-an-ancestor", FRAME_ANCESTORS,
        "Content-Security-Policy with a keyword, nonce or hash in frame-ancestors",
        "The directive takes only hosts, schemes, 'self' and 'none', so a browser ignores this source.";
    Warning UNKNOWN_SANDBOX_TOKEN = "content-security-policy/unknown-sandbox-token", SANDBOX,
        "Content-Security-Policy with an unknown token in sandbox",
        "A browser ignores the token, so it lifts no restriction.";
    Mistake NONE_WITH_OTHER_SOURCES = "content-security-policy/none-with-other-sources", SOURCE_LISTS,
        "Content-Security-Policy with 'none' beside other sources",
        "'none' means nothing beside other sources, which stay allowed.";
}
