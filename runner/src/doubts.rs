//! Signs that a question is not the one that was meant. A mistaken filter is still a filter, so
//! without these its count would look as sure as any other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use headcount_report::Report;
use serde::{Deserialize, Serialize};

use crate::data::{Dataset, Selection};
use crate::filter::{self, Filter};
use crate::{Error, names};

const SUGGESTIONS: usize = 5;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Doubts {
    /// Headers that no response has, each with names like it.
    unseen: BTreeMap<String, BTreeSet<String>>,
    /// Headers that some response has, but whose name is a pseudo-field's without the colon.
    lookalikes: BTreeSet<String>,
    /// Tests of a pseudo-field's presence that keep every response (`true`) or none.
    idle: BTreeMap<String, bool>,
}

impl Doubts {
    /// `headers` are the names that the user typed.
    pub fn find(
        dataset: &Dataset,
        headers: &[String],
        selection: Selection<'_>,
    ) -> Result<Self, Error> {
        let mut doubts = Self::default();
        for header in headers {
            if !dataset.any(|frame| Ok(frame.has(header)))? {
                let mut near = dataset.names(|name| names::is_near(header, name))?;
                near.extend(names::pseudo_fields().map(String::from));
                let near = likeliest(header, &near).into_iter().map(String::from);
                doubts.unseen.insert(header.clone(), near.collect());
            } else if names::pseudo_field_like(header).is_some() {
                doubts.lookalikes.insert(header.clone());
            }
        }
        let filters = selection.filters.iter();
        for filter in filters.filter(|filter| filter.tests_presence_of_a_usual_fact()) {
            let verdict = same_for_all(dataset, filter, selection.with_failures)?;
            doubts
                .idle
                .extend(verdict.map(|keeps| (filter.text.clone(), keeps)));
        }
        Ok(doubts)
    }

    /// The doubts about these inputs and others together.
    pub fn and(mut self, mut other: Self) -> Self {
        self.unseen.retain(|name, near| {
            let others = other.unseen.remove(name);
            others.map(|others| near.extend(others)).is_some()
        });
        self.lookalikes.extend(other.lookalikes);
        self.idle
            .retain(|filter, keeps| other.idle.get(filter) == Some(keeps));
        self
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let unseen = self.unseen.iter().map(|(header, near)| {
            let note = format!("No response has a header named {header}.");
            match likeliest(header, near).join(" or ") {
                near if near.is_empty() => note,
                near => format!("{note} Did you mean {near}?"),
            }
        });
        let lookalikes = self.lookalikes.iter().map(|header| {
            format!("{header} is a header that some servers send. Did you mean :{header}?")
        });
        let idle = self.idle.iter().map(|(filter, &keeps)| {
            let which = if keeps { "every" } else { "no" };
            format!(
                "--where {filter} tests only whether the field is there, and keeps {which} \
                 response. To test a value, write :main=true, or ':status>=400' with quotes for \
                 the shell."
            )
        });
        unseen.chain(lookalikes).chain(idle)
    }
}

/// Says so if the filters left nothing of the inputs, or of one side of a comparison.
pub(crate) fn note_if_nothing_passes(report: &mut Report) {
    let before = report.earlier.first().map(|old| old.totals.responses);
    let side = match (before, report.totals.responses) {
        _ if report.filters.is_empty() => return,
        (None | Some(0), 0) => "",
        (Some(0), _) => "Before: ",
        (_, 0) => "After: ",
        _ => return,
    };
    let slips = BTreeSet::from_iter(report.filters.iter().filter_map(|text| filter::slip(text)));
    let slips = String::from_iter(slips.into_iter().map(|slip| format!("; {slip}")));
    report.notes.push(format!(
        "{side}No response passes --where. `top FIELD` shows a field's values{slips}."
    ));
}

fn likeliest<'a>(header: &str, known: &'a BTreeSet<String>) -> Vec<&'a str> {
    let mut near = names::nearest(header, known.iter().map(String::as_str));
    near.sort_by_key(|name| name.strip_prefix(':') != Some(header));
    near.truncate(SUGGESTIONS);
    near
}

/// Whether the filter keeps a response, if that is the same for all of them.
fn same_for_all(
    dataset: &Dataset,
    filter: &Filter,
    with_failures: bool,
) -> Result<Option<bool>, Error> {
    let alone = Selection {
        filters: std::slice::from_ref(filter),
        with_failures,
        ..Selection::default()
    };
    let (mut keeps, mut drops) = (false, false);
    dataset.in_order(|frame| {
        let selected = alone.apply(frame)?;
        keeps |= !selected.records.is_empty();
        drops |= selected.records.len() + (selected.failures as usize) < frame.records;
        Ok(match keeps && drops {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    })?;
    Ok((keeps != drops).then_some(keeps))
}
