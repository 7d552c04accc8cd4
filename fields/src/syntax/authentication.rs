//! Challenges and their parameters (RFC 9110 §11).

use super::{Member, is_token, members, split_once, unquoted};
use crate::Parts;

/// Each comma-separated element, as the scheme that it starts, if any, and what is left.
fn elements(value: &[u8]) -> impl Iterator<Item = (Option<&[u8]>, &[u8])> {
    members(value).map(|member| match split_once(member.text(), b' ') {
        _ if member.is_spaced_parameter() => (None, member.text()),
        Some((scheme, rest)) => (Some(scheme), rest.trim_ascii()),
        None => (Some(member.text()), &b""[..]),
    })
}

/// The first piece that does not belong in a list of challenges.
pub fn fault_in_challenges(value: &[u8]) -> Option<&[u8]> {
    let mut has_scheme = false;
    elements(value).find_map(|(scheme, rest)| match scheme {
        None => (!has_scheme).then_some(rest),
        Some(scheme) if !is_token(scheme) => Some(scheme),
        Some(_) => {
            has_scheme = true;
            let is_valid = Member::new(rest).is_spaced_parameter() || is_token68(rest);
            (!is_valid).then_some(rest)
        }
    })
}

/// Empty text passes too, since a scheme may stand alone.
fn is_token68(text: &[u8]) -> bool {
    let padding = text.iter().rev().take_while(|&&byte| byte == b'=').count();
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~+/".contains(byte);
    text[..text.len() - padding].iter().all(is_allowed)
}

/// The schemes are members, and their parameters are parameters.
pub fn challenge_parts(value: &[u8], parts: &mut Parts<'_>) {
    for (scheme, rest) in elements(value) {
        if let Some(scheme) = scheme {
            parts.member(scheme, b"");
        }
        let parameter = Member::new(rest);
        if let (true, (name, Some(value))) = (parameter.is_spaced_parameter(), parameter.spaced()) {
            parts.parameter(name, &unquoted(value));
        }
    }
}
