//! Cache-Control (RFC 9111 §5.2).

pub mod combinations;
mod directives;

pub use self::directives::{Class, Directive, Directives, LARGEST_LIFETIME};
use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("cache-control")
    .structured(StructuredType::Dictionary)
    .with_members(parts)
    .checked_by(
        check,
        &joined::<{ FINDINGS.len() + combinations::ALL.len() }>(FINDINGS, combinations::ALL),
    );

const GRAMMAR: Reference = rfc(9111, "5.2");
const EXTENSIONS: Reference = rfc(9111, "5.2.3");
const LIFETIME: Reference = rfc(9111, "4.2.1");

findings! {
    Mistake SEMICOLON_SEPARATOR = "cache-control/semicolon-separator", GRAMMAR,
        "Cache-Control with a semicolon between directives",
        "Only a comma separates directives, so a cache may ignore those on both sides of a semicolon.";
    Mistake SPACE_SEPARATOR = "cache-control/space-separator", GRAMMAR,
        "Cache-Control with only a space between directives",
        "Only a comma separates directives, so a cache may ignore those on both sides of a space.";
    Mistake SPACE_AROUND_EQUALS = "cache-control/space-around-equals", GRAMMAR,
        "Cache-Control with a space around =",
        "No space is allowed around =, so a cache may ignore the directive.";
    Mistake COLON = "cache-control/colon", GRAMMAR,
        "Cache-Control with a colon in a directive",
        "A colon stands where = or nothing belongs, so a cache does not recognise the directive.";
    Mistake STRAY_QUOTE = "cache-control/stray-quote", GRAMMAR,
        "Cache-Control with a stray quote",
        "A quote that is not around a whole argument can hide this and later directives from a cache.";
    Mistake EMPTY_ARGUMENT = "cache-control/empty-argument", GRAMMAR,
        "Cache-Control with nothing after =",
        "Nothing follows =, so a cache may ignore the directive or take the response as stale.";
    Mistake MALFORMED = "cache-control/malformed", GRAMMAR,
        "Cache-Control with a member that is no directive",
        "The member is not a name with an optional argument, so a cache may ignore it.";
    Warning EMPTY_MEMBER = "cache-control/empty-member", rfc(9110, "5.6.1"),
        "Cache-Control with a stray comma",
        "A cache skips an empty member, but a sender must not write one.";
    Warning QUOTED_LIFETIME = "cache-control/quoted-lifetime", rfc(9111, "5.2.2.1"),
        "Cache-Control with a lifetime in quotes",
        "A sender must not quote a lifetime, and some caches ignore one that is quoted.";
    Warning UNEXPECTED_ARGUMENT = "cache-control/unexpected-argument", GRAMMAR,
        "Cache-Control with an argument on a directive that takes none",
        "A cache either applies the directive whatever the argument says, or does not recognise it.";
    Warning MISSPELT_DIRECTIVE = "cache-control/misspelt-directive", EXTENSIONS,
        "Cache-Control with a misspelt directive",
        "A cache ignores a directive that it does not know, so the one meant has no effect.";
    Info UNKNOWN_DIRECTIVE = "cache-control/unknown-directive", EXTENSIONS,
        "Cache-Control with an unknown directive",
        "A cache ignores a directive that it does not know.";
    Warning REQUEST_DIRECTIVE = "cache-control/request-directive", rfc(9111, "5.2.1"),
        "Cache-Control with a request directive in a response",
        "This directive means something only in a request, so a cache ignores it here.";
    Warning INFORMAL_DIRECTIVE = "cache-control/informal-directive", EXTENSIONS,
        "Cache-Control with pre-check or post-check",
        "Only Internet Explorer knew this directive, and other caches ignore it.";
    Info REPEATED_DIRECTIVE = "cache-control/repeated-directive", GRAMMAR,
        "Cache-Control with a directive twice",
        "A cache acts on the directive once, so the repeat adds nothing.";
    Info CAPITALS = "cache-control/capitals", GRAMMAR,
        "Cache-Control with capitals in a directive",
        "A cache must read a directive in any case, though a few compare it in lower case only.";
    Warning LIFETIME_OVERFLOW = "cache-control/lifetime-overflow", rfc(9111, "1.2.2"),
        "Cache-Control with a lifetime above 2^31 seconds",
        "A cache may take any lifetime above 2^31 seconds as 2^31, some 68 years.";
    Mistake DECIMAL_LIFETIME = "cache-control/decimal-lifetime", LIFETIME,
        "Cache-Control with a fraction in a lifetime",
        "A lifetime must be a whole number, so a cache may take the response as stale.";
    Mistake NEGATIVE_LIFETIME = "cache-control/negative-lifetime", LIFETIME,
        "Cache-Control with a negative lifetime",
        "A lifetime cannot be negative, so a cache may take the response as stale.";
    Mistake INVALID_LIFETIME = "cache-control/invalid-lifetime", LIFETIME,
        "Cache-Control with a lifetime that is not a number",
        "The lifetime is invalid, so a cache may take the response as stale.";
    Warning DIFFERING_LIFETIMES = "cache-control/differing-lifetimes", LIFETIME,
        "Cache-Control with two different lifetimes",
        "Given different lifetimes, a cache uses the first or takes the response as stale.";
    Mistake INVALID_STALE_PERIOD = "cache-control/invalid-stale-period", rfc(5861, "3"),
        "Cache-Control with stale-while-revalidate or stale-if-error but no number",
        "The directive needs a whole number of seconds, so a cache may ignore it.";
}

/// The known directive that an unknown name, in lower case, is probably a misspelling of.
pub fn meant_by(name: &[u8]) -> Option<&'static str> {
    meant(name, Directive::ALL.map(Directive::name))
}

fn parts(value: &[u8], parts: &mut Parts<'_>) {
    // A semicolon begins no parameter here, so `public; max-age=60` has no directive.
    for member in members(value) {
        match is_token(member.raw_name()) {
            true => parts.member(member.raw_name(), &member.value().unwrap_or_default()),
            false => parts.entry(&lower(member.raw_name())),
        }
    }
}

fn check(value: &[u8], faults: &mut Faults) {
    if value.is_empty() {
        return;
    }
    let directives = Directives::parse(value);
    let mut seen = 0;
    for member in Members::new(value, b',') {
        let text = member.text();
        if text.is_empty() {
            faults.raise(EMPTY_MEMBER, text);
        } else if member.is_malformed() {
            faults.raise(syntax_error(member), text);
        }
        if let Some(directive) = Directive::of(member) {
            check_directive(directive, member, faults);
            if seen & directive.bit() != 0 {
                match directive {
                    _ if member.is_malformed() => {}
                    Directive::MaxAge | Directive::SMaxage
                        if directives.has_differing_lifetimes() =>
                    {
                        faults.raise(DIFFERING_LIFETIMES, text);
                    }
                    _ => faults.raise(REPEATED_DIRECTIVE, text),
                }
            }
            seen |= directive.bit();
        } else if let Some(name) = member.name() {
            let finding = meant_by(&name).map_or(UNKNOWN_DIRECTIVE, |_| MISSPELT_DIRECTIVE);
            faults.raise(finding, member.raw_name());
        }
    }
    combinations::check(&directives, value, faults);
}

fn check_directive(directive: Directive, member: Member<'_>, faults: &mut Faults) {
    use Directive::*;
    let (name, text) = (member.raw_name(), member.text());
    faults.raise_if(name != directive.name().as_bytes(), CAPITALS, name);
    faults.raise_if(
        directive.takes_seconds() && member.is_quoted(),
        QUOTED_LIFETIME,
        text,
    );
    match (directive.class(), directive) {
        (Class::Request, _) => faults.raise(REQUEST_DIRECTIVE, text),
        (Class::Informal, _) => faults.raise(INFORMAL_DIRECTIVE, text),
        // Its syntax is its finding, and what its argument would be is unknown.
        _ if member.is_malformed() => {}
        (_, MaxAge | SMaxage) => {
            if let Some(finding) = lifetime_fault(member) {
                faults.raise(finding, text);
            }
        }
        (_, NoCache | Private) => {}
        (_, StaleWhileRevalidate | StaleIfError) => {
            faults.raise_if(member.number().is_none(), INVALID_STALE_PERIOD, text);
        }
        _ => faults.raise_if(member.raw_value().is_some(), UNEXPECTED_ARGUMENT, text),
    }
}

fn lifetime_fault(member: Member<'_>) -> Option<&'static Finding> {
    if let Some(seconds) = member.number() {
        return (seconds > LARGEST_LIFETIME).then_some(LIFETIME_OVERFLOW);
    }
    let value = member.value().unwrap_or_default();
    let unsigned = value.strip_prefix(b"-").unwrap_or(&value);
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let is_number = parts.all(|part| digits(part).is_some());
    Some(match (is_number, unsigned.len() < value.len()) {
        (false, _) => INVALID_LIFETIME,
        (true, true) => NEGATIVE_LIFETIME,
        (true, false) => DECIMAL_LIFETIME,
    })
}

fn syntax_error(member: Member<'_>) -> &'static Finding {
    let text = member.text();
    // What is inside a quoted string separates nothing.
    let unquoted = || text.split(|&byte| byte == b'"').step_by(2).flatten();
    let has = |wanted: &[u8]| unquoted().any(|byte| wanted.contains(byte));
    let value = member.raw_value();
    let name = &text[..text.len() - value.map_or(0, |value| value.len() + 1)];
    let is_tidy_but_for_space = |value: &[u8]| {
        let closed_up = [name.trim_ascii(), b"=", value.trim_ascii()].concat();
        !Member::new(&closed_up).is_malformed()
    };
    let before_colon = name.split(|&byte| byte == b':').next();
    if has(b";") {
        SEMICOLON_SEPARATOR
    } else if value.is_some_and(is_tidy_but_for_space) {
        SPACE_AROUND_EQUALS
    } else if name.contains(&b':') && before_colon.is_some_and(|word| is_token(word.trim_ascii())) {
        COLON
    } else if has(b" \t") {
        SPACE_SEPARATOR
    } else if text.contains(&b'"') {
        STRAY_QUOTE
    } else if value.is_some_and(<[u8]>::is_empty) {
        EMPTY_ARGUMENT
    } else {
        MALFORMED
    }
}

#[test]
fn cases() {
    use combinations::*;
    assert_cases(
        &HEADER,
        &[
            ("", &[]),
            (r#"max-age=2147483648, no-cache="a; b c", private=d"#, &[]),
            ("public; max-age=60", &[SEMICOLON_SEPARATOR]),
            ("private no-store", &[SPACE_SEPARATOR]),
            ("max-age = 60", &[SPACE_AROUND_EQUALS]),
            ("max-age: 60", &[COLON]),
            (r#""no-cache""#, &[STRAY_QUOTE]),
            ("max-age=", &[EMPTY_ARGUMENT]),
            ("max-age=1; public", &[SEMICOLON_SEPARATOR]),
            ("max-age=1, max-age=1; public", &[SEMICOLON_SEPARATOR]),
            ("max-age=1 public", &[SPACE_SEPARATOR]),
            ("s-maxage= 1", &[SPACE_AROUND_EQUALS]),
            ("max-age=1\"", &[STRAY_QUOTE]),
            ("{max-age}", &[MALFORMED]),
            ("public,", &[EMPTY_MEMBER]),
            (r#"max-age="60""#, &[QUOTED_LIFETIME]),
            ("no-store=false", &[UNEXPECTED_ARGUMENT]),
            ("maxage=1, mine", &[MISSPELT_DIRECTIVE, UNKNOWN_DIRECTIVE]),
            ("max-stale", &[REQUEST_DIRECTIVE]),
            ("pre-check=0, post-check=0", &[INFORMAL_DIRECTIVE]),
            ("max-age=60\nMax-Age=060", &[REPEATED_DIRECTIVE, CAPITALS]),
            ("max-age=1, max-age=2", &[DIFFERING_LIFETIMES]),
            ("s-maxage=2147483649", &[LIFETIME_OVERFLOW]),
            ("max-age=1.5", &[DECIMAL_LIFETIME]),
            ("max-age=-1", &[NEGATIVE_LIFETIME]),
            ("max-age=60s", &[INVALID_LIFETIME]),
            ("stale-while-revalidate", &[INVALID_STALE_PERIOD]),
            ("max-age=1, no-store", &[LIFETIME_WITH_NO_STORE]),
            ("s-maxage=1, no-cache", &[LIFETIME_WITH_NO_CACHE]),
            ("public, private", &[PUBLIC_WITH_PRIVATE]),
            ("public, no-store", &[PUBLIC_WITH_NO_STORE]),
            ("max-age=3600, must-understand, no-store", &[]),
            ("must-understand", &[MUST_UNDERSTAND_ALONE]),
            (
                "must-revalidate, stale-while-revalidate=1",
                &[MUST_REVALIDATE_WITH_SWR],
            ),
            (
                "must-revalidate, stale-if-error=1",
                &[MUST_REVALIDATE_WITH_SIE],
            ),
            (
                "s-maxage=60, stale-while-revalidate=600",
                &[S_MAXAGE_WITH_SWR],
            ),
            ("s-maxage=60, stale-if-error=600", &[S_MAXAGE_WITH_SIE]),
            (
                "proxy-revalidate, stale-if-error=1",
                &[PROXY_REVALIDATE_WITH_STALE],
            ),
            ("no-cache, stale-if-error=1", &[NO_CACHE_WITH_REUSE]),
            ("no-store, immutable", &[NO_STORE_WITH_REUSE]),
            ("max-age=0, no-store", &[ZERO_WITH_NO_STORE]),
            ("max-age=0, no-cache", &[ZERO_WITH_NO_CACHE]),
            ("public, max-age=1, immutable", &[PUBLIC_WITH_LIFETIME]),
            ("public, no-cache", &[PUBLIC_WITH_NO_CACHE]),
            (
                "must-revalidate, no-store",
                &[MUST_REVALIDATE_WITH_NO_STORE],
            ),
            (
                "must-revalidate, no-cache",
                &[MUST_REVALIDATE_WITH_NO_CACHE],
            ),
            ("private, no-store", &[RESTRICTION_WITH_NO_STORE]),
        ],
    );
    assert_eq!(marked(&HEADER, "private\nmax-age=-1"), ["max-age=-1"]);
    assert_eq!(
        parts_of(&HEADER, r#"Max-Age="1", public, a; b=c"#),
        ["max-age=1", "public", "@a; b"]
    );
}
