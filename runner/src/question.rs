use std::path::Path;

use crate::expression::Expression;
use crate::{Analyse, Error, names};

const ALL: &str = "all";
/// `top:server` is the table that `top server` prints, wherever an analysis is asked for.
const TOP: &str = "top:";

/// What to count: one analysis, several in one pass, or the values of a field.
///
/// A reference to an analysis converts to one, so `dataset.report(&MyAnalysis, &query)` works.
#[derive(Clone)]
pub struct Question<'a>(pub(crate) Vec<Subject<'a>>);

#[derive(Clone)]
pub(crate) enum Subject<'a> {
    Analysis(&'a dyn Analyse),
    Values(Expression),
}

impl<'a, A: Analyse> From<&'a A> for Question<'a> {
    fn from(analysis: &'a A) -> Self {
        Self::analyses(&[analysis])
    }
}

impl<'a> From<&'a dyn Analyse> for Question<'a> {
    fn from(analysis: &'a dyn Analyse) -> Self {
        Self::analyses(&[analysis])
    }
}

impl<'a> Question<'a> {
    /// Several analyses in one pass. Those that the inputs cannot answer are left out with a note.
    pub fn analyses(analyses: &[&'a dyn Analyse]) -> Self {
        Self(analyses.iter().map(|&it| Subject::Analysis(it)).collect())
    }

    /// The commonest values of a header or pseudo-field.
    pub fn top(field: &str) -> Result<Self, Error> {
        let values = Expression::Lines(names::field_name(field)?);
        Ok(Self(vec![Subject::Values(values)]))
    }

    /// Whether [`top`](Self::top) counts list members or dictionary keys instead of whole values.
    pub fn members(mut self, members: bool) -> Result<Self, Error> {
        match &mut self.0[..] {
            _ if !members => {}
            [Subject::Values(values)] => *values = Expression::Members(values.field().into()),
            _ => {
                let error = "--members is for the table of `top`, and not for an analysis";
                return Err(Error::Usage(error.into()));
            }
        }
        Ok(self)
    }

    /// The question that a user names: one of `analyses`, `all` of them, or `top:FIELD`.
    pub fn named(typed: &str, analyses: &[&'a dyn Analyse]) -> Result<Self, Error> {
        let name = typed.to_ascii_lowercase();
        if name.starts_with(TOP) {
            return Self::top(&typed[TOP.len()..]);
        }
        let known = Vec::from_iter(analyses.iter().map(|analysis| analysis.name()));
        match known.iter().position(|known| *known == name) {
            Some(at) => Ok(analyses[at].into()),
            None if name == ALL => Ok(Self::analyses(analyses)),
            None => Err(Error::Usage(unknown(typed, &known))),
        }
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
