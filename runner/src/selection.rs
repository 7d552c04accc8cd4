//! Which records of a block a question is about.

use headcount_store::Fact;

use crate::Error;
use crate::data::Frame;
use crate::expression::Condition;

/// Clears the marks of the records that it leaves out.
pub(crate) type Narrow<'a> = dyn Fn(&mut Frame<'_>, &mut [u16]) -> Result<(), Error> + Sync + 'a;

#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    pub filters: &'a [Condition],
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
            has_any = has_any && filter.narrow(frame, &mut marks)?;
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
