//! What the policies of one field allow together. Every policy applies (CSP 3 §8.1).

use super::directives::*;
use super::parser::{Parser, Policy, Sources, words};
use crate::origin::Audience;
use crate::prelude::*;

const SCRIPT_ELEMENTS: &[usize] = &[SCRIPT_SRC_ELEM, SCRIPT_SRC, DEFAULT_SRC];
const SCRIPT_ATTRIBUTES: &[usize] = &[SCRIPT_SRC_ATTR, SCRIPT_SRC, DEFAULT_SRC];
const STYLE_ELEMENTS: &[usize] = &[STYLE_SRC_ELEM, STYLE_SRC, DEFAULT_SRC];
const STYLE_ATTRIBUTES: &[usize] = &[STYLE_SRC_ATTR, STYLE_SRC, DEFAULT_SRC];
const EVAL: &[usize] = &[SCRIPT_SRC, DEFAULT_SRC];

/// Whether something may happen, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// No directive governs it.
    #[default]
    Unrestricted,
    /// Each directive that governs it allows it.
    Allowed,
    /// Some directive forbids it.
    Blocked,
}

impl Access {
    fn narrow(&mut self, list: Option<Sources>, allows: fn(Sources) -> bool) {
        *self = (*self).max(match list.map(allows) {
            None => Self::Unrestricted,
            Some(true) => Self::Allowed,
            Some(false) => Self::Blocked,
        });
    }
}

fn framers(list: Sources) -> Audience {
    match (list.has_any_host, list.has_location, list.has_self) {
        (true, ..) => Audience::Any,
        (_, true, _) => Audience::Listed,
        (.., true) => Audience::SameOrigin,
        _ => Audience::Nobody,
    }
}

/// What the policies of one field come to. Nonces make nearly every value different, but these are
/// few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Policies {
    /// Whether more than one policy has a known directive.
    pub are_several: bool,
    /// The directives that any policy has.
    pub directives: Directives,
    /// Whether a policy says nowhere to report violations.
    pub has_unreported_policy: bool,
    /// Injected scripts in elements, and in attributes.
    pub inline_script: [Access; 2],
    /// Injected styles in elements, and in attributes.
    pub inline_style: [Access; 2],
    /// Running text as code.
    pub eval: Access,
    /// Loading scripts from a host of the attacker's choice.
    pub scripts_from_any_host: Access,
    /// Loading scripts from `data:` URLs.
    pub scripts_from_data: Access,
    /// Who may frame the document, if a policy says.
    pub ancestors: Option<Audience>,
    /// Whether a list that governs scripts has `'unsafe-inline'`, even one that cancels it.
    pub has_unsafe_inline: bool,
    /// Whether such a list has `'strict-dynamic'`.
    pub has_strict_dynamic: bool,
    /// Whether such a list has a nonce.
    pub has_nonce: bool,
    /// Whether such a list has a hash.
    pub has_hash: bool,
}

impl Policies {
    /// Reads a field's combined value, and raises the faults in its text. It also gives each
    /// misspelt word, with what was meant.
    pub fn parse<'a>(
        value: &'a [u8],
        faults: &mut Faults,
    ) -> (Self, Vec<(&'a [u8], &'static str)>) {
        let (mut all, mut parser) = (Self::default(), Parser::new(faults));
        for text in split(value, b',') {
            let policy = parser.policy(text);
            if policy.directives != Directives::default() {
                all.add(&policy);
            }
        }
        (all, parser.misspelt)
    }

    /// The same as [`ancestors`](Self::ancestors), without parsing the other directives.
    pub fn ancestors_in(value: &[u8]) -> Option<Audience> {
        let of_directive = |text: &[u8]| {
            words(text)
                .next()
                .filter(|name| is_one_of(name, &["frame-ancestors"]))?;
            Parser::new(&mut Faults::default())
                .policy(text)
                .list(&[ANCESTORS])
        };
        let lists = split(value, b',').filter_map(|it| split(it, b';').find_map(of_directive));
        lists.map(framers).max()
    }

    /// Whether any directive restricts the document.
    pub fn restrict(&self) -> bool {
        self.directives.has_class(Class::SourceList)
            || self.directives.has_class(Class::Restriction)
    }

    fn add(&mut self, policy: &Policy) {
        self.are_several |= self.directives != Directives::default();
        self.directives.0 |= policy.directives.0;
        self.has_unreported_policy |= !policy.directives.has_class(Class::Reporting);
        self.ancestors = self.ancestors.max(policy.list(&[ANCESTORS]).map(framers));

        let styles = [STYLE_ELEMENTS, STYLE_ATTRIBUTES].map(|names| policy.list(names));
        for (access, list) in self.inline_style.iter_mut().zip(styles) {
            access.narrow(list, Sources::allows_inline_style);
        }
        // A sandbox without scripts is like an empty list.
        let for_scripts = |names| match policy.forbids_scripts {
            true => Some(Sources::default()),
            false => policy.list(names),
        };
        let scripts = [SCRIPT_ELEMENTS, SCRIPT_ATTRIBUTES].map(for_scripts);
        for (access, list) in self.inline_script.iter_mut().zip(scripts) {
            access.narrow(list, Sources::allows_inline_script);
        }
        self.eval
            .narrow(for_scripts(EVAL), |list| list.has_unsafe_eval);
        let allows_any_host = |list: Sources| list.has_any_host && !list.has_strict_dynamic;
        self.scripts_from_any_host
            .narrow(scripts[0], allows_any_host);
        let allows_data = |list: Sources| list.has_data && !list.has_strict_dynamic;
        self.scripts_from_data.narrow(scripts[0], allows_data);
        for list in scripts.into_iter().flatten() {
            self.has_unsafe_inline |= list.has_unsafe_inline;
            self.has_strict_dynamic |= list.has_strict_dynamic;
            self.has_nonce |= list.has_nonce;
            self.has_hash |= list.has_hash;
        }
    }
}

#[test]
fn the_first_sound_frame_ancestors_of_the_strictest_policy_applies() {
    for (value, expected) in [
        ("img-src frame-ancestors", None),
        (
            "sandbox; Frame-Ancestors *; frame-ancestors 'none'",
            Some(Audience::Any),
        ),
        (
            "frame-ancestors é; frame-ancestors 'self'",
            Some(Audience::SameOrigin),
        ),
        (
            "frame-ancestors a.example, frame-ancestors *",
            Some(Audience::Listed),
        ),
        ("frame-ancestors *a.example", Some(Audience::Nobody)),
    ] {
        let (policies, _) = Policies::parse(value.as_bytes(), &mut Faults::default());
        assert_eq!(policies.ancestors, expected, "{value}");
        assert_eq!(
            Policies::ancestors_in(value.as_bytes()),
            expected,
            "{value}"
        );
    }
}
