//! What a run is asked to do, and what it did.

use std::io::Write;

use crate::engine::HttpConfig;
use crate::error::Error;

/// The form of the records, in the input and in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// CSV with no header row.
    Csv,
    /// CSV with a header row.
    CsvHeader,
    /// JSON Lines, with one object on each line.
    Json,
}

/// What to read, ask and write.
#[derive(Clone)]
pub struct Config {
    /// How requests are made.
    pub http: HttpConfig,
    /// How many requests may be in flight.
    pub tasks: usize,
    /// The form of the records.
    pub format: Format,
    /// The separator of CSV cells.
    pub delimiter: u8,
    /// The field with the URL. For [`Format::Csv`] it is a column's number from 0, negative from
    /// the end, and `request` stands for the last.
    pub request_field: String,
    /// The field that gets the body.
    pub response_field: String,
    /// A field that gets the status code, after the body.
    pub status_field: Option<String>,
    /// Whether the URL's field is in the output.
    pub repeat_request: bool,
    /// Whether a record that gets no response is dropped. Otherwise it ends the run.
    pub ignore_failures: bool,
    /// Whether the output is in the input's order.
    pub ordered: bool,
    /// Whether cookies are kept from one record to the next. They always follow redirects.
    pub keep_cookies: bool,
    /// Whether CSV gets a body's exact bytes. Otherwise the body is decoded by its charset, and gets
    /// an apostrophe where a spreadsheet would see a formula.
    pub raw: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            http: HttpConfig::default(),
            tasks: 1,
            format: Format::Csv,
            delimiter: b',',
            request_field: "request".into(),
            response_field: "response".into(),
            status_field: None,
            repeat_request: true,
            ignore_failures: false,
            ordered: false,
            keep_cookies: true,
            raw: false,
        }
    }
}

/// What a run did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Records written with a response.
    pub written: u64,
    /// Those of them whose body got an apostrophe against formulas.
    pub guarded: u64,
    /// Records dropped because they got none.
    pub dropped: u64,
    /// Why the first of those was dropped.
    pub first_failure: Option<Error>,
}

/// A name for messages, and where to write.
pub type Destination<'a> = (&'a str, Box<dyn Write + Send>);
