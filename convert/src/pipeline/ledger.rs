//! Accounts for every entry of every input: kept, skipped or lost.

use headcount_store::{Batch, Coverage, Digest, Metadata, Source};

use super::readers::Messages;
use super::sink::{Message, Parsed};
use crate::error::Stop;
use crate::formats::{Captured, Format};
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

pub(super) struct Ledger<'a> {
    options: &'a Options,
    summary: Summary,
    /// How many more records are wanted.
    wanted: u64,
    /// The format of the last input that was not empty.
    format: Option<&'static Format>,
}

/// The account of the input that is being read.
#[derive(Default)]
struct Account {
    format: Option<&'static Format>,
    captured: Option<Captured>,
    observed: Coverage,
    at_most: Option<Coverage>,
    digest: Digest,
    records: u64,
    rows: u64,
    /// The first damage, and the number of damaged places.
    loss: Option<(String, u64)>,
    /// The damage that ended the reading.
    stop: Option<String>,
    cut: bool,
}

impl<'a> Ledger<'a> {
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
        let mut account = Account::default();
        while !account.cut {
            match messages.next() {
                Message::Format(format) => account.format = Some(format),
                Message::Captured(captured) => account.captured = Some(captured),
                Message::Part { parsed, .. } => {
                    let parsed = parsed.recv().expect("a job sends its result");
                    push(self.take(parsed, &mut account))?;
                }
                Message::End(Ok(())) => break,
                Message::End(Err(_)) if self.is_full() => account.cut = true,
                Message::End(Err(stop)) => {
                    let cause = match stop {
                        Stop::Damaged(cause) => cause,
                        Stop::DamagedRow(cause) => account.at_row(0, &cause),
                        Stop::Refused(cause) => return Err(input.error(cause)),
                        Stop::Cancelled => unreachable!("only this thread cancels readers"),
                    };
                    account.stop = Some(cause);
                    break;
                }
            }
            self.refuse_damage(input, &account)?;
        }
        self.refuse_damage(input, &account)?;
        self.close(input, account);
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
    fn take(&mut self, parsed: Parsed, account: &mut Account) -> Batch {
        let mut batch = parsed.batch;
        let wanted = usize::try_from(self.wanted).unwrap_or(usize::MAX);
        let mut keep = wanted;
        account.cut = batch.len() > wanted;
        match parsed.damage {
            Some(damage) if damage.records_before < wanted => {
                let place = account.at_row(damage.rows_before, &damage.cause);
                account.lose(place, damage.count);
                if !self.options.salvage {
                    keep = damage.records_before;
                }
            }
            Some(_) => account.cut = true,
            None => {}
        }
        if batch.len() > keep {
            drop(batch.split_off(keep));
        }
        batch
            .skipped()
            .for_each(|why| self.summary.metadata.skip(why, 1));
        self.wanted -= batch.len() as u64;
        account.records += batch.len() as u64;
        account.rows += parsed.rows;
        if self.options.other_headers && account.format.is_some_and(Format::is_dump) {
            account.digest.update_without_other_headers(&batch);
        } else {
            account.digest.update(&batch);
        }
        account.observed = account.observed.or(parsed.observed);
        account.at_most = Some(
            parsed
                .at_most
                .and(account.at_most.unwrap_or(parsed.at_most)),
        );
        batch
    }

    fn refuse_damage(&self, input: &Input, account: &Account) -> Result<(), Error> {
        let first_loss = account.loss.as_ref().map(|(cause, _)| cause);
        match first_loss.or(account.stop.as_ref()) {
            Some(cause) if !self.options.salvage => {
                let has_whole_parts = account.records > 0 || account.captured.is_some();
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

    fn close(&mut self, input: &Input, account: Account) {
        let is_whole = account.loss.is_none() && account.stop.is_none() && !account.cut;
        let source = Source {
            name: input.name(),
            format: account.format.map_or("", |format| format.name).into(),
            records: account.records,
            digest: account.digest.finish(),
        };
        self.format = account.format.or(self.format);
        let most = account.format.map(|format| (format.most)());
        let mut metadata = match account.captured {
            Some(Captured::Stored(metadata)) => *metadata,
            Some(Captured::Known(coverage)) => Metadata::new(coverage),
            Some(Captured::AtLeast(coverage)) => Metadata::new(coverage.or(account.observed)),
            None => Metadata::new(most.unwrap_or_default()),
        };
        if let Some(at_most) = account.at_most {
            metadata.coverage = metadata.coverage.and(at_most);
        }
        if account.records == 0 && is_whole {
            metadata.skip(NO_RESPONSE, 1);
        } else if metadata.sources.is_empty() || !is_whole {
            metadata.sources = vec![source];
        }
        let passed_over = account.loss.map(|(cause, places)| match places {
            1 => cause,
            _ => format!("{cause}, and {} more damaged places", places - 1),
        });
        let stop = account
            .stop
            .map(|cause| format!("{cause}; nothing after that was read"));
        let causes = Vec::from_iter(passed_over.into_iter().chain(stop)).join("; ");
        if !causes.is_empty() {
            let (name, kept) = (input.name(), account.records);
            metadata
                .losses
                .push(format!("{name}: {causes}; records kept: {kept}"));
        }
        self.summary.add(input, account.records, metadata);
        if account.cut {
            self.stop_early();
        }
    }
}

const NO_RESPONSE: &str = "file with no response";
const EMPTY: &str = "; the input is empty";

impl Account {
    fn at_row(&self, rows_before: u64, cause: &str) -> String {
        let unit = self.format.map_or("row", |format| format.unit);
        format!("{unit} {}: {cause}", self.rows + rows_before + 1)
    }

    fn lose(&mut self, cause: String, places: u64) {
        self.loss.get_or_insert((cause, 0)).1 += places;
    }
}
