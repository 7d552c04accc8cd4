//! What to count, kept until a task needs it.

use std::collections::HashSet;

use headcount_analyses::ALL;
use headcount_runner::{self as runner, Analyse, Per};
use pyo3::prelude::*;

use crate::analysis::{Definition, PythonAnalysis};
use crate::arguments::choice;
use crate::error::{Error, Result};
use crate::task::Link;

/// The name and the title of each built-in analysis.
#[pyfunction]
pub fn analyses() -> Vec<(String, String)> {
    ALL.iter().map(|it| (it.name(), it.title())).collect()
}

#[pyclass(frozen, module = "_headcount.native")]
pub struct Question(Subject);

enum Subject {
    BuiltIn(runner::Question<'static>),
    /// Built-in analyses, and then Python ones, in one pass.
    Analyses(Vec<&'static dyn Analyse>, Vec<Definition>),
}

#[pymethods]
impl Question {
    #[staticmethod]
    fn named(name: &str, per: Option<&str>, members: bool) -> Result<Self> {
        let question = runner::Question::named_per(name, parse_per(per)?, ALL)?;
        Ok(Self(Subject::BuiltIn(question.members(members)?)))
    }

    #[getter]
    fn calls_python(&self) -> bool {
        matches!(&self.0, Subject::Analyses(_, own) if !own.is_empty())
    }

    #[staticmethod]
    fn count(conditions: Vec<String>) -> Result<Self> {
        Ok(Self(Subject::BuiltIn(runner::Question::count(conditions)?)))
    }

    #[staticmethod]
    fn of_row(name: &str, table: &str, key: &[u8], members: bool) -> Result<Self> {
        let question = runner::Question::of_row(name, table, key, ALL)?;
        Ok(Self(Subject::BuiltIn(question.members(members)?)))
    }

    #[staticmethod]
    fn analyses(names: Vec<String>, definitions: Vec<Definition>) -> Result<Self> {
        let find = |name: &String| match ALL.iter().find(|it| it.name().eq_ignore_ascii_case(name))
        {
            Some(&analysis) => Ok(analysis),
            None => Err(match runner::Question::named(name, ALL) {
                Ok(_) => Error::usage(format!("{name} cannot be one of a list of analyses")),
                Err(unknown) => unknown.into(),
            }),
        };
        let built_in = names.iter().map(find).collect::<Result<_>>()?;
        Ok(Self(Subject::Analyses(built_in, definitions)))
    }
}

impl Question {
    /// Gives `ask` the question, whose Python analyses are called through `link`. What they have
    /// counted is remembered in up to `memory` bytes.
    pub fn with<T: Send, R>(
        &self,
        link: &Link<T>,
        memory: usize,
        ask: impl FnOnce(runner::Question<'_>) -> std::result::Result<R, runner::Error>,
    ) -> Result<R> {
        let (built_in, definitions) = match &self.0 {
            Subject::BuiltIn(question) => return Ok(ask(question.clone())?),
            Subject::Analyses(built_in, definitions) => (built_in, definitions),
        };
        let start = |it| PythonAnalysis::new(it, link, memory / definitions.len());
        let own = definitions.iter().map(start).collect::<Result<Vec<_>>>()?;
        let mut all = built_in.clone();
        all.extend(own.iter().map(|it| it as &dyn Analyse));
        // Their tables would have the same ids.
        let mut names = HashSet::new();
        match all.iter().find(|it| !names.insert(it.name())) {
            Some(twin) => Err(Error::usage(format!(
                "two analyses are named {}; give each a `name` of its own",
                twin.name()
            ))),
            None => Ok(ask(runner::Question::analyses(&all))?),
        }
    }
}

fn parse_per(per: Option<&str>) -> Result<Option<Per>> {
    per.map(|word| choice("per", word)).transpose()
}
