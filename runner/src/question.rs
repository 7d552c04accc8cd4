use std::path::Path;

use crate::expression::{Aggregate, Parsed};
use crate::stats::Stats;
use crate::tabulation::{Rows, Tabulation, Weight};
use crate::{Analyse, Error, Per, names};

const ALL: &str = "all";

/// What to count: one analysis, several in one pass, or what `top`, `count` or `stats` asks.
///
/// A reference to an analysis converts to one, so `dataset.report(&MyAnalysis, &query)` works.
#[derive(Clone)]
pub struct Question<'a>(pub(crate) Vec<Subject<'a>>);

#[derive(Clone)]
pub(crate) enum Subject<'a> {
    Analysis(&'a dyn Analyse),
    Tabulation(Box<Tabulation>),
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

    fn of_rows(rows: Rows) -> Self {
        Self(vec![Subject::Tabulation(Box::new(Tabulation {
            rows,
            weight: None,
            digests: Default::default(),
        }))])
    }

    /// The commonest values of an expression, as [`Dataset::top`](crate::Dataset::top) asks.
    pub fn top(expression: &str) -> Result<Self, Error> {
        let Parsed { text, expression } = Parsed::new("top", expression)?;
        let expression = expression.into_rows();
        Ok(Self::of_rows(Rows::Values(Parsed { text, expression })))
    }

    /// The responses that meet each condition, as [`Dataset::count`](crate::Dataset::count) asks.
    pub fn count(conditions: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut all = Vec::<Parsed>::new();
        for condition in conditions {
            if all.iter().all(|other| other.text != condition.as_ref()) {
                all.push(Parsed::condition("count", condition.as_ref())?);
            }
        }
        Ok(Self::of_rows(Rows::Conditions(all)))
    }

    /// The distribution of a number, as [`Dataset::stats`](crate::Dataset::stats) asks.
    pub fn stats(expression: &str, per: Option<Per>) -> Result<Self, Error> {
        let (Parsed { text, expression }, aggregate) = Parsed::aggregate("stats", expression)?;
        let (expression, aggregate) = match expression.digests_to_count() {
            Some(digests) if per.is_some() && aggregate.is_none() => {
                (digests, Some(Aggregate::Distinct))
            }
            _ => (expression, aggregate),
        };
        let why = match (per, aggregate) {
            (Some(_), None) => format!(
                "with --per, say how to bring the numbers together: sum({text}), mean(), min(), \
                 max() or count(distinct())"
            ),
            (None, Some(_)) => {
                "add --per page or --per origin; without it, give the number alone".into()
            }
            _ => {
                let (dimension, per) = (expression.dimension(), per.zip(aggregate));
                return Ok(Self::of_rows(Rows::Bins(
                    expression,
                    Stats {
                        text,
                        dimension,
                        per,
                    },
                )));
            }
        };
        Err(Error::Usage(format!("stats {text}: {why}")))
    }

    /// Whether [`top`](Self::top) counts the names of a header's members instead of its whole values.
    /// The table keeps the header's name as its id.
    pub fn members(mut self, members: bool) -> Result<Self, Error> {
        if members {
            let Some(Tabulation {
                rows: Rows::Values(values),
                ..
            }) = self.tabulation()
            else {
                let error = "--members is for the table of `top`, and not for an analysis";
                return Err(Error::Usage(error.into()));
            };
            let members = values.expression.clone().into_members();
            values.expression = members
                .map_err(|why| Error::Usage(format!("--members: {why}")))?
                .into_rows();
        }
        Ok(self)
    }

    pub(crate) fn weighted(mut self, weight: Option<&Weight>) -> Result<Self, Error> {
        match self
            .tabulation()
            .filter(|it| !matches!(it.rows, Rows::Bins(..)))
        {
            _ if weight.is_none() => {}
            Some(tabulation) => tabulation.weight = weight.cloned(),
            None => {
                return Err(Error::Usage(
                    "--weight and --out-of are for `top` and `count`".into(),
                ));
            }
        }
        Ok(self)
    }

    fn tabulation(&mut self) -> Option<&mut Tabulation> {
        match &mut self.0[..] {
            [Subject::Tabulation(tabulation)] => Some(tabulation),
            _ => None,
        }
    }

    /// The question that a user names: one of `analyses`, `all` of them, `top:EXPRESSION`,
    /// `count:CONDITION` or `stats:EXPRESSION`.
    pub fn named(typed: &str, analyses: &[&'a dyn Analyse]) -> Result<Self, Error> {
        let name = typed.to_ascii_lowercase();
        match name
            .split_once(':')
            .map(|(command, _)| (command, &typed[command.len() + 1..]))
        {
            Some(("top", expression)) => return Self::top(expression),
            Some(("count", condition)) => return Self::count([condition]),
            Some(("stats", expression)) => return Self::stats(expression, None),
            _ => {}
        }
        let known = Vec::from_iter(analyses.iter().map(|analysis| analysis.name()));
        match known.iter().position(|known| *known == name) {
            Some(at) => Ok(analyses[at].into()),
            None if name == ALL => Ok(Self::analyses(analyses)),
            None => Err(Error::Usage(unknown(typed, &known))),
        }
    }

    /// Like [`named`](Self::named), where `stats:EXPRESSION` may be of each page or origin.
    pub fn named_per(
        typed: &str,
        per: Option<Per>,
        analyses: &[&'a dyn Analyse],
    ) -> Result<Self, Error> {
        match (per, typed.split_once(':')) {
            (None, _) => Self::named(typed, analyses),
            (per, Some(("stats", expression))) => Self::stats(expression, per),
            _ => Err(Error::Usage("--per is for `stats:EXPRESSION`".into())),
        }
    }

    /// The question whose row a user wants [explained](crate::Dataset::explain): one that is
    /// [named](Self::named), `top` with its expression as the table, or `count` with a condition as
    /// the key.
    pub fn of_row(
        typed: &str,
        table: &str,
        key: &[u8],
        analyses: &[&'a dyn Analyse],
    ) -> Result<Self, Error> {
        match typed {
            "top" => Self::top(table),
            "count" => Self::count([String::from_utf8_lossy(key)]),
            name => Self::named(name, analyses),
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
    } else if matches!(&*name, "stats" | "count") {
        format!("{error}. Give the expression after a colon, as in `{name}:age`")
    } else if names::nearest(&name, known).is_empty() {
        let field = if name == "top" { "FIELD" } else { &name };
        format!("{error}. For a field's values, use `top {field}`, or `diff top:{field}`")
    } else {
        error.to_string()
    }
}
