//! What the policies of one field allow together. Every policy applies (CSP 3 §8.1).

use headcount_runner::Field;

use super::policy::{Class, Directives, Faults, Policy};
use super::sources::Sources;
use crate::security::Audience;

const SCRIPT_ELEMENTS: &[&str] = &["script-src-elem", "script-src", "default-src"];
const SCRIPT_ATTRIBUTES: &[&str] = &["script-src-attr", "script-src", "default-src"];
const STYLE_ELEMENTS: &[&str] = &["style-src-elem", "style-src", "default-src"];
const STYLE_ATTRIBUTES: &[&str] = &["style-src-attr", "style-src", "default-src"];
const EVAL: &[&str] = &["script-src", "default-src"];

/// Whether something may happen, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// No directive governs it.
    #[default]
    Unrestricted,
    Allowed,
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

#[derive(Debug, Default)]
pub struct Policies {
    /// How many policies have a known directive.
    pub count: usize,
    pub directives: Directives,
    pub faults: Faults,
    pub has_unreported_policy: bool,
    /// In elements, and in attributes.
    pub inline_script: [Access; 2],
    pub inline_style: [Access; 2],
    pub eval: Access,
    pub scripts_from_any_host: Access,
    pub ancestors: Option<Audience>,
    /// What any list that governs scripts has.
    pub script_sources: Sources,
}

impl Policies {
    pub fn read(field: Field<'_>) -> Self {
        let mut all = Self::default();
        for text in field.raw().unwrap_or_default().split(|&byte| byte == b',') {
            let policy = Policy::read(text, &mut all.faults);
            if policy.directives.iter().next().is_some() {
                all.add(&policy);
            }
        }
        all
    }

    fn add(&mut self, policy: &Policy) {
        self.count += 1;
        self.directives.extend(policy.directives);
        self.has_unreported_policy |= !policy.directives.has_class(Class::Reporting);
        let ancestors = policy.list(&["frame-ancestors"]).map(framers);
        self.ancestors = self.ancestors.max(ancestors);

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
        for list in scripts.into_iter().flatten() {
            let seen = &mut self.script_sources;
            seen.has_unsafe_inline |= list.has_unsafe_inline;
            seen.has_strict_dynamic |= list.has_strict_dynamic;
            seen.has_nonce |= list.has_nonce;
            seen.has_hash |= list.has_hash;
        }
    }
}
