use std::collections::BTreeSet;
use std::sync::Arc;

use headcount_convert::{InputSummary, Options};
use headcount_store::{Coverage, Fact};

use crate::Error;
use crate::names::{self, Need};

/// The fields that a question reads, so that no others are converted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Projection {
    names: BTreeSet<String>,
    pub every_header: bool,
    every_fact: bool,
    /// Header names that the user typed. Names like them are kept too, to be suggested.
    pub typed: BTreeSet<String>,
    /// Notes on what the user typed, which hold whatever the responses are.
    pub notes: BTreeSet<String>,
    /// What there is no answer without.
    pub required: Vec<Need>,
}

impl Projection {
    pub fn everything() -> Self {
        Self {
            every_header: true,
            every_fact: true,
            ..Self::default()
        }
    }

    pub fn add(&mut self, name: &str) {
        self.names.insert(names::stored_name(name).to_owned());
    }

    pub fn require(&mut self, name: &str) {
        self.add(name);
        self.required.push(Need::Field(name.to_owned()));
    }

    /// Requires a field whose name may be mistyped.
    pub fn require_typed(&mut self, name: &str) {
        self.require(name);
        if !name.starts_with(':') {
            self.typed.insert(name.to_owned());
        }
    }

    /// Adds the origins, pages and failures that every count needs.
    pub fn add_counted(&mut self) {
        for fact in [Fact::Origin, Fact::Page, Fact::Error] {
            self.add(fact.name());
        }
    }

    /// Adds all that `other` reads and requires.
    pub fn extend(&mut self, other: Self) {
        self.names.extend(other.names);
        self.every_header |= other.every_header;
        self.typed.extend(other.typed);
        self.notes.extend(other.notes);
        self.required.extend(other.required);
    }

    /// Whether a conversion for this has all that `other` reads.
    pub fn covers(&self, other: &Self) -> bool {
        other.names.iter().all(|name| self.keeps(name.as_bytes()))
            && (self.other_headers() || !other.other_headers())
            && (self.every_header || !other.every_header && other.typed.is_subset(&self.typed))
    }

    /// Makes reading stop at once at an input whose format can never have what is required.
    pub fn check_formats(&self, options: &mut Options) {
        let required = self.required.clone();
        options.check = Some(Arc::new(move |most| {
            let unmet = required.iter().find(|need| !need.is_met(most));
            unmet.map_or(Ok(()), |need| Err(need.complaint(most)))
        }));
    }

    /// Fails, naming the file, if one did not capture what is required.
    pub fn check(&self, inputs: &[InputSummary]) -> Result<(), Error> {
        let mut required = self.required.iter();
        required.try_for_each(|need| require(inputs, need))
    }

    /// Whether a dump's column of other headers must be read.
    pub fn other_headers(&self) -> bool {
        let is_other = |name: &String| Need::Field(name.clone()).is_other_header();
        self.every_header || self.names.iter().any(is_other)
    }

    pub fn keeps(&self, name: &[u8]) -> bool {
        let name = String::from_utf8_lossy(name);
        let is_kept_with_all = match name.starts_with(':') {
            true => self.every_fact,
            false => self.every_header,
        };
        is_kept_with_all
            || self.names.contains(&*name)
            || self.typed.iter().any(|typed| names::is_near(typed, &name))
    }
}

/// Fails, naming the file, if one did not capture this.
pub(crate) fn require(inputs: &[InputSummary], need: &Need) -> Result<(), Error> {
    let coverages = inputs.iter().map(|input| input.coverage);
    let all = coverages.fold(Coverage::everything(), Coverage::joined);
    let lacking = inputs.iter().filter(|input| !need.is_met(input.coverage));
    // An input that could never have the field is named before one that only did not show it.
    match lacking.min_by_key(|input| need.is_met(input.coverage.at_most())) {
        Some(lacking) if !need.is_met(all) => {
            Err(lacking.input.error(need.complaint(lacking.coverage)).into())
        }
        _ => Ok(()),
    }
}
