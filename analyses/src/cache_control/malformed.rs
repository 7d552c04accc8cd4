//! Why a member is not what RFC 9111 §5.2 lets a sender write.

use headcount_runner::{Member, is_token};

use super::directives::Directive;

pub(super) fn cause(member: Member<'_>, directive: Option<Directive>) -> Option<&'static str> {
    if member.text().is_empty() {
        Some("empty-member")
    } else if member.is_malformed() {
        Some(syntax_error(member))
    } else {
        let takes_seconds = directive.is_some_and(Directive::takes_seconds);
        (takes_seconds && member.is_quoted()).then_some("quoted-lifetime")
    }
}

fn syntax_error(member: Member<'_>) -> &'static str {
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
        "semicolon-separator"
    } else if value.is_some_and(is_tidy_but_for_space) {
        "space-around-equals"
    } else if name.contains(&b':') && before_colon.is_some_and(|word| is_token(word.trim_ascii())) {
        "colon"
    } else if has(b" \t") {
        "space-separator"
    } else if text.contains(&b'"') {
        "stray-quote"
    } else if value.is_some_and(<[u8]>::is_empty) {
        "empty-argument"
    } else {
        "other"
    }
}
