use std::fmt::Write;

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
    /// Calls `run` with the analysis of this name, or with all of them.
    pub fn with(
        self,
        name: &str,
        run: impl FnOnce(&[&dyn Analyse]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let name = name.to_ascii_lowercase();
        if let Some(field) = name.strip_prefix(TOP) {
            return run(&[&Top::new(names::field_name(field)?, false)]);
        }
        let known = Vec::from_iter(self.0.iter().map(|analysis| analysis.name()));
        match known.iter().position(|known| *known == name) {
            Some(at) => run(&self.0[at..=at]),
            None if name == ALL => run(self.0),
            None => {
                let known = known.iter().map(String::as_str).chain([ALL]);
                Err(names::unknown("analysis", &name, known).into())
            }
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
