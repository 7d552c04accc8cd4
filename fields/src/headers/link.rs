//! Link (RFC 8288 §3).

use crate::prelude::*;

pub(super) static HEADER: Header = Header::list("link")
    .with_members(parts)
    .checked_by(check, FINDINGS);

const PRELOAD: Reference = spec(
    "HTML, link type preload",
    "https://html.spec.whatwg.org/multipage/links.html#link-type-preload",
);

findings! {
    Mistake NO_BRACKETS = "link/no-brackets", rfc(8288, "3"),
        "Link whose URL is not between < and >",
        "A recipient skips the link.";
    Mistake BAD_URL = "link/bad-url", rfc(8288, "3.1"),
        "Link with an invalid URL",
        "A recipient cannot follow the link.";
    Warning UNESCAPED = "link/unescaped", rfc(3986, "2"),
        "Link with a character that needs percent-encoding",
        "A browser mends the URL, but a strict recipient skips the link.";
    Mistake BAD_PARAMETER = "link/bad-parameter", rfc(8288, "3"),
        "Link with a parameter that is malformed or lacks its semicolon",
        "A recipient may misread the parameter or skip the link.";
    Warning UNQUOTED = "link/unquoted", rfc(8288, "3"),
        "Link with a parameter whose value needs quotes",
        "Browsers read a value such as font/woff2 all the same, but a strict recipient skips the link.";
    Mistake NO_RELATION = "link/no-rel", rfc(8288, "3.3"),
        "Link without rel",
        "A recipient cannot tell what the link is for, and does nothing with it.";
    Mistake REPEATED_PARAMETER = "link/repeated-parameter", rfc(8288, "3.3"),
        "Link with rel, media, title or type twice",
        "A recipient ignores all but the first.";
    Warning SINGLE_QUOTES = "link/single-quotes", rfc(8288, "3"),
        "Link with a parameter in single quotes",
        "Only double quotes enclose a value, so these become part of it.";
    Mistake BAD_TYPE = "link/bad-type", rfc(8288, "3.4.1"),
        "Link whose type is not a media type",
        "A browser takes the type for one that it does not support, and does not preload the URL.";
    Mistake BAD_ENCODING = "link/bad-encoding", rfc(8187, "3.2.1"),
        "Link whose title* is not UTF-8'' and percent-encoded text",
        "A recipient cannot decode the parameter.";
    Warning REV = "link/rev", rfc(8288, "3.3"),
        "Link with the deprecated rev parameter",
        "Most recipients ignore it.";
    Warning PRELOAD_WITHOUT_AS = "link/preload-without-as", PRELOAD,
        "Link that preloads without as",
        "A browser does not preload the URL.";
    Warning FONT_WITHOUT_CORS = "link/font-without-crossorigin", PRELOAD,
        "Link that preloads a font without crossorigin",
        "Fonts are fetched with CORS, so a browser leaves the preloaded copy unused and fetches another.";
    Warning HINT_NOT_HTTP = "link/hint-not-http", PRELOAD,
        "Link that preloads or preconnects to a URL that is not http or https",
        "A browser has nothing to fetch early, so the hint does nothing.";
}

const HINTS: [&str; 5] = [
    "preload",
    "modulepreload",
    "prefetch",
    "preconnect",
    "dns-prefetch",
];

/// Each link as its URL, if that is in brackets, and the rest. A URL may hold commas and quotes.
fn links(value: &[u8]) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
    let mut pieces = Members::new(value, b',');
    // Once a bracket is left open, looking for the end of later ones would only waste time.
    let mut brackets_close = true;
    std::iter::from_fn(move || {
        let rest = pieces.rest()?;
        *rest = &rest[rest.iter().position(|byte| !b", \t".contains(byte))?..];
        let mut url = None;
        if let (true, [b'<', inside @ ..]) = (brackets_close, *rest) {
            match split_once(inside, b'>') {
                Some((inside, after)) => (url, *rest) = (Some(inside), after),
                None => brackets_close = false,
            }
        }
        Some((url, pieces.next()?.text()))
    })
}

fn check(value: &[u8], faults: &mut Faults) {
    for (url, rest) in links(value) {
        let (before, parameters) = parameterised(rest);
        match url {
            None => faults.raise(NO_BRACKETS, before.text()),
            Some(_) if !before.text().is_empty() => faults.raise(BAD_PARAMETER, before.text()),
            Some(url) => check_link(url, parameters, faults),
        }
    }
}

fn check_link<'a>(url: &[u8], parameters: impl Iterator<Item = Member<'a>>, faults: &mut Faults) {
    check_url(url, BAD_URL, UNESCAPED, faults);
    const ONCE: [&str; 5] = ["rel", "media", "title", "title*", "type"];
    let (mut once, mut destination, mut has_cors) = ([None; ONCE.len()], None, false);
    let mut is_garbled = false;
    for parameter in parameters {
        let (name, value) = parameter.spaced();
        let value = value.unwrap_or_default();
        is_garbled |= !check_parameter(parameter, faults);
        if let Some(at) = ONCE.iter().position(|once| is_one_of(name, &[once])) {
            faults.raise_if(once[at].is_some(), REPEATED_PARAMETER, name);
            once[at].get_or_insert(value);
        }
        destination = destination.or(is_one_of(name, &["as"]).then_some(value));
        has_cors |= is_one_of(name, &["crossorigin"]);
    }
    // What seems to be missing may be in the parameter that cannot be read.
    if is_garbled {
        return;
    }
    let Some(relations) = once[0]
        .map(unquoted)
        .filter(|relations| !relations.is_empty())
    else {
        return faults.raise(NO_RELATION, url);
    };
    let has = |names| {
        relations
            .split(u8::is_ascii_whitespace)
            .any(|name| is_one_of(name, names))
    };
    if has(&HINTS[..1]) {
        match destination.map(unquoted) {
            None => faults.raise(PRELOAD_WITHOUT_AS, url),
            Some(kind) => faults.raise_if(
                is_one_of(&kind, &["font"]) && !has_cors,
                FONT_WITHOUT_CORS,
                url,
            ),
        }
    }
    let is_other_scheme = scheme(url).is_some_and(|scheme| !is_one_of(scheme, &["http", "https"]));
    faults.raise_if(is_other_scheme && has(&HINTS), HINT_NOT_HTTP, url);
}

/// Returns whether the parameter can be read as one name and value.
fn check_parameter(parameter: Member<'_>, faults: &mut Faults) -> bool {
    let (name, value) = parameter.spaced();
    let mut is_readable = is_token(name);
    match value {
        None => {}
        Some(value) if is_one_of(name, &["title*"]) => {
            faults.raise_if(!is_extended_value(&unquoted(value)), BAD_ENCODING, value);
        }
        Some(value @ [b'\'', .., b'\'']) => faults.raise(SINGLE_QUOTES, value),
        Some(value) if !is_token(value) && !is_quoted(value) => {
            is_readable &= !value.is_empty() && every(value, |byte| byte > b' ' && byte != b'"');
            faults.raise_if(is_readable, UNQUOTED, parameter.text());
        }
        Some(value) if is_one_of(name, &["type"]) => {
            let is_type = is_parameterised_media_type(&unquoted(value));
            faults.raise_if(!is_type, BAD_TYPE, value);
        }
        Some(value) if is_one_of(name, &["anchor"]) => {
            check_url(&unquoted(value), BAD_URL, UNESCAPED, faults);
        }
        Some(_) => {}
    }
    faults.raise_if(!is_readable, BAD_PARAMETER, parameter.text());
    faults.raise_if(is_one_of(name, &["rev"]), REV, name);
    is_readable
}

/// The members are the URLs. `rel` has a value for each of its relation types.
fn parts(value: &[u8], parts: &mut Parts<'_>) {
    for (url, rest) in links(value) {
        let Some(url) = url else { continue };
        parts.entry(url);
        for (name, value) in parameterised(rest).1.map(Member::spaced) {
            let value = unquoted(value.unwrap_or_default());
            if is_one_of(name, &["rel"]) {
                let relations = value
                    .split(u8::is_ascii_whitespace)
                    .filter(|name| !name.is_empty());
                relations.for_each(|relation| parts.parameter(name, &lower(relation)));
            } else {
                parts.parameter(name, &value);
            }
        }
    }
}

#[test]
fn cases() {
    assert_cases(
        &HEADER,
        &[
            (
                r#"</a,b;c>; rel="next start"; title="x, <y>", <//a.example>;rel = preconnect;"#,
                &[],
            ),
            (
                r#"<>; rel=alternate; hreflang=en; hreflang=de; title*=UTF-8'de'n%c3%a4chstes"#,
                &[],
            ),
            (
                r#"</f>; rel=preload; as=font; type="font/woff2"; crossorigin"#,
                &[],
            ),
            ("", &[]),
            ("https://a.example/; rel=canonical", &[NO_BRACKETS]),
            ("</a; rel=next", &[NO_BRACKETS]),
            ("<https://>; rel=next", &[BAD_URL]),
            ("</a|b>; rel=next", &[UNESCAPED]),
            ("</a> rel=next", &[BAD_PARAMETER]),
            ("</a>; rel=preload as=style", &[BAD_PARAMETER]),
            ("</a>; rel=preload", &[PRELOAD_WITHOUT_AS]),
            ("</a>; rel=icon; type=image/png", &[UNQUOTED]),
            ("</a>", &[NO_RELATION]),
            ("</a>; rel=next; rel=last", &[REPEATED_PARAMETER]),
            ("</a>; rel='next'", &[SINGLE_QUOTES]),
            ("</a>; rel=icon; type=png", &[BAD_TYPE]),
            ("</a>; rel=next; title*=a", &[BAD_ENCODING]),
            ("</a>; rel=next; rev=prev", &[REV]),
            ("</f>; rel=preload; as=font", &[FONT_WITHOUT_CORS]),
            ("<data:,a>; rel=prefetch", &[HINT_NOT_HTTP]),
        ],
    );
    assert_eq!(marked(&HEADER, "</a>; rel=next\n/b; rel=last"), ["/b"]);
    assert_eq!(
        parts_of(&HEADER, r#"</A,b>; Rel="Next last"; nopush"#),
        ["@/A,b", ";rel=next", ";rel=last", ";nopush"]
    );
}
