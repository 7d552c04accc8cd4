//! Records, whatever their format.

use url::Url;

use crate::error::Error;

/// One record of the input. All that does not depend on the response is done by the reader.
pub(super) struct Record {
    pub line: u64,
    /// The URL, or why there is none.
    pub url: Result<Url, String>,
    /// The output's record, up to where the body goes.
    pub start: Vec<u8>,
    /// The record as a line of input.
    pub original: Vec<u8>,
}

impl Record {
    pub fn size(&self) -> usize {
        self.start.len() + self.original.len()
    }
}

/// What became of a record.
pub(super) enum Outcome {
    Answered {
        record: Vec<u8>,
        is_guarded: bool,
    },
    Failed {
        original: Vec<u8>,
        error: Box<Error>,
    },
}

impl Outcome {
    pub fn size(&self) -> usize {
        let (Self::Answered { record: bytes, .. }
        | Self::Failed {
            original: bytes, ..
        }) = self;
        bytes.len()
    }
}

/// The header rows, which are empty in formats that have none.
#[derive(Default)]
pub(super) struct HeadRows {
    pub output: Vec<u8>,
    pub original: Vec<u8>,
}

/// Why an added field may not have the name of one in the input.
pub(super) fn name_taken(name: &str) -> String {
    format!("the input already has a field {name:?}; choose another name with -R or --status-field")
}
