use std::fmt::Write;
use std::path::Path;

use super::Failure;
use crate::top::Top;
use crate::{Analyse, names};

const ALL: &str = "all";
/// `top:server` is the table that `top server` prints, wherever an analysis is asked for.
const TOP: &str = "top:";

/// The analyses that a program has, by name.
#[derive(Clone, Copy)]
pub struct Catalogue<'a>(pub &'a [&'a dyn Analyse]);

impl Catalogue<'_> {
    /// Calls `run` with the analysis of this name, or with all of them. `members` is as for `top`.
    pub fn with(
        self,
        typed: &str,
        members: bool,
        run: impl FnOnce(&[&dyn Analyse]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let name = typed.to_ascii_lowercase();
        if let Some(field) = name.strip_prefix(TOP) {
            return run(&[&Top::new(names::field_name(field)?, members)]);
        }
        let known = Vec::from_iter(self.0.iter().map(|analysis| analysis.name()));
        match known.iter().position(|known| *known == name) {
            None if name != ALL => Err(Failure::Usage(unknown(typed, &known))),
            _ if members => Err(Failure::Usage(format!(
                "--members is for the table of `top`, and not for {name}"
            ))),
            Some(at) => run(&self.0[at..=at]),
            None => run(self.0),
        }
    }

    /// A line for each analysis.
    pub fn list(self) -> String {
        let analyses = self.0.iter().map(|one| (one.name(), one.title()));
        let all = (
            ALL.into(),
            "All that the input can answer, in one pass".into(),
        );
        analyses
            .chain([all])
            .fold(String::new(), |mut list, (name, title)| {
                let _ = writeln!(list, "{name:<20}{title}");
                list
            })
    }
}

/// What to say of a word that stands where an analysis should.
fn unknown(typed: &str, known: &[String]) -> String {
    let name = typed.to_ascii_lowercase();
    let known = known.iter().map(String::as_str).chain([ALL]);
    let error = names::unknown("analysis", &name, known.clone());
    if Path::new(typed).exists() {
        format!("{typed} is a file, but the analysis comes first; {error}")
    } else if names::nearest(&name, known).is_empty() {
        let field = if name == "top" { "FIELD" } else { &name };
        format!("{error}. For a field's values, use `top {field}`, or `diff {TOP}{field}`")
    } else {
        error.to_string()
    }
}
