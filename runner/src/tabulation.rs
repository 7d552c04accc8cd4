//! The questions that are made of expressions: `top`, `count` and `stats`.

use headcount_fields::findings;
use headcount_report::Severity;

use crate::combinations::Combinations;
use crate::count::groups::Groups;
use crate::count::outcomes::Outcomes;
use crate::data::{Frame, Projection};
use crate::description::Section;
use crate::expression::{Decimal, Digests, Evaluated, Expression, Numbers, Parsed, Pseudo};
use crate::stats::Stats;
use crate::{Error, Table};

#[derive(Clone)]
pub(crate) struct Tabulation {
    pub rows: Rows,
    pub weight: Option<Weight>,
    pub digests: Digests,
}

#[derive(Clone)]
pub(crate) enum Rows {
    /// A row for each value. The text is the table's id.
    Values(Parsed),
    /// A row for each condition.
    Conditions(Vec<Parsed>),
    /// A row for each bin of a histogram.
    Bins(Expression, Stats),
}

/// What is added up for each row, and for its denominator.
#[derive(Clone, Debug)]
pub(crate) struct Weight {
    pub amount: Parsed,
    /// A row's sum is then how often its value occurs, and only the denominator's is the amount.
    pub counts_occurrences: bool,
}

impl Tabulation {
    pub fn expressions(&self) -> Vec<&Expression> {
        let mut all = match &self.rows {
            Rows::Values(values) => vec![&values.expression],
            Rows::Conditions(conditions) => conditions.iter().map(|it| &it.expression).collect(),
            Rows::Bins(expression, _) => vec![expression],
        };
        all.extend(self.weight.iter().map(|it| &it.amount.expression));
        all
    }

    /// The stored fields that it reads.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = Vec::new();
        for field in self.expressions().into_iter().flat_map(Expression::fields) {
            fields.extend(Some(field).filter(|field| !fields.contains(field)));
        }
        fields
    }

    pub fn add_to(&self, projection: &mut Projection) {
        self.expressions()
            .iter()
            .for_each(|it| it.add_to(projection));
        if let Rows::Bins(
            _,
            Stats {
                per: Some((per, _)),
                ..
            },
        ) = &self.rows
        {
            projection.require(per.entity().fact().name());
        }
    }

    pub fn section(&self) -> Section {
        let (name, mut table, stats) = match &self.rows {
            Rows::Values(values) => ("top", values_table(values), None),
            Rows::Conditions(conditions) => {
                let mut table = Table::new("count", "Responses that meet each condition");
                table.fixed_keys = conditions.iter().map(|it| it.text.clone()).collect();
                ("count", table, None)
            }
            Rows::Bins(expression, stats) => {
                ("stats", stats.table(expression), Some(stats.clone()))
            }
        };
        table.evidence = self.fields().into_iter().map(String::from).collect();
        if let Some(weight) = &self.weight {
            let (amount, text) = (&weight.amount.expression, &weight.amount.text);
            table.is_weighted = true;
            table.unit = amount
                .dimension()
                .and_then(|it| it.unit())
                .map(String::from);
            table.about = Some(match weight.counts_occurrences {
                true => format!("A total is how often the value occurs, out of the sum of {text}."),
                false => format!("A total is the sum of {text}."),
            });
            table.population.take_if(|_| weight.counts_occurrences);
        }
        let mut projection = Projection::default();
        self.add_to(&mut projection);
        Section {
            name: name.into(),
            title: stats.as_ref().map_or(table.title.clone(), Stats::title),
            revision: 1,
            needs: projection.required,
            reads_every_header: projection.every_header,
            tables: vec![table],
            stats,
        }
    }

    /// `table` is that of its [`section`](Self::section).
    pub fn outcomes<'a>(
        &self,
        table: &'a Table,
        frame: &mut Frame<'_>,
        groups: &Groups,
    ) -> Result<Outcomes<'a>, Error> {
        let (values, numbers) = match &self.rows {
            Rows::Values(values) => (self.digests.evaluate(&values.expression, frame)?, None),
            Rows::Conditions(conditions) => (conditions_met(conditions, frame)?, None),
            Rows::Bins(expression, stats) => {
                let numbers = expression.numbers(frame)?;
                (stats.bins_of(&numbers), Some(numbers))
            }
        };
        let population = table.population.as_deref().unwrap_or_default();
        let keys = values.clone().distinct();
        let mut outcomes = Outcomes::of_values(keys, &table.id, population);
        outcomes.numbers = numbers;
        outcomes.may_share_codes =
            matches!(&self.rows, Rows::Bins(_, stats) if stats.per.is_none());
        if let Some(weight) = &self.weight {
            let amounts = weight.amount.expression.numbers(frame)?;
            add_weights(
                &mut outcomes,
                groups,
                &amounts,
                weight.counts_occurrences.then_some(&values),
            );
        }
        Ok(outcomes)
    }
}

fn values_table(Parsed { text, expression }: &Parsed) -> Table {
    let title = match expression.header_of_members() {
        Some(header) => format!("Commonest members of {header}"),
        None => format!("Commonest values of {text}"),
    };
    let mut table = Table::new(text, &title).of(&expression.population(text));
    match expression {
        Expression::Pseudo(Pseudo::Name) => table.keys_name_fields = true,
        Expression::Pseudo(Pseudo::Finding(_)) => {
            for &finding in findings().iter().filter(|it| it.severity != Severity::Info) {
                table = table.with_finding(finding.id, finding);
                let sources = Pseudo::Finding(Some(finding)).sources().into_iter();
                let row = table.rows.last_mut().expect("it was added just now");
                row.evidence = sources.map(String::from).collect();
            }
        }
        _ => {}
    }
    table
}

/// For each record, the text of each condition that it meets.
fn conditions_met(conditions: &[Parsed], frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
    let holds = conditions.iter().map(|it| it.as_condition().holds(frame));
    let holds = holds.collect::<Result<Vec<_>, _>>()?;
    let columns = Vec::from_iter(holds.iter().map(|holds| (&holds[..], 2)));
    Ok(Evaluated::of_combinations(
        &columns,
        frame.records,
        |record, add| {
            let met = conditions.iter().zip(&holds).filter(|it| it.1[record] == 1);
            met.for_each(|(condition, _)| add(condition.text.as_bytes()));
        },
    ))
}

/// Adds each record's amounts to its denominators, and to its rows unless those count how often
/// their value is among `occurrences`.
fn add_weights(
    outcomes: &mut Outcomes<'_>,
    groups: &Groups,
    amounts: &Numbers,
    occurrences: Option<&Evaluated>,
) {
    let total =
        |code| (amounts.get(code as u16).iter()).fold(0, |sum, it| it.0.saturating_add(sum));
    let by_code = Vec::from_iter((0..amounts.range()).map(total));
    let layer = &outcomes.layers[0];
    let columns = [layer.column(), groups.column()];
    let combinations = Combinations::of(&columns, groups.codes.len());
    let mut totals = vec![0_i128; combinations.range];
    for (&combination, &code) in combinations.codes.iter().zip(amounts.codes.iter()) {
        let total = &mut totals[usize::from(combination)];
        *total = total.saturating_add(by_code[usize::from(code)]);
    }
    // One past the last item stands for all of a group's responses.
    let all_responses = outcomes.items() as u32;
    for pair in combinations.pairs(&columns) {
        let ([outcome, group], total) = (pair.parts, totals[pair.code]);
        let mut add = |item, amount: i128| {
            let sum = outcomes.amounts.sums.entry((group, item)).or_default();
            *sum = sum.saturating_add(amount);
        };
        add(all_responses, total);
        let once_each = Decimal::from(pair.records as i64).0;
        match occurrences {
            Some(values) => values
                .places(outcome)
                .for_each(|place| add(place + 1, once_each)),
            None => (layer.lists.get(outcome.into()).iter()).for_each(|&item| add(item, total)),
        }
    }
}
