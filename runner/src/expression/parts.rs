//! `F.name`, `members(F)` and `params(F)`, by each header's own grammar.

use std::collections::BTreeSet;

use headcount_fields::{Form, Header, Part, Role};
use headcount_store::Cell;

use super::evaluated::whole_value;
use super::{Dimension, Evaluated};
use crate::Error;
use crate::data::{Frame, Projection};

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub header: String,
    pub pick: Pick,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pick {
    /// The values of the parts with this name.
    Named(String),
    Members,
    /// The members, or the whole value where it has none or was cut short.
    MembersOrValue,
    Parameters,
}

/// The grammar of a header that has parts. One that is not known is read as a list.
fn grammar(name: &str) -> Option<&'static Header> {
    match Header::named(name.as_bytes()) {
        _ if name.starts_with(':') => None,
        Some(header) if header.has_parts() => Some(header),
        Some(header) if header.form != Form::List => None,
        _ => Some(&Header::ANY_LIST),
    }
}

/// The parts of a stored value. One that was cut short has none, since the last would be wrong.
fn for_each_part(grammar: &Header, cell: &[u8], visit: impl FnMut(Part<'_>)) {
    if !Cell(cell).is_truncated() {
        grammar.parts(Cell(cell).lines(), visit);
    }
}

/// The names that `F.name` can have in a block.
pub(crate) fn part_names(frame: &mut Frame<'_>, header: &str) -> Result<BTreeSet<String>, Error> {
    let mut names = BTreeSet::new();
    if let Some(grammar) = grammar(header) {
        for cell in frame.values(header)?.iter() {
            for_each_part(grammar, cell, |part| {
                let name = String::from_utf8_lossy(part.name);
                if part.role != Role::Entry && !names.contains(&*name) {
                    names.insert(name.into_owned());
                }
            });
        }
    }
    Ok(names)
}

impl Parts {
    /// Fails with the reason if the header has no such parts.
    pub fn new(header: String, pick: Pick) -> Result<Self, String> {
        match grammar(&header) {
            Some(grammar) if grammar.has_members || pick != Pick::Members => {
                Ok(Self { header, pick })
            }
            Some(_) => Err(format!(
                "{header} has no members; it is one value, with parts such as those in params({header})"
            )),
            None => Err(format!(
                "{header} has no members or parameters; it is one value"
            )),
        }
    }

    pub fn add_to(&self, projection: &mut Projection) {
        let Pick::Named(part) = &self.pick else {
            return projection.require_typed(&self.header);
        };
        let whole = format!("{}.{part}", self.header);
        projection.require(&self.header);
        projection.add(&whole);
        projection.typed.extend([whole]);
    }

    pub fn evaluate(&self, frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
        let grammar = grammar(&self.header).expect("it was checked when this was made");
        let parts = Evaluated::stored(frame, &self.header)?.flat_map(|cell, add| {
            let mut has_any = false;
            for_each_part(grammar, cell, |part| match &self.pick {
                Pick::Named(name) if part.is(name.as_bytes()) => add(part.value),
                Pick::Parameters if part.role == Role::Parameter => add(part.name),
                Pick::Members | Pick::MembersOrValue if part.is_member() => {
                    has_any = true;
                    add(part.name);
                }
                _ => {}
            });
            if self.pick == Pick::MembersOrValue && !has_any {
                add(&whole_value(cell));
            }
        });
        if let Pick::Named(part) = &self.pick
            && let whole = format!("{}.{part}", self.header)
            && frame.has(&whole)
        {
            return Ok(Evaluated::of_field(frame, &whole)?.or(&parts));
        }
        Ok(parts)
    }

    pub fn is_list(&self) -> bool {
        // Each member of these has parameters of its own, so one name is there several times.
        const REPEATING: [&str; 6] = [
            "alt-svc",
            "cache-status",
            "link",
            "proxy-status",
            "server-timing",
            "set-cookie",
        ];
        !matches!(self.pick, Pick::Named(_)) || REPEATING.contains(&&*self.header)
    }

    /// For a part without a [dimension](Self::dimension), whether it is known to be a flag or text.
    pub fn is_never_a_number(&self) -> bool {
        // All the numbers in these are lifetimes or times.
        const KNOWN: [&str; 7] = [
            "cache-control",
            "content-security-policy",
            "content-security-policy-report-only",
            "content-type",
            "permissions-policy",
            "set-cookie",
            "strict-transport-security",
        ];
        matches!(self.pick, Pick::Named(_)) && KNOWN.contains(&&*self.header)
    }

    pub fn dimension(&self) -> Option<Dimension> {
        let Pick::Named(part) = &self.pick else {
            return None;
        };
        match (&self.header[..], &part[..]) {
            (
                _,
                "max-age" | "max_age" | "s-maxage" | "stale-while-revalidate" | "stale-if-error",
            )
            | ("alt-svc", "ma")
            | ("cache-status", "ttl")
            | ("keep-alive", "timeout") => Some(Dimension::Seconds),
            ("set-cookie", "expires") => Some(Dimension::Time),
            _ => None,
        }
    }
}
