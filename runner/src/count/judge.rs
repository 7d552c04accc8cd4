//! Runs an analysis over a block, calling it once for each distinct combination of its fields.

use std::rc::Rc;

use headcount_store::Codes;

use super::amounts::Amounts;
use super::groups::Groups;
use super::outcomes::{Limit, Outcomes, Stop};
use super::record_marks::{ColumnMark, RecordMarks, layers};
use crate::combinations::{Combinations, gather, marked};
use crate::data::Frame;
use crate::part::{CountName, CountResponse, CountValue, Only, Work};
use crate::response::{Slot, View};
use crate::selection::count;
use crate::tally::{Mark, Verdict};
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
        slots: Vec::new(),
        by_column: Vec::new(),
        has_most_records: 2 * count(&groups.marks) > frame.records,
        groups,
        limit,
    };
    for Part { fields, work } in parts {
        match work {
            Work::Responses { count, only } => {
                if let Some(wanted) = judge.wanted(only.as_ref(), frame)? {
                    judge.responses(count, &wanted, fields, frame)?;
                }
            }
            Work::Field(count) => {
                let name = &fields.named[0].name;
                let (bytes, values) = (name.as_bytes(), Some(frame.values(name)?));
                let slot = Slot::new(bytes, values, fields.type_of(bytes));
                let dense = |codes: Rc<Vec<u16>>| Codes {
                    records: None,
                    codes: codes.to_vec(),
                };
                judge.values(count, &slot, None, || frame.codes(name).map(dense))?;
            }
            Work::Headers {
                for_name,
                count_name,
            } => {
                for column in frame.header_columns() {
                    let (name, mut judged) = (frame.name(column).to_vec(), Ok(()));
                    for_name(&name, &mut |count| {
                        judged = judge.header(count, count_name.as_deref(), column, fields, frame)
                    });
                    judged?;
                }
            }
        }
    }
    let layers = layers(judge.marks, judge.by_column, &mut judge.tally, frame, limit)?;
    Ok(Outcomes::of_items(layers, judge.tally.items, judge.amounts))
}

/// A code for each wanted record's combination of fields, and by code a wanted record that has it.
fn combinations(view: &View, wanted: &[u16]) -> (Codes, Vec<Option<u16>>) {
    let (records, combinations) = match view.columns() {
        // Going over all the records is quicker than listing most of them.
        Some(mut columns) if 4 * count(wanted) > 3 * wanted.len() => {
            columns.push((wanted, 2));
            (None, Combinations::of(&columns, wanted.len()))
        }
        columns => {
            let records = marked(wanted);
            let combinations = columns.map_or_else(
                || Combinations::all_different(records.len()),
                |columns| Combinations::among(&columns, &records),
            );
            (Some(records), combinations)
        }
    };
    let mut examples = combinations.examples();
    for example in &mut examples {
        let record = example.map(|at| records.as_ref().map_or(at, |it| it[usize::from(at)]));
        *example = record.filter(|&record| wanted[usize::from(record)] == 1);
    }
    let codes = combinations.codes;
    (Codes { records, codes }, examples)
}

/// Calls an analysis, and gathers what it counts for each record.
struct Judge<'a> {
    tally: Tally,
    marks: RecordMarks,
    amounts: Amounts,
    /// The fields that parts have read so far.
    slots: Vec<Slot>,
    /// Header columns whose values all have one mark, which has yet to be given to the records.
    by_column: Vec<ColumnMark>,
    groups: &'a Groups,
    /// Whether most records are selected. It is then quicker to go over all than to list them.
    has_most_records: bool,
    limit: Limit,
}

impl Judge<'_> {
    /// For each record, 1 if a part is to count it and 0 if not. `None` if it is to count none.
    fn wanted(
        &mut self,
        only: Option<&Only<'_>>,
        frame: &mut Frame<'_>,
    ) -> Result<Option<Vec<u16>>, Error> {
        let mut wanted = self.groups.marks.to_vec();
        match only {
            None => {}
            Some(Only::With(name)) if !frame.has(name) => return Ok(None),
            Some(Only::With(name)) => {
                let present = frame.presence(name)?;
                wanted
                    .iter_mut()
                    .zip(present.iter())
                    .for_each(|(mark, has)| *mark &= has);
            }
            Some(Only::If(fields, test)) => {
                let view = View::new(frame, fields, &mut self.slots)?;
                let (codes, examples) = combinations(&view, &wanted);
                let passes = |example: &Option<u16>| {
                    example.is_some_and(|it| test(&Response::new(&view, it)))
                };
                let passes = Vec::from_iter(examples.iter().map(passes).map(u16::from));
                view.misuse.check()?;
                let codes = Codes {
                    codes: gather(&passes, &codes.codes),
                    ..codes
                };
                wanted = codes.into_dense(wanted.len());
            }
        }
        Ok(wanted.contains(&1).then_some(wanted))
    }

    /// Calls `count` for each distinct combination of the fields among the wanted records.
    fn responses(
        &mut self,
        count: &CountResponse<'_>,
        wanted: &[u16],
        fields: &Fields,
        frame: &mut Frame<'_>,
    ) -> Result<(), Stop> {
        let view = View::new(frame, fields, &mut self.slots)?;
        let (codes, examples) = combinations(&view, wanted);
        let mut verdicts = vec![Verdict::default(); examples.len()];
        for (example, verdict) in examples.into_iter().zip(&mut verdicts) {
            if let Some(record) = example {
                count(&Response::new(&view, record), &mut self.tally);
                self.take_verdict(verdict)?;
            }
        }
        view.misuse.check()?;
        self.apply(&codes, &verdicts)
    }

    fn header(
        &mut self,
        count: &CountValue<'_>,
        count_name: Option<&CountName<'_>>,
        column: usize,
        fields: &Fields,
        frame: &mut Frame<'_>,
    ) -> Result<(), Stop> {
        let (values, name) = (frame.values_at(column)?, frame.name(column));
        let structured = fields.type_of(name);
        let slot = match self.slots.iter().find(|it| it.is(name, structured)) {
            Some(known) => known.share(),
            None => Slot::new(name, Some(values), structured),
        };
        if let Some(count_name) = count_name {
            let mut verdict = Verdict::default();
            count_name(name, &mut self.tally);
            self.take_verdict(&mut verdict)?;
            if verdict.amounts.is_empty() && !slot.has_truncated() {
                self.by_column.push((column, verdict.mark));
            } else {
                let if_whole = |field: Field<'_>, tally: &mut Tally| {
                    if !field.is_truncated() {
                        count_name(field.name(), tally);
                    }
                };
                self.values(&if_whole, &slot, Some(column), || frame.codes_at(column))?;
            }
        }
        self.values(count, &slot, Some(column), || frame.codes_at(column))
    }

    /// Calls `count` for each value of a field, and unless that is a `header` column for its absence.
    fn values(
        &mut self,
        count: &CountValue<'_>,
        slot: &Slot,
        header: Option<usize>,
        mut read_codes: impl FnMut() -> Result<Codes, Error>,
    ) -> Result<(), Stop> {
        // Where most records are selected, all values are judged. Often all are counted alike, and
        // then the codes need never be read.
        let codes = (!self.has_most_records).then(&mut read_codes).transpose()?;
        let codes = codes.map(|codes| self.selected(codes));
        let mut is_used = vec![self.has_most_records; slot.range()];
        for &code in codes.iter().flat_map(|it| &it.codes) {
            is_used[usize::from(code)] = true;
        }
        let mut verdicts = vec![Verdict::default(); slot.range()];
        // Code 0 is the field's absence.
        let first = usize::from(header.is_some());
        for code in (first..slot.range()).filter(|&code| is_used[code]) {
            count(Field::new(slot, code as u16), &mut self.tally);
            self.take_verdict(&mut verdicts[code])?;
        }
        slot.misuse.check()?;
        let mark = verdicts
            .last()
            .map_or(Mark::NOTHING, |verdict| verdict.mark);
        let are_alike =
            self.tally.amounts.is_empty() && verdicts[first..].iter().all(|it| it.mark == mark);
        match header {
            _ if are_alike && mark == Mark::NOTHING => {}
            Some(column) if are_alike => self.by_column.push((column, mark)),
            _ => self.apply(&codes.map_or_else(read_codes, Ok)?, &verdicts)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn take_verdict(&mut self, verdict: &mut Verdict) -> Result<(), Stop> {
        if !self.tally.has_counted() {
            return Ok(());
        }
        *verdict = self.tally.take_verdict();
        self.limit.check(self.tally.size())
    }

    /// The codes of the selected records.
    fn selected(&self, Codes { records, codes }: Codes) -> Codes {
        let marks = &self.groups.marks;
        let (places, records) = match records {
            None => (marked(marks), None),
            Some(records) => (marked(&gather(marks, &records)), Some(records)),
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
            self.amounts.add(codes, verdicts, &self.tally, self.groups);
        }
        self.tally.clear_amounts();
        self.limit.check(self.tally.size() + self.amounts.size())
    }
}
