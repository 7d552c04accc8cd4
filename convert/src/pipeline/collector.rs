//! Collects the readers' records in order, and counts every entry as kept, skipped or lost.
//!
//! It also leaves out duplicates. An earlier conversion announces its sources before its records.
//! Any other file shows by its first records whether it begins as an earlier one does; if so, the
//! rest is read only to check that the earlier one holds all of it. Other overlaps are found at the
//! end, from a sample of all the records that were kept.

use std::collections::VecDeque;

use headcount_store::{
    Batch, Fingerprinter, Metadata, OPENING_RECORDS, Overlap, Sampler, SourceSet, Verdict,
};

use super::channel_sink::Message;
use super::readers::Messages;
use super::source_state::{Selection, SourceState};
use crate::error::Stop;
use crate::formats::sink::{Captured, Parsed};
use crate::formats::{Format, is_dump};
use crate::notes::name_files;
use crate::summary::Summary;
use crate::{Error, Input, Inputs, Options};

const NO_RESPONSE: &str = "file with no response";
/// Parts whose entries are nearly all skipped could otherwise pile up without bound.
const MAX_WAITING_PARTS: usize = 16;

/// Takes the records that are counted.
type Push<'a> = &'a mut dyn FnMut(Batch) -> Result<(), Error>;

pub(super) struct Collector<'a> {
    inputs: &'a Inputs,
    options: &'a Options,
    summary: Summary,
    /// The sources so far. Their inputs are numbered as in `summary.inputs`.
    sources: SourceSet,
    /// Its inputs are numbered likewise.
    sampler: Sampler,
    /// How many more records are wanted.
    wanted: u64,
    /// Whether `--first` has left records unread.
    is_cut: bool,
    /// The format of the last input that was not empty.
    format: Option<&'static Format>,
}

impl<'a> Collector<'a> {
    pub fn new(inputs: &'a Inputs, options: &'a Options) -> Self {
        Self {
            inputs,
            options,
            summary: Summary::new(inputs),
            sources: SourceSet::default(),
            sampler: Sampler::default(),
            wanted: options.first.unwrap_or(u64::MAX),
            is_cut: false,
            format: None,
        }
    }

    /// Whether to go on to another file. If not, the records are marked as a preview.
    pub fn wants_more(&mut self) -> bool {
        self.is_cut |= self.wanted == 0;
        !self.is_cut
    }

    /// Takes the messages of one input, which are about several files if it is an archive.
    pub fn read_input(&mut self, messages: &Messages<'_>, push: Push<'_>) -> Result<(), Error> {
        while !self.is_cut {
            if self.options.progress.is_cancelled() {
                return Err(Error::Cancelled);
            }
            match messages.next() {
                Message::NoCapture(name) => self.summary.metadata.not_captures.add(name),
                Message::Begin(input) if self.wants_more() => {
                    self.read_file(&input, messages, push)?;
                    if !input.is_in_archive() {
                        break;
                    }
                }
                _ => break,
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Summary, Error> {
        self.summary.finish(self.is_cut);
        if self.summary.records() > 0 {
            let sample = std::mem::take(&mut self.sampler).finish(self.summary.records());
            self.summary.metadata.sample = sample.map_err(|[earlier, later]| {
                self.overlap(&self.summary.inputs[later].input, earlier)
            })?;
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
        let others =
            name_files(&metadata.not_captures).map(|names| format!("; not a capture: {names}"));
        let why: String = skipped.chain(lost).chain(others).collect();
        Err(Error::NoResponses {
            inputs: match &inputs[..] {
                [only] => only.input.to_string(),
                [first, ..] => format!("{} and {} more", first.input, inputs.len() - 1),
                [] => self
                    .inputs
                    .files
                    .first()
                    .map_or("no input".into(), Input::to_string),
            },
            why: match self.format {
                _ if !why.is_empty() => why,
                Some(format) => format!("; the {} input is sound, but holds none", format.name),
                None => "; the input is empty".into(),
            },
        })
    }

    fn read_file(
        &mut self,
        input: &Input,
        messages: &Messages<'_>,
        push: Push<'_>,
    ) -> Result<(), Error> {
        let mut state = SourceState {
            fingerprinter: Some(Fingerprinter::default()),
            ..SourceState::default()
        };
        let outcome = loop {
            if self.options.progress.is_cancelled() {
                return Err(Error::Cancelled);
            }
            match messages.next() {
                Message::Format(format) => {
                    state.format = Some(format);
                    if is_dump(format) {
                        let other_headers = self.options.other_headers;
                        state.fingerprinter = Some(Fingerprinter::for_dump(other_headers));
                    }
                }
                Message::Captured(Captured::Stored(mut metadata))
                    if !metadata.sources.is_empty() =>
                {
                    state.fingerprinter = None;
                    state.selection = Some(self.select_stored(input, &mut metadata)?);
                    state.captured = Some(Captured::Stored(metadata));
                    if matches!(state.selection, Some(Selection::Nothing)) && !input.is_in_archive()
                    {
                        break Ok(());
                    }
                }
                Message::Captured(captured) => state.captured = Some(captured),
                Message::Part { parsed, .. } => {
                    let parsed = parsed.recv().expect("a job sends its result");
                    if let Some(fingerprinter) = &mut state.fingerprinter {
                        fingerprinter.update(&parsed.batch);
                    }
                    self.receive(input, parsed, &mut state, push)?;
                    if state.cut {
                        break Ok(());
                    }
                }
                Message::End(outcome) => break outcome,
                Message::Begin(_) | Message::NoCapture(_) | Message::Done => {
                    unreachable!("a file's messages end with `End`")
                }
            }
        };
        self.take_waiting(input, outcome.is_ok(), &mut state, push)?;
        state.stop = match outcome {
            Ok(()) => None,
            Err(_) if self.wanted == 0 => {
                state.cut = true;
                None
            }
            Err(Stop::Damaged(cause)) => Some(cause),
            Err(Stop::DamagedRow(cause)) => Some(state.at_row(0, &cause)),
            Err(Stop::Refused(cause)) => return Err(input.error(cause)),
            Err(Stop::Cancelled) => unreachable!("only this thread cancels readers"),
        };
        self.refuse_damage(input, &state)?;
        self.close(input, state)
    }

    /// Judges the sources of an earlier conversion, and removes the duplicates from its metadata.
    fn select_stored(
        &mut self,
        input: &Input,
        metadata: &mut Metadata,
    ) -> Result<Selection, Error> {
        let (mut runs, mut duplicates) = (VecDeque::new(), Vec::new());
        // An export that was filtered does not say where the records of each source lie.
        let has_runs = metadata.sources.iter().any(|source| source.is_whole);
        for source in std::mem::take(&mut metadata.sources) {
            let verdict = self.sources.add(self.summary.inputs.len(), &source);
            runs.push_back((source.records, verdict == Verdict::New));
            match verdict {
                Verdict::New => metadata.sources.push(source),
                Verdict::HeldBy(holder) => duplicates.push((source.name, holder)),
                Verdict::Overlaps(other) => return Err(self.overlap(input, other)),
            }
        }
        let Some(&(_, holder)) = duplicates.first() else {
            return Ok(Selection::All);
        };
        if metadata.sources.is_empty() {
            self.note_duplicate(input, &input.name(), holder);
            return Ok(Selection::Nothing);
        }
        if !has_runs {
            return Err(self.overlap(input, holder));
        }
        for (name, holder) in duplicates {
            self.note_duplicate(input, &format!("{name} of {}", input.name()), holder);
        }
        if metadata.sources.iter().all(|source| source.is_whole) {
            metadata.first = None;
        }
        Ok(Selection::Runs(runs))
    }

    /// Takes a part, or has it wait until the file's opening is complete.
    fn receive(
        &mut self,
        input: &Input,
        parsed: Parsed,
        state: &mut SourceState,
        push: Push<'_>,
    ) -> Result<(), Error> {
        if parsed.is_empty() {
            return Ok(());
        }
        let is_damaged = parsed.damage.is_some();
        state.waiting.push(parsed);
        let records: usize = state.waiting.iter().map(|part| part.batch.len()).sum();
        let can_wait = !is_damaged && state.waiting.len() < MAX_WAITING_PARTS;
        if state.selection.is_some() || records >= OPENING_RECORDS || !can_wait {
            self.take_waiting(input, false, state, push)?;
        }
        Ok(())
    }

    fn take_waiting(
        &mut self,
        input: &Input,
        is_at_end: bool,
        state: &mut SourceState,
        push: Push<'_>,
    ) -> Result<(), Error> {
        if let (None, Some(fingerprinter)) = (&state.selection, &state.fingerprinter) {
            state.selection = Some(
                match self.sources.has_start_of(&fingerprinter.finish(is_at_end)) {
                    true => Selection::Nothing,
                    false => Selection::All,
                },
            );
        }
        for parsed in std::mem::take(&mut state.waiting) {
            if !state.cut {
                self.take(input, parsed, state, push)?;
                self.refuse_damage(input, state)?;
            }
        }
        Ok(())
    }

    /// Hands on the records of a part that are wanted and may be used.
    fn take(
        &mut self,
        input: &Input,
        parsed: Parsed,
        state: &mut SourceState,
        push: Push<'_>,
    ) -> Result<(), Error> {
        let mut batch = parsed.batch;
        let selection = state.selection.as_ref();
        match parsed.damage {
            Some(damage) if matches!(selection, Some(Selection::Runs(_))) => {
                let place = state.at_row(damage.rows_before, &damage.cause);
                return Err(input.error(format_args!(
                    "{place}; it shares sources with another input, so salvage it on its own first"
                )));
            }
            Some(damage) if (damage.records_before as u64) < self.wanted => {
                let place = state.at_row(damage.rows_before, &damage.cause);
                state.loss.get_or_insert((place, 0)).1 += damage.count;
                if !self.options.salvage {
                    drop(batch.split_off(damage.records_before));
                }
            }
            Some(_) => state.cut = true,
            None => {}
        }
        state.rows += parsed.rows;
        state.observed = state.observed.or(parsed.observed);
        state.at_most = Some(parsed.at_most.and(state.at_most.unwrap_or(parsed.at_most)));
        for mut batch in state.selection.get_or_insert(Selection::All).apply(batch) {
            if batch.len() as u64 > self.wanted {
                drop(batch.split_off(self.wanted as usize));
                state.cut = true;
            }
            state.count(&batch);
            self.sampler.add_records(self.summary.inputs.len(), &batch);
            self.wanted -= batch.len() as u64;
            push(batch)?;
        }
        Ok(())
    }

    fn refuse_damage(&self, input: &Input, state: &SourceState) -> Result<(), Error> {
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

    fn close(&mut self, input: &Input, state: SourceState) -> Result<(), Error> {
        let is_left_out = matches!(state.selection, Some(Selection::Nothing));
        let source = state.source(input.name());
        if let Some(source) = source.filter(|source| source.records > 0 || is_left_out) {
            match self.sources.add(self.summary.inputs.len(), &source) {
                Verdict::New if !is_left_out => {}
                Verdict::HeldBy(holder) if is_left_out => {
                    self.note_duplicate(input, &source.name, holder)
                }
                Verdict::HeldBy(other) | Verdict::Overlaps(other) => {
                    return Err(self.overlap(input, other));
                }
                Verdict::New => {
                    return Err(input.error(
                        "it begins as another input does, and then differs; convert it on its own first",
                    ));
                }
            }
        }
        if is_left_out {
            return Ok(());
        }
        self.format = state.format.or(self.format);
        self.is_cut |= state.cut;
        let (records, is_whole) = (state.records, state.is_whole());
        let is_all_kept = is_whole && matches!(state.selection, Some(Selection::All));
        let mut metadata = state.into_metadata(input.name());
        // A stored sample has hashes of a HAR's exact times, which its records cannot give again.
        let stored = std::mem::take(&mut metadata.sample);
        if is_all_kept {
            self.sampler.add_sample(self.summary.inputs.len(), &stored);
        }
        if records == 0 && is_whole {
            metadata.skip(NO_RESPONSE, 1);
        }
        self.summary.add(input, records, metadata);
        Ok(())
    }

    /// The input with this number. The one that is being read is not in the summary yet.
    fn numbered<'i>(&'i self, number: usize, current: &'i Input) -> &'i Input {
        self.summary
            .inputs
            .get(number)
            .map_or(current, |read| &read.input)
    }

    fn note_duplicate(&mut self, current: &Input, name: &str, holder: usize) {
        let holder = self.numbered(holder, current).name();
        self.summary.metadata.add_duplicate(name, &holder);
    }

    fn overlap(&self, input: &Input, other: usize) -> Error {
        input.error(Overlap(self.numbered(other, input).to_string()))
    }
}
