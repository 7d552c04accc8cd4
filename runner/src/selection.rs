//! Which records of a block a question is about.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headcount_store::{Entity, Fact};

use crate::Error;
use crate::data::{Frame, Storage};
use crate::executor::Executor;
use crate::expression::{Parsed, keep_passing};

/// Clears the marks of the records that it leaves out.
pub(crate) type Narrow<'a> = dyn Fn(&mut Frame<'_>, &mut [u16]) -> Result<(), Error> + Sync + 'a;

#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    pub filters: &'a [Parsed],
    /// Whether live fetches that got no response count too.
    pub with_failures: bool,
    /// A last test, which is made only on blocks that the filters leave something of.
    pub narrow: Option<&'a Narrow<'a>>,
}

pub(crate) struct Selected {
    /// For each record, 1 if it is selected and 0 if not. `None` if no record is.
    pub marks: Option<Vec<u16>>,
    /// Failed fetches that were left out.
    pub failures: u64,
}

impl Selection<'_> {
    pub fn apply(self, frame: &mut Frame<'_>) -> Result<Selected, Error> {
        let mut marks = vec![1; frame.records];
        let mut failures = 0;
        if !self.with_failures && frame.has(Fact::Error.name()) {
            marks = frame.presence(Fact::Error.name())?.to_vec();
            failures = count(&marks) as u64;
            marks.iter_mut().for_each(|mark| *mark ^= 1);
        }
        let mut has_any = failures < frame.records as u64;
        for filter in self.filters {
            has_any = has_any && filter.as_condition().narrow(frame, &mut marks)?;
        }
        if let Some(narrow) = self.narrow.filter(|_| has_any) {
            narrow(frame, &mut marks)?;
            has_any = count(&marks) > 0;
        }
        let marks = has_any.then_some(marks);
        Ok(Selected { marks, failures })
    }
}

/// The number of marks that are 1.
pub(crate) fn count(marks: &[u16]) -> usize {
    marks.iter().sum::<u16>().into()
}

/// By id: whether the origin or page has a selected record.
pub(crate) fn entities_selected(
    storage: &Storage,
    entity: Entity,
    selection: Selection<'_>,
    executor: &Executor,
) -> Result<Vec<bool>, Error> {
    let found: Vec<AtomicBool> = bytemuck::zeroed_vec(storage.names[entity as usize].len());
    let visit = |(): &mut (), _, frame: &mut Frame<'_>| {
        if let Some(marks) = selection.apply(frame)?.marks {
            let (ids, codes) = (frame.ids()?, frame.codes(entity.fact().name())?);
            for (&code, _) in codes
                .iter()
                .zip(marks)
                .filter(|&(&code, mark)| code * mark != 0)
            {
                found[ids[entity as usize][usize::from(code) - 1] as usize].store(true, Relaxed);
            }
        }
        Ok(())
    };
    storage.in_parallel(executor, || (), visit)?;
    Ok(found.into_iter().map(AtomicBool::into_inner).collect())
}

/// Clears the marks of the records whose origin or page is not `wanted`, which is by id.
pub(crate) fn keep_entities(
    frame: &mut Frame<'_>,
    marks: &mut [u16],
    entity: Entity,
    wanted: &[bool],
) -> Result<(), Error> {
    let (ids, codes) = (frame.ids()?, frame.codes(entity.fact().name())?);
    let passes = ids[entity as usize].iter().map(|&id| wanted[id as usize]);
    let passes = Vec::from_iter([false].into_iter().chain(passes).map(u16::from));
    keep_passing(marks, &codes, &passes);
    Ok(())
}
