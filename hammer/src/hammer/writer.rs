//! Writes finished records, as they come or in the input's order.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};

use tokio::sync::OwnedSemaphorePermit;

use super::config::{Destination, Summary};
use super::record::{HeadRows, Outcome};
use crate::error::Error;
use crate::write_queue::Sink;

pub(super) struct Done {
    pub position: usize,
    pub outcome: Outcome,
    /// The record's place in the window of an ordered run, held until it is written.
    pub _place: Option<OwnedSemaphorePermit>,
}

struct Out {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
}

impl Out {
    fn new((name, writer): Destination<'_>, head: &[u8]) -> Result<Self, Error> {
        let mut out = Self {
            name: name.to_owned(),
            writer: BufWriter::with_capacity(64 << 10, writer),
        };
        out.write(head)?;
        Ok(out)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.writer
            .write_all(bytes)
            .map_err(Error::io("write", &self.name))
    }
}

pub(super) struct Writer {
    pub summary: Summary,
    output: Out,
    failed: Option<Out>,
    /// In an ordered run, the position to write next.
    next: Option<usize>,
    early: BTreeMap<usize, Done>,
}

impl Writer {
    pub fn new(
        output: Destination<'_>,
        failed: Option<Destination<'_>>,
        head: &HeadRows,
        ordered: bool,
    ) -> Result<Self, Error> {
        Ok(Self {
            summary: Summary::default(),
            output: Out::new(output, &head.output)?,
            failed: failed
                .map(|failed| Out::new(failed, &head.original))
                .transpose()?,
            next: ordered.then_some(0),
            early: BTreeMap::new(),
        })
    }

    fn write(&mut self, done: Done) -> Result<(), Error> {
        match done.outcome {
            Outcome::Answered { record, is_guarded } => {
                self.summary.guarded += u64::from(is_guarded);
                self.summary.written += 1;
                self.output.write(&record)
            }
            Outcome::Failed { original, error } => {
                self.summary.dropped += 1;
                // A fault of this machine ends the run, so it is the one to tell.
                let told = &mut self.summary.first_failure;
                told.take_if(|first| error.is_local() && !first.is_local());
                told.get_or_insert(*error);
                self.failed
                    .as_mut()
                    .map_or(Ok(()), |failed| failed.write(&original))
            }
        }
    }
}

impl Sink for Writer {
    type Item = Done;

    fn put(&mut self, done: Done) -> Result<(), Error> {
        let Some(mut next) = self.next else {
            return self.write(done);
        };
        self.early.insert(done.position, done);
        while let Some(done) = self.early.remove(&next) {
            self.write(done)?;
            next += 1;
        }
        self.next = Some(next);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        for out in self.failed.iter_mut().chain([&mut self.output]) {
            out.writer.flush().map_err(Error::io("write", &out.name))?;
        }
        Ok(())
    }
}
