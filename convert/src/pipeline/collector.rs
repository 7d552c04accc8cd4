//! Collects the readers' records in order, and counts every entry as kept, skipped or lost.

use headcount_store::{Batch, CookieEvidence, Coverage, Digest, Metadata, Source};

use super::channel_sink::Message;
use super::readers::Messages;
use crate::error::Stop;
use crate::formats::sink::{Captured, Parsed};
use crate::formats::{Format, is_dump};
use crate::{Error, Input, Inputs, Options};

/// What was read.
#[derive(Clone, Debug)]
pub struct Summary {
    /// As a header file of the records would hold it.
    pub metadata: Metadata,
    /// Each input that was read.
    pub inputs: Vec<InputSummary>,
}

impl Summary {
    /// The summary before any of `inputs` is read.
    pub fn new(inputs: &Inputs) -> Self {
        let mut metadata = Metadata::new(Coverage::everything());
        if inputs.hidden > 0 {
            metadata.skip("hidden file or folder", inputs.hidden);
        }
        let inputs = Vec::new();
        Self { metadata, inputs }
    }

    /// Adds an input that gave this many records.
    pub fn add(&mut self, input: &Input, records: u64, mut metadata: Metadata) {
        if records == 0 {
            // It takes nothing away from what the others captured.
            metadata.coverage = Coverage::everything();
            metadata.sources.clear();
        }
        self.inputs.push(InputSummary {
            input: input.clone(),
            records,
            coverage: metadata.coverage,
        });
        self.metadata.append(metadata);
    }

    /// Marks the records as a preview if reading was cut short, or if one of several inputs is one.
    pub fn finish(&mut self, is_cut: bool) {
        if is_cut || self.metadata.first.is_some() && self.inputs.len() > 1 {
            self.metadata.first = Some(self.records());
        }
    }

    /// The number of records.
    pub fn records(&self) -> u64 {
        self.inputs.iter().map(|input| input.records).sum()
    }
}

/// What one input gave.
#[derive(Clone, Debug)]
pub struct InputSummary {
    /// The input.
    pub input: Input,
    /// The number of records.
    pub records: u64,
    /// The fields that it could capture.
    pub coverage: Coverage,
}

pub(super) struct Collector<'a> {
    options: &'a Options,
    summary: Summary,
    /// How many more records are wanted.
    wanted: u64,
    /// The format of the last input that was not empty.
    format: Option<&'static Format>,
}

/// What is known so far of the input that is being read.
#[derive(Default)]
struct InputState {
    format: Option<&'static Format>,
    captured: Option<Captured>,
    observed: Coverage,
    at_most: Option<Coverage>,
    cookies: CookieEvidence,
    digest: Digest,
    records: u64,
    rows: u64,
    /// The first damage, and the number of damaged places.
    loss: Option<(String, u64)>,
    /// The damage that ended the reading.
    stop: Option<String>,
    cut: bool,
}

impl<'a> Collector<'a> {
    pub fn new(inputs: &Inputs, options: &'a Options) -> Self {
        Self {
            options,
            summary: Summary::new(inputs),
            format: None,
            wanted: options.first.unwrap_or(u64::MAX),
        }
    }

    pub fn is_full(&self) -> bool {
        self.wanted == 0
    }

    pub fn stop_early(&mut self) {
        self.summary.metadata.first = self.options.first;
    }

    /// Takes one input's messages, and gives its records to `push`.
    pub fn read(
        &mut self,
        input: &Input,
        messages: Messages<'_>,
        mut push: impl FnMut(Batch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut state = InputState::default();
        while !state.cut {
            if self.options.progress.is_cancelled() {
                return Err(Error::Cancelled);
            }
            match messages.next() {
                Message::Format(format) => state.format = Some(format),
                Message::Captured(captured) => state.captured = Some(captured),
                Message::Part { parsed, .. } => {
                    let parsed = parsed.recv().expect("a job sends its result");
                    push(self.take(parsed, &mut state))?;
                }
                Message::End(Ok(())) => break,
                Message::End(Err(_)) if self.is_full() => state.cut = true,
                Message::End(Err(stop)) => {
                    let cause = match stop {
                        Stop::Damaged(cause) => cause,
                        Stop::DamagedRow(cause) => state.at_row(0, &cause),
                        Stop::Refused(cause) => return Err(input.error(cause)),
                        Stop::Cancelled => unreachable!("only this thread cancels readers"),
                    };
                    state.stop = Some(cause);
                    break;
                }
            }
            self.refuse_damage(input, &state)?;
        }
        self.refuse_damage(input, &state)?;
        self.close(input, state);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary, Error> {
        self.summary.finish(false);
        if self.summary.records() > 0 {
            return Ok(self.summary);
        }
        let Summary { metadata, inputs } = self.summary;
        let skipped = metadata
            .skipped
            .iter()
            .filter(|(why, _)| *why != NO_RESPONSE);
        let skipped = skipped.map(|(why, count)| format!("; skipped {count}: {why}"));
        let lost = metadata
            .losses
            .iter()
            .take(3)
            .map(|loss| format!("; {loss}"));
        let why: String = skipped.chain(lost).collect();
        Err(Error::NoResponses {
            inputs: match &inputs[..] {
                [only] => only.input.to_string(),
                [first, ..] => format!("{} and {} more", first.input, inputs.len() - 1),
                [] => "no input".into(),
            },
            why: match self.format {
                _ if !why.is_empty() => why,
                Some(format) => format!("; the {} input is sound, but holds none", format.name),
                None => EMPTY.into(),
            },
        })
    }

    /// The records of a part that are wanted and may be used.
    fn take(&mut self, parsed: Parsed, state: &mut InputState) -> Batch {
        let mut batch = parsed.batch;
        let wanted = usize::try_from(self.wanted).unwrap_or(usize::MAX);
        let mut keep = wanted;
        state.cut = batch.len() > wanted;
        match parsed.damage {
            Some(damage) if damage.records_before < wanted => {
                let place = state.at_row(damage.rows_before, &damage.cause);
                state.lose(place, damage.count);
                if !self.options.salvage {
                    keep = damage.records_before;
                }
            }
            Some(_) => state.cut = true,
            None => {}
        }
        if batch.len() > keep {
            drop(batch.split_off(keep));
        }
        batch
            .skipped()
            .for_each(|why| self.summary.metadata.skip(why, 1));
        for caveat in batch.caveats() {
            self.summary.metadata.caveat(caveat, 1);
        }
        state.cookies = state.cookies.max(batch.cookies());
        self.wanted -= batch.len() as u64;
        state.records += batch.len() as u64;
        state.rows += parsed.rows;
        if self.options.other_headers && state.format.is_some_and(is_dump) {
            state.digest.update_without_other_headers(&batch);
        } else {
            state.digest.update(&batch);
        }
        state.observed = state.observed.or(parsed.observed);
        state.at_most = Some(parsed.at_most.and(state.at_most.unwrap_or(parsed.at_most)));
        batch
    }

    fn refuse_damage(&self, input: &Input, state: &InputState) -> Result<(), Error> {
        let first_loss = state.loss.as_ref().map(|(cause, _)| cause);
        match first_loss.or(state.stop.as_ref()) {
            Some(cause) if !self.options.salvage => {
                let has_whole_parts = state.records > 0 || state.captured.is_some();
                let advice = if has_whole_parts || !self.summary.inputs.is_empty() {
                    "; get a sound copy, or keep what is whole with --salvage"
                } else {
                    ""
                };
                Err(input.error(format_args!("{cause}{advice}")))
            }
            _ => Ok(()),
        }
    }

    fn close(&mut self, input: &Input, state: InputState) {
        let is_whole = state.loss.is_none() && state.stop.is_none() && !state.cut;
        let source = Source {
            name: input.name(),
            format: state.format.map_or("", |format| format.name).into(),
            records: state.records,
            digest: state.digest.finish(),
        };
        self.format = state.format.or(self.format);
        let most = state.format.map(|format| (format.most)());
        let mut metadata = match state.captured {
            Some(Captured::Stored(metadata)) => *metadata,
            Some(Captured::Known(coverage)) => Metadata::new(coverage),
            Some(Captured::AtLeast(coverage)) => Metadata::new(coverage.or(state.observed)),
            None => Metadata::new(most.unwrap_or_default()),
        };
        if let Some(at_most) = state.at_most {
            metadata.coverage = metadata.coverage.and(at_most);
        }
        metadata.coverage = metadata.coverage.with_cookies(state.cookies);
        if state.records == 0 && is_whole {
            metadata.skip(NO_RESPONSE, 1);
        } else if metadata.sources.is_empty() || !is_whole {
            metadata.sources = vec![source];
        }
        let passed_over = state.loss.map(|(cause, places)| match places {
            1 => cause,
            _ => format!("{cause}, and {} more damaged places", places - 1),
        });
        let stop = state
            .stop
            .map(|cause| format!("{cause}; nothing after that was read"));
        let causes = Vec::from_iter(passed_over.into_iter().chain(stop)).join("; ");
        if !causes.is_empty() {
            let (name, kept) = (input.name(), state.records);
            metadata
                .losses
                .push(format!("{name}: {causes}; records kept: {kept}"));
        }
        self.summary.add(input, state.records, metadata);
        if state.cut {
            self.stop_early();
        }
    }
}

const NO_RESPONSE: &str = "file with no response";
const EMPTY: &str = "; the input is empty";

impl InputState {
    fn at_row(&self, rows_before: u64, cause: &str) -> String {
        let unit = self.format.map_or("row", |format| format.unit);
        format!("{unit} {}: {cause}", self.rows + rows_before + 1)
    }

    fn lose(&mut self, cause: String, places: u64) {
        self.loss.get_or_insert((cause, 0)).1 += places;
    }
}
