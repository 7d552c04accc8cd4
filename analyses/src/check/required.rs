//! The headers that every response must have.

use headcount_fields::any_field::name::Kind;
use headcount_fields::{Header, headers, rfc};
use headcount_runner::report::{Finding, Severity};
use headcount_runner::{
    Analyse, Error, Fields, Response, Table, Tally, is_token, nearest, spelt_out,
};

/// The one row of each header's table.
pub(super) const MISSING: &str = "missing";

/// It has a table for each header, whose id is the header's name.
#[derive(Clone, Debug, Default)]
pub(super) struct Required {
    pub headers: Vec<String>,
}

impl Required {
    pub fn add(&mut self, typed: &str) -> Result<(), Error> {
        let name = typed.trim().trim_end_matches(':').to_ascii_lowercase();
        if !is_token(name.as_bytes()) {
            return Err(Error::Usage(format!(
                "`{typed}` cannot be required, since it is not a header's name; give the name \
                 alone, such as `strict-transport-security`"
            )));
        }
        if !self.headers.contains(&name) {
            self.headers.push(name);
        }
        Ok(())
    }

    /// To be called with a finding that every response has. A site may well require a header of
    /// its own, so a name that is like a known one is taken for a slip only if nothing sends it.
    pub fn refuse_if_mistyped(&self, everywhere: &Finding) -> Result<(), Error> {
        let mut headers = self.headers.iter();
        let name = headers.find(|name| finding(name) == *everywhere);
        match name.and_then(|name| Some((name, meant_by(name)?))) {
            Some((name, meant)) => Err(Error::Usage(format!(
                "no response has the required header `{name}`, which is not a known one; did you \
                 mean `{meant}`?"
            ))),
            None => Ok(()),
        }
    }
}

impl Analyse for Required {
    fn interesting(&self) -> Fields {
        Fields::default().presence(&self.headers)
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        for name in self.headers.iter().filter(|name| !response.has(name)) {
            tally.count(name, MISSING);
        }
    }

    fn tables(&self) -> Vec<Table> {
        let table = |name: &String| Table::new(name, name).needs([name]);
        self.headers.iter().map(table).collect()
    }
}

pub(super) fn finding(name: &str) -> Finding {
    let written = Header::named(name.as_bytes()).map_or(name.into(), Header::written);
    Finding {
        id: format!("{name}/required"),
        title: format!("Response without the required {written}"),
        severity: Severity::Mistake,
        sentence: "This check requires the header, and a recipient does not get it.".into(),
        reference: rfc(9110, "6.3").into(),
    }
}

/// The known header that an unknown name is like.
fn meant_by(name: &str) -> Option<&'static str> {
    if let Some(meant) = spelt_out(name) {
        return Some(meant);
    }
    let known = headers::ALL.iter().map(|header| header.name);
    match Kind::of(name.as_bytes())? {
        _ if Header::named(name.as_bytes()).is_some() => None,
        Kind::Misspelt(meant) | Kind::Scrambled(meant) => Some(meant),
        Kind::Unregistered => nearest(name, known).first().copied(),
        Kind::Deprecated | Kind::Obsoleted | Kind::Invalid => None,
    }
}
