//! What a run read: the records of each input, and the metadata of them all.

use headcount_store::{Coverage, Metadata};

use crate::inputs::{Input, Inputs};

/// What was read.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The metadata that a header file of these records would have.
    pub metadata: Metadata,
    /// Each file that was read and counted, in the order of its records.
    pub inputs: Vec<InputSummary>,
}

/// What one file gave.
#[derive(Clone, Debug)]
pub struct InputSummary {
    /// The file.
    pub input: Input,
    /// The number of records.
    pub records: u64,
    /// The fields that it could capture.
    pub coverage: Coverage,
}

impl Summary {
    /// The summary before any of `inputs` is read.
    pub(crate) fn new(inputs: &Inputs) -> Self {
        let mut metadata = Metadata::new(Coverage::everything());
        if inputs.hidden > 0 {
            metadata.skip("hidden file or folder", inputs.hidden);
        }
        metadata.not_captures = inputs.special.clone();
        let inputs = Vec::new();
        Self { metadata, inputs }
    }

    /// Adds an input that gave this many records.
    pub(crate) fn add(&mut self, input: &Input, records: u64, mut metadata: Metadata) {
        if records == 0 {
            // An input with no records does not narrow what the others captured.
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
    pub(crate) fn finish(&mut self, is_cut: bool) {
        if is_cut || self.metadata.first.is_some() && self.inputs.len() > 1 {
            self.metadata.first = Some(self.records());
        }
    }

    /// The number of records.
    pub fn records(&self) -> u64 {
        self.inputs.iter().map(|input| input.records).sum()
    }
}
