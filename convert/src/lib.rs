//! Reads crawls and captures, in any format that headcount knows, into records and header files.
//!
//! ```no_run
//! use headcount_convert::{Inputs, Options, convert};
//!
//! let inputs = Inputs::list(["requests.csv.gz"])?;
//! let (_, summary) = convert(&inputs, &Options::default(), Vec::new(), &|_| true)?;
//! println!("{} records", summary.records());
//! # Ok::<(), headcount_convert::Error>(())
//! ```

mod buffer_pool;
mod chosen;
#[cfg(feature = "cli")]
pub mod cli;
mod containers;
mod error;
mod export;
mod formats;
mod header_files;
mod inputs;
mod notes;
mod options;
mod output;
mod pipeline;
mod recognise;
mod stream;
mod summary;

use std::io::Write;

use headcount_store::{BlockEncoder, Writer};

use crate::pipeline::{Feed, Group, read_groups};

pub use chosen::{Choose, Chosen, Column, ColumnValues, convert_chosen};
pub use error::Error;
pub use export::export;
pub use header_files::plan_header_files;
pub use inputs::{Input, Inputs};
pub use notes::{notes, notes_besides_skipped, skipped_files};
pub use options::{CoverageCheck, Options, Resources, Secrets};
pub use output::{OutputKind, check_output, create_output};
pub use pipeline::read;
pub use summary::{InputSummary, Summary};

/// Writes the inputs to `out` as one header file, with the fields whose names `keep` accepts.
pub fn convert<W: Write>(
    inputs: &Inputs,
    options: &Options,
    out: W,
    keep: &(dyn Fn(&[u8]) -> bool + Sync),
) -> Result<(W, Summary), Error> {
    let mut writer = Writer::new(out).map_err(Error::Output)?;
    let encode = |feed: &mut Feed<'_>| {
        let mut encoder = BlockEncoder::new(keep);
        while let Some(batches) = feed.next() {
            encoder.add(batches);
        }
        encoder.finish()
    };
    let append = |block| writer.append(&block);
    let summary = read_groups(inputs, options, Group::Block, encode, append)?;
    let out = writer.finish(summary.metadata.clone());
    Ok((out.map_err(Error::Output)?, summary))
}
