//! Content-Security-Policy (CSP Level 3).

mod directives;
mod faults;
mod location;
mod parser;
mod policies;

pub use self::directives::{Class, Directives};
pub use self::faults::*;
use self::location::is_any_host;
use self::parser::words;
pub use self::policies::{Access, Policies};
use crate::origin::Audience;
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("content-security-policy")
    .with_members(parts)
    .checked_by(
        check,
        &joined::<{ IN_TEXT.len() + FINDINGS.len() }>(IN_TEXT, FINDINGS),
    );

findings! {
    Warning RESTRICTS_NOTHING = "content-security-policy/restricts-nothing", PARSING,
        "Content-Security-Policy that restricts nothing",
        "The enforced field has no directive that restricts the document.";
    Warning UNSAFE_INLINE = "content-security-policy/unsafe-inline", INLINE,
        "Content-Security-Policy that allows inline scripts",
        "Nothing cancels 'unsafe-inline', so an injected script runs.";
    Warning UNSAFE_EVAL = "content-security-policy/unsafe-eval", spec("CSP 3 §4.4.1", "https://www.w3.org/TR/CSP3/#can-compile-strings"),
        "Content-Security-Policy that allows eval",
        "Scripts may run text as code.";
    Warning ANY_HOST = "content-security-policy/any-host", SOURCE_LISTS,
        "Content-Security-Policy that allows scripts from any host",
        "A wildcard or a bare scheme lets scripts load from any host.";
    Warning DATA_SCRIPTS = "content-security-policy/data-scripts", spec("CSP 3 §6", "https://www.w3.org/TR/CSP3/#csp-directives"),
        "Content-Security-Policy that allows scripts from data: URLs",
        "A data: URL holds its own code, so an injected script element runs.";
    Warning UNSAFE_INLINE_STYLE = "content-security-policy/unsafe-inline-style", INLINE,
        "Content-Security-Policy that allows inline styles",
        "Nothing cancels 'unsafe-inline' for styles, so an injected style applies.";
    Warning FRAME_ANCESTORS_ANY = "content-security-policy/frame-ancestors-any", FRAME_ANCESTORS,
        "Content-Security-Policy that lets any site frame the document",
        "A wildcard or a bare scheme in frame-ancestors lets any site frame the document.";
    Info WILDCARD = "content-security-policy/wildcard", SOURCE_LISTS,
        "Content-Security-Policy with * as a source",
        "The directive lets its kind of resource load from any host.";
    Info HTTP_SOURCE = "content-security-policy/http-source", SOURCE_LISTS,
        "Content-Security-Policy with an http: source",
        "The directive lets a resource load without encryption, unless a browser blocks it as mixed content.";
    Info REPORT_URI_ALONE = "content-security-policy/report-uri-alone", spec("CSP 3 §6.5.1", "https://www.w3.org/TR/CSP3/#directive-report-uri"),
        "Content-Security-Policy with report-uri but not report-to",
        "Browsers still send reports there, but report-to is to replace it.";
}

impl Policies {
    /// What is wrong with what the policies allow, if they are enforced.
    pub fn weaknesses(&self) -> impl Iterator<Item = &'static Finding> + use<> {
        let all = [
            (!self.restrict(), RESTRICTS_NOTHING),
            (self.inline_script.contains(&Access::Allowed), UNSAFE_INLINE),
            (self.eval == Access::Allowed, UNSAFE_EVAL),
            (self.scripts_from_any_host == Access::Allowed, ANY_HOST),
            (self.scripts_from_data == Access::Allowed, DATA_SCRIPTS),
            (
                self.inline_style.contains(&Access::Allowed),
                UNSAFE_INLINE_STYLE,
            ),
            (self.ancestors == Some(Audience::Any), FRAME_ANCESTORS_ANY),
        ];
        all.into_iter()
            .filter_map(|(applies, finding)| applies.then_some(finding))
    }
}

/// Each directive's name, and the rest of it.
pub(super) fn directives_of(value: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let texts = split(value, b',').flat_map(|policy| split(policy, b';'));
    texts.map(<[u8]>::trim_ascii).filter_map(|text| {
        let (name, rest) = text.split_at(text.iter().take_while(|&&byte| byte > b' ').count());
        (!name.is_empty()).then(|| (name, rest.trim_ascii()))
    })
}

pub(super) fn parts(value: &[u8], parts: &mut Parts<'_>) {
    for (name, rest) in directives_of(value) {
        parts.member(name, rest);
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    let (policies, _) = Policies::parse(value, faults);
    for finding in policies.weaknesses() {
        faults.raise(finding, culprit(finding, value).unwrap_or(value));
    }
    for (name, rest) in directives_of(value) {
        if is_one_of(name, &["report-uri"]) {
            faults.raise_if(
                !policies.directives.has("report-to"),
                REPORT_URI_ALONE,
                name,
            );
            continue;
        }
        for source in words(rest) {
            faults.raise_if(source == b"*", WILDCARD, source);
            faults.raise_if(after_prefix(source, "http:").is_some(), HTTP_SOURCE, source);
        }
    }
}

/// The source that is to blame for a weakness, in its own directive or else in `default-src`.
fn culprit<'a>(finding: &Finding, value: &'a [u8]) -> Option<&'a [u8]> {
    let (directive, keyword) = [
        (UNSAFE_INLINE, "script-src", Some("'unsafe-inline'")),
        (UNSAFE_EVAL, "script-src", Some("'unsafe-eval'")),
        (DATA_SCRIPTS, "script-src", Some("data:")),
        (UNSAFE_INLINE_STYLE, "style-src", Some("'unsafe-inline'")),
        (ANY_HOST, "script-src", None),
        (FRAME_ANCESTORS_ANY, "frame-ancestors", None),
    ]
    .into_iter()
    .find_map(|(own, directive, keyword)| (own == finding).then_some((directive, keyword)))?;
    let is_culprit = |word: &&[u8]| {
        keyword.map_or_else(|| is_any_host(word), |keyword| is_one_of(word, &[keyword]))
    };
    [directive, "default-src"].into_iter().find_map(|wanted| {
        let lists = directives_of(value).filter(|(name, _)| after_prefix(name, wanted).is_some());
        lists.flat_map(|(_, rest)| words(rest)).find(is_culprit)
    })
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                "default-src 'none'; img-src self.example data:; trusted-types none;",
                &[],
            ),
            (
                "script-src 'nonce-YQ==' 'strict-dynamic' 'unsafe-inline' https: data:",
                &[],
            ),
            ("script-src *.a.example https://*.b.example:* wss:", &[]),
            ("img-src 'self'; IMG-SRC a", &[REPEATED_DIRECTIVE]),
            ("sandbox; img-src ‘self’", &[NOT_ASCII]),
            ("img-src 'self', https://a.example", &[SOURCE_AS_DIRECTIVE]),
            ("img-src 'self' script-src 'self'", &[MISSING_SEMICOLON]),
            ("sandbox; allow 'self'", &[UNKNOWN_DIRECTIVE]),
            ("script-src 'unsafe-inlne'", &[INVALID_SOURCE, MISSPELT]),
            ("sandbox; scirpt-src 'self'", &[MISSPELT]),
            (
                "sandbox; script-src: 'self'",
                &[INVALID_DIRECTIVE, MISSPELT],
            ),
            ("img-src a  b; IMG-SRC a b ", &[REDUNDANT_DIRECTIVE]),
            ("img-src 'none' *a.example", &[INVALID_SOURCE]),
            ("img-src \"self\"", &[UNQUOTED_KEYWORD]),
            ("img-src sandbox; object-src 'none' 'report-sample'", &[]),
            ("sandbox; reflected-xss block", &[OBSOLETE_DIRECTIVE]),
            ("img-src self", &[UNQUOTED_KEYWORD]),
            ("require-trusted-types-for 'script'", &[]),
            ("require-trusted-types-for script", &[UNQUOTED_KEYWORD]),
            ("img-src 'a.example'", &[INVALID_SOURCE]),
            ("img-src 'none' a.example", &[NONE_WITH_OTHER_SOURCES]),
            ("img-src 'none' 'a'", &[INVALID_SOURCE]),
            ("img-src nonce-server:8080", &[]),
            ("frame-ancestors 'SELF' a.example", &[]),
            ("frame-ancestors 'none' 'unsafe-inline'", &[NOT_AN_ANCESTOR]),
            ("frame-ancestors 'self' 'nonce-YQ=='", &[NOT_AN_ANCESTOR]),
            ("sandbox Allow-Forms allow-same-site-none-cookies", &[]),
            ("sandbox allow-script", &[MISSPELT]),
            (
                "sandbox allow-top-navigation-by-user-activaton",
                &[MISSPELT],
            ),
            ("sandbox allow-everything", &[UNKNOWN_SANDBOX_TOKEN]),
            ("sandbox img-src 'self'", &[MISSING_SEMICOLON]),
            (
                "upgrade-insecure-requests default-src 'self'",
                &[MISSING_SEMICOLON],
            ),
            ("trusted-types sandbox; report-to webrtc", &[]),
            ("", &[RESTRICTS_NOTHING]),
            (
                "default-src 'unsafe-inline'",
                &[UNSAFE_INLINE, UNSAFE_INLINE_STYLE],
            ),
            ("script-src 'unsafe-inline'\ndefault-src 'self'", &[]),
            ("script-src 'unsafe-eval'", &[UNSAFE_EVAL]),
            (
                "script-src *:*/; frame-ancestors https://*/",
                &[ANY_HOST, FRAME_ANCESTORS_ANY],
            ),
            ("script-src HTTPS://*:8443/a.js", &[ANY_HOST]),
            ("default-src 'self' DATA:", &[DATA_SCRIPTS]),
            ("default-src data:; script-src 'self'", &[]),
            ("img-src * http://a.example", &[WILDCARD, HTTP_SOURCE]),
            ("sandbox; report-uri http://a.example", &[REPORT_URI_ALONE]),
        ],
    );
    let marks = marked(
        &HEADER,
        "img-src data:; default-src 'self'; script-src DATA:",
    );
    assert_eq!(marks, ["DATA:"]);
    let parts = parts_of(&HEADER, "Script-Src  'self' a;;\nsandbox");
    assert_eq!(parts, ["script-src='self' a", "sandbox"]);
}
