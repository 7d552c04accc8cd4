//! Header files as input, which is how they are joined, salvaged and printed.

use std::sync::Arc;

use headcount_store::{Batch, Coverage, Error, HeaderFile};

use super::format::Format;
use super::openings::metadata_with_openings;
use super::sink::{Captured, Sink};
use crate::Secrets;
use crate::error::Stop;
use crate::stream::Stream;

/// About how much memory the records of one block take.
const BLOCK_BYTES: usize = 32 << 20;

pub(super) const FORMAT: Format = Format {
    name: "header file",
    unit: "block",
    begins: HeaderFile::begins,
    most: Coverage::everything,
    read,
};

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    let (file, progress) = stream.into_file()?;
    let (file, end) = match HeaderFile::new(file.try_clone()?) {
        Ok(whole) => {
            sink.captured(Captured::Stored(Box::new(metadata_with_openings(&whole))))?;
            (whole, Ok(()))
        }
        Err(error @ (Error::CutShort(_) | Error::WrongLength | Error::Damaged { .. }))
            if sink.options().salvage =>
        {
            sink.captured(Captured::AtLeast(Coverage::default()))?;
            let lost = "so its notes are lost and what it captured is inferred from its records";
            let stop = Stop::Damaged(format!("{}, {lost}", cause(&error)));
            (HeaderFile::salvage(file)?, Err(stop))
        }
        Err(error) => return Err(error.into()),
    };
    let file = Arc::new(file);
    let blocks = file.block_records().len();
    let keep_secrets = sink.options().secrets != Secrets::Redact;
    for number in 0..blocks {
        let shared = Arc::clone(&file);
        sink.spawn(
            BLOCK_BYTES,
            Box::new(move |parsed| {
                parsed.batch = Batch::reusing(std::mem::take(&mut parsed.batch), keep_secrets);
                if let Err(error) = shared.read_block(number, &mut parsed.batch) {
                    parsed.batch.clear();
                    parsed.damaged(cause(&error));
                }
                parsed.rows = 1;
            }),
        )?;
        progress.advance(file.size() / blocks as u64);
    }
    file.check_ids()?;
    end
}

/// The cause without the store's advice to salvage, which is added where it applies.
fn cause(error: &Error) -> String {
    match error {
        Error::CutShort(end) => format!("the header file is cut short or damaged at byte {end}"),
        Error::Damaged { offset, cause } => format!("damaged at byte {offset}: {cause}"),
        other => other.to_string(),
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error.into(),
            Error::NewerVersion(_) => Self::Refused(error.to_string()),
            _ => Self::Damaged(cause(&error)),
        }
    }
}
