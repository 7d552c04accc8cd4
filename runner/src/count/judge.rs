//! Runs an analysis over a block, calling it once for each distinct combination of its fields.

use headcount_store::Codes;

use super::groups::Groups;
use super::outcomes::{Amounts, Limit, Outcomes, Stop};
use super::record_marks::RecordMarks;
use crate::combinations::{Column, Combinations, gather, marked};
use crate::data::Frame;
use crate::lists::Lists;
use crate::part::{CountResponse, CountValue, Work};
use crate::response::{Misuse, Slot, View};
use crate::tally::{Amount, Mark, Verdict};
use crate::{Error, Field, Fields, Part, Response, Tally};

/// The outcomes of the records that are in any group.
pub(crate) fn judge(
    parts: &[Part<'_>],
    is_masked: bool,
    frame: &mut Frame<'_>,
    groups: &Groups,
    limit: Limit,
) -> Result<Outcomes<'static>, Stop> {
    let mut judge = Judge {
        tally: Tally::new(is_masked),
        marks: RecordMarks::new(frame.records),
        amounts: Amounts::default(),
        has_most_records: 2 * crate::selection::count(&groups.marks) > frame.records,
        groups,
        limit,
    };
    for Part { fields, work } in parts {
        match work {
            Work::Responses { count, only } => {
                let records = judge.records(only.as_ref(), frame)?;
                if records.as_ref().is_none_or(|records| !records.is_empty()) {
                    judge.responses(count, records, fields, frame)?;
                }
            }
            Work::Field(count) => {
                let name = &fields.named[0].name;
                let slot = Slot::new(
                    name.as_bytes(),
                    Some(frame.values(name)?),
                    fields,
                    &Misuse::default(),
                );
                let codes = || {
                    frame.codes(name).map(|it| Codes {
                        records: None,
                        codes: it.to_vec(),
                    })
                };
                judge.values(count, &slot, 0, codes)?;
            }
            Work::Headers(for_name) => {
                for column in frame.header_columns() {
                    let (name, mut judged) = (frame.name(column).to_vec(), Ok(()));
                    for_name(&name, &mut |count| {
                        judged = frame
                            .values_at(column)
                            .map_err(Stop::from)
                            .and_then(|values| {
                                let slot =
                                    Slot::new(&name, Some(values), fields, &Misuse::default());
                                judge.values(count, &slot, 1, || frame.codes_at(column))
                            });
                    });
                    judged?;
                }
            }
        }
    }
    judge.finish()
}

/// Calls an analysis, and gathers what it counts for each record.
struct Judge<'a> {
    tally: Tally,
    marks: RecordMarks,
    amounts: Amounts,
    groups: &'a Groups,
    /// Whether most records are selected. It is then quicker to go over all than to list them.
    has_most_records: bool,
    limit: Limit,
}

impl Judge<'_> {
    /// The selected records that have the field, and the value, that a part asks for. `None` stands
    /// for all the selected records.
    fn records(
        &self,
        only: Option<&(String, Option<String>)>,
        frame: &mut Frame<'_>,
    ) -> Result<Option<Vec<u16>>, Error> {
        let selected = self.groups.marks.iter().copied();
        let (name, wanted) = match only {
            None => return Ok((!self.has_most_records).then(|| marked(selected))),
            Some((name, _)) if !frame.has(name) => return Ok(Some(Vec::new())),
            Some((name, None)) => (name, 1..=u16::MAX),
            Some((name, Some(value))) => {
                let place = frame
                    .values(name)?
                    .iter()
                    .position(|it| it == value.as_bytes());
                let Some(code) = place.map(|place| place as u16 + 1) else {
                    return Ok(Some(Vec::new()));
                };
                (name, code..=code)
            }
        };
        let codes = frame.codes(name)?;
        let both = selected.zip(codes.iter());
        Ok(Some(marked(both.map(|(mark, code)| {
            mark & u16::from(wanted.contains(code))
        }))))
    }

    /// Calls `count` for each distinct combination of the fields.
    fn responses(
        &mut self,
        count: &CountResponse<'_>,
        records: Option<Vec<u16>>,
        fields: &Fields,
        frame: &mut Frame<'_>,
    ) -> Result<(), Stop> {
        let (view, selected) = (View::new(frame, fields)?, &self.groups.marks[..]);
        let length = records.as_ref().map_or(frame.records, Vec::len);
        let combinations = match (view.columns(), &records) {
            (None, _) => Combinations::all_different(length),
            (Some(mut columns), None) => {
                columns.push((selected, 2));
                Combinations::of(&columns, length)
            }
            (Some(columns), Some(records)) => {
                let codes = Vec::from_iter(columns.iter().map(|it| gather(it.0, records)));
                let columns = codes
                    .iter()
                    .zip(columns)
                    .map(|(codes, it)| (&codes[..], it.1));
                Combinations::of(&Vec::from_iter(columns), length)
            }
        };
        let mut verdicts = Vec::with_capacity(combinations.range);
        for example in combinations.examples() {
            let record = |at: u16| records.as_ref().map_or(at, |it| it[usize::from(at)]);
            if let Some(record) = example
                .map(record)
                .filter(|&it| selected[usize::from(it)] == 1)
            {
                count(&Response::new(&view, record), &mut self.tally);
                self.limit.check(self.tally.size())?;
            }
            verdicts.push(self.tally.take_verdict());
        }
        view.misuse.check()?;
        let codes = combinations.codes;
        self.apply(&Codes { records, codes }, &verdicts)
    }

    /// Calls `count` for each of a column's codes, from the `first`.
    fn values(
        &mut self,
        count: &CountValue<'_>,
        slot: &Slot,
        first: usize,
        mut read_codes: impl FnMut() -> Result<Codes, Error>,
    ) -> Result<(), Stop> {
        // Where most records are selected, all values are judged. Often none is counted in
        // anything, and then the codes need never be read.
        let codes = (!self.has_most_records).then(&mut read_codes).transpose()?;
        let codes = codes.map(|codes| self.selected(codes));
        let mut is_used = vec![self.has_most_records; slot.range()];
        for &code in codes.iter().flat_map(|it| &it.codes) {
            is_used[usize::from(code)] = true;
        }
        let (mut verdicts, mut has_counted) = (vec![Verdict::default(); slot.range()], false);
        for code in (first..slot.range()).filter(|&code| is_used[code]) {
            count(Field::new(slot, code as u16), &mut self.tally);
            if self.tally.has_counted() {
                (verdicts[code], has_counted) = (self.tally.take_verdict(), true);
                self.limit.check(self.tally.size())?;
            }
        }
        slot.misuse.check()?;
        match has_counted {
            true => self.apply(&codes.map_or_else(read_codes, Ok)?, &verdicts),
            false => Ok(()),
        }
    }

    /// The codes of the selected records.
    fn selected(&self, Codes { records, codes }: Codes) -> Codes {
        let marks = &self.groups.marks;
        let (places, records) = match records {
            None => (marked(marks.iter().copied()), None),
            Some(records) => (marked(gather(marks, &records).into_iter()), Some(records)),
        };
        Codes {
            codes: gather(&codes, &places),
            records: Some(records.map_or_else(|| places.clone(), |it| gather(&it, &places))),
        }
    }

    /// Gives each record the verdict for its code.
    fn apply(&mut self, codes: &Codes, verdicts: &[Verdict]) -> Result<(), Stop> {
        let marks = verdicts.iter().map(|verdict| verdict.mark);
        self.marks.add(codes, marks, &mut self.tally.sets);
        if !self.tally.amounts.is_empty() {
            match &codes.records {
                None => self.add_amounts(&codes.codes, &self.groups.codes, verdicts),
                Some(records) => {
                    self.add_amounts(&codes.codes, &gather(&self.groups.codes, records), verdicts)
                }
            }
        }
        self.tally.clear_amounts();
        let amounts = self.amounts.sums.len() + self.amounts.observations.len();
        self.limit.check(self.tally.size() + 32 * amounts)
    }

    fn add_amounts(&mut self, codes: &[u16], groups: &[u16], verdicts: &[Verdict]) {
        let columns: [Column<'_>; 2] = [(codes, verdicts.len()), (groups, self.groups.lists.len())];
        // Sums mostly go to the row before, and wait here until one does not.
        let mut waiting = None;
        let sums = &mut self.amounts.sums;
        let mut add = |waiting: Option<((u16, u32), i128)>| {
            waiting.inspect(|&(row, sum)| *sums.entry(row).or_default() += sum);
        };
        for usage in Combinations::of(&columns, codes.len()).usage() {
            let example = usize::from(usage.example);
            let (group, times) = (groups[example], u64::from(usage.records));
            if times == 0 || self.groups.lists.get(group.into()).is_empty() {
                continue;
            }
            for amount in verdicts[usize::from(codes[example])].amounts.clone() {
                match self.tally.amounts[amount as usize] {
                    Amount::Sum(row, amount) => {
                        let amount = i128::from(amount) * i128::from(times);
                        match &mut waiting {
                            Some((same, sum)) if *same == (group, row) => *sum += amount,
                            other => add(other.replace(((group, row), amount))),
                        }
                    }
                    Amount::Observation(row, value) => {
                        let observed = self.amounts.observations.entry((group, row, value));
                        *observed.or_default() += times;
                    }
                }
            }
        }
        add(waiting);
    }

    fn finish(mut self) -> Result<Outcomes<'static>, Stop> {
        let (codes, marks): (_, Vec<Mark>) = self.marks.finish(&mut self.tally.sets);
        let (mut lists, items) = (Lists::default(), self.tally.items.len());
        for mark in marks {
            self.tally.sets.expand(mark, items, &mut lists.items);
            lists.end();
            self.limit.check(lists.size())?;
        }
        Ok(Outcomes::of_items(
            codes,
            lists,
            self.tally.items,
            self.amounts,
        ))
    }
}
