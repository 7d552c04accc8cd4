use super::Security;
use crate::testing::{assert_keys, rows};

const MAIN: (&str, &str) = (":main", "true");
const HSTS: &str = "strict-transport-security";
const CSP: &str = "content-security-policy";
const REPORT_ONLY: &str = "content-security-policy-report-only";
const FRAME_OPTIONS: &str = "x-frame-options";
const OPENER: &str = "cross-origin-opener-policy";
const EMBEDDER: &str = "cross-origin-embedder-policy";

type Cases<'a> = &'a [(&'a str, &'a [&'a str])];

/// Checks each value of `field` on a main document that has `other` too.
#[track_caller]
fn check_with(other: (&str, &str), table: &str, field: &str, cases: Cases<'_>) {
    for (value, keys) in cases {
        assert_keys(&Security, table, &[MAIN, other, (field, value)], keys);
    }
}

#[track_caller]
fn check(table: &str, field: &str, cases: Cases<'_>) {
    check_with(("server", "a"), table, field, cases);
}

#[test]
fn present_is_not_effective() {
    let response = [
        MAIN,
        (HSTS, "max-age=0"),
        (CSP, "frame-ancestors 'self'"),
        (FRAME_OPTIONS, "DENY"),
        (REPORT_ONLY, "default-src 'none'"),
        (OPENER, "same-or…"),
    ];
    assert_keys(
        &Security,
        "present",
        &response,
        &[HSTS, CSP, FRAME_OPTIONS, REPORT_ONLY, OPENER],
    );
    assert_keys(&Security, "effective", &response, &[CSP]);
    let ineffective = rows(&Security, "ineffective", &response);
    let reasons = ineffective
        .iter()
        .map(|row| format!("{} {}", row.key, row.samples[0].value));
    assert_eq!(
        Vec::from_iter(reasons),
        [
            "strict-transport-security max-age-zero",
            "x-frame-options overridden"
        ]
    );
    for table in ["present", "hsts", "framing", "csp-directives"] {
        assert_keys(&Security, table, &response[1..], &[]);
    }
}

#[test]
fn hsts() {
    check(
        "hsts",
        HSTS,
        &[
            (r#"; Max-Age = "1";; x="a;b,\"""#, &["in-force"]),
            ("max-age=1\nmax-age=0", &["in-force", "repeated-field"]),
            ("preload\nmax-age=1", &["no-max-age", "repeated-field"]),
            ("max-age=0; includeSubDomains", &["max-age-zero"]),
            ("", &["no-max-age"]),
            ("max-age=-1", &["invalid-max-age"]),
            ("max-age", &["invalid-max-age"]),
            ("max-age=1; MAX-AGE=1", &["repeated-directive"]),
            ("max-age=1, includeSubDomains", &["comma"]),
            ("max-age=1 includeSubDomains", &["malformed"]),
            ("max-age=1; includeSubDomains=true", &["malformed"]),
            ("max-age=1…", &[]),
        ],
    );
    for (url, key) in [
        ("http://localhost/", "over-http"),
        ("https://192.0.2.1/", "ip-address"),
        ("https://[::2]/", "ip-address"),
    ] {
        check_with((":url", url), "hsts", HSTS, &[("max-age=1", &[key])]);
    }
    check(
        "hsts-directives",
        HSTS,
        &[
            (
                "max-age=31536000; includeSubDomains; preload",
                &["includesubdomains", "preload", "preload-ready"],
            ),
            (
                "max-age=31535999; includeSubDomains; preload",
                &["includesubdomains", "preload", "preload-under-a-year"],
            ),
            (
                "max-age=31536000; preload",
                &["preload", "preload-without-includesubdomains"],
            ),
            (
                "max-age=1; includeSubDomain; always",
                &["misspelt-directive", "unknown-directive"],
            ),
            ("max-age=1\nmax-age=1; preload", &[]),
        ],
    );
    check(
        "hsts-lifetime",
        HSTS,
        &[
            ("max-age=86399", &["under 1 day"]),
            ("max-age=31535999", &["180 to 364 days"]),
            ("max-age=31536000", &["1 year to under 2"]),
            ("max-age=99999999999999999999", &["2 years or more"]),
        ],
    );
}

#[test]
fn csp_inline_scripts() {
    check(
        "csp-inline",
        CSP,
        &[
            ("default-src 'UNSAFE-INLINE'", &["unsafe-inline"]),
            (
                "default-src 'unsafe-inline'; script-src 'self'",
                &["blocked"],
            ),
            (
                "script-src 'self'; script-src 'unsafe-inline'",
                &["blocked"],
            ),
            (
                "script-src 'self'; script-src-attr 'unsafe-inline'",
                &["unsafe-inline"],
            ),
            (
                "script-src 'unsafe-inline' 'nonce-YQ=='",
                &["unsafe-inline-cancelled"],
            ),
            (
                "script-src 'unsafe-inline' 'sha256-YQ'",
                &["unsafe-inline-cancelled"],
            ),
            (
                "script-src 'unsafe-inline' 'strict-dynamic'",
                &["unsafe-inline-cancelled"],
            ),
            ("script-src 'unsafe-inline' 'nonce-'", &["unsafe-inline"]),
            (
                "script-src 'unsafe-inline'; style-src 'nonce-a'",
                &["unsafe-inline"],
            ),
            (
                "script-src 'unsafe-inline'\ndefault-src 'self'",
                &["unsafe-inline-cancelled"],
            ),
            (
                "script-src 'unsafe-inline', img-src 'self'",
                &["unsafe-inline"],
            ),
            ("style-src 'unsafe-inline'", &["unrestricted"]),
            ("script-src-elem 'self'", &["unrestricted"]),
            ("script-src ‘self’", &["unrestricted"]),
            ("sandbox", &["blocked"]),
            ("sandbox allow-scripts", &["unrestricted"]),
        ],
    );
}

#[test]
fn csp_directives_and_sources() {
    check(
        "csp-directives",
        CSP,
        &[("IMG-src *;x;, report-uri /a", &["img-src", "report-uri"])],
    );
    check(
        "csp-sources",
        CSP,
        &[
            (
                "script-src 'nonce-a' 'sha384-a' 'strict-dynamic' https:",
                &["nonce", "hash", "strict-dynamic"],
            ),
            ("default-src * 'unsafe-eval'", &["any-host", "unsafe-eval"]),
            (
                "default-src * 'unsafe-eval', script-src a.example",
                &["several-policies"],
            ),
            ("script-src *.a.example; script-src-elem 'unsafe-eval'", &[]),
            (
                "style-src 'unsafe-inline' 'strict-dynamic'",
                &["unsafe-inline-style"],
            ),
            ("style-src 'unsafe-inline' 'nonce-a'", &[]),
            ("script-src *:*/; frame-ancestors https://*/", &["any-host"]),
            ("default-src 'self' data:", &["data-scripts"]),
            ("script-src data: 'strict-dynamic'", &["strict-dynamic"]),
        ],
    );
}

#[test]
fn csp_mistakes() {
    check(
        "csp-mistakes",
        CSP,
        &[
            (
                "default-src 'none'; img-src self.example data:; trusted-types none;",
                &[],
            ),
            ("report-uri /a", &["restricts-nothing"]),
            ("", &["restricts-nothing"]),
            ("img-src *; IMG-SRC a", &["repeated-directive"]),
            ("img-src *; IMG-SRC *", &["redundant-directive"]),
            ("sandbox; a:", &["invalid-directive"]),
            ("sandbox; img-src ‘self’", &["not-ascii"]),
            (
                "img-src 'self', https://a.example/secret",
                &["source-as-directive"],
            ),
            ("img-src 'self' script-src 'self'", &["missing-semicolon"]),
            ("sandbox; allow 'self'", &["unknown-directive"]),
            ("sandbox; reflected-xss block", &["obsolete-directive"]),
            ("img-src self", &["unquoted-keyword"]),
            ("script-src nonce-abc", &["unquoted-keyword"]),
            ("img-src 'a.example'", &["invalid-source"]),
            ("img-src 'none' a.example", &["none-with-other-sources"]),
        ],
    );
    check(
        "csp-misspelt",
        REPORT_ONLY,
        &[
            (
                "Defualt-src *; script-src 'unsafe-inlne'",
                &["defualt-src", "'unsafe-inlne'"],
            ),
            ("img-src: *; 'nonce-abc'; https://a.example/", &["img-src:"]),
            (
                &format!("{}img-scr; font-scr", "x;".repeat(99)),
                &["img-scr"],
            ),
        ],
    );
}

#[test]
fn csp_report_only() {
    check(
        "csp-report-only",
        REPORT_ONLY,
        &[
            ("img-src *; report-to a", &["alone"]),
            (
                "sandbox; report-uri /a, img-src *",
                &["alone", "no-reporting", "ignored-directive"],
            ),
        ],
    );
    check_with(
        (CSP, "sandbox"),
        "csp-report-only",
        REPORT_ONLY,
        &[("img-src *; report-to a", &["beside-enforced"])],
    );
    check(
        "csp-inline",
        REPORT_ONLY,
        &[("script-src 'unsafe-inline'", &[])],
    );
}

#[test]
fn framing() {
    check(
        FRAME_OPTIONS,
        FRAME_OPTIONS,
        &[
            ("Deny", &["deny"]),
            ("SAMEORIGIN\nsameorigin", &["sameorigin", "repeated"]),
            ("SAMEORIGIN, DENY", &["conflicting"]),
            ("SAMEORIGIN,", &["conflicting"]),
            ("ALLOWALL, x", &["conflicting"]),
            ("ALLOWALL", &["allowall"]),
            ("ALLOW-FROM https://a.example/", &["allow-from"]),
            ("x, y", &["invalid"]),
            ("", &["invalid"]),
        ],
    );
    check_with(
        (FRAME_OPTIONS, "SAMEORIGIN"),
        FRAME_OPTIONS,
        CSP,
        &[
            ("default-src 'none'", &["sameorigin"]),
            ("frame-ancestors 'self'", &["sameorigin", "overridden"]),
            (
                "frame-ancestors *",
                &["sameorigin", "overridden", "overridden-by-looser"],
            ),
            (
                "frame-ancestors 'none'",
                &["sameorigin", "overridden", "overridden-by-stricter"],
            ),
        ],
    );
    check_with(
        (FRAME_OPTIONS, "DENY"),
        "framing",
        CSP,
        &[
            ("img-src *", &["x-frame-options-deny"]),
            ("frame-ancestors", &["frame-ancestors-none"]),
            (
                "frame-ancestors *, frame-ancestors 'self'",
                &["frame-ancestors-self"],
            ),
            (
                "frame-ancestors 'self' *.a.example",
                &["frame-ancestors-listed"],
            ),
            ("frame-ancestors https:", &["frame-ancestors-any"]),
            (
                "script-src *:*/; frame-ancestors https://*/",
                &["frame-ancestors-any"],
            ),
            ("img-src…", &[]),
        ],
    );
    check_with(
        (REPORT_ONLY, "frame-ancestors 'none'"),
        "framing",
        FRAME_OPTIONS,
        &[
            ("sameorigin", &["x-frame-options-sameorigin"]),
            ("sameorigin, x", &["x-frame-options-deny"]),
            ("allow-from x", &["unprotected"]),
        ],
    );
}

#[test]
fn nosniff() {
    let field = "x-content-type-options";
    check(
        field,
        field,
        &[
            ("NoSniff", &["nosniff"]),
            ("nosniff, x", &["nosniff", "repeated"]),
            ("x, nosniff", &["invalid", "repeated"]),
            (",nosniff", &["invalid"]),
            ("nosniff;", &["invalid"]),
        ],
    );
}

#[test]
fn referrer_policy() {
    let field = "referrer-policy";
    check(
        field,
        field,
        &[
            ("Unsafe-URL", &["unsafe-url"]),
            ("no-referrer\nstrict-origin, newer,", &["strict-origin"]),
            ("never", &["unknown"]),
            ("origin; same-origin", &["malformed"]),
            ("", &["empty"]),
        ],
    );
}

#[test]
fn permissions_policy() {
    let field = "permissions-policy";
    check(
        field,
        field,
        &[
            (
                r#"camera=(), usb=*, midi=(self "https://a.example")"#,
                &["valid"],
            ),
            ("camera 'none'; usb *", &["feature-policy-syntax"]),
            ("camera=('self')", &["invalid"]),
            ("camera=(); usb=()", &["invalid"]),
            ("", &["empty"]),
            ("camera=(https://a.example)", &["valid", "unquoted-origin"]),
            (r#"camera=("self")"#, &["valid", "quoted-keyword"]),
            ("camera=none", &["valid", "ignored-item"]),
        ],
    );
    for (value, allowlist) in [
        ("a=()", "()"),
        ("a=self", "self"),
        (r#"a=(self "https://a.example")"#, "listed origins"),
        ("a=(self *)", "*"),
        (r#"a=("*")"#, "*"),
    ] {
        let rows = rows(
            &Security,
            "permissions-policy-features",
            &[MAIN, (field, value)],
        );
        assert_eq!(rows[0].samples[0].value.to_string(), allowlist);
    }
}

#[test]
fn isolation() {
    check(
        "coop",
        OPENER,
        &[
            (r#"same-origin; report-to="a,b""#, &["same-origin"]),
            ("unsafe-none", &["unsafe-none"]),
            ("Same-Origin", &["unknown"]),
            (r#""same-origin""#, &["unknown"]),
            ("same-origin\nsame-origin", &["repeated"]),
            ("same-origin;", &["invalid"]),
        ],
    );
    check(
        "coep",
        EMBEDDER,
        &[
            ("require-corp", &["require-corp"]),
            ("same-origin", &["unknown"]),
        ],
    );
    check_with(
        (EMBEDDER, "credentialless"),
        "coop",
        OPENER,
        &[
            ("same-origin", &["same-origin", "cross-origin-isolated"]),
            ("same-origin-allow-popups", &["same-origin-allow-popups"]),
        ],
    );
    for (url, key) in [
        ("http://a.example/", "over-http"),
        ("http://a.localhost/", "same-origin"),
    ] {
        check_with((":url", url), "coop", OPENER, &[("same-origin", &[key])]);
    }
}

#[test]
fn corp_and_cors_on_any_response() {
    const ORIGIN: &str = "access-control-allow-origin";
    const CREDENTIALS: &str = "access-control-allow-credentials";
    for (value, key) in [
        ("same-site", "same-site"),
        ("Same-Site", "invalid"),
        ("same-site\nsame-site", "repeated"),
    ] {
        assert_keys(
            &Security,
            "corp",
            &[("cross-origin-resource-policy", value)],
            &[key],
        );
    }
    for (value, key) in [
        ("*", "wildcard"),
        ("null", "null"),
        ("", "empty"),
        ("https://a.example:8443", "origin"),
        ("http://[::1]", "origin"),
        ("*\n*", "several-origins"),
        ("https://a.example https://b.example", "several-origins"),
        ("https://a.example/", "not-an-origin"),
        ("https://a.example:443", "not-an-origin"),
        ("https://*.a.example", "not-an-origin"),
        ("https://A.example", "not-an-origin"),
        ("a.example", "not-an-origin"),
    ] {
        assert_keys(&Security, "cors", &[(ORIGIN, value)], &[key]);
    }
    for (origin, credentials, keys) in [
        ("*", "true", ["wildcard", "wildcard-with-credentials"]),
        ("null", "true", ["null", "null-with-credentials"]),
        ("http://a", "true", ["origin", "origin-with-credentials"]),
        ("*", "false", ["wildcard", "credentials-false"]),
        ("*", "True", ["wildcard", "credentials-invalid"]),
    ] {
        assert_keys(
            &Security,
            "cors",
            &[(ORIGIN, origin), (CREDENTIALS, credentials)],
            &keys,
        );
    }
    assert_keys(
        &Security,
        "cors",
        &[(CREDENTIALS, "true")],
        &["credentials-without-origin"],
    );
}
