//! One analysis of a question, ready to be run on blocks.

use crate::count::groups::{Grouping, Groups};
use crate::count::judge::judge;
use crate::count::outcomes::{Limit, Outcomes, Stop};
use crate::data::{Frame, Projection};
use crate::description::Section;
use crate::expression::{Expression, Parsed};
use crate::names::{self, Need};
use crate::question::Subject;
use crate::selection::count;
use crate::tabulation::Rows;
use crate::{Analyse, Error, Fields, Part, Response, Tally};

pub(crate) struct Job<'a> {
    pub subject: Subject<'a>,
    pub section: Section,
    /// All that it reads.
    pub fields: Fields,
    parts: Vec<Part<'a>>,
}

impl<'a> Job<'a> {
    pub fn new(subject: Subject<'a>) -> Result<Self, Error> {
        let (fields, section, parts) = match subject {
            Subject::Analysis(analysis) => {
                let mut parts = analysis.parts();
                let whole = move |response: &Response<'_>, tally: &mut Tally| {
                    analysis.analyse(response, tally)
                };
                parts.insert(0, Part::new(analysis.interesting(), whole));
                let fields = parts
                    .iter()
                    .fold(Fields::default(), |all, it| it.add_to(all));
                let section = analysis_section(analysis, &fields);
                (fields, section, parts)
            }
            Subject::Tabulation(ref it) => {
                (Fields::default().and(it.fields()), it.section(), vec![])
            }
        };
        for field in &fields.named {
            names::field_name(&field.name)?;
        }
        Ok(Self {
            subject,
            section,
            fields,
            parts,
        })
    }

    /// Adds its fields to those that a question reads.
    pub fn add_to(&self, projection: &mut Projection) {
        match &self.subject {
            Subject::Analysis(_) => self.fields.add_to(projection),
            Subject::Tabulation(tabulation) => {
                // What it requires is among the needs of its section.
                let mut own = Projection::default();
                tabulation.add_to(&mut own);
                own.required.clear();
                projection.extend(own);
            }
        }
    }

    pub fn expressions(&self) -> Vec<&Expression> {
        match &self.subject {
            Subject::Analysis(_) => Vec::new(),
            Subject::Tabulation(tabulation) => tabulation.expressions(),
        }
    }

    /// The conditions, if it is a `count`.
    pub fn conditions(&self) -> &[Parsed] {
        if let Subject::Tabulation(tabulation) = &self.subject
            && let Rows::Conditions(conditions) = &tabulation.rows
        {
            return conditions;
        }
        &[]
    }

    /// Whether it is about live fetches that got no response.
    pub fn reads_failures(&self) -> bool {
        let mut named = self.fields.named.iter();
        named.any(|field| matches!(&field.name[..], ":error" | ":cause"))
    }

    /// Gives `visit` the outcomes of the records that `marks` selects, and their groups. If they
    /// would take too much memory, it gives those of some of the records at a time.
    pub fn judge(
        &self,
        frame: &mut Frame<'_>,
        marks: Vec<u16>,
        grouping: &Grouping,
        visit: &mut dyn FnMut(&Outcomes<'_>, &Groups, Limit) -> Result<(), Stop>,
    ) -> Result<(), Error> {
        let records = count(&marks);
        let groups = grouping.apply(frame, marks)?;
        let limit = Limit::for_records(records);
        let outcomes = self.outcomes(frame, &groups, limit);
        match outcomes.and_then(|outcomes| visit(&outcomes, &groups, limit)) {
            Ok(()) => Ok(()),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::TooLarge) => {
                let mut marks = groups.marks.to_vec();
                drop(groups);
                let (mut later, mut seen) = (marks.clone(), 0);
                for (earlier, later) in marks.iter_mut().zip(&mut later) {
                    seen += usize::from(*earlier);
                    *(if seen <= records / 2 { later } else { earlier }) = 0;
                }
                self.judge(frame, marks, grouping, visit)?;
                self.judge(frame, later, grouping, visit)
            }
        }
    }

    /// Like [`judge`](Self::judge), for a caller that has no groups and keeps nothing of the block.
    pub fn judge_ungrouped(
        &self,
        frame: &mut Frame<'_>,
        marks: Vec<u16>,
        mut visit: impl FnMut(&Outcomes<'_>, &Groups) -> Result<(), Stop>,
    ) -> Result<(), Error> {
        let visit = &mut |outcomes: &Outcomes<'_>, groups: &Groups, _| visit(outcomes, groups);
        self.judge(frame, marks, &Grouping::default(), visit)
    }

    fn outcomes(
        &self,
        frame: &mut Frame<'_>,
        groups: &Groups,
        limit: Limit,
    ) -> Result<Outcomes<'_>, Stop> {
        match &self.subject {
            Subject::Tabulation(it) => Ok(it.outcomes(&self.section.tables[0], frame, groups)?),
            Subject::Analysis(analysis) => {
                judge(&self.parts, analysis.is_masked(), frame, groups, limit)
            }
        }
    }
}

fn analysis_section(analysis: &dyn Analyse, fields: &Fields) -> Section {
    let tables = analysis.tables();
    let is_tables_own = |need: &Need| tables.iter().any(|table| table.needs.contains(need));
    Section {
        name: analysis.name(),
        title: analysis.title(),
        revision: analysis.revision(),
        needs: fields.needs().filter(|need| !is_tables_own(need)).collect(),
        reads_every_header: fields.every.is_some(),
        tables,
        stats: None,
    }
}
