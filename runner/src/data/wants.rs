use std::sync::Arc;

use headcount_convert::{InputSummary, Options};
use headcount_store::{Coverage, Fact};

use crate::filter::Filter;
use crate::names::{self, Need};
use crate::{Error, Fields};

/// What a question will read, so that nothing else is converted.
#[derive(Debug, Default)]
pub(crate) struct Wants {
    names: Vec<String>,
    every_header: bool,
    /// Names like these are kept too, to be suggested.
    pub near: Vec<String>,
    /// What there is no answer without.
    pub required: Vec<Need>,
}

impl Wants {
    pub fn add(&mut self, fields: &Fields) {
        self.names
            .extend(fields.named.iter().map(|field| field.name.clone()));
        self.every_header |= fields.every.is_some();
    }

    pub fn require(&mut self, name: &str) {
        self.names.push(name.to_owned());
        self.required.push(Need::Field(name.to_owned()));
    }

    pub fn filter(&mut self, filters: &[Filter]) {
        filters
            .iter()
            .for_each(|filter| self.require(&filter.field));
    }

    /// Makes reading stop at once at an input whose format can never have what is required.
    pub fn apply(&self, options: &mut Options) {
        let required = self.required.clone();
        options.check = Some(Arc::new(move |most| {
            let unmet = required.iter().find(|need| !need.is_met(most));
            unmet.map_or(Ok(()), |need| Err(need.complaint(most)))
        }));
    }

    /// Fails, naming the file, if one did not capture what is required.
    pub fn check(&self, inputs: &[InputSummary]) -> Result<(), Error> {
        self.required
            .iter()
            .try_for_each(|need| require(inputs, need))
    }

    pub(super) fn other_headers(&self) -> bool {
        let is_other = |name: &String| Need::Field(name.clone()).is_other_header();
        self.every_header || self.names.iter().any(is_other)
    }

    pub(super) fn keeps(&self, name: &[u8]) -> bool {
        let is_near = |near: &String| names::is_near(near, &String::from_utf8_lossy(name));
        matches!(
            Fact::named(name),
            Some(Fact::Origin | Fact::Page | Fact::Error)
        ) || self.every_header && !name.starts_with(b":")
            || self
                .names
                .iter()
                .any(|wanted| names::stored_name(wanted).as_bytes() == name)
            || self.near.iter().any(is_near)
    }
}

pub(super) fn require(inputs: &[InputSummary], need: &Need) -> Result<(), Error> {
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
