//! From the marks that an analysis has given to the [layers](Layer) of a block's outcomes.

use std::rc::Rc;

use foldhash::HashSet;
use headcount_store::Codes;

use super::outcomes::{Layer, Limit, Stop};
use super::record_marks::RecordMarks;
use crate::data::Frame;
use crate::lists::Lists;
use crate::tally::Mark;
use crate::{Error, Tally};

/// A header column, and the mark that all its values have.
pub(super) type ColumnMark = (usize, Mark);

/// Gives the marks in `by_column` to the records that have those columns. The ones that share no item
/// with anything else get a second layer.
pub(super) fn layers(
    mut marks: RecordMarks,
    mut by_column: Vec<ColumnMark>,
    tally: &mut Tally,
    frame: &mut Frame<'_>,
    limit: Limit,
) -> Result<Vec<Layer>, Stop> {
    let apart = take_unrelated(&mut by_column, &marks, tally);
    if !by_column.is_empty() {
        let ((codes, by_shape), records) = (marks_by_shape(&by_column, tally, frame)?, None);
        marks.add(
            &Codes { records, codes },
            by_shape.into_iter(),
            &mut tally.sets,
        );
    }
    let second = (!apart.is_empty()).then(|| marks_by_shape(&apart, tally, frame));
    let second = second.transpose()?;
    let (mut layers, items) = (Vec::new(), tally.items.len());
    for (codes, marks) in [marks.finish(&mut tally.sets)].into_iter().chain(second) {
        let (codes, mut lists) = (Rc::new(codes), Lists::default());
        for mark in marks {
            tally.sets.expand(mark, items, &mut lists.items);
            lists.end();
            limit.check(lists.size())?;
        }
        layers.push(Layer { codes, lists });
    }
    Ok(layers)
}

/// Each record's shape, and by shape the marks of those of these columns that it has.
fn marks_by_shape(
    by_column: &[ColumnMark],
    tally: &mut Tally,
    frame: &mut Frame<'_>,
) -> Result<(Vec<u16>, Vec<Mark>), Error> {
    let (shapes, sets) = (frame.shapes()?, &mut tally.sets);
    let mut of_column = vec![Mark::NOTHING; frame.names().len()];
    for &(column, mark) in by_column {
        of_column[column] = match of_column[column] {
            Mark::NOTHING => mark,
            earlier => sets.union(&[earlier, mark]),
        };
    }
    let (mut by_shape, mut marks) = (vec![Mark::NOTHING], Vec::new());
    for shape in 1..=shapes.distinct() as u16 {
        let all = shapes.shape(shape).iter().map(|&it| of_column[it as usize]);
        marks.clear();
        marks.extend(all.filter(|&mark| mark != Mark::NOTHING));
        by_shape.push(sets.union(&marks));
    }
    Ok((shapes.codes()[..frame.records].to_vec(), by_shape))
}

/// Takes the columns that have no item in common with `marks`, or with the columns that stay.
fn take_unrelated(
    by_column: &mut Vec<ColumnMark>,
    marks: &RecordMarks,
    tally: &mut Tally,
) -> Vec<ColumnMark> {
    if by_column.is_empty() {
        return Vec::new();
    }
    let (sets, items) = (&mut tally.sets, tally.items.len());
    let used = sets.union(&Vec::from_iter(marks.used()));
    let mut items_of = |mark| {
        let mut own = Vec::new();
        sets.expand(mark, items, &mut own);
        own
    };
    let mut others = HashSet::from_iter(items_of(used));
    if others.is_empty() {
        return Vec::new();
    }
    let mut apart = Vec::from_iter(by_column.drain(..).map(|it| (it, items_of(it.1))));
    // A column that joins the others can draw more after it.
    loop {
        let is_shared = |(_, own): &mut (_, Vec<u32>)| own.iter().any(|it| others.contains(it));
        let shared = Vec::from_iter(apart.extract_if(.., is_shared));
        if shared.is_empty() {
            return apart.into_iter().map(|(column, _)| column).collect();
        }
        for (column, own) in shared {
            by_column.push(column);
            others.extend(own);
        }
    }
}
