//! What a site should fix: the mistakes and warnings of every analysis, each fault once.

mod any_header;
mod evidence;
mod required;
mod targets;

use std::cmp::Reverse;

use headcount_fields::Header;
use headcount_runner::report::{Diagnostic, Diagnostics, Example};
use headcount_runner::{Analyse, Dataset, Error, Query, Response, Search};

use self::required::Required;
use self::targets::Targets;
pub use self::targets::findings;

const EXAMPLES: usize = 3;

/// The `check` command.
///
/// ```no_run
/// use headcount_analyses::Check;
/// use headcount_runner::report::Severity;
/// use headcount_runner::{Dataset, Query};
///
/// let check = Check::new().ignore("etag/unquoted")?.require("cache-control")?;
/// let (site, query) = (Dataset::open(["site.har"])?, Query::new().filter(":party=first")?);
/// assert!(!check.run(&[&site], None, &query)?.has(Severity::Mistake));
/// # Ok::<(), headcount_runner::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    ignored: Vec<String>,
    required: Required,
}

impl Check {
    /// A check for every mistake and warning.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out the finding with this id, which must be one of [`findings`].
    pub fn ignore(mut self, id: &str) -> Result<Self, Error> {
        let (id, all) = (id.trim().to_ascii_lowercase(), findings());
        if all.iter().all(|finding| finding.id != id) {
            let ids = all.iter().map(|finding| finding.id.as_str());
            let near = headcount_runner::nearest(&id, ids);
            let advice = near.first().map(|near| format!("did you mean `{near}`? "));
            return Err(Error::Usage(format!(
                "there is no finding `{id}`; {}`headcount findings` lists them all",
                advice.unwrap_or_default()
            )));
        }
        self.ignored.push(id);
        Ok(self)
    }

    /// Makes it a mistake, with the id `HEADER/required`, for a response to lack this header.
    pub fn require(mut self, header: &str) -> Result<Self, Error> {
        self.required.add(header)?;
        Ok(self)
    }

    /// Checks the responses that pass the query's filters, and fails if there is none.
    ///
    /// Each dataset is judged on all that it captured, whatever the others lack. With a `baseline`,
    /// a finding counts only on the origins that did not have it there.
    pub fn run(
        &self,
        datasets: &[&Dataset],
        baseline: Option<&Dataset>,
        query: &Query,
    ) -> Result<Diagnostics, Error> {
        let targets = Targets::new(&self.required, &self.ignored);
        let search = Search {
            analyses: targets.analyses.clone(),
            targets: targets.all.len(),
            target_of: &|analysis, table, key| targets.of_row(analysis, table, key),
            fields: evidence::fields(self.required.interesting()),
        };
        let baseline = baseline.map(|old| old.baseline(&search, query));
        let baseline = baseline.transpose()?;
        let describe = |target: usize, fields: &[String], response: &Response<'_>| {
            evidence::example(&targets.all[target], fields, response)
        };

        let mut result = Diagnostics::default();
        let mut totals = Vec::from_iter(targets.all.iter().map(|target| {
            let diagnostic = Diagnostic {
                finding: target.finding.clone(),
                fields: Vec::new(),
                responses: 0,
                examples: Vec::new(),
            };
            (diagnostic, 0)
        }));
        for dataset in datasets {
            let found = dataset.search(&search, query, baseline.as_ref(), describe)?;
            result.responses += found.responses;
            extend_distinct(&mut result.notes, found.notes);
            for ((total, in_baseline), own) in totals.iter_mut().zip(found.matches) {
                total.responses += own.responses;
                *in_baseline += own.in_baseline;
                if own.responses > 0 {
                    extend_distinct(&mut total.fields, headers(&total.finding.id, own.fields));
                }
                add_examples(&mut total.examples, own.examples);
            }
        }
        if result.responses == 0 {
            let message = ["there is no response to check.".into()];
            return Err(Error::Usage(
                [&message, &result.notes[..]].concat().join(" "),
            ));
        }
        for (total, in_baseline) in &totals {
            if total.responses + in_baseline == result.responses {
                self.required.refuse_if_mistyped(&total.finding)?;
            }
        }
        if let Some(baseline) = baseline {
            let only_known = totals.iter().filter(|it| it.0.responses == 0 && it.1 > 0);
            result.in_baseline = Some(only_known.count() as u64);
            let own = baseline
                .notes
                .iter()
                .filter(|it| !result.notes.contains(it));
            let own = Vec::from_iter(own.map(|note| format!("Baseline: {note}")));
            result.notes.extend(own);
        }
        let diagnostics = totals.into_iter().map(|(diagnostic, _)| diagnostic);
        result.findings = diagnostics.filter(|it| it.responses > 0).collect();
        (result.findings).sort_by_key(|it| {
            (
                it.finding.severity,
                Reverse(it.responses),
                it.finding.id.clone(),
            )
        });
        Ok(result)
    }
}

/// The headers among `fields`, after the one that the finding's id names.
fn headers(id: &str, mut fields: Vec<String>) -> impl Iterator<Item = String> + use<> {
    fields.retain(|name| !name.starts_with(':'));
    let named = id
        .split('/')
        .next()
        .and_then(|it| Header::named(it.as_bytes()));
    let named = named.map(|header| header.name.to_owned());
    // A report-only header has the findings of its twin, which may not have been sent.
    let is_twins = |name: &String| fields == [format!("{name}-report-only")];
    named
        .filter(|name| !is_twins(name))
        .into_iter()
        .chain(fields)
}

fn extend_distinct(all: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for item in more {
        if !all.contains(&item) {
            all.push(item);
        }
    }
}

fn add_examples(all: &mut Vec<Example>, more: Vec<Example>) {
    for example in more {
        if all.len() < EXAMPLES && all.iter().all(|other| other.url != example.url) {
            all.push(example);
        }
    }
}
