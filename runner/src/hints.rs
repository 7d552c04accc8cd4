//! Signs that a question is not the one that was meant. A mistaken filter is still a filter, so
//! without these its count would look as sure as any other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use headcount_report::Report;
use serde::{Deserialize, Serialize};

use crate::data::{Frame, Projection};
use crate::executor::lock;
use crate::expression::{Parsed, Pseudo, part_names, slip};
use crate::selection::{Selection, count};
use crate::{Error, names};

const SUGGESTIONS: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hints {
    /// Each header that the user typed. Until some response has it, with the names that are like it.
    typed: BTreeMap<String, Option<BTreeSet<String>>>,
    /// Tests of a pseudo-field's presence: whether each has kept a response, and dropped one.
    presence_tests: BTreeMap<String, (bool, bool)>,
    /// Those of the [`Projection`].
    notes: BTreeSet<String>,
}

impl Hints {
    /// The hints before any block is seen.
    pub fn new(projection: &Projection) -> Self {
        let unseen = |name: &String| (name.clone(), Some(BTreeSet::new()));
        Self {
            typed: projection.typed.iter().map(unseen).collect(),
            presence_tests: BTreeMap::new(),
            notes: projection.notes.clone(),
        }
    }

    /// Adds what a block shows. The `conditions` of `count` are checked as filters are.
    pub fn observe(
        hints: &Mutex<Self>,
        frame: &mut Frame<'_>,
        selection: Selection<'_>,
        conditions: &[Parsed],
    ) -> Result<(), Error> {
        let unseen = |(name, near): (&String, &Option<_>)| near.as_ref().map(|_| name.clone());
        let unseen = Vec::from_iter(lock(hints).typed.iter().filter_map(unseen));
        let mut own = Self::default();
        for header in unseen {
            let near = near_names(frame, &header)?;
            own.typed.insert(header, near);
        }
        let filters = selection.filters.iter().chain(conditions);
        for filter in
            filters.filter(|filter| filter.as_condition().tests_presence_of_a_usual_fact())
        {
            let alone = Selection {
                filters: std::slice::from_ref(filter),
                narrow: None,
                ..selection
            };
            let selected = alone.apply(frame)?;
            let kept = selected.marks.map_or(0, |marks| count(&marks));
            let seen = (
                kept > 0,
                kept + (selected.failures as usize) < frame.records,
            );
            own.presence_tests.insert(filter.text.clone(), seen);
        }
        lock(hints).add(own);
        Ok(())
    }

    /// Adds the hints from other records.
    pub fn add(&mut self, other: Self) {
        self.notes.extend(other.notes);
        for (header, others) in other.typed {
            let own = self.typed.entry(header).or_insert(Some(BTreeSet::new()));
            *own = own.take().zip(others).map(|(mut own, others)| {
                own.extend(others);
                own
            });
        }
        for (filter, (keeps, drops)) in other.presence_tests {
            let own = self.presence_tests.entry(filter).or_default();
            *own = (own.0 || keeps, own.1 || drops);
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let typed = self.typed.iter().filter_map(|(header, near)| match near {
            Some(near) => Some(note_on_unseen(header, near)),
            None => names::pseudo_field_like(header).map(|meant| {
                format!("{header} is a header that some servers send. Did you mean {meant}?")
            }),
        });
        let typed = typed.chain(self.notes.iter().cloned());
        typed.chain(self.idle_filters().map(|(filter, keeps)| {
            let which = if keeps { "every" } else { "no" };
            format!(
                "The filter {filter} tests only whether the field is there, and keeps {which} response."
            )
        }))
    }

    /// What to do about the notes.
    pub fn advice(&self) -> Option<String> {
        let advice =
            "To test a value, write :main=true, or ':status>=400' with quotes for the shell.";
        self.idle_filters().next().map(|_| advice.into())
    }

    /// The tests of presence that decide nothing, and whether each keeps every response or none.
    fn idle_filters(&self) -> impl Iterator<Item = (&String, bool)> {
        let tests = self.presence_tests.iter();
        let idle = tests.filter(|(_, (keeps, drops))| keeps != drops);
        idle.map(|(filter, &(keeps, _))| (filter, keeps))
    }
}

/// The block's headers and parts whose names are like `header`. `None` if it has that very one.
fn near_names(frame: &mut Frame<'_>, header: &str) -> Result<Option<BTreeSet<String>>, Error> {
    if frame.has(header) {
        return Ok(None);
    }
    let mut near = BTreeSet::new();
    if let Some((name, part)) = header.split_once('.') {
        let parts = part_names(frame, name)?;
        if parts.contains(part) {
            return Ok(None);
        }
        let parts = parts.iter().filter(|it| names::is_near(part, it));
        near.extend(parts.map(|part| format!("{name}.{part}")));
    }
    let names = frame.names().map(String::from_utf8_lossy);
    let names = names.filter(|name| !name.starts_with(':') && names::is_near(header, name));
    near.extend(names.map(String::from));
    Ok(Some(near))
}

fn note_on_unseen(header: &str, near: &BTreeSet<String>) -> String {
    let known = near
        .iter()
        .map(String::as_str)
        .chain(names::all_pseudo_fields())
        .chain(Pseudo::ALL.map(|it| it.0));
    let mut near = names::nearest(header, BTreeSet::from_iter(known).into_iter());
    near.sort_by_key(|name| name.strip_prefix(':') != Some(header));
    near.truncate(SUGGESTIONS);
    let (name, part) = header.split_at(header.find('.').unwrap_or(header.len()));
    let spelt_out = names::spelt_out(name).map(|name| format!("{name}{part}"));
    let near = spelt_out.as_deref().map_or(near, |it| vec![it]);
    let what = if header.contains('.') {
        "a part or a header"
    } else {
        "a header"
    };
    let note = format!("No response has {what} named {header}.");
    match near.join(" or ") {
        near if near.is_empty() => note,
        near => format!("{note} Did you mean {near}?"),
    }
}

/// What to say when these filters leave no response: a note, and advice.
pub(crate) fn nothing_passes<'a>(filters: impl Iterator<Item = &'a String>) -> [String; 2] {
    let slips = BTreeSet::from_iter(filters.filter_map(|text| slip(text)));
    let slips = String::from_iter(slips.into_iter().map(|slip| format!("; {slip}")));
    let advice = format!("`top FIELD` shows the values that --where can match{slips}.");
    ["No response passes the filter.".into(), advice]
}

/// Advises on each condition of `count` that no response meets and that is written as in SQL.
fn advise_on_unmet_conditions(report: &mut Report) {
    let mut is_met = BTreeMap::<_, bool>::new();
    let tables = report.tables.iter().filter(|_| report.analysis == "count");
    for row in tables.flat_map(|table| &table.rows) {
        let earlier = row.earlier.iter().map(|side| side.counts);
        *is_met.entry(&row.key.0).or_default() |=
            earlier.chain([row.counts]).any(|it| it.responses > 0);
    }
    for (condition, _) in is_met.into_iter().filter(|(_, is_met)| !is_met) {
        let condition = String::from_utf8_lossy(condition);
        let advice = slip(&condition).map(|slip| format!("No response meets {condition}; {slip}."));
        report.advice.extend(advice);
    }
}

/// Says so if the filters left nothing of the inputs, or of one side of a comparison, or if a slip
/// left a condition of `count` with nothing.
pub(crate) fn note_if_nothing_passes(report: &mut Report) {
    advise_on_unmet_conditions(report);
    let before = report.earlier.iter().map(|old| old.totals.responses).min();
    let side = match (before, report.totals.responses) {
        _ if report.filters.is_empty() => return,
        (None | Some(0), 0) => "",
        (Some(0), _) if report.earlier.len() > 1 => "In an earlier input: ",
        (Some(0), _) => "Before: ",
        (_, 0) => "After: ",
        _ => return,
    };
    let [note, advice] = nothing_passes(report.filters.iter());
    report.notes.push(format!("{side}{note}"));
    report.advice.push(advice);
}
